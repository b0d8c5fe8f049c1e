// The samples are taken in chunks of a fixed size, and their losses are formed in double. Elements
// of 16 bits are first picked as plain words, and converted together. Each chunk is summed
// pairwise, and so are the chunks.

#include <algorithm>
#include <array>
#include <atomic>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/likelihood/targets.h"

namespace foothill::cpu {
namespace {

constexpr int64_t kSamplesInChunk = 512;

// It overwrites the terms.
double SumPairwise(double* terms, int64_t count) {
  for (; count > 1; count -= count / 2) {
    const double* const later = terms + (count - count / 2);
    for (int64_t i = 0; i < count / 2; ++i) terms[i] += later[i];
  }
  return count == 0 ? 0 : terms[0];
}

class SamplePicker {
 public:
  SamplePicker(const Job& job, int64_t ignored, Arena& arena)
      : x_(job.step.inputs[0]),
        weight_(job.step.inputs[2]),
        x_base_(job.launch.Address(x_)),
        weight_base_(job.launch.Address(weight_)),
        ignored_(ignored),
        samples_(IterationSpace::Of(FirstClass(x_))),
        targets_(job, job.step.inputs[1], DType::kInt64, RowMajorBuffer::Use::kRead, arena,
                 kSamplesInChunk),
        widen_(job.kernels.convert(x_.dtype, DType::kDouble)),
        losses_(reinterpret_cast<double*>(arena.Take(2 * kSamplesInChunk * sizeof(double)))) {}

  // Gives the losses of some samples, which their weights follow. A target that is no class counts
  // as ignored.
  double* Pick(int64_t first, int64_t count) {
    double* const losses = losses_;
    double* const weights = losses + count;
    const auto weigh = [=](int64_t i, double element, double weight) {
      losses[i] = -element * weight;
      weights[i] = weight;
    };
    // With a weight of 0, an element of -0 gives an ignored sample the loss +0.
    if (x_.dtype == DType::kFloat) {
      ForEachSample(first, count, -0.0F, weigh);
    } else if (x_.dtype == DType::kDouble) {
      ForEachSample(first, count, -0.0, weigh);
    } else {
      std::array<uint16_t, 2 * kSamplesInChunk> words;
      ForEachSample(first, count, uint16_t{0x8000},
                    [&](int64_t i, uint16_t element, uint16_t weight) {
                      words[i] = element;
                      words[count + i] = weight;
                    });
      widen_(reinterpret_cast<const std::byte*>(words.data()), reinterpret_cast<std::byte*>(losses),
             2 * count);
      for (int64_t i = 0; i < count; ++i) weigh(i, losses[i], weights[i]);
    }
    return losses;
  }

  bool found_bad_target() const { return found_bad_target_; }

 private:
  static View FirstClass(View x) {
    x.shape = x.shape.Without(x.shape.rank - 1);
    return x;
  }

  // Calls take(i, element, weight), with `blank` and 0 for an ignored sample.
  template <class T, class Take>
  void ForEachSample(int64_t first, int64_t count, T blank, const Take& take) {
    const auto* targets = reinterpret_cast<const int64_t*>(targets_.Read({first, 1, count}).data);
    const auto classes = static_cast<uint64_t>(weight_.shape[0]);
    const int64_t ignored = ignored_;
    const int64_t class_stride = x_.strides[x_.shape.rank - 1];
    const int64_t weight_stride = weight_.strides[0];
    const T* const weights = reinterpret_cast<const T*>(weight_base_);
    for (int64_t i = 0; i < count;) {
      const Tile tile = TileAt(samples_, 0, x_base_, first + i, first + count, count);
      const int64_t stride = tile.column_stride / int64_t{sizeof(T)};
      for (int64_t row = 0; row < tile.rows; ++row) {
        const T* const samples = reinterpret_cast<const T*>(tile.data + row * tile.row_stride);
        for (int64_t column = 0; column < tile.columns; ++column, ++i) {
          const int64_t target = targets[i];
          if (target != ignored && static_cast<uint64_t>(target) < classes) [[likely]] {
            take(i, samples[column * stride + target * class_stride],
                 weights[target * weight_stride]);
          } else {
            take(i, blank, T{0});
            found_bad_target_ |= target != ignored;
          }
        }
      }
    }
  }

  const View& x_;
  const View& weight_;
  std::byte* x_base_;
  const std::byte* weight_base_;
  int64_t ignored_;
  IterationSpace samples_;
  RowMajorBuffer targets_;
  ConvertKernel widen_;
  double* losses_;
  bool found_bad_target_ = false;
};

int64_t ChunksOfSamples(const Step& step) {
  return DivideUp(step.inputs[1].shape.Count(), kSamplesInChunk);
}

void WriteNumber(const Job& job, const View& out, double number) {
  Arena arena(job.threads.scratch());
  RowMajorBuffer(job, out, DType::kDouble, RowMajorBuffer::Use::kWrite, arena, 1)
      .Write({}, &number);
}

}  // namespace

void Run(const Job& job, const Likelihood& kind) {
  const View& targets = job.step.inputs[1];
  const IndexRange range = {0, job.step.inputs[2].shape[0], true, kind.ignored};
  const bool sums = kind.form != Likelihood::Form::kEach;
  // A sum is written last, so its targets need no pass of their own.
  if (!sums && !CheckTargets(job, targets, range)) return;
  std::atomic<bool> found_bad_target = false;
  const int64_t chunks = ChunksOfSamples(job.step);
  double* const totals = sums && chunks > 0 ? reinterpret_cast<double*>(job.Scratch()) : nullptr;
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    SamplePicker picker(job, kind.ignored, arena);
    const RowMajorBuffer out(job, job.step.outputs[0], DType::kDouble, RowMajorBuffer::Use::kWrite,
                             arena, kSamplesInChunk);
    for (int64_t chunk = begin; chunk < end; ++chunk) {
      const int64_t first = chunk * kSamplesInChunk;
      const int64_t count = std::min(kSamplesInChunk, targets.shape.Count() - first);
      double* const losses = picker.Pick(first, count);
      if (totals == nullptr) {
        out.Write({first, 1, count}, losses);
        continue;
      }
      totals[chunk] = SumPairwise(losses, count);
      totals[chunks + chunk] = SumPairwise(losses + count, count);
    }
    if (picker.found_bad_target()) found_bad_target = true;
  };
  if (chunks > 0) job.threads.Split(chunks, kGrain / 4 / kSamplesInChunk, run);
  if (found_bad_target && !CheckTargets(job, targets, range)) return;
  const double weights = totals == nullptr ? 0 : SumPairwise(totals + chunks, chunks);
  WriteNumber(job, job.step.outputs[1], weights);
  if (!sums) return;
  const double loss = SumPairwise(totals, chunks);
  WriteNumber(job, job.step.outputs[0],
              kind.form == Likelihood::Form::kMean ? loss / weights : loss);
}

int64_t ScratchBytes(const Step& step, const Likelihood& kind) {
  return kind.form == Likelihood::Form::kEach ? 0
                                              : 2 * ChunksOfSamples(step) * int64_t{sizeof(double)};
}

// The number of classes does not count.
int64_t Cost(const Step& step, const Likelihood& /*kind*/) { return step.inputs[1].shape.Count(); }

}  // namespace foothill::cpu
