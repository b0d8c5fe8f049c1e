// Each run belongs to one thread, which takes its two sums and then, while it is still in the
// cache, writes its gradient. The gradients of factors that all runs share are summed over bands of
// runs in the same pass, and the bands' sums are added up at the end. The bands depend on the shape
// alone.

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/normalize/columns.h"
#include "cpu/steps/normalize/kernels.h"
#include "cpu/steps/normalize/runs.h"
#include "plan/widest_float_type.h"

namespace foothill::cpu {
namespace {

// How a step's runs are cut into bands.
struct RunBands {
  RunBands(const Step& step, const NormalizeBackward& kind)
      : compute_type(WidestFloatType(step)),
        runs(step.inputs[3].shape.Count()),
        length(step.inputs[1].shape.Count() / runs),
        sums_columns(!kind.one_weight_per_run &&
                     !(step.outputs[1].Empty() && step.outputs[2].Empty())),
        band(sums_columns ? std::clamp<int64_t>(std::max(kGrain / length, runs / 32), 4, 64)
                          : kind.coupled),
        count(DivideUp(runs, band)),
        pitch(RoundUp(length * SizeOf(compute_type), 64)) {}

  DType compute_type;
  int64_t runs;
  int64_t length;
  bool sums_columns;  // then each band has a row of sums for the weight and one for the bias
  int64_t band;
  int64_t count;
  int64_t pitch;  // of those rows
};

class RunDifferentiator {
 public:
  RunDifferentiator(const Job& job, const NormalizeBackward& kind, const RunBands& bands,
                    Arena& arena)
      : elements_(kind.one_weight_per_run
                      ? ElementTypeOf(job.step, {&job.step.inputs[0], &job.step.inputs[1],
                                                 &job.step.outputs[0]})
                      : bands.compute_type),
        kernels_(job.kernels.normalize.find_gradients(elements_)),
        bands_(bands),
        per_run_(kind.one_weight_per_run),
        writes_dx_(!job.step.outputs[0].Empty()),
        dy_(job, job.step.inputs[0], elements_, kRead, arena),
        x_(job, job.step.inputs[1], elements_, kRead, arena),
        mean_(job, job.step.inputs[2], DType::kDouble, kRead, arena, kMostRuns),
        rstd_(job, job.step.inputs[3], DType::kDouble, kRead, arena, kMostRuns),
        weight_(job, job.step.inputs[4], per_run_ ? DType::kDouble : bands.compute_type, kRead,
                arena),
        dx_(job, job.step.outputs[0], elements_, kWrite, arena),
        dweight_(job, job.step.outputs[1], DType::kDouble, kWrite, arena, kMostRuns),
        dbias_(job, job.step.outputs[2], DType::kDouble, kWrite, arena, kMostRuns),
        runs_(reinterpret_cast<RunGradient*>(arena.Take(kMostRuns * sizeof(RunGradient)))),
        results_(reinterpret_cast<double*>(arena.Take(kMostRuns * sizeof(double)))),
        block_{.share = 1 / static_cast<double>(bands.length),
               .centres = !job.step.inputs[2].Empty()} {}

  // `sums` is null, or else the two rows to which these runs add.
  void Run(int64_t first, int64_t end, std::byte* sums) {
    const int64_t together = RunsInBlock();
    for (; first < end; first += together) {
      const int64_t count = std::min(together, end - first);
      ReadStatistics({first, 1, count});
      if (writes_dx_ || per_run_) Measure(first, count);
      if (writes_dx_ || sums != nullptr) Emit(first, count, sums);
      if (per_run_) WriteFactorGradients({first, 1, count});
    }
  }

  // The same for whole groups of coupled runs, which are all measured before any is written.
  void RunCoupled(int64_t first, int64_t end, int64_t coupled) {
    const int64_t span = std::max<int64_t>(RunsInBlock() / coupled, 1) * coupled;
    const int64_t together = std::min(RunsInBlock(), span);
    std::array<RunGradient, kMostRuns / 2> groups;
    for (; first < end; first += span) {
      const int64_t last = std::min(first + span, end);
      // Calls function(run, its group) for the runs that are held.
      const auto for_each_run = [&](int64_t at, int64_t count, const auto& function) {
        for (int64_t i = 0, group = 0; i < count; ++group) {
          const int64_t stop = std::min(count, first + (group + 1) * coupled - at);
          for (; i < stop; ++i) function(runs_[i], groups[group]);
        }
      };
      std::fill_n(groups.begin(), span / coupled, RunGradient());
      for (int64_t at = first; at < last; at += together) {
        const int64_t count = std::min(together, last - at);
        ReadStatistics({at, 1, count});
        Measure(at, count);
        WriteFactorGradients({at, 1, count});
        for_each_run(at, count, [](const RunGradient& run, RunGradient& group) {
          AddCompensated(group.sum, run.sum.value * run.weight);
          AddCompensated(group.moment, run.moment.value * run.weight);
        });
      }
      const double share = 1 / static_cast<double>(coupled);
      for (int64_t at = first; at < last && writes_dx_; at += together) {
        const int64_t count = std::min(together, last - at);
        if (together < span) ReadStatistics({at, 1, count});
        for_each_run(at, count, [=](RunGradient& run, const RunGradient& group) {
          run.gain = std::exchange(run.weight, 1);
          run.sum.value = group.sum.value * share;
          run.moment.value = group.moment.value * share;
        });
        Emit(at, count, nullptr);
      }
    }
  }

 private:
  static constexpr int64_t kMostRuns = 256;
  static constexpr auto kRead = RowMajorBuffer::Use::kRead;
  static constexpr auto kWrite = RowMajorBuffer::Use::kWrite;

  static void AddCompensated(KahanSum& sum, double term) {
    const double corrected = term - sum.excess;
    const double next = sum.value + corrected;
    sum = {next, (next - sum.value) - corrected};
  }

  int64_t RunsInBlock() const {
    return std::clamp(RowMajorBuffer::kBlock / bands_.length, int64_t{1}, kMostRuns);
  }

  void ReadStatistics(const Patch& patch) {
    const auto read = [&](RowMajorBuffer& buffer, double RunGradient::*field) {
      const auto* values = reinterpret_cast<const double*>(buffer.Read(patch).data);
      for (int64_t i = 0; i < patch.columns && values != nullptr; ++i) runs_[i].*field = values[i];
    };
    std::fill_n(runs_, patch.columns, RunGradient());
    read(mean_, &RunGradient::mean);
    read(rstd_, &RunGradient::rstd);
    if (per_run_) read(weight_, &RunGradient::weight);
  }

  // Calls function(patch, its place in the runs), with the inputs in the block.
  template <class Function>
  void ForEachPatch(int64_t first, int64_t count, const Function& function) {
    const int64_t length = bands_.length;
    for (int64_t at = 0; at < length; at += block_.columns) {
      const Patch patch = PatchOfRuns(x_, length, first, count, at);
      if (patch.first != held_first_) {
        block_.dy = dy_.Read(patch);
        block_.x = x_.Read(patch);
        if (!per_run_) block_.weight = weight_.Read({at, 1, patch.columns}).data;
      }
      held_first_ = patch.first;
      block_.rows = count;
      block_.columns = patch.columns;
      function(patch, at);
    }
  }

  void Measure(int64_t first, int64_t count) {
    ForEachPatch(first, count, [&](const Patch&, int64_t) { kernels_.measure(block_, runs_); });
  }

  void Emit(int64_t first, int64_t count, std::byte* sums) {
    ForEachPatch(first, count, [&](const Patch& patch, int64_t at) {
      if (sums != nullptr) {
        block_.weight_sums = sums + at * SizeOf(bands_.compute_type);
        block_.bias_sums = block_.weight_sums + bands_.pitch;
      }
      if (writes_dx_) block_.dx = dx_.Target(patch);
      kernels_.emit(block_, runs_);
      if (writes_dx_) dx_.Commit(patch);
    });
  }

  void WriteFactorGradients(const Patch& patch) {
    for (int64_t i = 0; i < patch.columns; ++i) results_[i] = runs_[i].moment.value * runs_[i].rstd;
    dweight_.Write(patch, results_);
    for (int64_t i = 0; i < patch.columns; ++i) results_[i] = runs_[i].sum.value;
    dbias_.Write(patch, results_);
  }

  DType elements_;
  const GradientKernels& kernels_;
  const RunBands& bands_;
  bool per_run_;
  bool writes_dx_;
  RowMajorBuffer dy_, x_, mean_, rstd_, weight_, dx_, dweight_, dbias_;
  RunGradient* runs_;
  double* results_;
  GradientBlock block_;
  int64_t held_first_ = -1;  // of the patch whose inputs are in the block
};

// `first_row` is the first band's row of sums for `out`.
void AddUpBands(const Job& job, const RunBands& bands, std::byte* first_row, const View& out) {
  if (out.Empty()) return;
  constexpr int64_t kColumns = 256;
  const int64_t size = SizeOf(bands.compute_type);
  const auto add_up = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    const RowMajorBuffer buffer(job, out, DType::kDouble, RowMajorBuffer::Use::kWrite, arena);
    auto* const sums = reinterpret_cast<double*>(arena.Take(kColumns * sizeof(double)));
    for (int64_t at = begin; at < end; at += kColumns) {
      const int64_t count = std::min(kColumns, end - at);
      job.kernels.normalize.find_gradients(bands.compute_type)
          .sum_rows({first_row + at * size, bands.count, count, 2 * bands.pitch, size}, sums);
      buffer.Write({at, 1, count}, sums);
    }
  };
  job.threads.Split(bands.length, DivideUp(4 * kGrain, bands.count), add_up);
}

}  // namespace

void Run(const Job& job, const NormalizeBackward& kind) {
  if (TryColumns(job, kind)) return;
  const RunBands bands(job.step, kind);
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    RunDifferentiator differentiator(job, kind, bands, arena);
    if (kind.coupled > 1)
      return differentiator.RunCoupled(begin * bands.band, end * bands.band, bands.band);
    if (!bands.sums_columns) return differentiator.Run(begin, end, nullptr);
    for (int64_t band = begin; band < end; ++band) {
      std::byte* const sums = job.Scratch() + 2 * band * bands.pitch;
      std::memset(sums, 0, 2 * bands.pitch);
      differentiator.Run(band * bands.band, std::min((band + 1) * bands.band, bands.runs), sums);
    }
  };
  job.threads.Split(bands.count, DivideUp(kGrain, bands.band * bands.length), run);
  if (!bands.sums_columns) return;
  AddUpBands(job, bands, job.Scratch(), job.step.outputs[1]);
  AddUpBands(job, bands, job.Scratch() + bands.pitch, job.step.outputs[2]);
}

int64_t ScratchBytes(const Step& step, const NormalizeBackward& kind) {
  const RunBands bands(step, kind);
  return bands.sums_columns ? 2 * bands.count * bands.pitch : 0;
}

int64_t Cost(const Step& step, const NormalizeBackward& /*kind*/) {
  return step.inputs[1].shape.Count();
}

}  // namespace foothill::cpu
