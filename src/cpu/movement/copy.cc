#include "cpu/movement/drivers.h"
#include "cpu/tiling.h"

namespace foothill::cpu {

void Run(const Job& job, const Copy& /*copy*/) {
  const View& output = job.step.outputs[0];
  const CopyKernel kernel = job.kernels.copy(SizeOf(output.dtype));
  const Tiling tiling(job, Space::MemoryOrder(job.step, 0), false);
  // Where elements coincide, one thread must decide which is written last.
  const int64_t grain = output.MayOverlapItself() ? tiling.Count() : tiling.Grain();
  job.team.Split(tiling.Count(), grain, [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
    tiling.ForEach(begin, end, [&](const auto& tiles) { kernel(tiles[1], tiles[0]); });
  });
}

}  // namespace foothill::cpu
