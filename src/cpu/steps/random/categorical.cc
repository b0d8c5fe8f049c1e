// Each row gets a table of running sums, in double, and each sample searches it. If the samples are
// few, the table has an entry only for each segment of the row, which vector code sums, and a
// sample then walks through its segment.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cpu/drivers.h"
#include "cpu/first_failure.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/random/kernels.h"

namespace foothill::cpu {
namespace {

class CategoryTable {
 public:
  static constexpr int64_t kMostEntries = Categorical::kMostCategories / kWeightSegment;

  CategoryTable(const Job& job, Arena& arena)
      : job_(job),
        view_(job.step.inputs[0]),
        length_(view_.shape[1]),
        segmented_(length_ > kMostEntries ||
                   length_ > kWeightSegment + 32 * job.step.outputs[0].shape[1]),
        entries_(segmented_ ? DivideUp(length_, kWeightSegment) : length_),
        weights_(job, view_, DType::kDouble, RowMajorBuffer::Use::kRead, arena, kBlock),
        sums_(reinterpret_cast<double*>(arena.Take(entries_ * sizeof(double)))) {}

  // Makes the table of a row, or tells what is wrong with its weights.
  ResultBlock Build(int64_t row) {
    first_ = row * length_;
    const double total = Accumulate(1);
    if (total >= 0x1p-900 && std::isfinite(total)) return {};
    if (total == 0) return Failure(0, "a weight above 0 somewhere in each row");
    for (int64_t done = 0; done < length_; done += kBlock) {
      const int64_t count = std::min(kBlock, length_ - done);
      const double* const weights = Read(done, count);
      const double* const bad = std::find_if(weights, weights + count,
                                             [](double x) { return x < 0 || !std::isfinite(x); });
      if (bad != weights + count) return Failure(*bad, "finite weights of 0 or more");
    }
    // The total has overflowed, or is so small that a fraction of it would lose digits.
    Accumulate(total < 1 ? 0x1p900 : kOverflowScale);
    return {};
  }

  int64_t Find(double fraction) {
    const double target = fraction * sums_[entries_ - 1];  // below the total, even once rounded
    int64_t entry = 0;
    // A branch here would be mispredicted half of the time.
    for (int64_t left = entries_; left > 1; left -= left / 2) {
      entry += static_cast<int64_t>(sums_[entry + left / 2 - 1] <= target) * (left / 2);
    }
    if (!segmented_) return entry;

    const int64_t start = entry * kWeightSegment;
    const int64_t count = std::min(kWeightSegment, length_ - start);
    const double* const weights = Read(start, count);
    double sum = entry > 0 ? sums_[entry - 1] : 0;
    // These sums round in another order than the table's, so they may never pass the target.
    int64_t last_possible = 0;
    for (int64_t i = 0; i < count && sum <= target; ++i) {
      sum += weights[i] * scale_;
      if (weights[i] > 0) last_possible = i;
    }
    return start + last_possible;
  }

 private:
  static constexpr int64_t kBlock = RowMajorBuffer::kBlock;

  ResultBlock Failure(double weight, const char* expected) const {
    return {.argument = view_.name, .real = weight, .expected = expected};
  }

  // Weights of the row. Short rows are read many at a time.
  const double* Read(int64_t start, int64_t count) {
    const int64_t first = first_ + start;
    if (first < held_.first || first + count > held_.first + held_.columns) {
      if (length_ <= kBlock / 4) count = std::min(kBlock, view_.shape.Count() - first);
      held_ = {first, 1, count};
      held_data_ = reinterpret_cast<const double*>(weights_.Read(held_).data);
    }
    return held_data_ + (first - held_.first);
  }

  // Returns the total, which is NaN if a weight is negative.
  double Accumulate(double scale) {
    scale_ = scale;
    double total = 0;
    for (int64_t done = 0; done < length_; done += kBlock) {
      const int64_t count = std::min(kBlock, length_ - done);
      const double* const weights = Read(done, count);
      if (segmented_) {
        job_.kernels.random.sum_segments(weights, count, scale, sums_ + done / kWeightSegment);
        continue;
      }
      for (int64_t i = 0; i < count; ++i) {
        total += weights[i] < 0 ? kNaN : weights[i] * scale;
        sums_[done + i] = total;
      }
    }
    if (segmented_) std::partial_sum(sums_, sums_ + entries_, sums_);
    return sums_[entries_ - 1];
  }

  const Job& job_;
  const View& view_;
  int64_t length_;
  bool segmented_;
  int64_t entries_;
  RowMajorBuffer weights_;
  double* sums_;
  int64_t first_ = 0;  // the number of the row's first weight
  double scale_ = 1;
  Patch held_ = {0, 1, 0};
  const double* held_data_ = nullptr;
};

// Draws the samples numbered [begin, end), up to the first row with bad weights.
ResultBlock DrawCategories(const Job& job, int64_t begin, int64_t end, std::byte* scratch) {
  constexpr int64_t kBlock = RowMajorBuffer::kBlock;
  const int64_t samples = job.step.outputs[0].shape[1];
  Arena arena(scratch);
  CategoryTable table(job, arena);
  RowMajorBuffer input(job, job.step.inputs[1], DType::kDouble, RowMajorBuffer::Use::kRead, arena,
                       kBlock);
  const RowMajorBuffer output(job, job.step.outputs[0], DType::kInt64, RowMajorBuffer::Use::kWrite,
                              arena, kBlock);
  int64_t next_row = begin / samples;
  for (int64_t first = begin; first < end; first += kBlock) {
    const Patch patch = {first, 1, std::min(kBlock, end - first)};
    const auto* const fractions = reinterpret_cast<const double*>(input.Read(patch).data);
    auto* const categories = reinterpret_cast<int64_t*>(output.Target(patch).data);
    for (int64_t i = 0; i < patch.columns; ++i) {
      if (first + i >= next_row * samples) {
        const ResultBlock result = table.Build(next_row++);
        if (result.failed()) return result;
      }
      categories[i] = table.Find(fractions[i]);
    }
    output.Commit(patch);
  }
  return {};
}

}  // namespace

void Run(const Job& job, const Categorical& /*kind*/) {
  constexpr int64_t kSampleCost = 16;  // in weights
  const Shape& shape = job.step.outputs[0].shape;
  const int64_t categories = job.step.inputs[0].shape[1];
  // Threads share a row only if its samples outweigh the table, which each must build.
  const int64_t unit = shape[1] * kSampleCost > categories ? 1 : shape[1];
  const int64_t grain = DivideUp(kGrain, unit * (kSampleCost + categories / shape[1]));

  const auto draw = [&](int64_t begin, int64_t end, std::byte* scratch) {
    return DrawCategories(job, begin * unit, end * unit, scratch);
  };
  job.result = FindFirstFailure(job.threads, shape.Count() / unit, grain, draw);
}

}  // namespace foothill::cpu
