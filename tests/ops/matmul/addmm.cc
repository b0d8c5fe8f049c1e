#include <array>

#include "aclnnop/aclnn_addbmm.h"
#include "aclnnop/aclnn_addmm.h"
#include "aclnnop/aclnn_addmv.h"
#include "aclnnop/aclnn_baddbmm.h"
#include "aclnnop/aclnn_gemm.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

// A stack of matrices, or of their transposes.
struct StackedFactor {
  StackedFactor(const Argument& tensor, int64_t its_rows, int64_t its_columns, bool turned = false)
      : values(ValuesOf(tensor)), rows(its_rows), columns(its_columns), is_turned(turned) {}

  Real At(int64_t matrix, int64_t i, int64_t j) const {
    return values[matrix * rows * columns + (is_turned ? j * rows + i : i * columns + j)];
  }

  std::vector<Real> values;
  int64_t rows, columns;
  bool is_turned;
};

// Each matrix of `out` is beta self plus alpha times the sum of so many products.
void ExpectScaledProducts(const ProductTypes& types, const Argument& self, const StackedFactor& a,
                          const StackedFactor& b, Real beta, Real alpha, Argument& out,
                          int64_t products = 1) {
  const std::vector<Real> addends = self.BroadcastTo(out.shape);
  const bool integers = IsInteger(types.a) && IsInteger(types.b);
  const Real of_addend = integers ? std::trunc(beta) : beta;
  const Real of_product = integers ? std::trunc(alpha) : alpha;
  for (int64_t i = 0; i < out.count(); ++i) {
    SumOfProducts sum(out);
    if (of_addend != 0) sum.Add(addends[i], of_addend);
    const int64_t first = i / (a.rows * b.columns), row = i / b.columns % a.rows;
    for (int64_t matrix = first; matrix < first + products && of_product != 0; ++matrix) {
      for (int64_t j = 0; j < a.columns; ++j) {
        sum.Add(a.At(matrix, row, j), b.At(matrix, j, i % b.columns), of_product);
      }
    }
    sum.Expect(i, types.Roundoff());
  }
}

struct AddmmCall {
  ProductTypes types;
  int64_t m, k, n;
  Shape addend;
  double beta = 1;
  double alpha = 1;
  bool is_layer = false;  // the factors lie as those of torch.nn.Linear

  void Expect(Call& c) const {
    auto& self = c.In("self", types.a, addend, types.Data(types.a));
    auto& a = c.In("mat1", types.a, {m, k}, types.Data(types.a)).RefusesDTypes({ACL_BOOL});
    auto& b = c.In("mat2", types.b, {k, n}, types.Data(types.b));
    const bool integers = IsInteger(types.a) && IsInteger(types.b);
    auto& given_beta = c.Scalar("beta", beta, ACL_DOUBLE);
    c.Scalar("alpha", alpha, alpha == std::trunc(alpha) ? ACL_INT64 : ACL_DOUBLE);
    auto& out = c.Out("out", types.out, {m, n});
    c.Value("cubeMathType", c.Below(5)).Refuses({-1, 5});
    for (Argument* input : {&self, &a, &b}) {
      input->WithExtremes(ExtremeFactors());
      if (!IsInteger(input->dtype)) input->WithSpecials(OneOf({kInf, -kInf, kNan, 0}));
    }
    if (is_layer) a.Dense(), b.Strided({1, k});
    if (integers) given_beta.Refuses({kNan, 1e30});
    self.RefusesShapes({{1, m, n}, {n + 2}});
    a.RefusesShapes({{k}, {1, m, k}});
    b.RefusesShapes({{k + 1, n}});
    if (!c.Run()) return;

    ExpectScaledProducts(types, self, {a, m, k}, {b, k, n}, beta, alpha, out);
  }
};

OP_TEST(aclnnAddmm) {
  constexpr std::array<std::array<int64_t, 3>, 3> kLarge = {
      {{5, 40, 4200}, {1100, 20, 70}, {30, 400, 330}}};
  c.Rounds(100, kLarge.size());
  const auto [m, k, n] =
      c.large() ? kLarge[c.round()]
                : std::array{LengthOrNone(c, 50), LengthOrNone(c, 80), LengthOrNone(c, 50)};
  AddmmCall call = {ProductTypes(c), m, k, n, c.BroadcastSource({m, n})};
  if (!c.large()) {
    call.beta = c.Pick({1.0, 1.0, 1.0, 0.0, -2.0, 0.3});
    call.alpha = c.Pick({1.0, 1.0, 1.0, 1.0, 0.0, 3.0, -1.7});
  }
  call.Expect(c);
}

// Some processors multiply these in pairs.
OP_TEST(aclnnAddmm, BFloat16Layer) {
  c.Rounds(10);
  const int64_t n = 16 + c.Length(70);
  const int64_t k = c.large() ? 802 : 2 * c.Length(30);
  AddmmCall{{ACL_BF16, ACL_BF16, c.Pick(kFloats)}, 30, k, n, {n}, 1, 1, true}.Expect(c);
}

// One row, by rows that are long enough to be read as streams.
OP_TEST(aclnnAddmm, OneRow) {
  c.Rounds(10);
  const int64_t n = c.large() ? 4200 : 700 + c.Below(20);
  AddmmCall{ProductTypes(c), 1, c.Length(20), n, {n}}.Expect(c);
}

// What the other forms share. They reach the same steps as Addmm.
struct ScaledProduct {
  explicit ScaledProduct(Call& call)
      : c(call),
        types(c),
        count(c.large() ? 5 : LengthOrNone(c, 3)),
        m(c.large() ? 70 : LengthOrNone(c, 12)),
        k(c.large() ? 20 : LengthOrNone(c, 12)),
        n(c.large() ? 90 : LengthOrNone(c, 12)),
        beta(c.Pick({1.0, 0.0, -2.0, 0.25})),
        alpha(c.Pick({1.0, 1.0, 0.0, 3.0, -1.75})) {}

  Argument& In(const char* name, aclDataType dtype, const Shape& shape) const {
    Argument& tensor = c.In(name, dtype, shape, types.Data(dtype)).WithExtremes(ExtremeFactors());
    return tensor.RefusesDTypes({ACL_BOOL}).RefusesShapes({Joined({1, 1, 1, 1}, shape)});
  }
  void Scalars() const {
    c.Scalar("beta", beta);
    c.Scalar("alpha", alpha);
  }
  Argument& Out(const Shape& shape) const {
    Argument& out = c.Out("out", types.out, shape);
    c.Choice("cubeMathType", 0, 4);
    return out;
  }

  void CheckStacks(bool sums) const {
    const Shape shape = sums ? Shape{m, n} : Shape{count, m, n};
    const Argument& self = In("self", types.a, c.BroadcastSource(shape));
    const Argument& a = In("batch1", types.a, {count, m, k});
    Argument& b = In("batch2", types.b, {count, k, n});
    b.RefusesShapes({{count + 1, k, n}, {count, k + 1, n}});
    Scalars();
    Argument& out = Out(shape);
    if (!c.Run()) return;
    ExpectScaledProducts(types, self, {a, m, k}, {b, k, n}, beta, alpha, out, sums ? count : 1);
  }

  Call& c;
  ProductTypes types;
  int64_t count, m, k, n;
  double beta, alpha;
};

OP_TEST(aclnnAddbmm) { ScaledProduct(c).CheckStacks(true); }
OP_TEST(aclnnBaddbmm) { ScaledProduct(c).CheckStacks(false); }

OP_TEST(aclnnBaddbmm, ManySmall) {
  c.Rounds(30, 0);
  ScaledProduct f(c);
  f.count = c.Between(32, 140);
  for (int64_t* size : {&f.m, &f.k, &f.n}) *size = c.Between(1, 5);
  f.CheckStacks(false);
}

OP_TEST(aclnnInplaceAddmm) {
  ScaledProduct f(c);
  f.types.out = f.types.b = f.types.a;
  Argument& self = c.InOut("selfRef", f.types.a, {f.m, f.n}, f.types.Data(f.types.a));
  self.WithExtremes(ExtremeFactors());
  const Argument& a = f.In("mat1", f.types.a, {f.m, f.k});
  const Argument& b = f.In("mat2", f.types.b, {f.k, f.n});
  f.Scalars();
  c.Choice("cubeMathType", 0, 4);
  if (!c.Run()) return;
  ExpectScaledProducts(f.types, self, {a, f.m, f.k}, {b, f.k, f.n}, f.beta, f.alpha, self);
}

OP_TEST(aclnnAddmv) {
  const ScaledProduct f(c);
  const int64_t m = c.large() ? 9000 : f.m;
  const Argument& self = f.In("self", f.types.a, c.BroadcastSource({m}));
  const Argument& a = f.In("mat", f.types.a, {m, f.k});
  const Argument& b = f.In("vec", f.types.b, {f.k}).Tied();
  c.Scalar("alpha", f.alpha);
  c.Scalar("beta", f.beta);
  Argument& out = f.Out({m});
  if (!c.Run()) return;
  ExpectScaledProducts(f.types, self, {a, m, f.k}, {b, f.k, 1}, f.beta, f.alpha, out);
}

OP_TEST(aclnnGemm) {
  const ScaledProduct f(c);
  const bool turns_a = c.Chance(0.5), turns_b = c.Chance(0.5);
  const Argument& a = f.In("a", f.types.a, turns_a ? Shape{f.k, f.m} : Shape{f.m, f.k});
  const Argument& b = f.In("b", f.types.b, turns_b ? Shape{f.n, f.k} : Shape{f.k, f.n});
  const Argument& addend = f.In("c", f.types.a, c.BroadcastSource({f.m, f.n}));
  c.Float("alpha", f.alpha);
  c.Float("beta", f.beta);
  c.Value("transA", turns_a ? c.Pick({1, -2}) : 0);
  c.Value("transB", turns_b);
  Argument& out = f.Out({f.m, f.n});
  if (!c.Run()) return;
  ExpectScaledProducts(f.types, addend, {a, f.m, f.k, turns_a}, {b, f.k, f.n, turns_b}, f.beta,
                       f.alpha, out);
}

}  // namespace
}  // namespace foothill::test
