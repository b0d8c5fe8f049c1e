#include <cmath>
#include <vector>

#include "aclnnop/aclnn_linalg_cross.h"
#include "harness/complex.h"
#include "harness/extremes.h"

namespace foothill::test {
namespace {

struct CrossCall {
  CrossCall(Call& c, aclDataType dtype, const Distribution& data)
      : shape(c.large() ? Shape{70001, 70001} : c.AnyShape(1)) {
    const int64_t axis = c.Axis(std::ssize(shape));
    shape[axis] = 3;
    stride = Count(Shape(shape.begin() + axis + 1, shape.end()));
    Shape part = shape, longer = shape;
    for (int64_t& size : part) size = size != 3 && c.Chance(0.3) ? 1 : size;
    longer[axis] = 4;
    const bool first_is_whole = c.Chance(0.5);
    a = &c.In("self", dtype, first_is_whole ? shape : part, data);
    b = &c.In("other", dtype, first_is_whole ? part : shape, data).RefusesAllBut({dtype});
    for (Argument* x : {a, b}) x->WithExtremes(ExtremeFactors()).RefusesShapes({{}, longer});
    c.Dim("dim", std::ssize(shape), axis);
    out = &c.Out("out", dtype, shape).RefusesAllBut({dtype});
  }

  // The element of the same vector that is so many components on.
  int64_t After(int64_t i, int64_t components) const {
    const int64_t own = i / stride % 3;
    return i + ((own + components) % 3 - own) * stride;
  }

  Shape shape;
  int64_t stride;
  Argument *a, *b, *out;
};

OP_TEST(aclnnLinalgCross) {
  const aclDataType dtype = c.DType(kNumbers);
  const CrossCall call(c, dtype, IsInteger(dtype) ? AnyBits() : Uniform(-9, 9));
  for (Argument* x : {call.a, call.b}) x->WithSpecials(OneOf({kInf, kNan, 0}));
  if (!c.Run()) return;
  const std::vector<Real> a = call.a->BroadcastTo(call.shape), b = call.b->BroadcastTo(call.shape);
  for (int64_t i = 0; i < std::ssize(a); ++i) {
    const int64_t j = call.After(i, 1), k = call.After(i, 2);
    if (IsInteger(dtype)) {
      call.out->Expect(
          i, Wrapped(dtype, Modular(a[j]) * Modular(b[k]) - Modular(a[k]) * Modular(b[j])));
      continue;
    }
    const Real first = a[j] * b[k], second = a[k] * b[j],
               size = std::fabs(first) + std::fabs(second);
    const Real error = std::isfinite(size) ? (dtype == ACL_DOUBLE ? 0x1p-52 : 0x1p-23) * size : 0;
    call.out->ExpectUlps(i, first - second, 0.51, static_cast<double>(error));
  }
}

OP_EXAMPLE(aclnnLinalgCross, Complex) {
  c.Rounds(12);
  const aclDataType dtype = c.Pick(kComplexes);
  const CrossCall call(c, dtype, InBothParts(Uniform(-9, 9)));
  if (!c.Run()) return;
  const std::vector<Complex> a = ComplexValues(*call.a, call.shape),
                             b = ComplexValues(*call.b, call.shape);
  for (int64_t i = 0; i < std::ssize(a); ++i) {
    const Complex first = a[call.After(i, 1)] * b[call.After(i, 2)];
    const Complex second = a[call.After(i, 2)] * b[call.After(i, 1)];
    ExpectComplexNear(*call.out, i, dtype, first - second, 3, std::abs(first) + std::abs(second));
  }
}

}  // namespace
}  // namespace foothill::test
