// Runs a Rope step on tiles of whole or partial rows, which lie along the innermost other axis
// that is longer than 1. Without pairs, each half of the rows is a tile of its own.

#include <algorithm>

#include "cpu/drivers.h"
#include "cpu/steps/rope/kernels.h"
#include "cpu/tile_buffer.h"

namespace foothill::cpu {
namespace {

constexpr int64_t kRopeTile = 2048;

// Where plane `number` begins, in elements. Planes are counted along the first `axes` axes.
int64_t PlaneOffset(const View& view, int axes, int64_t number) {
  int64_t offset = 0;
  for (int axis = axes - 1; axis >= 0 && number > 0; --axis) {
    offset += number % view.shape[axis] * view.strides[axis];
    number /= view.shape[axis];
  }
  return offset;
}

}  // namespace

void Run(const Job& job, const Rope& rope) {
  constexpr int kOperands = RopeBlock::kOperands;
  const Shape& shape = job.step.outputs[0].shape;
  const int last = shape.rank - 1;
  int down = std::max(last - 1, 0);
  while (down > 0 && shape[down] == 1) --down;
  const int parts = rope.pairs ? 1 : 2;
  const int64_t columns = shape[last] / parts;
  const int64_t rows = last > 0 ? shape[down] : 1;
  const int64_t width = std::min(columns, kRopeTile);
  const int64_t height = std::min(rows, kRopeTile / width);
  const int64_t tiles_across = DivideUp(columns, width);
  const int64_t tiles_down = DivideUp(rows, height);
  const int64_t count = shape.Count() / shape[last] / rows * tiles_down * tiles_across;

  const DType compute_type =
      CommonFloatType(job.step) == DType::kDouble ? DType::kDouble : DType::kFloat;
  const RopeKernel kernel = job.kernels.rope.find(compute_type);

  const int64_t grain = DivideUp(kGrain, height * width * parts);
  job.threads.Split(count, grain, [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    TileBuffer buffers[kOperands][2];
    Tile whole[kOperands];
    int64_t sizes[kOperands];
    for (int k = 0; k < kOperands; ++k) {
      const View& view = OperandOf(job.step, k);
      sizes[k] = SizeOf(view.dtype);
      whole[k] = {job.Address(k), rows, columns, view.strides[down] * sizes[k],
                  view.strides[last] * sizes[k]};
      buffers[k][0] = buffers[k][1] =
          TileBuffer(job.kernels, view.dtype, compute_type, k == 0, TileBuffer::Pitch::kAny);
      for (int part = 0; part < parts; ++part) buffers[k][part].Attach(arena, height * width);
    }
    for (int64_t number = begin; number < end; ++number) {
      const int64_t column = number % tiles_across * width;
      const int64_t row = number / tiles_across % tiles_down * height;
      const int64_t plane = number / tiles_across / tiles_down;
      RopeBlock block{rope.pairs,
                      rope.transposed,
                      std::min(height, rows - row),
                      std::min(width, columns - column),
                      {}};
      Tile targets[2];
      for (int k = 0; k < kOperands; ++k) {
        Tile tile{whole[k].data, block.rows, block.columns, whole[k].row_stride,
                  whole[k].column_stride};
        tile.data += PlaneOffset(OperandOf(job.step, k), down, plane) * sizes[k] +
                     row * tile.row_stride + column * tile.column_stride;
        for (int part = 0; part < parts; ++part) {
          tile.data += part * columns * tile.column_stride;
          if (k == 0) targets[part] = tile;
          block.parts[part][k] =
              k == 0 ? buffers[k][part].Target(tile) : buffers[k][part].Read(tile);
        }
      }
      kernel(block);
      for (int part = 0; part < parts; ++part) buffers[0][part].Commit(targets[part]);
    }
  });
}

}  // namespace foothill::cpu
