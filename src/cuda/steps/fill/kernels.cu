// The steps that read no tensor, Fill and Iota. Each value is computed from its own number, so that
// no error accumulates.

#include "cuda/device/items.h"

namespace foothill::cuda {
namespace {

struct SequenceArguments : Items {
  Iota values;
  bool is_constant;
};

FOOTHILL_DEVICE uint64_t ValueAt(const SequenceArguments& a, int64_t number) {
  const auto& [start, step] = a.values;
  const DType dtype = a.operands[0].dtype;
  if (start.kind == Scalar::Kind::kReal) {
    return BitsFrom(
        a.is_constant ? start.real : start.real + static_cast<double>(number) * step.real, dtype);
  }
  // Unsigned, since i step may wrap where start + i step does not.
  return BitsFrom(
      static_cast<int64_t>(start.integer + static_cast<uint64_t>(number) * step.integer), dtype);
}

__global__ void __launch_bounds__(kBlockThreads)
    WriteSequence(const __grid_constant__ SequenceArguments a) {
  const uint64_t first = ValueAt(a, 0);
  for (int64_t number = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; number < a.end;
       number += int64_t{gridDim.x} * blockDim.x) {
    StoreRaw({a.is_constant ? first : ValueAt(a, number), 0}, a.operands[0], a.locate(number)[0]);
  }
}

Status StartSequence(const Job& job, const Iota& values, bool is_constant) {
  const SequenceArguments a = {
      {job, IterationSpace::MemoryOrder(job.step, 0)}, values, is_constant};
  return job.Start(WriteSequence, a, a.Blocks());
}

}  // namespace

Status Run(const Job& job, const Fill& fill) { return StartSequence(job, {fill.value, {}}, true); }

Status Run(const Job& job, const Iota& iota) { return StartSequence(job, iota, false); }

}  // namespace foothill::cuda
