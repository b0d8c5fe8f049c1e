#include <cmath>
#include <numeric>

#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_floor_divide.h"
#include "aclnnop/aclnn_fmod_scalar.h"
#include "aclnnop/aclnn_fmod_tensor.h"
#include "aclnnop/aclnn_gcd.h"
#include "aclnnop/aclnn_remainder.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

struct IntegerDivision {
  Real quotient;
  Real remainder;
};

IntegerDivision DivideIntegers(aclDataType dtype, bool floors, Real a, Real b) {
  if (b == 0) return {RoundedTo(dtype, -1), RoundedTo(dtype, -1)};
  if (b == -1) return {Wrapped(dtype, -Modular(a)), 0};
  const auto dividend = static_cast<int64_t>(a), divisor = static_cast<int64_t>(b);
  const int64_t quotient = dividend / divisor, rest = dividend % divisor;
  if (floors && rest != 0 && (a < 0) != (b < 0)) return {Real(quotient - 1), Real(rest + divisor)};
  return {Real(quotient), Real(rest)};
}

bool FloorsLower(Real rest, Real b) { return rest != 0 && (rest < 0) != (b < 0); }

void ExpectFloored(Argument& out, int64_t i, aclDataType result, Real a, Real b) {
  if (b == 0) return ExpectNear(out, i, result, a / b);
  const Real rest = std::fmod(a, b);
  const Real right =
      std::copysign(std::rint((a - rest) / b) - (FloorsLower(rest, b) ? 1 : 0), a / b);
  const bool is_small = std::fabs(right) < std::ldexp(1, Info(Working(result)).digits - 3);
  ExpectNear(out, i, result, right, is_small ? 0 : 2, is_small ? 0 : 1);
}

// Multiples of the divisor, and their neighbours, are where a rounded quotient misleads.
Pair Dividing(Call& c, int form) {
  const bool reversed = form == kScalarSelf;
  Pair x(c, form, reversed ? kWithBool : kNumbers, reversed ? kNumbers : kWithBool);
  if (c.Chance(0.3)) x.self.data = x.other.data = OneOf({0, 1, -1, 0.1, -0.3, 0.9, 3, -6, 1e9});
  if (!x.other.IsTensor() && x.other.dtype == ACL_INT64)
    x.other.value = c.Pick({0, -1, 7, -3, 300});
  return x;
}

// The mode is DivMod's, or else 2.
void RoundedQuotient(Call& c, int form, bool has_mode) {
  Pair x = Dividing(c, form);
  const int64_t mode = has_mode ? c.Between(IsInteger(x.self.dtype) ? 1 : 0, 2) : 2;
  if (has_mode) c.Value("mode", mode).Refuses({-1, 3});
  if (mode == 0) {
    MayBeComplex(x.self);
    MayBeComplex(x.other);
  } else {
    x.RefusesTwoBools(c);
  }
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  const aclDataType working = Working(x.result);
  const bool is_single = !x.other.IsTensor() || x.other.count() == 1;
  const aclDataType dtype = mode == 0 || is_single ? working : x.result;
  x.ForEach(dtype, [&](int64_t i, Real a, Real b) {
    if (mode == 0) return ExpectNear(out, i, x.result, a / b, kRounded);
    if (IsInteger(dtype))
      return ExpectNear(out, i, dtype, DivideIntegers(dtype, mode == 2, a, b).quotient);
    if (mode == 2) return ExpectFloored(out, i, x.result, a, b);
    const Real quotient = RoundedTo(working, static_cast<double>(a) / static_cast<double>(b));
    ExpectNear(out, i, x.result, std::trunc(RoundedTo(dtype, quotient)));
  });
}
OP_TEST(aclnnDivMod) { RoundedQuotient(c, kPlain, true); }
OP_TEST(aclnnDivMods) { RoundedQuotient(c, kScalar, true); }
OP_TEST(aclnnInplaceDivMod) { RoundedQuotient(c, kInPlace, true); }
OP_TEST(aclnnInplaceDivMods) { RoundedQuotient(c, kInPlace | kScalar, true); }
OP_TEST(aclnnFloorDivide) { RoundedQuotient(c, kPlain, false); }
OP_TEST(aclnnFloorDivides) { RoundedQuotient(c, kScalar, false); }
OP_TEST(aclnnInplaceFloorDivide) { RoundedQuotient(c, kInPlace, false); }
OP_TEST(aclnnInplaceFloorDivides) { RoundedQuotient(c, kInPlace | kScalar, false); }

void Remainder(Call& c, int form, bool floors) {
  Pair x = Dividing(c, form);
  x.RefusesTwoBools(c);
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach(x.result, [&](int64_t i, Real a, Real b) {
    if (IsInteger(x.result))
      return ExpectNear(out, i, x.result, DivideIntegers(x.result, floors, a, b).remainder);
    const Real rest = std::fmod(a, b);
    if (floors && FloorsLower(rest, b)) return ExpectNear(out, i, x.result, rest + b, kRounded);
    ExpectNear(out, i, x.result, rest);
  });
}
OP_TEST(aclnnFmodTensor) { Remainder(c, kPlain, false); }
OP_TEST(aclnnFmodScalar) { Remainder(c, kScalar, false); }
OP_TEST(aclnnInplaceFmodTensor) { Remainder(c, kInPlace, false); }
OP_TEST(aclnnInplaceFmodScalar) { Remainder(c, kInPlace | kScalar, false); }
OP_TEST(aclnnRemainderTensorTensor) { Remainder(c, kPlain, true); }
OP_TEST(aclnnRemainderTensorScalar) { Remainder(c, kScalar, true); }
OP_TEST(aclnnRemainderScalarTensor) { Remainder(c, kScalarSelf, true); }
OP_TEST(aclnnInplaceRemainderTensorTensor) { Remainder(c, kInPlace, true); }
OP_TEST(aclnnInplaceRemainderTensorScalar) { Remainder(c, kInPlace | kScalar, true); }

OP_TEST(aclnnGcd) {
  Pair x(c, kPlain, kIntegers, kWithBits);
  x.self.RefusesDTypes({ACL_FLOAT});
  x.RefusesTwoBools(c);
  if (c.Chance(0.4)) x.self.data = x.other.data = Uniform(-99, 99);
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach(x.result, [&](int64_t i, Real a, Real b) {
    const uint64_t divisor =
        std::gcd(static_cast<uint64_t>(std::fabs(a)), static_cast<uint64_t>(std::fabs(b)));
    ExpectNear(out, i, x.result, Wrapped(x.result, divisor));
  });
}

}  // namespace
}  // namespace foothill::test
