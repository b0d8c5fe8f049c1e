// Runs a Copy step a tile at a time. A conversion reads and writes dense rows where they lie, and
// packs any other tile in a buffer.

#include <cstring>

#include "cpu/movement/drivers.h"
#include "cpu/port.h"
#include "cpu/tiling.h"

namespace foothill::cpu {
namespace {

// From this length on, a call for each row takes less time than packing the rows.
constexpr int64_t kConvertedRow = 16;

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
  std::byte* const to = job.Address(0);
  const std::byte* const from = job.Address(1);
  if (convert == nullptr && from == to) return;

  const Space space = Space::MemoryOrder(job.step, 0);
  const Axis& row = space[0];
  const int size = SizeOf(output.dtype);
  const bool dense = row.strides[0] == size && row.strides[1] == SizeOf(input.dtype);
  if (dense && space.rank() == 1 && row.size <= kGrain) {
    if (convert != nullptr) return convert(from, to, row.size);
    std::memcpy(to, from, row.size * size);
    return;
  }

  const Tiling tiling(job, space, dense);
  // Where elements coincide, one thread must decide which is written last.
  const bool alone = tiling.Count() == 1 || output.MayOverlapItself();
  const int64_t grain = alone ? tiling.Count() : tiling.Grain();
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
