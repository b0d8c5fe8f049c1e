// A team takes a window. It is one thread for a small window, and up to a block for a large one.

#include <cmath>

#include "cuda/device/each.h"
#include "cuda/device/locator.h"
#include "cuda/device/tensor.h"
#include "cuda/device/wide_sum.h"

namespace foothill::cuda {
namespace {

constexpr int kDirections = Pool::kDirections;
constexpr int64_t kTapsPerThread = 16;

struct Direction {
  Pool::Side side;
  int64_t size = 1;     // of the input
  int64_t windows = 1;  // of the output
  Divisor by_windows{1};
  Offsets strides = {};  // of the result, the positions and the input
};

// The taps of one window that lie in the data.
struct Window {
  Offsets offsets = {};  // that of the input is its plane's
  int64_t first[kDirections];
  int64_t taps[kDirections];
  double divisor = 1;
};

struct Windows {
  Windows(const Job& job, const Pool& pool)
      : counts_padding(pool.counts_padding), divisor(pool.divisor) {
    const std::array views = {job.step.outputs[0], job.step.outputs.back(), job.step.inputs[0]};
    const Shape& shape = views[0].shape;
    planes = Locator(shape, ~pool.PlaneAxes(shape.rank), views);
    for (int i = 0, axis = shape.rank - pool.axes; i < pool.axes; ++i, ++axis) {
      Direction& its = directions[kDirections - pool.axes + i];
      its = {pool.Along(i), views[2].shape[axis], shape[axis], Divisor(shape[axis])};
      for (int k = 0; k < kMaxOperands; ++k) {
        its.strides[k] = views[k].strides[axis] * SizeOf(views[k].dtype);
      }
    }
  }

  int64_t Threads() const {
    int64_t taps = 1;
    for (const Direction& its : directions) {
      taps *= DivideUp(Min(its.side.Span(), its.size), its.side.dilation);
    }
    return DivideUp(taps, kTapsPerThread);
  }

  FOOTHILL_DEVICE Window At(int64_t number) const {
    Window window;
    FOOTHILL_UNROLL for (int d = kDirections - 1; d >= 0; --d) {
      const Direction& its = directions[d];
      const int64_t outer = its.by_windows.Divide(number);
      const int64_t i = number - outer * its.windows;
      number = outer;
      window.offsets[0] += i * its.strides[0];
      window.offsets[1] += i * its.strides[1];
      const int64_t begin = its.side.Begin(i);
      const int64_t end = its.side.End(i);
      const int64_t step = its.side.dilation;
      const int64_t margin = counts_padding ? its.side.padding : 0;
      window.divisor *= static_cast<double>(Min(end, its.size + margin) - Max(begin, -margin));
      const int64_t first = begin >= 0  ? begin
                            : step == 1 ? 0
                                        : begin + DivideUp(-begin, step) * step;
      const int64_t reach = Max(Min(end, its.size) - first, 0);
      window.first[d] = first;
      window.taps[d] = step == 1 ? reach : DivideUp(reach, step);
    }
    const Offsets plane = planes(number);
    FOOTHILL_UNROLL for (int k = 0; k < kMaxOperands; ++k) window.offsets[k] += plane[k];
    if (divisor != 0) window.divisor = static_cast<double>(divisor);
    return window;
  }

  // Calls visit(offset in the input, position in the plane) for this thread's taps, in rising
  // order. The members of a team take the taps in turn, whatever the length of a row.
  template <class Visit>
  FOOTHILL_DEVICE void Share(const Team& team, const Window& window, const Visit& visit) const {
    const Direction &deep = directions[0], &down = directions[1], &across = directions[2];
    int64_t tap = team.teams.Member();
    for (int64_t i = 0; i < window.taps[0]; ++i) {
      for (int64_t j = 0; j < window.taps[1]; ++j, tap -= window.taps[2]) {
        const int64_t z = window.first[0] + i * deep.side.dilation;
        const int64_t y = window.first[1] + j * down.side.dilation;
        const int64_t row = window.offsets[2] + z * deep.strides[2] + y * down.strides[2];
        for (; tap < window.taps[2]; tap += team.teams.size()) {
          const int64_t x = window.first[2] + tap * across.side.dilation;
          visit(row + x * across.strides[2], (z * down.size + y) * across.size + x);
        }
      }
    }
  }

  Direction directions[kDirections];
  Locator planes;
  bool counts_padding;
  int64_t divisor;
};

template <class T>
struct Maximum {
  T value;
  int64_t position;
};

// The last NaN, or else the first maximum.
template <class T>
FOOTHILL_DEVICE Maximum<T> Greater(const Maximum<T>& a, const Maximum<T>& b) {
  if (a.position < 0 || b.position < 0) return a.position < 0 ? b : a;
  const bool a_is_nan = a.value != a.value;  // NOLINT(misc-redundant-expression)
  const bool b_is_nan = b.value != b.value;  // NOLINT(misc-redundant-expression)
  if (a_is_nan && b_is_nan) return a.position > b.position ? a : b;
  if (a_is_nan || b_is_nan) return a_is_nan ? a : b;
  return a.value > b.value || (a.value == b.value && a.position < b.position) ? a : b;
}

// T is double or int64_t.
template <class T>
void FindMaxima(const Job& job, const Windows& windows, T least) {
  const Numbers input(job, job.step.inputs[0]), values(job, job.step.outputs[0]);
  const Numbers positions =
      job.step.outputs.size() > 1 ? Numbers(job, job.step.outputs[1]) : Numbers();
  const auto find = FOOTHILL_KERNEL_LAMBDA(const Team& team) {
    const Window window = windows.At(team.line);
    const Maximum<T> none = {least, -1};
    Maximum<T> best = none;
    windows.Share(team, window, [&](int64_t offset, int64_t position) {
      best = Greater(best, {input.Read<T>(offset), position});
    });
    best = team.Reduce(best, none, [](const auto& a, const auto& b) { return Greater(a, b); });
    if (!team.Leads()) return;
    values.Write(best.value, window.offsets[0]);
    if (positions.Exists()) positions.Write(best.position, window.offsets[1]);
  };
  ForEachLine(job, job.step.outputs[0].shape.Count(), windows.Threads(), find);
}

void FindAverages(const Job& job, const Windows& windows) {
  const Numbers input(job, job.step.inputs[0]), averages(job, job.step.outputs[0]);
  const auto find = FOOTHILL_KERNEL_LAMBDA(const Team& team) {
    const Window window = windows.At(team.line);
    WideSum sum;
    windows.Share(team, window, [&](int64_t offset, int64_t /*position*/) {
      sum = sum + WideSum::Of(input.Read<double>(offset));
    });
    sum = team.Sum(sum);
    if (team.Leads()) averages.Write(sum.Over(window.divisor), window.offsets[0]);
  };
  ForEachLine(job, job.step.outputs[0].shape.Count(), windows.Threads(), find);
}

}  // namespace

bool HasKernel(const Step& step, const Pool& pool) {
  return !pool.averages || step.inputs[0].dtype != DType::kInt64;
}

void Run(const Job& job, const Pool& pool) {
  const Windows windows(job, pool);
  if (pool.averages) return FindAverages(job, windows);
  if (job.step.inputs[0].dtype != DType::kInt64) return FindMaxima(job, windows, -HUGE_VAL);
  FindMaxima(job, windows, LeastInteger(job.step.outputs[0].dtype));
}

}  // namespace foothill::cuda
