#include <array>
#include <memory>

#include "aclnnop/aclnn_batch_matmul.h"
#include "aclnnop/aclnn_matmul.h"
#include "aclnnop/aclnn_mm.h"
#include "aclnnop/aclnn_mv.h"
#include "aclnnop/aclnn_trans_matmul_weight.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

struct MatmulSizes {
  int64_t m;
  int64_t k;
  int64_t n;
};

MatmulSizes DrawMatmul(Call& c, int64_t limit) {
  return {LengthOrNone(c, limit), LengthOrNone(c, 2 * limit), LengthOrNone(c, limit)};
}

struct Matmul {
  Matmul(Call& call, const ProductTypes& its_types, const Shape& left, const char* right_name,
         const Shape& right, const Shape& result)
      : c(call),
        types(its_types),
        a(c.In("self", types.a, left, types.Data(types.a)).RefusesDTypes({ACL_BOOL})),
        b(c.In(right_name, types.b, right, types.Data(types.b)).RefusesDTypes({ACL_INT4})),
        out(c.Out("out", types.out, result)) {
    c.Value("cubeMathType", c.Below(5)).Refuses({-1, 5});
    for (Argument* factor : {&a, &b}) {
      factor->WithExtremes(ExtremeFactors());
      if (!IsInteger(factor->dtype)) factor->WithSpecials(OneOf({kInf, -kInf, kNan, 0}));
    }
    if (!IsInteger(types.a)) out.RefusesDTypes({ACL_INT32});
    c.Refuses(right_name, [this] { ++a.shape.back(); });
    c.Refuses(right_name, [this] {
      b.format = ACL_FORMAT_FRACTAL_NZ;
      b.storage = {1, 1, 16, 16};
    });
  }

  void Expect(const Shape& stack, const MatmulSizes& sizes) const {
    if (!c.Run()) return;
    const auto [m, k, n] = sizes;
    Argument right = b;
    if (b.rank() == 1) right.shape.push_back(1);
    const std::vector<Real> x = a.BroadcastTo(Joined(stack, {m, k}));
    const std::vector<Real> y = right.BroadcastTo(Joined(stack, {k, n}));
    for (int64_t i = 0; i < out.count(); ++i) {
      const Real* row = x.data() + i / n * k;
      const Real* matrix = y.data() + i / (m * n) * k * n;
      SumOfProducts sum(out);
      for (int64_t j = 0, column = i % n; j < k; ++j) sum.Add(row[j], matrix[j * n + column]);
      sum.Expect(i, types.Roundoff());
    }
  }

  Call& c;
  ProductTypes types;
  Argument& a;
  Argument& b;
  Argument& out;
};

OP_TEST(aclnnMm) {
  // Each has several blocks along some axis, in one of the methods.
  constexpr std::array<MatmulSizes, 4> kLarge = {
      {{5, 40, 4200}, {1100, 20, 70}, {30, 400, 330}, {2, 8300, 37}}};
  c.Rounds(80, kLarge.size());
  const auto [m, k, n] = c.large() ? kLarge[c.round()] : DrawMatmul(c, 80);
  const Matmul call(c, ProductTypes(c), {m, k}, "mat2", {k, n}, {m, n});
  call.a.RefusesShapes({{k}, {1, m, k}});
  call.Expect({}, {m, k, n});
}

OP_TEST(aclnnMm, Weights) {
  constexpr std::array<MatmulSizes, 3> kLarge = {{{1, 8300, 50}, {7, 96, 1001}, {25, 420, 150}}};
  c.Rounds(40, kLarge.size());
  const auto [m, k, n] =
      c.large() ? kLarge[c.round()] : MatmulSizes{c.round() / 2 + 1, c.Length(200), c.Length(80)};
  const Matmul call(c, {c.Pick(kFloats), c.Pick(kFloats), ACL_FLOAT}, {m, k}, "mat2", {k, n},
                    {m, n});
  call.b.Strided({1, k + c.Below(2)}, c.Below(3));
  call.Expect({}, {m, k, n});
}

// A GPU cuts such a depth into parts.
OP_TEST(aclnnMatmul, FewResults) {
  c.Rounds(8);
  const MatmulSizes sizes = {c.Between(1, 6), c.round() == 1 ? 16403 : 777, c.Between(2, 5)};
  const auto [m, k, n] = sizes;
  const Matmul call(c, {c.DType({ACL_FLOAT}), ACL_FLOAT16, ACL_FLOAT}, {2, m, k}, "mat2", {2, k, n},
                    {2, m, n});
  call.Expect({2}, sizes);
}

// NaNs of both signs meet in most sums, and the threads must not decide which of them is kept.
OP_TEST(aclnnMm, ManyNaNs) {
  c.Rounds(4, 1);
  const auto [m, k, n] = c.large() ? MatmulSizes{145, 800, 100} : DrawMatmul(c, 20);
  const Matmul call(c, {ACL_FLOAT, ACL_FLOAT, ACL_FLOAT}, {m, k}, "mat2", {k, n}, {m, n});
  for (Argument* factor : {&call.a, &call.b})
    factor->data = Mix(factor->data, OneOf({kInf, -kInf, kNan}), 0.003);
  call.Expect({}, {m, k, n});
}

// Some processors multiply these in pairs.
OP_TEST(aclnnMm, BFloat16) {
  c.Rounds(20, 2);
  const auto [m, k, n] = c.large()
                             ? MatmulSizes{30, 802, 90}
                             : MatmulSizes{16 + c.Length(20), c.Length(60), 16 + c.Length(70)};
  const Matmul call(c, {ACL_BF16, ACL_BF16, c.Pick(kFloats)}, {m, k}, "mat2", {k, n}, {m, n});
  call.a.Strided({k + c.Below(2), 1}, c.Below(2));
  call.b.Strided(c.round() % 2 == 0 ? Shape{1, k + c.Below(2)} : Shape{n, 1}, c.Below(2));
  call.Expect({}, {m, k, n});
}

OP_EXAMPLE(aclnnMm, BFloat16Subnormals) {
  c.Rounds(40);
  const auto [m, k, n] = MatmulSizes{16 + c.Length(20), 2 * c.Length(400), 16 + c.Length(340)};
  const Matmul call(c, {ACL_BF16, ACL_BF16, ACL_FLOAT}, {m, k}, "mat2", {k, n}, {m, n});
  PlantSubnormal(c, {&call.a, &call.b}, 0x1p120);
  if (c.Chance(0.5)) call.b.Strided({1, k});
  call.Expect({}, {m, k, n});
}

OP_TEST(aclnnMv) {
  c.Rounds(40, 2);
  const int64_t m = c.large() ? 701 : LengthOrNone(c, 200);
  const int64_t k = c.large() ? 403 : LengthOrNone(c, 200);
  const Matmul call(c, ProductTypes(c), {m, k}, "vec", {k}, {m});
  call.b.RefusesShapes({{k, 1}, {}});
  if (c.round() % 3 == 1) call.a.Strided({1, m});
  call.Expect({}, {m, k, 1});
}

OP_TEST(aclnnBatchMatMul) {
  const auto [m, k, n] = c.large() ? MatmulSizes{31, 40, 50} : DrawMatmul(c, 40);
  const int64_t count = c.large() ? 25 : LengthOrNone(c, 5);
  const int64_t single = c.Below(4);
  const Matmul call(c, ProductTypes(c), {single == 0 ? 1 : count, m, k}, "mat2",
                    {single == 1 ? 1 : count, k, n}, {count, m, n});
  call.b.RefusesShapes({{k, n}});
  c.Refuses("mat2", [&] { call.a.shape[0] = 2, call.b.shape[0] = 3; });
  call.Expect({count}, {m, k, n});
}

OP_TEST(aclnnBatchMatMul, ManySmall) {
  const MatmulSizes sizes = {c.Between(1, 5), c.Between(1, 7), c.Between(1, 5)};
  const auto [m, k, n] = sizes;
  const int64_t count = c.large() ? 3001 : c.Between(32, 140);
  const Matmul call(c, ProductTypes(c), {count, m, k}, "mat2", {c.Chance(0.2) ? 1 : count, k, n},
                    {count, m, n});
  call.Expect({count}, sizes);
}

OP_TEST(aclnnMatmul) {
  c.Rounds(80);
  auto [m, k, n] = c.large() ? MatmulSizes{20, 64, 90} : DrawMatmul(c, 20);
  Shape stack(c.large() ? 2 : c.Pick({0, 1, 2, 3, 6}));
  for (int64_t& size : stack) size = c.large() ? 4 : LengthOrNone(c, stack.size() > 3 ? 2 : 3);
  const auto [left_stack, right_stack] = BroadcastSources(c, stack);
  Shape left = Joined(left_stack, {m, k});
  Shape right = Joined(right_stack, {k, n});
  const bool is_row = left_stack.empty() && c.Chance(0.6);
  const bool is_column = right_stack.empty() && c.Chance(0.6);
  Shape result = stack;
  if (is_row) left = {k}, m = 1;
  if (is_column) right = {k}, n = 1;
  if (!is_row) result.push_back(m);
  if (!is_column) result.push_back(n);
  const Matmul call(c, ProductTypes(c), left, "mat2", right, result);
  call.a.RefusesShapes({{}});
  if (!is_column && c.Chance(0.3)) call.b.Strided(ByColumns(right));
  call.Expect(stack, {m, k, n});
}

OP_TEST(aclnnTransMatmulWeight, KeepsTheBits) {
  c.Rounds(6);
  auto& weight = c.InOut("weight", c.Pick(kNumbers), {c.Length(40), c.Length(40)}, AnyBits());
  weight.RefusesShapes({{4}});
  if (!c.Run()) return;
  for (int64_t i = 0; i < weight.count(); ++i) weight.ExpectBits(i, weight.Bits(i));
}

OP_EXAMPLE(aclnnTransMatmulWeight, NeedsNoMoreRoom) {
  const auto size_of = [](const Shape& shape, aclDataType dtype) -> int64_t {
    const std::shared_ptr<aclIntArray> array(aclCreateIntArray(shape.data(), shape.size()),
                                             aclDestroyIntArray);
    uint64_t size = 0;
    const aclnnStatus status = aclnnCalculateMatmulWeightSizeV2(array.get(), dtype, &size);
    return status == ACL_SUCCESS ? static_cast<int64_t>(size) : -status;
  };
  Require(size_of({5, 7}, ACL_FLOAT16) == 35, "the size is the element count");
  for (const int64_t refused :
       {size_of({5}, ACL_FLOAT), size_of({5, -7}, ACL_FLOAT), size_of({5, 7}, ACL_STRING),
        size_of({int64_t{1} << 32, int64_t{1} << 31}, ACL_FLOAT)}) {
    Require(refused == -ACLNN_ERR_PARAM_INVALID, "a bad shape or dtype is refused");
  }
  auto& weight = c.InOut("weight", ACL_FLOAT16, {5, 7}, AnyBits());
  if (!c.Run()) return;
  for (int64_t i = 0; i < weight.count(); ++i) weight.ExpectBits(i, weight.Bits(i));
}

}  // namespace
}  // namespace foothill::test
