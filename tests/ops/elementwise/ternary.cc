#include <cmath>

#include "aclnnop/aclnn_addcdiv.h"
#include "aclnnop/aclnn_addcmul.h"
#include "aclnnop/aclnn_lerp_scalar.h"
#include "aclnnop/aclnn_lerp_tensor.h"
#include "aclnnop/aclnn_masked_scale.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

// The product may be rounded on its own, and may then overflow.
void ExpectMulAdd(Argument& out, int64_t i, aclDataType working, Real product, Real addend) {
  const Real rounded = RoundedTo(working, product);
  const bool overflows =
      std::isinf(rounded) && Matches(out.Found(i), {rounded + addend}, out.dtype);
  ExpectNear(out, i, working, (overflows ? rounded : product) + addend, kRounded,
             Ulp(working, static_cast<double>(product)));
}

void ScaledTerm(Call& c, int form, bool divides) {
  Pair x(c, form, divides ? kReals : kNumbers, kWithBool, "tensor1");
  Argument& second = Other(c, "tensor2", x.self, c.BroadcastSource(x.shape),
                           divides && IsInteger(x.other.dtype) ? kReals : kWithBool);
  const aclDataType result = ResultOfThree(x.self, x.other, second);
  const Real value = c.Scalar("value", c.Pick({1.0, -1e-3, 2.5, 0.0})).value;
  if (divides) c.Refuses("tensor2", [&] { x.other.dtype = second.dtype = ACL_INT32; });
  MayBeComplex(x.self);
  Argument& out = x.self.IsWritten() ? x.self : OutFor(c, result, x.shape);
  if (!c.Run()) return;
  const aclDataType working = Working(result);
  const std::vector<Real> d = Entering(second, x.shape, working);
  x.ForEach(working, [&](int64_t i, Real a, Real b) {
    if (IsInteger(result)) {
      return ExpectNear(out, i, result,
                        Wrapped(result, Modular(a) + Modular(value) * Modular(b) * Modular(d[i])));
    }
    // The product and the quotient are each rounded, and may overflow or underflow, as in PyTorch.
    const double scaled = RoundedTo(working, static_cast<double>(value) * static_cast<double>(b));
    if (!divides) return ExpectMulAdd(out, i, working, scaled * d[i], a);
    ExpectNear(out, i, working, a + RoundedTo(working, scaled / static_cast<double>(d[i])),
               kRounded);
  });
}
OP_TEST(aclnnAddcmul) { ScaledTerm(c, kPlain, false); }
OP_TEST(aclnnInplaceAddcmul) { ScaledTerm(c, kInPlace, false); }
OP_TEST(aclnnAddcdiv) { ScaledTerm(c, kPlain, true); }
OP_TEST(aclnnInplaceAddcdiv) { ScaledTerm(c, kInPlace, true); }

void Interpolation(Call& c, int form) {
  const bool in_place = (form & kInPlace) != 0;
  const Broadcast shapes = c.BroadcastShapes(in_place);
  Argument& self = Self(c, in_place, c.DType(kReals), shapes.first).RefusesDTypes({ACL_INT32});
  Argument& end = Other(c, "end", self, shapes.second, {self.dtype}).RefusesAllBut({self.dtype});
  const std::vector<double> weights = {0, 1, 0.1, -0.3, 0.5, 0.875, -0.75, 3};
  Argument& weight = (form & kScalar) != 0 ? c.Scalar("weight", c.Pick(weights))
                                           : c.In("weight", self.dtype,
                                                  c.BroadcastSource(shapes.result), OneOf(weights))
                                                 .WithSpecials();
  Argument& out = in_place ? self : c.Out("out", self.dtype, shapes.result).ExactShape();
  if (!c.Run()) return;
  const aclDataType working = Working(self.dtype);
  const std::vector<Real> a = self.BroadcastTo(out.shape), b = end.BroadcastTo(out.shape);
  const std::vector<Real> w = Entering(weight, out.shape, working);
  for (int64_t i = 0; i < out.count(); ++i) {
    // As in PyTorch, the step starts from the nearer end, and both its factors are rounded.
    const bool from_start = std::fabs(w[i]) < 0.5;
    const Real share = from_start ? w[i] : RoundedTo(working, static_cast<double>(w[i]) - 1);
    const Real span = RoundedTo(working, static_cast<double>(b[i]) - static_cast<double>(a[i]));
    ExpectMulAdd(out, i, working, share * span, from_start ? a[i] : b[i]);
  }
}
OP_TEST(aclnnLerp) { Interpolation(c, kPlain); }
OP_TEST(aclnnLerps) { Interpolation(c, kScalar); }
OP_TEST(aclnnInplaceLerp) { Interpolation(c, kInPlace); }
OP_TEST(aclnnInplaceLerps) { Interpolation(c, kInPlace | kScalar); }

OP_TEST(aclnnMaskedScale) {
  Argument& self = Self(c, false, c.DType(kReals), c.AnyShape()).RefusesAllBut(kReals);
  auto& mask = c.In("mask", c.Pick({ACL_UINT8, ACL_BOOL, ACL_FLOAT}), self.shape, OneOf({0, 1}));
  const Real scale = c.Value("scale", c.Pick({1.25, 2.0, -0.375})).value;
  Argument& out = c.Out("out", self.dtype, self.shape).ExactShape();
  if (!c.Run()) return;
  const std::vector<Real> keeps = Entering(mask, self.shape, ACL_FLOAT);
  for (int64_t i = 0; i < out.count(); ++i) {
    const double kept = static_cast<double>(self[i]) * static_cast<double>(keeps[i]);
    ExpectNear(out, i, self.dtype, RoundedTo(Working(self.dtype), kept) * scale, kRounded);
  }
}

}  // namespace
}  // namespace foothill::test
