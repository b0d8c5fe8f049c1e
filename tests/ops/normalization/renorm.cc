#include <algorithm>
#include <cmath>
#include <vector>

#include "aclnnop/aclnn_renorm.h"
#include "harness/complex.h"

namespace foothill::test {
namespace {

void RenormCall(Call& c, bool in_place, aclDataType dtype) {
  const Shape shape = c.AnyShape(2);
  const Distribution data = IsComplex(dtype) ? InBothParts(Uniform(-3, 3)) : Uniform(-3, 3);
  auto& x = in_place ? c.InOut("selfRef", dtype, shape, data) : c.In("self", dtype, shape, data);
  x.WithSpecials(OneOf({kNan, 0})).WithExtremes(OneOf({1e-4, 0, -3e4}));
  x.RefusesShapes({{4}}).RefusesDTypes({ACL_INT32});
  const double power = c.large() ? 2 : c.Pick({2.0, 1.0, 3.0, kInf});
  c.Scalar("p", power, ACL_DOUBLE).Refuses({0, -1, kNan});
  const int64_t axis = c.Dim("dim", std::ssize(shape));
  const Real limit =
      c.Scalar("maxNorm", c.Pick({0.0, 2.5, 10.0, 1e9}), ACL_DOUBLE).Refuses({-1, kNan}).value;
  auto& out = in_place ? x : c.Out("out", dtype, shape).RefusesAllBut({dtype});
  if (!c.Run()) return;

  const std::vector<Complex> values = ComplexValues(x, shape);
  const int64_t inner = Count(Shape(shape.begin() + axis + 1, shape.end()));
  std::vector<Real> norms(shape[axis]);
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    Real& norm = norms[i / inner % shape[axis]];
    const Real size = IsComplex(dtype) ? std::abs(values[i]) : std::fabs(values[i].real());
    const Real term = size * (power >= 2 ? size : 1) * (power == 3 ? size : 1);
    norm = power != kInf ? norm + term : std::isnan(size) ? size : std::max(norm, size);
  }
  for (Real& norm : norms) norm = power == kInf ? norm : std::pow(norm, 1 / Real{power});
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    const Real norm = norms[i / inner % shape[axis]];
    const Complex right = values[i] * (norm > limit ? limit / (norm + 1e-7) : 1);
    if (IsComplex(dtype)) {
      ExpectComplexNear(out, i, dtype, right, 24, std::abs(right));
    } else {
      ExpectNear(out, i, dtype, right.real(), 24);
    }
  }
}

OP_TEST(aclnnRenorm) { RenormCall(c, false, c.DType(kReals)); }
OP_TEST(aclnnInplaceRenorm) { RenormCall(c, true, c.DType(kReals)); }
OP_EXAMPLE(aclnnRenorm, Complex) {
  c.Rounds(12);
  RenormCall(c, false, c.Pick(kComplexes));
}

}  // namespace
}  // namespace foothill::test
