// A Reduce runs over a view of the sliding windows, in a padded copy of the input if they reach
// beyond it. An average whose count varies is then divided by a Map.

#include <algorithm>
#include <cmath>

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
  const int down = pooled.rank - 2;
  const Reach reaches[] = {{pool.sides[0], input.shape[down], pooled[down]},
                           {pool.sides[1], input.shape[down + 1], pooled[down + 1]}};
  View data = input;
  Shape covered = input.shape;
  for (int i = 0; i < 2; ++i) {
    const int64_t size = input.shape[down + i];
    const int64_t begin = std::clamp<int64_t>(reaches[i].begin, 0, size);
    data = data.Narrow(down + i, begin, std::clamp(reaches[i].end, begin, size) - begin);
    covered.sizes[down + i] = reaches[i].end - reaches[i].begin;
  }
  *windows = data;
  if (data.shape != covered) {
    FOOTHILL_TRY(plan.AddTemporary(input.name, input.dtype, covered, windows));
    View inside = *windows;
    for (int i = 0; i < 2; ++i) {
      inside =
          inside.Narrow(down + i, std::max<int64_t>(-reaches[i].begin, 0), data.shape[down + i]);
    }
    plan.Add(Fill{Scalar::Real(pool.averages ? 0 : -HUGE_VAL)}, {}, {*windows});
    plan.Add(Copy{}, {data}, {inside});
  }
  for (int i = 0; i < 2; ++i) {
    const int tap_axis = windows->shape.rank++;
    windows->strides[tap_axis] = windows->strides[down + i];
    *windows = windows->Slice(tap_axis, 0, reaches[i].taps, pool.sides[i].dilation)
                   .Slice(down + i, 0, pooled[down + i], pool.sides[i].stride);
  }
  return {};
}

// What an average counts along one side, for the window at `index`.
Value CountAlong(const Pool& pool, int i, int64_t size, const Value& index) {
  const Pool::Side& side = pool.sides[i];
  const int64_t margin = pool.counts_padding ? side.padding : 0;
  const Value start = index * side.stride - side.padding;
  return Minimum(start + side.taps, size + margin) - Maximum(start, -margin);
}

}  // namespace

Status Lower(const Step& step, const Pool& pool, PlanBuilder& plan) {
  const View& input = step.inputs[0];
  const View& out = step.outputs[0];
  View windows;
  FOOTHILL_TRY(AddWindows(plan, pool, input, out.shape, &windows));
  const auto reduce = [&](const Reduction& reduction, const View& result) {
    Program p(input.dtype, pool.averages ? DType::kDouble : input.dtype);
    return plan.Reduce(reduction, {3U << out.shape.rank}, p, p.Load(windows), result);
  };
  if (!pool.averages) return reduce(Reduction::Max(), out);
  if (pool.divisor != 0) return reduce(Reduction::Sum(static_cast<double>(pool.divisor)), out);

  const int down = out.shape.rank - 2;
  View sums, row, column;
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kDouble, out.shape, &sums));
  FOOTHILL_TRY(reduce(Reduction::Sum(), sums));
  FOOTHILL_TRY(plan.AddCoordinates(out.shape, down, &row));
  FOOTHILL_TRY(plan.AddCoordinates(out.shape, down + 1, &column));
  Program p(DType::kDouble);
  const Value sum = p.Load(sums);
  const Value count = CountAlong(pool, 0, input.shape[down], p.Load(row)) *
                      CountAlong(pool, 1, input.shape[down + 1], p.Load(column));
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
