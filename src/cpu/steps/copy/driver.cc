// Runs a Copy step. One plane of dense rows is shared among the threads as it is, and anything else
// goes a tile at a time. A conversion packs a tile in a buffer unless its rows are dense.

#include "cpu/drivers.h"
#include "cpu/streaming.h"
#include "cpu/tile_buffer.h"
#include "cpu/tiling.h"

namespace foothill::cpu {
namespace {

// From this length on, a call for each row takes less time than packing the rows.
constexpr int64_t kConvertedRow = 16;

void CopyRows(const Job& job, const Axis& rows, const Axis& row, ConvertKernel convert) {
  const int64_t grain = rows.size == 1 ? 1 : DivideUp(kGrain, row.size);
  job.threads.Split(rows.size, grain, [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
    const auto band = [&](int k) {
      return Tile{job.Address(k) + begin * rows.strides[k], end - begin, row.size, rows.strides[k],
                  row.strides[k]};
    };
    const Tile to = band(0);
    const Tile from = band(1);
    if (convert == nullptr) return job.kernels.copy(static_cast<int>(to.column_stride))(from, to);
    for (int64_t i = 0; i < to.rows; ++i) {
      convert(from.data + i * from.row_stride, to.data + i * to.row_stride, to.columns);
    }
  });
}

void StreamLine(const Job& job, const Axis& line, ConvertKernel convert) {
  std::byte* const source = job.Address(1);
  job.threads.Split(line.size, kGrain, [&](int64_t begin, int64_t end, std::byte* scratch) {
    StreamRange(job, begin, end, [&](int64_t first, int64_t count) {
      std::byte* const from = source + first * line.strides[1];
      if (convert == nullptr) return from;
      convert(from, scratch, count);
      return scratch;
    });
  });
}

// Whether the lines on both sides fall into so few cache sets that a detour by a buffer is faster.
bool IsCrowdedTranspose(const Tile& from, const Tile& to) {
  constexpr int64_t kPeriod = 1024;
  return to.rows > 1 && from.column_stride != 0 && from.column_stride % kPeriod == 0 &&
         to.row_stride % kPeriod == 0;
}

void ConvertTiles(const Job& job, const Tiling<kMaxOperands>& tiling, TileBuffer::Pitch pitch,
                  ConvertKernel convert) {
  const DType from = job.step.inputs[0].dtype;
  const DType to = job.step.outputs[0].dtype;
  const int64_t from_size = SizeOf(from);
  const int64_t to_size = SizeOf(to);
  job.threads.Split(
      tiling.Count(), tiling.Grain(), [&](int64_t begin, int64_t end, std::byte* scratch) {
        Arena arena(scratch);
        TileBuffer input(job.kernels, from, from, false, pitch);
        TileBuffer output(job.kernels, to, to, true, pitch);
        input.Attach(arena, tiling.Capacity());
        output.Attach(arena, tiling.Capacity());
        tiling.ForEach(begin, end, [&](const auto& tiles) {
          const Tile& tile = tiles[0];
          const Rows source = input.Read(tiles[1]);
          const Rows target = output.Target(tile);
          if (source.pitch == tile.columns * from_size && target.pitch == tile.columns * to_size) {
            convert(source.data, target.data, tile.Count());
          } else {
            for (int64_t row = 0; row < tile.rows; ++row) {
              convert(source.data + row * source.pitch, target.data + row * target.pitch,
                      tile.columns);
            }
          }
          output.Commit(tile);
        });
      });
}

}  // namespace

void Run(const Job& job, const Copy& /*copy*/) {
  const View& input = job.step.inputs[0];
  const View& output = job.step.outputs[0];
  const ConvertKernel convert = job.kernels.convert(input.dtype, output.dtype);
  if (convert == nullptr && job.Address(1) == job.Address(0)) return;

  const IterationSpace space = IterationSpace::MemoryOrder(job.step, 0);
  const Axis& row = space[0];
  const int size = SizeOf(output.dtype);
  const bool dense = row.strides[0] == size && row.strides[1] == SizeOf(input.dtype);
  if (dense && space.rank() <= 2 && row.size <= kGrain &&
      (convert == nullptr || row.size >= kConvertedRow)) {
    return CopyRows(job, space[1], row, convert);
  }
  if (dense && space.rank() == 1 && job.BypassesCache()) return StreamLine(job, row, convert);

  const Tiling tiling(job, space, dense);
  if (convert != nullptr) {
    return ConvertTiles(
        job, tiling,
        row.size >= kConvertedRow ? TileBuffer::Pitch::kAny : TileBuffer::Pitch::kPacked, convert);
  }
  const CopyKernel copy = job.kernels.copy(size);
  job.threads.Split(tiling.Count(), tiling.Grain(),
                    [&](int64_t begin, int64_t end, std::byte* scratch) {
                      tiling.ForEach(begin, end, [&](const auto& tiles) {
                        if (!IsCrowdedTranspose(tiles[1], tiles[0]))
                          return copy(tiles[1], tiles[0]);
                        const Tile packed = {scratch, tiles[0].rows, tiles[0].columns,
                                             tiles[0].columns * size, size};
                        copy(tiles[1], packed);
                        copy(packed, tiles[0]);
                      });
                    });
}

}  // namespace foothill::cpu
