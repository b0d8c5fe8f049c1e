// Copies an element at a time, and converts in registers.

#include "cuda/device/items.h"

namespace foothill::cuda {
namespace {

struct CopyArguments : Items {};

__global__ void __launch_bounds__(kBlockThreads)
    CopyElements(const __grid_constant__ CopyArguments a, Guard guard) {
  if (guard.Stops()) return;
  const Operand& from = a.operands[1];
  const Operand& to = a.operands[0];
  Raw x[kElementsPerThread] = {};
  ForEachItem<kElementsPerThread, 1>(
      a, [&](int i, const Offsets& offsets) { x[i] = LoadRaw(from, offsets[1]); },
      [&](int i, int64_t offset) {
        if (from.dtype != to.dtype) x[i].low = ConvertBits(x[i].low, from.dtype, to.dtype);
        StoreRaw(x[i], to, offset);
      });
}

}  // namespace

void Run(const Job& job, const Copy& /*copy*/) {
  const CopyArguments a = {{job, IterationSpace::MemoryOrder(job.step, 0)}};
  job.Start(CopyElements, a, a.Blocks());
}

}  // namespace foothill::cuda
