// Threads share out square blocks of the output. For each piece of the coordinates, the points of a
// block's columns are transposed, so that a vector holds one coordinate of several points. For the
// gradient they are only copied into padded rows.

#include <algorithm>
#include <array>
#include <optional>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/distance/kernels.h"
#include "plan/widest_float_type.h"

namespace foothill::cpu {
namespace {

// The most rows, columns and coordinates of a block.
constexpr int64_t kDistanceSide = 128;
static_assert(kDistanceSide * kDistanceSide <= RowMajorBuffer::kCapacity);

struct DistanceSizes {
  explicit DistanceSizes(const Step& step)
      : axis(step.inputs[0].shape.rank - 2),
        rows(step.inputs[0].shape[axis]),
        columns(step.inputs[1].shape[axis]),
        depth(step.inputs[0].shape[axis + 1]),
        matrices(step.inputs[0].shape.Count() / depth / rows) {}

  int axis;  // of the points
  int64_t rows, columns, depth, matrices;
};

// A block of the output.
struct DistancePlace {
  int64_t matrix, row, column;
};

class DistanceBlocks {
 public:
  DistanceBlocks(const Job& job, double power, Arena arena)
      : job_(job),
        sizes_(job.step),
        type_(WidestFloatType(job.step)),
        size_(SizeOf(type_)),
        copy_(job.kernels.copy(SizeOf(type_))),
        out_(job, job.step.outputs[0], type_, RowMajorBuffer::Use::kWrite, arena) {
    for (size_t i = 0; i < job.step.inputs.size(); ++i) {
      inputs_[i].emplace(job, job.step.inputs[i], type_, RowMajorBuffer::Use::kRead, arena);
    }
    // The further cache line spreads a column over the sets of the cache.
    const int64_t pitch = kDistanceSide * size_ + 64;
    block_.others = {arena.Take(kDistanceSide * pitch), pitch};
    block_.totals = {arena.Take(kDistanceSide * pitch), pitch};
    block_.power = power;
  }

  void Run(const Distance& kind, const DistancePlace& at) {
    if (kind.condensed && at.column < at.row) return;
    const DistanceKernel kernel = job_.kernels.distance.find(kind.power, type_);
    for (int64_t k = 0; k < sizes_.depth; k += kDistanceSide) {
      const Rows others = ReadPoints(at.matrix, at.row, at.column, k);
      copy_({others.data, block_.depth, block_.columns, size_, others.pitch},
            {block_.others.data, block_.depth, block_.columns, block_.others.pitch, size_});
      block_.starts = k == 0;
      block_.finishes = k + block_.depth == sizes_.depth;
      kernel(block_);
    }
    for (int64_t i = 0; i < block_.rows; ++i) {
      const int64_t row = at.matrix * sizes_.rows + at.row + i;
      const int64_t skipped = kind.condensed ? std::max<int64_t>(row + 1 - at.column, 0) : 0;
      const int64_t left_out = kind.condensed ? (row + 1) * (row + 2) / 2 : 0;
      if (skipped >= block_.columns) return;
      out_.Write(
          {row * sizes_.columns + at.column + skipped - left_out, 1, block_.columns - skipped},
          TotalsOf(i) + skipped * size_);
    }
  }

  void Run(const DistanceBackward& kind, const DistancePlace& at) {
    const DistanceGradientKernel kernel = job_.kernels.distance.find_gradient(kind.power, type_);
    const int64_t row = at.matrix * sizes_.rows + at.row;
    for (int64_t j = 0; j < sizes_.columns; j += kDistanceSide) {
      const Rows others = ReadPoints(at.matrix, at.row, j, at.column);
      copy_({others.data, block_.columns, block_.depth, others.pitch, size_},
            {block_.others.data, block_.columns, block_.depth, block_.others.pitch, size_});
      const Patch pairs = {row * sizes_.columns + j, block_.rows, block_.columns, sizes_.columns};
      block_.distances = Read(2, pairs);
      block_.gradients = Read(3, pairs);
      block_.starts = j == 0;
      kernel(block_);
    }
    for (int64_t i = 0; i < block_.rows; ++i) {
      out_.Write({(row + i) * sizes_.depth + at.column, 1, block_.depth}, TotalsOf(i));
    }
  }

 private:
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): each of the step's inputs has a buffer
  Rows Read(int input, const Patch& patch) { return inputs_[input]->Read(patch); }
  std::byte* TotalsOf(int64_t row) const { return block_.totals.data + row * block_.totals.pitch; }

  // Gives the block its sizes and its points, and returns the other points.
  Rows ReadPoints(int64_t matrix, int64_t row, int64_t column, int64_t k) {
    const int64_t depth = sizes_.depth;
    block_.rows = std::min(kDistanceSide, sizes_.rows - row);
    block_.columns = std::min(kDistanceSide, sizes_.columns - column);
    block_.depth = std::min(kDistanceSide, depth - k);
    block_.points =
        Read(0, {(matrix * sizes_.rows + row) * depth + k, block_.rows, block_.depth, depth});
    return Read(
        1, {(matrix * sizes_.columns + column) * depth + k, block_.columns, block_.depth, depth});
  }

  const Job& job_;
  DistanceSizes sizes_;
  DType type_;
  int64_t size_;
  CopyKernel copy_;
  RowMajorBuffer out_;
  std::array<std::optional<RowMajorBuffer>, 4> inputs_;
  DistanceGradientBlock block_;
};

// Each matrix of the output has `width` columns.
template <class Kind>
void RunDistanceBlocks(const Job& job, const Kind& kind, int64_t width) {
  const DistanceSizes sizes(job.step);
  const int64_t down = DivideUp(sizes.rows, kDistanceSide);
  const int64_t across = DivideUp(width, kDistanceSide);
  const int64_t count = sizes.matrices * down * across;
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    DistanceBlocks blocks(job, kind.power, Arena(scratch));
    for (int64_t number = begin; number < end; ++number) {
      // Bands from the top and from the bottom alternate, which evens out the work of a triangle.
      const int64_t turn = number / across % down;
      const int64_t band = turn % 2 == 0 ? turn / 2 : down - 1 - turn / 2;
      blocks.Run(kind,
                 {number / across / down, band * kDistanceSide, number % across * kDistanceSide});
    }
  };
  job.threads.Split(count, DivideUp(kGrain, DivideUp(Cost(job.step, kind), count)), run);
}

// Each element of the output is a sum of so many terms.
int64_t CostOfDistanceTerms(const Step& step, int64_t terms) {
  constexpr int64_t kTermsInALogit = 8;
  const int64_t each = DivideUp(terms, kTermsInALogit);
  return std::min(step.outputs[0].shape.Count(), INT64_MAX / each) * each;
}

}  // namespace

void Run(const Job& job, const Distance& kind) {
  RunDistanceBlocks(job, kind, DistanceSizes(job.step).columns);
}
void Run(const Job& job, const DistanceBackward& kind) {
  RunDistanceBlocks(job, kind, DistanceSizes(job.step).depth);
}

int64_t Cost(const Step& step, const Distance& /*kind*/) {
  return CostOfDistanceTerms(step, DistanceSizes(step).depth);
}
int64_t Cost(const Step& step, const DistanceBackward& /*kind*/) {
  return CostOfDistanceTerms(step, DistanceSizes(step).columns);
}

}  // namespace foothill::cpu
