// The samples are taken in chunks of a fixed size. Their elements and weights are picked as plain
// words and converted to double together. Each chunk is summed pairwise, and so are the chunks.

#include <algorithm>
#include <climits>
#include <cstring>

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
        words_(arena.Take(2 * kSamplesInChunk * sizeof(double))),
        doubles_(widen_ == nullptr ? words_ : arena.Take(2 * kSamplesInChunk * sizeof(double))) {}

  // Gives the losses of some samples, which their weights follow.
  double* Pick(int64_t first, int64_t count) {
    const auto* targets = reinterpret_cast<const int64_t*>(targets_.Read({first, 1, count}).data);
    const int size = SizeOf(x_.dtype);
    if (size == 2) PickWords<uint16_t>(first, count, targets);
    if (size == 4) PickWords<uint32_t>(first, count, targets);
    if (size == 8) PickWords<uint64_t>(first, count, targets);
    if (widen_ != nullptr) widen_(words_, doubles_, 2 * count);
    auto* const losses = reinterpret_cast<double*>(doubles_);
    for (int64_t i = 0; i < count; ++i) losses[i] = -losses[i] * losses[count + i];
    return losses;
  }

 private:
  static View FirstClass(View x) {
    x.shape = x.shape.Without(x.shape.rank - 1);
    return x;
  }

  template <class Word>
  void PickWords(int64_t first, int64_t count, const int64_t* targets) const {
    // With a weight of 0, this gives an ignored sample the loss +0.
    constexpr auto kMinusZero = static_cast<Word>(Word{1} << (sizeof(Word) * CHAR_BIT - 1));
    const auto classes = static_cast<uint64_t>(weight_.shape[0]);
    const int64_t ignored = ignored_;
    const int64_t class_stride = x_.strides[x_.shape.rank - 1] * int64_t{sizeof(Word)};
    const int64_t weight_stride = weight_.strides[0] * int64_t{sizeof(Word)};
    const std::byte* const weights = weight_base_;
    std::byte* const words = words_;
    for (int64_t i = 0; i < count;) {
      const Tile tile = TileAt(samples_, 0, x_base_, first + i, first + count, count);
      for (int64_t row = 0; row < tile.rows; ++row) {
        const std::byte* const samples = tile.data + row * tile.row_stride;
        for (int64_t column = 0; column < tile.columns; ++column, ++i) {
          const int64_t target = targets[i];
          Word element = kMinusZero;
          Word weight = 0;
          if (target != ignored && static_cast<uint64_t>(target) < classes) {
            std::memcpy(&element, samples + column * tile.column_stride + target * class_stride,
                        sizeof(Word));
            std::memcpy(&weight, weights + target * weight_stride, sizeof(Word));
          }
          std::memcpy(words + i * sizeof(Word), &element, sizeof(Word));
          std::memcpy(words + (count + i) * sizeof(Word), &weight, sizeof(Word));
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
  std::byte* words_;
  std::byte* doubles_;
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
  if (!CheckTargets(job, targets, {0, job.step.inputs[2].shape[0], true, kind.ignored})) return;
  const bool sums = kind.form != Likelihood::Form::kEach;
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
  };
  if (chunks > 0) job.threads.Split(chunks, kGrain / 4 / kSamplesInChunk, run);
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
