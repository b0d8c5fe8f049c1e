// Runs a Map step, a tile at a time.

#include <algorithm>
#include <variant>

#include "cpu/drivers.h"
#include "cpu/port.h"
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
  if (map.computed == DType::kFloat && kFloatTypes.Contains(stored) && inputs_are(stored) &&
      job.kernels.map(map.functor, stored) != nullptr) {
    return {stored, stored};
  }
  return {map.computed, map.computed};
}

// Runs the kernel on one tile after another.
class MapWorker {
 public:
  using Ports = std::array<Port, kMaxOperands>;
  using Tiles = std::array<Tile, kMaxOperands>;

  MapWorker(const Ports& ports, int inputs, std::byte* scratch, int64_t capacity)
      : ports_(ports), inputs_(inputs) {
    Arena arena(scratch);
    for (int k = 0; k <= inputs; ++k) ports_[k].Attach(arena, capacity);
  }

  void Apply(MapKernel kernel, const Map& map, const Tiles& tiles, bool bypass_cache) {
    block_.columns = tiles[0].Count();
    block_.output = ports_[0].Target(tiles[0]);
    block_.bypass_cache = bypass_cache && block_.output.data == tiles[0].data;
    for (int k = 0; k < inputs_; ++k) {
      Tile tile = tiles[k + 1];
      block_.repeats[k] = tile.column_stride == 0 && (tile.rows == 1 || tile.row_stride == 0);
      if (block_.repeats[k]) tile.rows = tile.columns = 1;
      // A broadcast input has the same tile many times in a row, which is gathered once.
      Tile& last = last_[k];
      if (tile.data == last.data && tile.rows == last.rows && tile.columns == last.columns)
        continue;
      block_.inputs[k] = ports_[k + 1].Read(last = tile);
    }
    kernel(map.functor, block_);
    ports_[0].Commit(tiles[0]);
  }

 private:
  Ports ports_;
  int inputs_;
  Block block_;
  std::array<Tile, kMaxInputs> last_;
};

}  // namespace

// Logic on single bytes is the one kernel that is several times faster than the rest.
int64_t Effort(const Step& step, const Map& /*map*/) {
  const auto is_byte = [](const View& view) { return SizeOf(view.dtype) == 1; };
  const bool on_bytes =
      is_byte(step.outputs[0]) && std::all_of(step.inputs.begin(), step.inputs.end(), is_byte);
  return step.outputs[0].shape.Count() / (on_bytes ? 6 : 1);
}

void Run(const Job& job, const Map& map) {
  const int inputs = static_cast<int>(job.step.inputs.size());
  const KernelTypes types = TypesFor(job, map);
  const MapKernel kernel = job.kernels.map(map.functor, types.input);
  const Space space = Space::MemoryOrder(job.step, 0);

  MapWorker::Ports ports;
  bool direct = true;
  for (int k = 0; k <= inputs; ++k) {
    ports[k] = Port(job.kernels, OperandOf(job.step, k).dtype, k == 0 ? types.output : types.input,
                    k == 0, Port::Pitch::kPacked);
    direct = direct && (space[0].strides[k] == 0 || ports[k].IsDirect(space[0].strides[k]));
  }
  const Tiling tiling(job, space, direct);
  const bool large = job.BypassesCache();

  job.team.Split(
      tiling.Count(), tiling.Grain(), [&](int64_t begin, int64_t end, std::byte* scratch) {
        MapWorker worker(ports, inputs, scratch, tiling.Capacity());
        tiling.ForEach(begin, end,
                       [&](const auto& tiles) { worker.Apply(kernel, map, tiles, large); });
        if (large) job.kernels.fence();
      });
}

}  // namespace foothill::cpu
