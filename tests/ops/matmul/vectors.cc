#include "aclnnop/aclnn_addr.h"
#include "aclnnop/aclnn_dot.h"
#include "harness/complex.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnDot) {
  const ProductTypes types(c);
  const int64_t length = c.large() ? 300'000 : LengthOrNone(c, 700);
  auto& a = c.In("self", types.a, {length}, types.Data(types.a)).RefusesShapes({{}, {1, length}});
  auto& b = c.In("other", types.b, {length}, types.Data(types.b)).Tied().RefusesDTypes({ACL_BOOL});
  for (Argument* factor : {&a, &b}) factor->WithExtremes(ExtremeFactors());
  auto& out = c.Out("out", types.out, c.Chance(0.8) ? Shape{} : Shape{1});
  if (!c.Run()) return;
  SumOfProducts sum(out);
  for (int64_t i = 0; i < length; ++i) sum.Add(a[i], b[i]);
  sum.Expect(0, types.Roundoff());
}

OP_TEST(aclnnDot, Complex) {
  const aclDataType dtype = c.DType(kComplexes);
  const int64_t length = c.large() ? 100'000 : LengthOrNone(c, 700);
  const auto vector = [&](const char* name) -> Argument& {
    const Distribution data = InBothParts(Uniform(-3, 3));
    return c.In(name, c.Pick({dtype, dtype, ACL_FLOAT}), {length}, data).WithExtremes(data);
  };
  const Argument &a = vector("self"), &b = vector("other");
  auto& out = c.Out("out", dtype, {});
  if (!c.Run()) return;
  const std::vector<Complex> x = ComplexValues(a, a.shape), y = ComplexValues(b, b.shape);
  Complex sum = 0;
  Real size = 0;
  for (int64_t i = 0; i < length; ++i) {
    sum += x[i] * y[i];
    size += std::sqrt(std::norm(x[i] * y[i]));
  }
  ExpectComplexNear(out, 0, dtype, sum, static_cast<double>(length + 4), size);
}

// The tensors of an Addr, with one dtype.
struct OuterProduct {
  OuterProduct(Call& c, bool in_place, aclDataType dtype, const Distribution& data)
      : shape(c.large() ? Shape{300, 401} : Shape{LengthOrNone(c, 20), LengthOrNone(c, 70)}),
        self(in_place ? c.InOut("selfRef", dtype, shape, data)
                      : c.In("self", dtype, c.BroadcastSource(shape), data)),
        column(c.In("vec1", dtype, {shape[0]}, data).RefusesShapes({{}, {shape[0], 1}})),
        row(c.In("vec2", dtype, {shape[1]}, data).RefusesShapes({{}, {1, shape[1]}})) {
    for (Argument* input : {&self, &column, &row}) {
      input->WithExtremes(IsComplex(dtype) ? data : ExtremeFactors());
    }
  }

  Shape shape;
  Argument &self, &column, &row;
};

void ExpectAddr(Call& c, bool in_place) {
  const aclDataType dtype = c.DType(kWithBool);
  const ProductTypes types(dtype, dtype, dtype);
  const OuterProduct f(c, in_place, dtype, dtype == ACL_BOOL ? Truths() : types.Data(dtype));
  const auto scalar = [&](const char* name) {
    if (!IsInteger(dtype)) return c.Scalar(name, c.Pick({1.0, 0.0, -0.75})).value;
    return c.Scalar(name, c.Pick({1, 0, -3}), ACL_INT64).RefusesDTypes({ACL_FLOAT}).value;
  };
  const Real beta = scalar("beta"), alpha = scalar("alpha");
  if (!IsInteger(dtype)) f.self.WithSpecials(OneOf({kInf, kNan}));
  Argument& out = in_place ? f.self : c.Out("out", dtype, f.shape);
  if (!c.Run()) return;
  const std::vector<Real> addends = f.self.BroadcastTo(f.shape);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Real x = f.column[i / f.shape[1]], y = f.row[i % f.shape[1]];
    if (dtype == ACL_BOOL) {
      out.Expect(i, beta * addends[i] != 0 || alpha * x * y != 0 ? 1 : 0);
      continue;
    }
    SumOfProducts sum(out);
    if (beta != 0) sum.Add(addends[i], beta);
    sum.Add(x, y, alpha);
    sum.Expect(i, types.Roundoff());
  }
}

OP_TEST(aclnnAddr) { ExpectAddr(c, false); }
OP_TEST(aclnnInplaceAddr) { ExpectAddr(c, true); }

OP_TEST(aclnnAddr, Complex) {
  const aclDataType dtype = c.DType(kComplexes);
  const OuterProduct f(c, false, dtype, InBothParts(Uniform(-3, 3)));
  const Argument &beta = ComplexScalar(c, "beta"), &alpha = ComplexScalar(c, "alpha");
  Argument& out = c.Out("out", dtype, f.shape).RefusesDTypes({ACL_DOUBLE});
  if (!c.Run()) return;
  const std::vector<Complex> z = ComplexValues(f.self, f.shape);
  const std::vector<Complex> x = ComplexValues(f.column, f.column.shape);
  const std::vector<Complex> y = ComplexValues(f.row, f.row.shape);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Complex addend = Complex(beta.value, beta.imaginary) * z[i];
    const Complex product =
        Complex(alpha.value, alpha.imaginary) * x[i / f.shape[1]] * y[i % f.shape[1]];
    ExpectComplexNear(out, i, dtype, addend + product, 8, std::abs(addend) + std::abs(product));
  }
}

}  // namespace
}  // namespace foothill::test
