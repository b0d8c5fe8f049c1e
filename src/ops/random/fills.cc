#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <utility>

#include "aclnnop/aclnn_normal.h"
#include "aclnnop/aclnn_random.h"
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

Status FillUniform(PlanBuilder& plan, const View& out, double from, double to,
                   const RandomKey& key) {
  const FloatGrid grid = FloatGrid::Of(out.dtype);
  FOOTHILL_TRY(CheckWithin("from", from, -grid.largest, grid.largest, out));
  FOOTHILL_TRY(CheckWithin("to", to, -grid.largest, grid.largest, out));
  if (from > to) return Invalid("from is ", from, "; expected at most to, which is ", to);
  FOOTHILL_TRY(CheckWithin("to - from", to - from, 0.0, grid.largest, out));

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

Status FillNormal(PlanBuilder& plan, const View& out, double mean, double deviation,
                  const RandomKey& key) {
  if (!(deviation >= 0)) return Invalid("std is ", deviation, "; expected 0 or more");
  return key.Draw(plan, distributions::Normal{mean, deviation}, out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnInplaceUniform, InOut(selfRef, kRealTypes), Real(from), Real(to),
                  Unsigned(seed), Unsigned(offset)) {
  return FillUniform(plan, selfRef, from, to, {seed, offset});
}

FOOTHILL_OPERATOR(aclnnInplaceUniformTensor, InOut(selfRef, kRealTypes), Real(from), Real(to),
                  In(seed, kKeyTypes), In(offset, kKeyTypes), Unsigned(offsetDelta)) {
  return FillUniform(plan, selfRef, from, to, {seed, offset, offsetDelta});
}

FOOTHILL_OPERATOR(aclnnInplaceNormal, InOut(selfRef, kRealTypes), Real(mean), Real(std),
                  Unsigned(seed), Unsigned(offset)) {
  return FillNormal(plan, selfRef, mean, std, {seed, offset});
}

FOOTHILL_OPERATOR(aclnnInplaceRandom, InOut(selfRef, kNumberTypes), Int(from), Int(to),
                  Unsigned(seed), Unsigned(offset)) {
  return FillIntegers(plan, selfRef, from, to, {seed, offset});
}

}  // namespace foothill
