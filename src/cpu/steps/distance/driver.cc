// Threads share out square blocks of distances. For each piece of the coordinates, the points of a
// block's columns are transposed, so that a vector holds one coordinate of several points.

#include <algorithm>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/distance/kernels.h"
#include "plan/widest_float_type.h"

namespace foothill::cpu {
namespace {

// The most rows, columns and coordinates of a block.
constexpr int64_t kDistanceSide = 128;
// The kernel takes this many terms in the time that a Logit takes for one element.
constexpr int64_t kDistanceSpeed = 8;

struct DistanceSizes {
  explicit DistanceSizes(const Step& step)
      : axis(step.inputs[0].shape.rank - 2),
        rows(step.inputs[0].shape[axis]),
        columns(step.inputs[1].shape[axis]),
        depth(step.inputs[0].shape[axis + 1]),
        down(DivideUp(rows, kDistanceSide)),
        across(DivideUp(columns, kDistanceSide)),
        blocks(step.inputs[0].shape.Count() / depth / rows * down * across) {}

  int axis;  // of the points
  int64_t rows, columns, depth;
  int64_t down, across;  // the blocks of one matrix
  int64_t blocks;
};

class DistanceBlocks {
 public:
  DistanceBlocks(const Job& job, const Distance& kind, const DistanceSizes& sizes, Arena& arena)
      : sizes_(sizes),
        condensed_(kind.condensed),
        type_(WidestFloatType(job.step)),
        size_(SizeOf(type_)),
        kernel_(job.kernels.distance.find(kind.power, type_)),
        copy_(job.kernels.copy(SizeOf(type_))),
        points_(job, job.step.inputs[0], type_, RowMajorBuffer::Use::kRead, arena),
        others_(job, job.step.inputs[1], type_, RowMajorBuffer::Use::kRead, arena),
        out_(job, job.step.outputs[0], type_, RowMajorBuffer::Use::kWrite, arena) {
    static_assert(kDistanceSide * kDistanceSide <= RowMajorBuffer::kCapacity);
    // The further cache line spreads a column over the sets of the cache.
    const int64_t pitch = kDistanceSide * size_ + 64;
    block_.others = {arena.Take(kDistanceSide * pitch), pitch};
    block_.totals = {arena.Take(kDistanceSide * pitch), pitch};
    block_.power = kind.power;
  }

  void Run(int64_t number) {
    const int64_t matrix = number / sizes_.across / sizes_.down;
    // Bands from the top and from the bottom alternate, which evens out the work of a triangle.
    const int64_t turn = number / sizes_.across % sizes_.down;
    const int64_t row = (turn % 2 == 0 ? turn / 2 : sizes_.down - 1 - turn / 2) * kDistanceSide;
    const int64_t column = number % sizes_.across * kDistanceSide;
    if (condensed_ && column < row) return;
    block_.rows = std::min(kDistanceSide, sizes_.rows - row);
    block_.columns = std::min(kDistanceSide, sizes_.columns - column);
    Measure(matrix * sizes_.rows + row, matrix * sizes_.columns + column);
    for (int64_t i = 0; i < block_.rows; ++i) WriteRow(matrix * sizes_.rows + row + i, column, i);
  }

 private:
  void Measure(int64_t first_point, int64_t first_other) {
    const int64_t depth = sizes_.depth;
    for (int64_t k = 0; k < depth; k += kDistanceSide) {
      block_.depth = std::min(kDistanceSide, depth - k);
      block_.starts = k == 0;
      block_.finishes = k + block_.depth == depth;
      block_.points = points_.Read({first_point * depth + k, block_.rows, block_.depth, depth});
      const Rows others =
          others_.Read({first_other * depth + k, block_.columns, block_.depth, depth});
      copy_({others.data, block_.depth, block_.columns, size_, others.pitch},
            {block_.others.data, block_.depth, block_.columns, block_.others.pitch, size_});
      kernel_(block_);
    }
  }

  // Writes row `i` of the block.
  void WriteRow(int64_t row, int64_t column, int64_t i) const {
    int64_t first = row * sizes_.columns + column;
    int64_t skipped = 0;
    if (condensed_) {
      skipped = std::max<int64_t>(row + 1 - column, 0);
      first += skipped - (row + 1) * (row + 2) / 2;
    }
    if (skipped >= block_.columns) return;
    out_.Write({first, 1, block_.columns - skipped},
               block_.totals.data + i * block_.totals.pitch + skipped * size_);
  }

  const DistanceSizes& sizes_;
  bool condensed_;
  DType type_;
  int64_t size_;
  DistanceKernel kernel_;
  CopyKernel copy_;
  RowMajorBuffer points_, others_, out_;
  DistanceBlock block_;
};

}  // namespace

void Run(const Job& job, const Distance& kind) {
  const DistanceSizes sizes(job.step);
  const int64_t grain = DivideUp(kGrain, DivideUp(Cost(job.step, kind), sizes.blocks));
  job.threads.Split(sizes.blocks, grain, [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    DistanceBlocks blocks(job, kind, sizes, arena);
    for (int64_t number = begin; number < end; ++number) blocks.Run(number);
  });
}

int64_t Cost(const Step& step, const Distance& /*kind*/) {
  const int64_t each = DivideUp(DistanceSizes(step).depth, kDistanceSpeed);
  return std::min(step.outputs[0].shape.Count(), INT64_MAX / each) * each;
}

}  // namespace foothill::cpu
