#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <utility>

#include "aclnnop/aclnn_random.h"
#include "aclnnop/aclnn_randperm.h"
#include "aclnnop/aclnn_rrelu_with_noise.h"
#include "aclnnop/aclnn_uniform.h"
#include "api/operator.h"
#include "ops/elementwise/elementwise.h"
#include "ops/random/key.h"

namespace foothill {
namespace {

// The values of a floating-point dtype. Those near zero are multiples of 2^least_exponent.
struct FloatGrid {
  static FloatGrid Of(DType dtype) {
    if (dtype == DType::kFloat16) return {11, -24, 65504};
    if (dtype == DType::kBFloat16) return {8, -133, 0x1.fep127};
    return dtype == DType::kFloat ? FloatGrid{24, -149, FLT_MAX} : FloatGrid{53, -1074, DBL_MAX};
  }

  // The greatest value that is at most x.
  double Floor(double x) const {
    if (x == 0 || std::isinf(x)) return x;
    const int unit = std::max(std::ilogb(x) + 1 - digits, least_exponent);
    return std::ldexp(std::floor(std::ldexp(x, -unit)), unit);
  }
  __int128_t Floor(__int128_t x) const {
    const auto width = static_cast<int>(std::bit_width(static_cast<uint64_t>(x < 0 ? -x : x)));
    const int unit = std::max(width - digits, 0);
    return x >> unit << unit;
  }
  template <class Number>
  Number Ceil(Number x) const {
    return -Floor(-x);
  }

  int digits;
  int least_exponent;
  double largest;
};

template <class Number>
Status CheckWithin(const char* name, Number value, Number low, Number high, const View& view) {
  if (value >= low && value <= high) return {};
  return Invalid(name, " is ", value, "; expected a value in the range ", low, "..", high,
                 ", since ", view.name, " has dtype ", view.dtype);
}

// The names of an interval's arguments, for messages.
struct IntervalNames {
  const char* from = "from";
  const char* to = "to";
  const char* span = "to - from";
};

Status FillUniform(PlanBuilder& plan, View out, double from, double to, const RandomKey& key,
                   const IntervalNames& names = {}) {
  const FloatGrid grid = FloatGrid::Of(PartTypeOf(out.dtype));
  FOOTHILL_TRY(CheckWithin(names.from, from, -grid.largest, grid.largest, out));
  FOOTHILL_TRY(CheckWithin(names.to, to, -grid.largest, grid.largest, out));
  if (from > to)
    return Invalid(names.from, " is ", from, "; expected at most ", names.to, ", which is ", to);
  FOOTHILL_TRY(CheckWithin(names.span, to - from, 0.0, grid.largest, out));
  FOOTHILL_TRY(SplitComplexParts(&out));

  const auto below = [&](double x) { return grid.Floor(std::nextafter(x, -HUGE_VAL)); };
  // A caller may compare with `to` in the dtype, so the results also stay below its rounded value.
  const double rounded_to = Scalar::Real(to).RoundedTo(out.dtype);
  double least = grid.Ceil(from);
  double most = below(rounded_to);
  if (least > most) least = most = from == to ? rounded_to : below(to);
  return key.Draw(plan, distributions::Uniform{from, to - from, least, most}, out);
}

// The least and the greatest integer that a dtype reaches.
std::pair<int64_t, int64_t> IntegerRangeOf(DType dtype) {
  if (dtype == DType::kFloat16) return {-65504, 65504};
  return elementwise::RangeOf(kRealTypes.Contains(dtype) ? DType::kInt64 : dtype);
}

Status FillIntegers(PlanBuilder& plan, const View& out, int64_t from, int64_t to,
                    const RandomKey& key) {
  if (from >= to) return Invalid("from is ", from, "; expected less than to, which is ", to);
  int64_t last = to - 1;
  const auto [low, high] = IntegerRangeOf(out.dtype);
  FOOTHILL_TRY(CheckWithin("from", from, low, high, out));
  FOOTHILL_TRY(CheckWithin("to - 1", last, low, high, out));
  if (kRealTypes.Contains(out.dtype)) {
    // Both ends move inwards to values of the dtype, so that rounding cannot leave the range.
    const FloatGrid grid = FloatGrid::Of(out.dtype);
    const __int128_t least = grid.Ceil(__int128_t{from});
    const __int128_t most = grid.Floor(__int128_t{last});
    if (least > most) {
      return Invalid("from is ", from, " and to is ", to,
                     "; expected a range that holds a value of ", out.dtype, ", the dtype of ",
                     out.name);
    }
    from = static_cast<int64_t>(least);
    last = static_cast<int64_t>(most);
  }
  return key.Draw(plan, distributions::Integers{from, static_cast<uint64_t>(last) - from + 1}, out);
}

Status RectifyRandomly(PlanBuilder& plan, const View& self, const View& noise, const Scalar& lower,
                       const Scalar& upper, bool training, const RandomKey& key, const View& out) {
  FOOTHILL_TRY(CheckSameDType(out, self));
  FOOTHILL_TRY(CheckSameShape(out, self));
  Program p(self.dtype);
  const Value x = p.Load(self);
  if (!training) {
    const Scalar slope = Scalar::Real(lower.real / 2 + upper.real / 2);
    return plan.Map(p, Apply(Opcode::kLeakyRelu, {x}, {slope}), out);
  }
  FOOTHILL_TRY(CheckSameDType(noise, self));
  FOOTHILL_TRY(CheckSameShape(noise, self));
  FOOTHILL_TRY(
      FillUniform(plan, noise, lower.real, upper.real, key, {"lower", "upper", "upper - lower"}));
  const Value slope = Where(x <= 0, p.Load(noise), 1);
  return plan.Map(p, {x * slope, slope}, {out, noise});
}

}  // namespace

FOOTHILL_OPERATOR(aclnnInplaceUniform, InOut(selfRef, kRealTypes | kComplexTypes), Real(from),
                  Real(to), Unsigned(seed), Unsigned(offset)) {
  return FillUniform(plan, selfRef, from, to, {seed, offset});
}

FOOTHILL_OPERATOR(aclnnInplaceUniformTensor, InOut(selfRef, kRealTypes | kComplexTypes), Real(from),
                  Real(to), In(seed, kKeyTypes), In(offset, kKeyTypes), Unsigned(offsetDelta)) {
  return FillUniform(plan, selfRef, from, to, {seed, offset, offsetDelta});
}

FOOTHILL_OPERATOR(aclnnInplaceRandom, InOut(selfRef, kNumberTypes), Int(from), Int(to),
                  Unsigned(seed), Unsigned(offset)) {
  return FillIntegers(plan, selfRef, from, to, {seed, offset});
}

FOOTHILL_OPERATOR(aclnnInplaceRandomTensor, InOut(selfRef, kNumberTypes), Int(from), Int(to),
                  In(seed, kKeyTypes), In(offset, kKeyTypes), Unsigned(offsetDelta)) {
  return FillIntegers(plan, selfRef, from, to, {seed, offset, offsetDelta});
}

FOOTHILL_OPERATOR(aclnnRandperm, Int(n, 0, INT64_MAX), Unsigned(seed), Unsigned(offset),
                  Out(out, kArithmeticTypes)) {
  const int64_t largest = kRealTypes.Contains(out.dtype)
                              ? int64_t{1} << FloatGrid::Of(out.dtype).digits
                              : IntegerRangeOf(out.dtype).second;
  FOOTHILL_TRY(CheckWithin("n - 1", n - 1, int64_t{-1}, largest, out));
  FOOTHILL_TRY(CheckShape(out, Shape::Of({n}), "which holds n elements"));
  View order = out;
  const bool is_direct = out.dtype == DType::kInt64 && out.strides == out.Dense().strides;
  if (!is_direct) FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kInt64, out.shape, &order));
  plan.Add(Permutation{seed, offset}, {}, {order});
  if (!is_direct) plan.Add(Copy{}, {order}, {out});
  return {};
}

FOOTHILL_OPERATOR(aclnnRReluWithNoise, In(self, kRealTypes), Out(noise, kRealTypes), Scalar(lower),
                  Scalar(upper), Bool(training), Unsigned(seed), Unsigned(offset),
                  Out(out, kRealTypes)) {
  return RectifyRandomly(plan, self, noise, lower, upper, training, {seed, offset}, out);
}

FOOTHILL_OPERATOR(aclnnInplaceRReluWithNoise, InOut(selfRef, kRealTypes), Out(noise, kRealTypes),
                  Scalar(lower), Scalar(upper), Bool(training), Unsigned(seed), Unsigned(offset)) {
  return RectifyRandomly(plan, selfRef, noise, lower, upper, training, {seed, offset}, selfRef);
}

}  // namespace foothill
