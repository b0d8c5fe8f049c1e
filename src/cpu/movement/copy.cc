// Runs a Copy step. One plane of dense rows is shared among the threads as it is, and anything else
// goes a tile at a time. A conversion packs a tile in a buffer unless its rows are dense.

#include "cpu/movement/drivers.h"
#include "cpu/movement/streaming.h"
#include "cpu/port.h"
#include "cpu/tiling.h"

namespace foothill::cpu {
namespace {

// From this length on, a call for each row takes less time than packing the rows.
constexpr int64_t kConvertedRow = 16;

// Where elements of the output coincide, one thread must decide which is written last.
int64_t GrainOfCopy(const Job& job, int64_t count, int64_t grain) {
  return count > grain && job.step.outputs[0].MayOverlapItself() ? count : grain;
}

void CopyRows(const Job& job, const Axis& rows, const Axis& row, ConvertKernel convert) {
  const int64_t grain =
      rows.size == 1 ? 1 : GrainOfCopy(job, rows.size, DivideUp(kGrain, row.size));
  job.team.Split(rows.size, grain, [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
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

void ConvertTiles(const Job& job, const Tiling& tiling, int64_t grain, Port::Pitch pitch,
                  ConvertKernel convert) {
  const DType from = job.step.inputs[0].dtype;
  const DType to = job.step.outputs[0].dtype;
  const int64_t from_size = SizeOf(from);
  const int64_t to_size = SizeOf(to);
  job.team.Split(tiling.Count(), grain, [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    Port input(job.kernels, from, from, false, pitch);
    Port output(job.kernels, to, to, true, pitch);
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
          convert(source.data + row * source.pitch, target.data + row * target.pitch, tile.columns);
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
  const std::byte* const from = job.Address(1);
  if (convert == nullptr && from == job.Address(0)) return;

  const Space space = Space::MemoryOrder(job.step, 0);
  const Axis& row = space[0];
  const int size = SizeOf(output.dtype);
  const bool dense = row.strides[0] == size && row.strides[1] == SizeOf(input.dtype);
  if (dense && space.rank() <= 2 && row.size <= kGrain &&
      (convert == nullptr || row.size >= kConvertedRow)) {
    return CopyRows(job, space[1], row, convert);
  }
  if (dense && space.rank() == 1 && job.BypassesCache()) {
    return StreamOutput(job,
                        [&](int64_t first, int64_t count, std::byte* buffer) -> const std::byte* {
                          if (convert == nullptr) return from + first * size;
                          convert(from + first * row.strides[1], buffer, count);
                          return buffer;
                        });
  }

  const Tiling tiling(job, space, dense);
  const int64_t grain = GrainOfCopy(job, tiling.Count(), tiling.Grain());
  if (convert != nullptr) {
    return ConvertTiles(job, tiling, grain,
                        row.size >= kConvertedRow ? Port::Pitch::kAny : Port::Pitch::kPacked,
                        convert);
  }
  const CopyKernel copy = job.kernels.copy(size);
  job.team.Split(tiling.Count(), grain, [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
    tiling.ForEach(begin, end, [&](const auto& tiles) { copy(tiles[1], tiles[0]); });
  });
}

}  // namespace foothill::cpu
