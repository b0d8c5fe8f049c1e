// Each group of neighbouring columns belongs to one thread, which goes down them once to take their
// sums and once more to write the results. The formulas are those for rows.

#include "cpu/steps/normalize/columns.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "cpu/row_major_buffer.h"
#include "cpu/steps/normalize/kernels.h"
#include "cpu/steps/normalize/runs.h"
#include "plan/widest_float_type.h"

namespace foothill::cpu {
namespace {

class ColumnGroup {
 public:
  using Numbers = std::array<double, ColumnRuns::kMost>;

  ColumnGroup(const Job& job, const View& x, const View& dy, const View& out, int64_t number,
              std::byte* scratch)
      : job_(job),
        arena_(scratch),
        width_(x.shape[0]),
        length_(x.shape.Count() / width_),
        first_(number * ColumnRuns::kMost),
        count_(std::min(ColumnRuns::kMost, width_ - first_)),
        writes_(!out.Empty()),
        x_(job, RunsLast(x), DType::kFloat, RowMajorBuffer::Use::kRead, arena_),
        dy_(job, RunsLast(dy), DType::kFloat, RowMajorBuffer::Use::kRead, arena_),
        out_(job, RunsLast(out), DType::kFloat, RowMajorBuffer::Use::kWrite, arena_) {}

  int64_t first() const { return first_; }
  int64_t count() const { return count_; }
  double share() const { return 1 / static_cast<double>(length_); }
  ColumnRuns& runs() { return runs_; }
  const float* FirstRow() {
    return reinterpret_cast<const float*>(x_.Read({first_, 1, count_}).data);
  }

  // For an operand that has an element for each run, or is empty.
  template <class T>
  void Read(const View& view, std::array<T, ColumnRuns::kMost>& values, T otherwise = 0) const {
    Arena arena = arena_;
    RowMajorBuffer buffer(job_, view, TypeOf<T>(), RowMajorBuffer::Use::kRead, arena, count_);
    const T* const found = reinterpret_cast<const T*>(buffer.Read({first_, 1, count_}).data);
    found == nullptr ? std::fill_n(values.begin(), count_, otherwise)
                     : std::copy_n(found, count_, values.begin());
  }
  void Write(const View& view, Numbers& values) const {
    Arena arena = arena_;
    RowMajorBuffer(job_, view, DType::kDouble, RowMajorBuffer::Use::kWrite, arena, count_)
        .Write({first_, 1, count_}, values.data());
  }

  void Measure(ColumnKernels::Kernel kernel) {
    runs_.sum = runs_.moment = {};
    Sweep(kernel, false);
  }
  void Emit(ColumnKernels::Kernel kernel) {
    if (writes_) Sweep(kernel, true);
  }

 private:
  template <class T>
  static DType TypeOf() {
    return sizeof(T) == sizeof(double) ? DType::kDouble : DType::kFloat;
  }

  static View RunsLast(View view) {
    for (int axis = 1; axis < view.shape.rank; ++axis) view = view.Transpose(axis - 1, axis);
    return view;
  }

  void Sweep(ColumnKernels::Kernel kernel, bool emits) {
    const int64_t height = RowMajorBuffer::kBlock / count_ / 8 * 8;
    for (int64_t row = 0; row < length_; row += height) {
      const Patch patch = {row * width_ + first_, std::min(height, length_ - row), count_, width_};
      kernel({patch.rows,
              count_,
              {x_.Read(patch), dy_.Read(patch)},
              emits ? out_.Target(patch) : Rows()},
             runs_);
      if (emits) out_.Commit(patch);
    }
  }

  ColumnRuns runs_ = {};
  const Job& job_;
  Arena arena_;
  int64_t width_, length_, first_, count_;
  bool writes_;
  RowMajorBuffer x_, dy_, out_;
};

// Calls body(group, scratch) for each, unless the step does not suit. `dy` and `out` may be empty.
bool ForEachColumnGroup(const Job& job, const View& x, const View& dy, const View& out,
                        const std::function<void(ColumnGroup&, std::byte*)>& body) {
  const auto suits = [](const View* view) { return view->Empty() || RunsAreColumns(*view); };
  if (WidestFloatType(job.step) != DType::kFloat ||
      !std::ranges::all_of(std::array{&x, &dy, &out}, suits))
    return false;
  const int64_t groups = DivideUp(x.shape[0], ColumnRuns::kMost);
  job.threads.Split(groups, DivideUp(kGrain, x.shape.Count() / groups),
                    [&](int64_t begin, int64_t end, std::byte* scratch) {
                      for (int64_t number = begin; number < end; ++number) {
                        ColumnGroup group(job, x, dy, out, number, scratch);
                        body(group, scratch);
                      }
                    });
  return true;
}

// Leaves the mean as origin + sum, and the variance as the moment.
void MeasureColumns(const ColumnKernels& kernels, ColumnGroup& group) {
  ColumnRuns& runs = group.runs();
  std::copy_n(group.FirstRow(), group.count(), runs.origin.begin());
  for (const bool is_second : {false, true}) {
    group.Measure(kernels.measure);
    bool cancels = false;
    for (int64_t i = 0; i < group.count(); ++i) {
      runs.sum[i] *= group.share();
      const double square = runs.sum[i] * runs.sum[i];
      runs.moment[i] = runs.moment[i] * group.share() - square;
      cancels |= square > runs.moment[i] * ColumnRuns::kMost;
    }
    if (is_second || !cancels) return;
    for (int64_t i = 0; i < group.count(); ++i) {
      runs.origin[i] = static_cast<float>(runs.origin[i] + runs.sum[i]);
    }
  }
}

// Returns false, with nothing written, if a run might overflow or underflow.
bool NormalizeColumnGroup(const Job& job, double eps, ColumnGroup& group) {
  const ColumnKernels& kernels = job.kernels.normalize.columns;
  ColumnRuns& runs = group.runs();
  ColumnGroup::Numbers weight, mean, rstd;
  group.Read(job.step.inputs[1], weight, 1.0);
  group.Read(job.step.inputs[2], runs.shift, -0.0F);
  MeasureColumns(kernels, group);
  for (int64_t i = 0; i < group.count(); ++i) {
    const double variance = runs.moment[i];
    mean[i] = runs.origin[i] + runs.sum[i];
    rstd[i] = 1 / std::sqrt(variance + eps);
    runs.mean[i] = static_cast<float>(mean[i]);
    runs.rest[i] = static_cast<float>(runs.origin[i] - runs.mean[i] + runs.sum[i]);
    runs.scale[i] = static_cast<float>(rstd[i] * weight[i]);
    const bool is_moderate = (variance == 0 || (variance >= kModerateFloats.least &&
                                                variance <= kModerateFloats.most)) &&
                             (weight[i] == 0 || std::isnormal(runs.scale[i])) &&
                             std::fabs(weight[i]) <= MomentKernels::LargestWeight(false);
    if (!is_moderate) return false;
  }
  group.Emit(kernels.emit);
  const std::vector<View>& outputs = job.step.outputs;
  group.Write(outputs[1], mean);
  group.Write(outputs[2], rstd);
  if (outputs.size() > 3) group.Write(outputs[3], runs.moment);
  return true;
}

void DifferentiateColumnGroup(const Job& job, ColumnGroup& group) {
  const ColumnKernels& kernels = job.kernels.normalize.columns;
  const std::vector<View>& inputs = job.step.inputs;
  ColumnRuns& runs = group.runs();
  group.Read(inputs[2], runs.mean);
  group.Read(inputs[3], runs.rstd);
  group.Read(inputs[4], runs.scale, 1.0F);
  group.Measure(kernels.measure_gradient);
  for (int64_t i = 0; i < group.count(); ++i) {
    runs.moment[i] *= runs.rstd[i];
    runs.slope[i] = static_cast<float>(-runs.moment[i] * group.share());
    runs.shift[i] = static_cast<float>(runs.sum[i] * group.share());
    runs.scale[i] *= runs.rstd[i];
  }
  group.Emit(kernels.emit_gradient);
  group.Write(job.step.outputs[1], runs.moment);
  group.Write(job.step.outputs[2], runs.sum);
}

}  // namespace

bool TryColumns(const Job& job, const Normalize& normalize,
                const std::function<void(int64_t, int64_t, std::byte*)>& rows) {
  const std::vector<View>& inputs = job.step.inputs;
  const int64_t count = inputs[0].shape.Count() / normalize.length;
  const auto is_per_run = [&](const View& view) {
    return view.Empty() || view.shape.Count() == count;
  };
  if (!normalize.centres || inputs[0].shape[0] != count || !is_per_run(inputs[1]) ||
      !is_per_run(inputs[2]))
    return false;
  const auto run = [&](ColumnGroup& group, std::byte* scratch) {
    if (inputs.size() > 3) {
      group.Read(inputs[2], group.runs().shift);
      group.Read(inputs[3], group.runs().mean);
      group.Read(inputs[4], group.runs().scale);
      group.Emit(job.kernels.normalize.columns.emit);
    } else if (!NormalizeColumnGroup(job, normalize.eps, group)) {
      rows(group.first(), group.first() + group.count(), scratch);
    }
  };
  return ForEachColumnGroup(job, inputs[0], {.shape = {1, {}}}, job.step.outputs[0],
                            std::cref(run));
}

bool TryColumns(const Job& job, const NormalizeBackward& kind) {
  const std::vector<View>& inputs = job.step.inputs;
  return kind.one_weight_per_run && kind.first_axis == 1 && kind.coupled == 1 &&
         !inputs[2].Empty() &&
         ForEachColumnGroup(
             job, inputs[1], inputs[0], job.step.outputs[0],
             [&](ColumnGroup& group, std::byte*) { DifferentiateColumnGroup(job, group); });
}

}  // namespace foothill::cpu
