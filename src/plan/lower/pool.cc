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

// The same for both sides.
Value CountIn(Program& p, const Pool& pool, const View& input, const View& row,
              const View& column) {
  const int down = input.shape.rank - 2;
  return CountAlong(pool, 0, input.shape[down], p.Load(row)) *
         CountAlong(pool, 1, input.shape[down + 1], p.Load(column));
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
  const int down = out.shape.rank - 2;
  const Shape plane = Shape::Of({out.shape[down], out.shape[down + 1]});
  View sums, counts;
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kInt64, out.shape, &sums));
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kInt64, plane, &counts));
  Program terms(DType::kInt64);
  FOOTHILL_TRY(
      plan.Reduce(Reduction::Sum(), {3U << out.shape.rank}, terms, terms.Load(windows), sums));
  if (pool.divisor != 0) {
    plan.Add(Fill{Scalar::Integer(pool.divisor)}, {}, {counts});
  } else {
    View row, column;
    FOOTHILL_TRY(plan.AddCoordinates(plane, 0, &row));
    FOOTHILL_TRY(plan.AddCoordinates(plane, 1, &column));
    Program p(DType::kInt64);
    FOOTHILL_TRY(plan.Map(p, CountIn(p, pool, input, row, column), counts));
  }
  Program p(DType::kInt64);
  return plan.Map(p, TruncatedQuotient(p.Load(sums), p.Load(counts)), out);
}

}  // namespace

Status Lower(const Step& step, const Pool& pool, PlanBuilder& plan) {
  const View& input = step.inputs[0];
  const View& out = step.outputs[0];
  View windows;
  FOOTHILL_TRY(AddWindows(plan, pool, input, out.shape, &windows));
  if (input.dtype == DType::kInt64) return AddIntegerAverage(plan, pool, input, windows, out);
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
  const Value count = CountIn(p, pool, input, row, column);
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
