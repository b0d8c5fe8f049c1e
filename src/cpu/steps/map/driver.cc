// Runs a Map step, a row or a tile at a time.

#include <algorithm>
#include <variant>

#include "cpu/drivers.h"
#include "cpu/steps/map/kernels.h"
#include "cpu/tile_buffer.h"
#include "cpu/tiling.h"

namespace foothill::cpu {
namespace {

// The dtypes that the kernel works on.
struct KernelTypes {
  DType input;
  DType output;
};

KernelTypes TypesFor(const Job& job, const Map& map) {
  const auto inputs_are = [&](DType dtype) {
    return std::all_of(job.step.inputs.begin(), job.step.inputs.end(),
                       [&](const View& input) { return input.dtype == dtype; });
  };
  const auto domain = std::visit([](const auto& functor) { return functor.kDomain; }, map.functor);
  if (domain == math::Domain::kTruth) {
    constexpr DTypeSet kFused = {DType::kFloat, DType::kDouble, DType::kInt64};
    const DType first = job.step.inputs[0].dtype;
    return {kFused.Contains(first) && inputs_are(first) ? first : DType::kBool, DType::kBool};
  }
  const DType stored = job.step.outputs[0].dtype;
  if (SizeOf(stored) < 4 && SizeOf(map.compute_type) == 4 && inputs_are(stored) &&
      kFloatTypes.Contains(stored) == (map.compute_type == DType::kFloat) &&
      job.kernels.map.find(map.functor, stored) != nullptr) {
    return {stored, stored};
  }
  return {map.compute_type, map.compute_type};
}

// For long rows that the kernel takes where they lie.
void RunOnRows(const Job& job, const Map& map, MapKernel kernel, const IterationSpace& space,
               bool large) {
  constexpr int64_t kUnit = 1024;  // threads meet at multiples of this many elements
  const int inputs = static_cast<int>(job.step.inputs.size());
  std::array<std::byte*, kMaxOperands> bases{};
  for (int k = 0; k <= inputs; ++k) bases[k] = job.Address(k);
  const Axis& columns = space[0];
  const Axis& rows = space[1];
  const int64_t count = space.Count();
  job.threads.Split(
      DivideUp(count, kUnit), kGrain / kUnit, [&](int64_t begin, int64_t end, std::byte*) {
        Block block;
        block.bypass_cache = large;
        for (int k = 0; k < inputs; ++k) block.repeats[k] = columns.strides[k + 1] == 0;
        for (int64_t first = begin * kUnit, last = std::min(end * kUnit, count); first < last;) {
          Offsets offsets = space.Locate(first);
          const int64_t column = first % columns.size;
          int64_t rows_left = column > 0 ? 1 : rows.size - first / columns.size % rows.size;
          for (; rows_left > 0 && first < last; --rows_left, first += block.columns) {
            block.columns = std::min(columns.size - column, last - first);
            block.output.data = bases[0] + offsets[0];
            for (int k = 0; k < kMaxInputs; ++k)
              block.inputs[k].data = bases[k + 1] + offsets[k + 1];
            kernel(map.functor, block);
            for (int k = 0; k < kMaxOperands; ++k) offsets[k] += rows.strides[k];
          }
        }
        if (large) job.kernels.fence();
      });
}

// Runs the kernel on one tile after another.
class MapWorker {
 public:
  using TileBuffers = std::array<TileBuffer, kMaxOperands>;
  using Tiles = std::array<Tile, kMaxOperands>;

  MapWorker(const TileBuffers& buffers, int inputs, std::byte* scratch, int64_t capacity)
      : buffers_(buffers), inputs_(inputs) {
    Arena arena(scratch);
    for (int k = 0; k <= inputs; ++k) buffers_[k].Attach(arena, capacity);
  }

  void Apply(MapKernel kernel, const Map& map, const Tiles& tiles, bool bypass_cache) {
    block_.columns = tiles[0].Count();
    block_.output = buffers_[0].Target(tiles[0]);
    block_.bypass_cache = bypass_cache && block_.output.data == tiles[0].data;
    for (int k = 0; k < inputs_; ++k) {
      Tile tile = tiles[k + 1];
      block_.repeats[k] = tile.column_stride == 0 && (tile.rows == 1 || tile.row_stride == 0);
      if (block_.repeats[k]) tile.rows = tile.columns = 1;
      // A broadcast input has the same tile many times in a row, which is gathered once.
      Tile& last = last_[k];
      if (tile.data == last.data && tile.rows == last.rows && tile.columns == last.columns)
        continue;
      block_.inputs[k] = buffers_[k + 1].Read(last = tile);
    }
    kernel(map.functor, block_);
    buffers_[0].Commit(tiles[0]);
  }

 private:
  TileBuffers buffers_;
  int inputs_;
  Block block_;
  std::array<Tile, kMaxInputs> last_;
};

}  // namespace

// Logic on single bytes is the one kernel that is several times faster than the rest.
int64_t Cost(const Step& step, const Map& /*map*/) {
  const auto is_byte = [](const View& view) { return SizeOf(view.dtype) == 1; };
  const bool on_bytes =
      is_byte(step.outputs[0]) && std::all_of(step.inputs.begin(), step.inputs.end(), is_byte);
  return step.outputs[0].shape.Count() / (on_bytes ? 6 : 1);
}

void Run(const Job& job, const Map& map) {
  const int inputs = static_cast<int>(job.step.inputs.size());
  const KernelTypes types = TypesFor(job, map);
  const MapKernel kernel = job.kernels.map.find(map.functor, types.input);
  const IterationSpace space = IterationSpace::MemoryOrder(job.step, 0);

  MapWorker::TileBuffers buffers;
  bool direct = true;
  for (int k = 0; k <= inputs; ++k) {
    DType dtype = OperandOf(job.step, k).dtype;
    // A kernel on truth values takes any byte but 0 for true.
    if (SizeOf(dtype) == 1 && types.output == DType::kBool) dtype = DType::kBool;
    const int64_t stride = space[0].strides[k];
    buffers[k] = TileBuffer(job.kernels, dtype, k == 0 ? types.output : types.input, k == 0,
                            TileBuffer::Pitch::kPacked);
    direct = direct && buffers[k].IsDirect(stride != 0 ? stride : SizeOf(dtype));
  }
  const bool large = job.BypassesCache();
  constexpr int64_t kLongRow = 256;
  if (direct && (space.rank() <= 1 || space[0].size >= kLongRow)) {
    return RunOnRows(job, map, kernel, space, large);
  }

  const Tiling tiling(job, space, false);
  job.threads.Split(
      tiling.Count(), tiling.Grain(), [&](int64_t begin, int64_t end, std::byte* scratch) {
        MapWorker worker(buffers, inputs, scratch, tiling.Capacity());
        tiling.ForEach(begin, end,
                       [&](const auto& tiles) { worker.Apply(kernel, map, tiles, large); });
        if (large) job.kernels.fence();
      });
}

}  // namespace foothill::cpu
