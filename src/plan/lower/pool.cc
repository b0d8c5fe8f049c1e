// A Reduce runs over a view of the sliding windows, in a padded copy of the input if they reach
// beyond it. An average whose count varies is then divided by a Map.

#include "plan/lower/pool.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "plan/lower/lower.h"

namespace foothill {
namespace {

// The taps of one side that reach the data in some window, and the elements under them. The others
// would only add padding to the copy.
struct Reach {
  Reach(const Pool::Side& side, int64_t size, int64_t windows) {
    const int64_t travel = (windows - 1) * side.stride;
    const int64_t gap = std::max<int64_t>(side.padding - travel, 0);
    const int64_t last = std::min(side.taps - 1, (size - 1 + side.padding) / side.dilation);
    const int64_t first = std::min((gap + side.dilation - 1) / side.dilation, last);
    taps = last - first + 1;
    begin = first * side.dilation - side.padding;
    end = last * side.dilation - side.padding + travel + 1;
  }

  int64_t taps;
  int64_t begin;  // either may lie in the padding
  int64_t end;
};

// Gives the output's axes and then those of a window.
Status AddWindows(PlanBuilder& plan, const Pool& pool, const View& input, const Shape& pooled,
                  View* windows) {
  const int first = pooled.rank - pool.axes;
  std::vector<Reach> reaches;
  View data = input;
  Shape covered = input.shape;
  for (int i = 0; i < pool.axes; ++i) {
    const int64_t size = input.shape[first + i];
    const Reach& reach = reaches.emplace_back(pool.Along(i), size, pooled[first + i]);
    const int64_t begin = std::clamp<int64_t>(reach.begin, 0, size);
    data = data.Narrow(first + i, begin, std::clamp(reach.end, begin, size) - begin);
    covered.sizes[first + i] = reach.end - reach.begin;
  }
  *windows = data;
  if (data.shape != covered) {
    FOOTHILL_TRY(plan.AddTemporary(input.name, input.dtype, covered, windows));
    View inside = *windows;
    for (int i = 0; i < pool.axes; ++i) {
      inside =
          inside.Narrow(first + i, std::max<int64_t>(-reaches[i].begin, 0), data.shape[first + i]);
    }
    plan.Add(Fill{Scalar::Real(pool.averages ? 0 : -HUGE_VAL)}, {}, {*windows});
    plan.Add(Copy{}, {data}, {inside});
  }
  for (int i = 0; i < pool.axes; ++i) {
    const int tap_axis = windows->shape.rank++;
    windows->strides[tap_axis] = windows->strides[first + i];
    *windows = windows->Slice(tap_axis, 0, reaches[i].taps, pool.Along(i).dilation)
                   .Slice(first + i, 0, pooled[first + i], pool.Along(i).stride);
  }
  return {};
}

// Pool::Count for each of the windows along one side, as DOUBLE.
Status AddCountsAlong(PlanBuilder& plan, const Pool& pool, const Pool::Side& side, int64_t size,
                      int64_t windows, View* counts) {
  View index;
  FOOTHILL_TRY(plan.AddCoordinates(Shape::Of({windows}), 0, &index));
  FOOTHILL_TRY(plan.AddTemporary("a count", DType::kDouble, index.shape, counts));
  const int64_t margin = pool.counts_padding ? side.padding : 0;
  Program p(DType::kDouble);
  const Value start = p.Load(index) * side.stride - side.padding;
  const Value end = Minimum(Floor((start + side.taps) / side.parts), size + margin);
  return plan.Map(p, end - Maximum(Floor(start / side.parts), -margin), *counts);
}

// a / b for INT64, truncated. The quotient of doubles is corrected twice by what it leaves over.
Value TruncatedQuotient(const Value& a, const Value& b) {
  const Value divisor = Convert(b, DType::kDouble);
  const auto estimate = [&](const Value& dividend) {
    return Convert(Convert(dividend, DType::kDouble) / divisor, DType::kInt64);
  };
  const auto sign = [](const Value& value) { return Apply(Opcode::kSign, {value}); };
  const Value first = estimate(a);
  const Value second = first + estimate(a - first * b);
  const Value direction = sign(a);
  return Where(sign(a - second * b) * direction < 0, second - direction * sign(b), second);
}

Status AddIntegerAverage(PlanBuilder& plan, const Pool& pool, const View& input,
                         const View& windows, const View& out) {
  View sums, counts;
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kInt64, out.shape, &sums));
  Program terms(DType::kInt64);
  FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), {pool.PlaneAxes(windows.shape.rank)}, terms,
                           terms.Load(windows), sums));
  Program p(DType::kInt64);
  if (pool.divisor == 0) {
    FOOTHILL_TRY(AddWindowCounts(plan, pool, input.shape, out.shape, DType::kDouble, &counts));
  }
  const Value count = pool.divisor != 0 ? p.Hold(pool.divisor) : p.Load(counts);
  return plan.Map(p, TruncatedQuotient(p.Load(sums), count), out);
}

}  // namespace

Status AddWindowCounts(PlanBuilder& plan, const Pool& pool, const Shape& input, const Shape& pooled,
                       DType dtype, View* counts) {
  const int first = pooled.rank - pool.axes;
  std::array<View, Pool::kDirections> factors;
  Shape plane = {pool.axes, {}};
  for (int i = 0; i < pool.axes; ++i) {
    plane.sizes[i] = pooled[first + i];
    FOOTHILL_TRY(
        AddCountsAlong(plan, pool, pool.Along(i), input[first + i], plane[i], &factors[i]));
    for (int after = i + 1; after < pool.axes; ++after) factors[i] = factors[i].Unsqueeze(1);
  }
  FOOTHILL_TRY(plan.AddTemporary("a count", dtype, plane, counts));
  Program p(DType::kDouble);
  Value product = p.Load(factors[0]);
  for (int i = 1; i < pool.axes; ++i) product = product * p.Load(factors[i]);
  return plan.Map(p, product, *counts);
}

Status Lower(const Step& step, const Pool& pool, PlanBuilder& plan) {
  const View& input = step.inputs[0];
  const View& out = step.outputs[0];
  View windows;
  FOOTHILL_TRY(AddWindows(plan, pool, input, out.shape, &windows));
  if (input.dtype == DType::kInt64) return AddIntegerAverage(plan, pool, input, windows, out);
  const auto reduce = [&](const Reduction& reduction, const View& result) {
    Program p(input.dtype, pool.averages ? DType::kDouble : ComputeTypeOf(input.dtype));
    return plan.Reduce(reduction, {pool.PlaneAxes(windows.shape.rank)}, p, p.Load(windows), result);
  };
  if (!pool.averages) return reduce(Reduction::Max(), out);
  if (pool.divisor != 0) return reduce(Reduction::Sum(static_cast<double>(pool.divisor)), out);

  View sums, counts;
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kDouble, out.shape, &sums));
  FOOTHILL_TRY(reduce(Reduction::Sum(), sums));
  FOOTHILL_TRY(AddWindowCounts(plan, pool, input.shape, out.shape, DType::kDouble, &counts));
  Program p(DType::kDouble);
  const Value sum = p.Load(sums);
  const Value count = p.Load(counts);
  if (input.dtype != DType::kDouble) return plan.Map(p, sum / count, out);

  // A sum of doubles may overflow although the average does not.
  constexpr double kHeadroom = 0x1p64;
  View scaled;
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kDouble, out.shape, &scaled));
  FOOTHILL_TRY(reduce(Reduction::Sum(kHeadroom), scaled));
  return plan.Map(p, Where(Abs(sum) < HUGE_VAL, sum / count, p.Load(scaled) / count * kHeadroom),
                  out);
}

}  // namespace foothill
