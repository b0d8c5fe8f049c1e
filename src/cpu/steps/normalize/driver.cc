// Each run belongs to one thread, which measures it and then, while it is still in the cache,
// writes its results. The sums are of differences from the run's first element, in double, which
// leaves a FLOAT variance accurate whatever the mean. A DOUBLE run is measured again around its
// mean, and so is a FLOAT run whose first element is far out. A run whose variance, eps or weights
// are near an end of the range is computed in extended precision, an element at a time.

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "cpu/drivers.h"
#include "cpu/extended.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/normalize/columns.h"
#include "cpu/steps/normalize/kernels.h"
#include "cpu/steps/normalize/runs.h"
#include "plan/widest_float_type.h"

namespace foothill::cpu {
namespace {

class Normalizer {
 public:
  static constexpr int64_t kMostRuns = 256;

  // `elements` is the compute type, or BFLOAT16 if the kernels can take that.
  Normalizer(const Job& job, const Normalize& normalize, DType elements, Arena& arena)
      : normalize_(normalize),
        kernels_(job.kernels.normalize.find(normalize.centres, elements)),
        is_narrow_(elements == DType::kBFloat16),
        compute_type_(is_narrow_ ? DType::kFloat : elements),
        range_(compute_type_ == DType::kDouble ? kModerateDoubles : kModerateFloats),
        repeats_(RepeatsOf(job.step.inputs)),
        writes_y_(!job.step.outputs[0].Empty()),
        x_(job, job.step.inputs[0], elements, RowMajorBuffer::Use::kRead, arena),
        weight_(job, job.step.inputs[1], compute_type_, RowMajorBuffer::Use::kRead, arena),
        bias_(job, job.step.inputs[2], compute_type_, RowMajorBuffer::Use::kRead, arena),
        y_(job, job.step.outputs[0], elements, RowMajorBuffer::Use::kWrite, arena),
        mean_(job, job.step.outputs[1], DType::kDouble, RowMajorBuffer::Use::kWrite, arena),
        rstd_(job, job.step.outputs[2], DType::kDouble, RowMajorBuffer::Use::kWrite, arena),
        variance_(job, job.step.outputs.size() > 3 ? job.step.outputs[3] : View{.shape = {1, {}}},
                  DType::kDouble, RowMajorBuffer::Use::kWrite, arena, kMostRuns),
        moments_(reinterpret_cast<Moments*>(arena.Take(kMostRuns * sizeof(Moments)))),
        statistics_(reinterpret_cast<double*>(arena.Take(3 * kMostRuns * sizeof(double)))),
        has_moderate_factors_(HasModerateFactors()) {}

  bool has_moderate_factors() const { return has_moderate_factors_; }

  // Several runs at once must fit in one block. `wide` takes those that need more precision, and is
  // this one unless its elements are BFLOAT16.
  void Run(int64_t first, int64_t runs, bool bypass_cache, Normalizer& wide) {
    if (TryKernels(first, runs, bypass_cache)) return;
    for (int64_t run = first; run < first + runs; ++run) {
      if (runs > 1 && TryKernels(run, 1, bypass_cache)) continue;
      if (!is_narrow_ || !wide.TryKernels(run, 1, bypass_cache)) wide.RunExtended(run);
    }
  }

 private:
  bool HasModerateFactors() {
    if (std::fabs(normalize_.eps) > range_.most_eps) return false;
    for (int64_t at = 0; at < normalize_.length && !normalize_.centres;
         at += RowMajorBuffer::kBlock) {
      const int64_t count = std::min(RowMajorBuffer::kBlock, normalize_.length - at);
      const std::byte* const weights = weight_.Read({at, 1, count}).data;
      if (weights == nullptr) break;
      const double most = MomentKernels::LargestWeight(compute_type_ == DType::kDouble);
      if (kernels_.largest_magnitude(weights, count) > most) return false;
    }
    return true;
  }

  // Calls function(patch, whether it is the first), with x in the block.
  template <class Function>
  void ForEachPatch(int64_t first, int64_t runs, const Function& function) {
    const int64_t length = normalize_.length;
    for (int64_t at = 0; at < length; at += block_.columns) {
      const Patch patch = PatchOfRuns(x_, length, first, runs, at);
      if (patch.first != held_first_ || runs != block_.rows) block_.x = x_.Read(patch);
      held_first_ = patch.first;
      block_.rows = runs;
      block_.columns = patch.columns;
      function(patch, at == 0);
    }
  }

  // Calls function(), with all operands in the block, and stores y.
  template <class Function>
  void ForEachOutput(int64_t first, int64_t runs, bool bypass_cache, const Function& function) {
    if (!writes_y_) return;
    ForEachPatch(first, runs, [&](const Patch& patch, bool) {
      Patch factors = patch;
      if (repeats_ > 1) {
        block_.repeats = repeats_;
        block_.phase = patch.first % repeats_;
        factors = {patch.first / repeats_, runs, DivideUp(block_.phase + patch.columns, repeats_)};
      }
      block_.weight = weight_.Read(factors);
      block_.bias = bias_.Read(factors);
      block_.y = y_.Target(patch);
      block_.bypass_cache = bypass_cache && !y_.IsBuffer(block_.y);
      function();
      y_.Commit(patch);
    });
  }

  void WriteStatistics(int64_t first, int64_t runs) {
    mean_.Write({first, 1, runs}, statistics_);
    rstd_.Write({first, 1, runs}, statistics_ + runs);
    variance_.Write({first, 1, runs}, statistics_ + 2 * runs);
  }

  // Returns false, with nothing written, if one of the runs needs more precision.
  bool TryKernels(int64_t first, int64_t runs, bool bypass_cache) {
    const double eps = normalize_.eps;
    if (!has_moderate_factors_) return false;
    const double share = 1 / static_cast<double>(normalize_.length);
    ForEachPatch(first, runs,
                 [&](const Patch&, bool starts) { kernels_.measure(block_, starts, moments_); });
    if (MeasuresTwice()) {
      if (is_narrow_) return false;
      for (Moments& run : std::span(moments_, runs)) {
        const double mean = run.shift + run.sum.value * share;
        run = {compute_type_ == DType::kDouble ? mean : static_cast<float>(mean), {}, {}};
      }
      ForEachPatch(first, runs,
                   [&](const Patch&, bool) { kernels_.measure(block_, false, moments_); });
    }
    for (int64_t i = 0; i < runs; ++i) {
      Moments& run = moments_[i];
      run.offset = run.sum.value * share;
      const double variance = run.squares.value * share - run.offset * run.offset;
      const bool moderate = variance >= range_.least && variance <= range_.most;
      if (!moderate && !IsDegenerate(first + i, variance)) return false;
      statistics_[2 * runs + i] = variance < 0 ? 0 : variance;
      run.rstd = 1 / std::sqrt(statistics_[2 * runs + i] + eps);
      statistics_[i] = run.shift + run.offset;
      statistics_[runs + i] = run.rstd;
    }
    ForEachOutput(first, runs, bypass_cache, [&] { kernels_.emit(block_, moments_); });
    WriteStatistics(first, runs);
    return true;
  }

  // The variance cancels by the squared distance of the first element from the mean, in standard
  // deviations. That is less than the length, so it is only large for a run that is taken alone.
  bool MeasuresTwice() const {
    if (!normalize_.centres) return false;
    if (compute_type_ == DType::kDouble) return true;
    if (normalize_.length <= RowMajorBuffer::kBlock) return false;
    const auto length = static_cast<double>(normalize_.length);
    const double offset = moments_->sum.value / length;
    return offset * offset >
           (moments_->squares.value / length - offset * offset) * RowMajorBuffer::kBlock;
  }

  // Whether the kernels are right although the variance is not moderate: the run has an element
  // that is not finite, or all of its elements equal its mean. The sums of floats show that
  // themselves.
  bool IsDegenerate(int64_t run, double variance) {
    const double eps = normalize_.eps;
    if (std::isfinite(variance) && (variance != 0 || (eps > 0 && eps < range_.least))) return false;
    if (compute_type_ != DType::kDouble) return true;
    bool finite = true;
    bool constant = variance == 0;
    double mean = 0;
    ForEachPatch(run, 1, [&](const Patch& patch, bool starts) {
      const RealRow x(block_.x, compute_type_);
      if (starts && normalize_.centres) mean = x[0];
      constant = constant && x.All(patch.columns, [=](double element) { return element == mean; });
      finite = finite && (variance == 0 || x.AllFinite(patch.columns));
    });
    return constant || !finite;
  }

  // The mean of term(element) over a run.
  template <class Term>
  Extended MeanOf(int64_t run, const Term& term) {
    ExtendedSum sum;
    ForEachPatch(run, 1, [&](const Patch& patch, bool) {
      const RealRow x(block_.x, compute_type_);
      for (int64_t i = 0; i < patch.columns; ++i) sum.Add(term(x[i]));
    });
    return sum.value() / static_cast<Extended>(normalize_.length);
  }

  void RunExtended(int64_t run) {
    const DefaultFloatEnvironment environment;
    Extended shift = 0;
    Extended offset = 0;
    if (normalize_.centres) {
      shift = static_cast<double>(MeanOf(run, [](Extended x) { return x; }));
      offset = MeanOf(run, [=](Extended x) { return x - shift; });
    }
    const auto centred = [=](Extended x) { return x - shift - offset; };
    const Extended variance = MeanOf(run, [=](Extended x) { return centred(x) * centred(x); });
    const Extended rstd = 1 / std::sqrt(variance + normalize_.eps);
    ForEachOutput(run, 1, false, [&] {
      const RealRow x(block_.x, compute_type_), y(block_.y, compute_type_);
      const RealRow weight(block_.weight, compute_type_), bias(block_.bias, compute_type_);
      for (int64_t i = 0; i < block_.columns; ++i) {
        const int64_t factor = repeats_ > 1 ? (block_.phase + i) / repeats_ : i;
        Extended result = centred(x[i]) * rstd;
        if (!weight.IsNull()) result *= weight[factor];
        if (!bias.IsNull()) result += bias[factor];
        y.Set(i, result);
      }
    });
    statistics_[0] = static_cast<double>(shift + offset);
    statistics_[1] = static_cast<double>(rstd);
    statistics_[2] = static_cast<double>(variance);
    WriteStatistics(run, 1);
  }

  const Normalize& normalize_;
  const MomentKernels& kernels_;
  bool is_narrow_;
  DType compute_type_;
  ModerateRange range_;
  int64_t repeats_;
  bool writes_y_;
  RowMajorBuffer x_, weight_, bias_, y_, mean_, rstd_, variance_;
  Moments* moments_;
  double* statistics_;
  bool has_moderate_factors_;  // eps and the weights
  NormalizeBlock block_;
  int64_t held_first_ = -1;  // of the patch of x in the block
};

void NormalizeRows(const Job& job, const Normalize& normalize, int64_t begin, int64_t end,
                   Arena arena) {
  if (job.step.inputs.size() > 3) return ApplyStatistics(job, normalize.length, begin, end, arena);
  if (normalize.centres && normalize.length <= TinyRuns::kLongest &&
      WidestFloatType(job.step) == DType::kFloat) {
    return NormalizeTinyRuns(job, normalize, begin, end, arena);
  }
  const int64_t together =
      std::clamp(RowMajorBuffer::kBlock / normalize.length, int64_t{1}, Normalizer::kMostRuns);
  const bool large = job.BypassesCache();
  const std::vector<View>& inputs = job.step.inputs;
  std::optional<Normalizer> narrow;
  if (normalize.centres && (RepeatsOf(inputs) > 1 || (inputs[1].Empty() && inputs[2].Empty())) &&
      ElementTypeOf(job.step, {&inputs[0], &job.step.outputs[0]}) == DType::kBFloat16) {
    narrow.emplace(job, normalize, DType::kBFloat16, arena);
  }
  // Factors that are extreme for floats are moderate in double.
  for (const DType type : {WidestFloatType(job.step), DType::kDouble}) {
    Arena own = arena;
    Normalizer normalizer(job, normalize, type, own);
    if (type != DType::kDouble && !normalizer.has_moderate_factors()) continue;
    for (int64_t first = begin; first < end; first += together) {
      const int64_t runs = std::min(together, end - first);
      (narrow ? *narrow : normalizer).Run(first, runs, large && !narrow, normalizer);
    }
    break;
  }
  if (large) job.kernels.fence();
}

}  // namespace

void Run(const Job& job, const Normalize& normalize) {
  const auto rows = [&](int64_t begin, int64_t end, std::byte* scratch) {
    NormalizeRows(job, normalize, begin, end, Arena(scratch));
  };
  if (TryColumns(job, normalize, std::cref(rows))) return;
  job.threads.Split(job.step.inputs[0].shape.Count() / normalize.length,
                    DivideUp(kGrain, normalize.length), rows);
}

}  // namespace foothill::cpu
