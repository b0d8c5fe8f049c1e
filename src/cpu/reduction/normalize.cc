// Each run belongs to one thread, which measures it and then, while it is still in the cache,
// writes its results. The sums are of differences from the run's first element, in double, which
// leaves a FLOAT variance accurate whatever the mean. A DOUBLE run is measured again around its
// mean.

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "cpu/reduction/drivers.h"
#include "cpu/reduction/flat.h"
#include "cpu/reduction/kernels.h"

namespace foothill::cpu {
namespace {

int64_t RepeatsOf(const std::vector<View>& inputs) {
  const int64_t factors = std::max(inputs[1].shape.Count(), inputs[2].shape.Count());
  return factors == 0 ? 1 : inputs[0].shape.Count() / factors;
}

class Normalizer {
 public:
  static constexpr int64_t kMostRuns = 256;

  Normalizer(const Job& job, const Normalize& normalize, DType computed, Arena& arena)
      : normalize_(normalize),
        kernels_(job.kernels.reduction.normalize(normalize.centres, computed)),
        measures_twice_(normalize.centres && computed == DType::kDouble),
        repeats_(RepeatsOf(job.step.inputs)),
        x_(job, job.step.inputs[0], computed, Flat::Use::kRead, arena),
        weight_(job, job.step.inputs[1], computed, Flat::Use::kRead, arena),
        bias_(job, job.step.inputs[2], computed, Flat::Use::kRead, arena),
        y_(job, job.step.outputs[0], computed, Flat::Use::kWrite, arena),
        mean_(job, job.step.outputs[1], DType::kDouble, Flat::Use::kWrite, arena),
        rstd_(job, job.step.outputs[2], DType::kDouble, Flat::Use::kWrite, arena),
        moments_(reinterpret_cast<Moments*>(arena.Take(kMostRuns * sizeof(Moments)))),
        statistics_(reinterpret_cast<double*>(arena.Take(2 * kMostRuns * sizeof(double)))) {}

  // Several runs at once must fit in one block.
  void Run(int64_t first, int64_t runs, bool bypass_cache) {
    const int64_t length = normalize_.length;
    const double share = 1 / static_cast<double>(length);
    NormalizeBlock block;
    // Calls function(patch, whether it is the first), with x in the block.
    const auto for_each_patch = [&](const auto& function) {
      for (int64_t at = 0; at < length; at += Flat::kBlock) {
        const Patch patch = {first * length + at, runs, std::min(Flat::kBlock, length - at)};
        block.rows = runs;
        block.columns = patch.columns;
        if (block.x.data == nullptr || length > Flat::kBlock) block.x = x_.Read(patch);
        function(patch, at == 0);
      }
    };

    for_each_patch([&](const Patch&, bool starts) { kernels_.measure(block, starts, moments_); });
    if (measures_twice_) {
      for (Moments& run : std::span(moments_, runs)) {
        run = {run.shift + run.sum.value * share, {}, {}};
      }
      for_each_patch([&](const Patch&, bool) { kernels_.measure(block, false, moments_); });
    }
    for (int64_t i = 0; i < runs; ++i) {
      Moments& run = moments_[i];
      run.offset = run.sum.value * share;
      const double variance = run.squares.value * share - run.offset * run.offset;
      run.rstd = 1 / std::sqrt((variance < 0 ? 0 : variance) + normalize_.eps);
      statistics_[i] = run.shift + run.offset;
      statistics_[runs + i] = run.rstd;
    }
    for_each_patch([&](const Patch& patch, bool) {
      Patch factors = patch;
      if (repeats_ > 1) {
        block.repeats = repeats_;
        block.phase = patch.first % repeats_;
        factors = {patch.first / repeats_, runs, DivideUp(block.phase + patch.columns, repeats_)};
      }
      block.weight = weight_.Read(factors);
      block.bias = bias_.Read(factors);
      block.y = y_.Target(patch);
      block.bypass_cache = bypass_cache && !y_.IsBuffer(block.y);
      kernels_.emit(block, moments_);
      y_.Commit(patch);
    });
    mean_.Write({first, 1, runs}, statistics_);
    rstd_.Write({first, 1, runs}, statistics_ + runs);
  }

 private:
  const Normalize& normalize_;
  const NormalizeKernels& kernels_;
  bool measures_twice_;
  int64_t repeats_;
  Flat x_, weight_, bias_, y_, mean_, rstd_;
  Moments* moments_;
  double* statistics_;
};

}  // namespace

void Run(const Job& job, const Normalize& normalize) {
  const auto has_double = [](const std::vector<View>& views) {
    return std::any_of(views.begin(), views.end(),
                       [](const View& view) { return view.dtype == DType::kDouble; });
  };
  const DType computed =
      has_double(job.step.inputs) || has_double(job.step.outputs) ? DType::kDouble : DType::kFloat;
  const int64_t together =
      std::clamp(Flat::kBlock / normalize.length, int64_t{1}, Normalizer::kMostRuns);
  const bool large = job.BypassesCache();
  job.team.Split(job.step.inputs[0].shape.Count() / normalize.length,
                 DivideUp(kGrain, normalize.length),
                 [&](int64_t begin, int64_t end, std::byte* scratch) {
                   Arena arena(scratch);
                   Normalizer normalizer(job, normalize, computed, arena);
                   for (int64_t first = begin; first < end; first += together) {
                     normalizer.Run(first, std::min(together, end - first), large);
                   }
                   if (large) job.kernels.fence();
                 });
}

}  // namespace foothill::cpu
