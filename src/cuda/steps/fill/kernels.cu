// The steps that read no tensor. Fill stores words of up to 16 bytes. Iota computes each value from
// its own number, so that no error accumulates.

#include "cuda/device/each.h"
#include "cuda/device/items.h"
#include "cuda/device/words.h"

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
    WriteSequence(const __grid_constant__ SequenceArguments a, Guard guard) {
  if (guard.Stops()) return;
  const uint64_t first = ValueAt(a, 0);
  for (int64_t number = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; number < a.end;
       number += int64_t{gridDim.x} * blockDim.x) {
    StoreRaw({a.is_constant ? first : ValueAt(a, number), 0}, a.operands[0], a.locate(number)[0]);
  }
}

void StartSequence(const Job& job, const Iota& values, bool is_constant) {
  const SequenceArguments a = {
      {job, IterationSpace::MemoryOrder(job.step, 0)}, values, is_constant};
  job.Start(WriteSequence, a, a.Blocks());
}

struct PatternArguments {
  Words<1> words;
  Operand output;
  Scalar value;
};

// A word holds whole elements.
__global__ void __launch_bounds__(kBlockThreads)
    FillWords(const __grid_constant__ PatternArguments a, Guard guard) {
  if (guard.Stops()) return;
  uint64_t bits = a.value.kind == Scalar::Kind::kReal ? BitsFrom(a.value.real, a.output.dtype)
                                                      : BitsFrom(a.value.integer, a.output.dtype);
  if (a.output.size < 8) bits &= (uint64_t{1} << 8 * a.output.size) - 1;
  for (int size = a.output.size; size < 8; size *= 2) bits |= bits << 8 * size;
  const auto word = BitCast<uint4>(Raw{bits, a.output.size <= 8 ? bits : 0});
  StrideOver(a.words.locate.count(), [&](int64_t number) {
    StoreWord(word, a.output.base + a.words.locate(number)[0], a.words.bytes);
  });
}

}  // namespace

void Run(const Job& job, const Fill& fill) {
  const View out = InMemoryOrder<1>({job.step.outputs[0]})[0];
  if (const int64_t bulk = BulkOf(out); bulk > 0) {
    job.RunStep(fill, {}, {FlatPart(out, 0, bulk)});
    return job.RunStep(fill, {}, {FlatPart(out, bulk, out.shape.Count() - bulk)});
  }
  const PatternArguments a = {{job, {out}, 1}, OperandAt(job, 0), fill.value};
  if (a.words.bytes < a.output.size) return StartSequence(job, {fill.value, {}}, true);
  job.Start(FillWords, a, DivideUp(a.words.locate.count(), kBlockThreads * kElementsPerThread));
}

void Run(const Job& job, const Iota& iota) { return StartSequence(job, iota, false); }

// The values travel as the arguments of kernels, so that nothing on the host has to outlive them.
void Run(const Job& job, const Literal& literal) {
  constexpr int64_t kBatch = 480;
  const int64_t count = job.step.outputs[0].shape[0];
  for (int64_t first = 0; first < count; first += kBatch) {
    const int64_t size = Min(kBatch, count - first);
    std::array<int64_t, kBatch> values = {};
    std::copy_n(job.Literals().begin() + literal.first + first, size, values.begin());
    auto* const to = reinterpret_cast<int64_t*>(job.Address(0)) + first;
    ForEach(
        job, size, FOOTHILL_KERNEL_LAMBDA(int64_t i) { to[i] = values[i]; });
  }
}

}  // namespace foothill::cuda
