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

KernelTypes TypesFor(const Step& step, const Map& map) {
  const auto domain = std::visit([](const auto& functor) { return functor.kDomain; }, map.functor);
  if (domain == math::Domain::kReal) return {CommonFloatType(step), CommonFloatType(step)};
  constexpr DTypeSet kFused = {DType::kFloat, DType::kDouble, DType::kInt64};
  const DType first = step.inputs.front().dtype;
  const bool fused = kFused.Contains(first) && step.inputs.back().dtype == first;
  return {fused ? first : DType::kBool, DType::kBool};
}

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
  const KernelTypes types = TypesFor(job.step, map);
  const MapKernel kernel = job.kernels.map(map.functor, types.input);
  const Space space = Space::MemoryOrder(job.step, 0);

  std::array<Port, kMaxOperands> blank_ports;
  bool direct = true;
  for (int k = 0; k <= inputs; ++k) {
    blank_ports[k] = Port(job.kernels, OperandOf(job.step, k).dtype,
                          k == 0 ? types.output : types.input, k == 0, Port::Pitch::kPacked);
    direct = direct && blank_ports[k].IsDirect(space[0].strides[k]);
  }
  const Tiling tiling(job, space, direct);
  const bool large = job.BypassesCache();

  job.team.Split(tiling.Count(), tiling.Grain(),
                 [&](int64_t begin, int64_t end, std::byte* scratch) {
                   Arena arena(scratch);
                   std::array<Port, kMaxOperands> ports = blank_ports;
                   for (int k = 0; k <= inputs; ++k) ports[k].Attach(arena, tiling.Capacity());
                   tiling.ForEach(begin, end, [&](const auto& tiles) {
                     Block block{1, tiles[0].Count(), {}, ports[0].Target(tiles[0])};
                     block.bypass_cache = large && block.output.data == tiles[0].data;
                     for (int k = 1; k <= inputs; ++k)
                       block.inputs[k - 1] = ports[k].Read(tiles[k]);
                     kernel(map.functor, block);
                     ports[0].Commit(tiles[0]);
                   });
                   if (large) job.kernels.fence();
                 });
}

}  // namespace foothill::cpu
