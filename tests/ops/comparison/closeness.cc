#include <cmath>

#include "aclnnop/aclnn_equal.h"
#include "aclnnop/aclnn_isclose.h"
#include "elementwise/operands.h"
#include "harness/complex.h"

namespace foothill::test {
namespace {

// Their differences are exact, and none lies just at a tolerance unless that is exact too.
Distribution CloseNumbers(aclDataType dtype) {
  const Distribution part = OneOf({0, -0.0, 1, 1.5, 2, -2, 8, 9, 100, kInf, -kInf, kNan});
  if (IsComplex(dtype)) return InBothParts(part);
  return IsInteger(dtype) ? OneOf({0, 1, 2, -2, 8, 9, 100}) : part;
}

DTypes WithComplexes() {
  DTypes dtypes = kWithBool;
  dtypes.insert(dtypes.end(), kComplexes.begin(), kComplexes.end());
  return dtypes;
}

std::vector<Complex> NumbersOf(const Argument& tensor, const Shape& shape) {
  std::vector<Complex> values = ComplexValues(tensor, shape);
  if (tensor.dtype != ACL_BOOL) return values;
  for (Complex& value : values) value = Real(value != Real{0});
  return values;
}

OP_TEST(aclnnIsClose) {
  const Broadcast shapes = c.BroadcastShapes();
  const aclDataType dtype = c.DType(WithComplexes());
  auto& self =
      c.In("self", dtype, shapes.first, CloseNumbers(dtype)).WithExtremes(CloseNumbers(dtype));
  auto& other =
      c.In("other", dtype, shapes.second, self.data).WithExtremes(self.data).RefusesAllBut({dtype});
  const Real rtol = c.Value("rtol", c.Pick({0.0, 0.1875, 1e-5})).Refuses({-1, kNan}).value;
  const Real atol = c.Value("atol", c.Pick({0.0, 1.0, 1e-8})).Refuses({-1, kNan}).value;
  const bool equal_nan = c.Flag("equalNan");
  Argument& out = OutFor(c, ACL_BOOL, shapes.result);
  if (!c.Run()) return;
  const std::vector<Complex> a = NumbersOf(self, out.shape), b = NumbersOf(other, out.shape);
  const auto is_nan = [](Complex z) { return std::isnan(z.real()) || std::isnan(z.imag()); };
  for (int64_t i = 0; i < out.count(); ++i) {
    const Real distance = std::abs(a[i] - b[i]);
    const bool near = std::isfinite(distance) && distance <= atol + rtol * std::abs(b[i]);
    out.Expect(i, Real(a[i] == b[i] || near || (equal_nan && is_nan(a[i]) && is_nan(b[i]))));
  }
}

OP_EXAMPLE(aclnnIsClose, TellsLargeIntegersApartWithoutATolerance) {
  c.In("self", ACL_INT64, {2}, BitPatterns({1ULL << 60}));
  c.In("other", ACL_INT64, {2}, BitPatterns({1ULL << 60, (1ULL << 60) + 1}));
  for (const char* name : {"rtol", "atol", "equalNan"}) c.Value(name, 0);
  Argument& out = c.Out("out", ACL_BOOL, {2});
  if (!c.Run()) return;
  out.Expect(0, 1);
  out.Expect(1, 0);
}

OP_TEST(aclnnEqual) {
  const aclDataType dtype = c.DType(WithComplexes());
  const Shape shape = c.AnyShape(0, 7);
  const auto data = [](aclDataType its_dtype, const Distribution& part) {
    return IsComplex(its_dtype) ? InBothParts(part) : part;
  };
  auto& self = c.In("self", dtype, shape, data(dtype, Values({1}))).WithExtremes(Values({1}));
  // Often just one element differs.
  const double odd = c.Pick({1.0, 1.0, 0.0, kNan});
  const int64_t place = c.Below(std::max<int64_t>(Count(shape), 1));
  const Distribution nearly = Formula("one odd element", [=](Draw& draw) {
    return draw.slice * draw.length + draw.index == place ? odd : 1;
  });
  const aclDataType other_dtype = c.DType(WithComplexes(), dtype, 0.7);
  auto& other = c.In("other", other_dtype, shape, data(other_dtype, nearly)).WithExtremes(nearly);
  if (c.Chance(0.1)) other.shape.insert(other.shape.begin(), 1);
  auto& out = c.Out("out", ACL_BOOL, Shape(c.Below(2), 1)).RefusesShapes({{0}, {2}});
  if (!c.Run()) return;
  out.Expect(0, Real(other.shape == shape && NumbersOf(self, shape) == NumbersOf(other, shape)));
}

}  // namespace
}  // namespace foothill::test
