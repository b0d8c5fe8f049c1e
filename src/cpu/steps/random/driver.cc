// Any part of a keyed stream can be computed directly, so each thread takes a range of the output's
// elements in row-major order.

#include <algorithm>
#include <cstring>
#include <variant>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/random/grid.h"
#include "cpu/steps/random/kernels.h"
#include "plan/promotion.h"

namespace foothill::cpu {
namespace {

math::StreamKey ReadKey(const Job& job, const Random& random) {
  if (job.step.inputs.empty()) return {random.seed, random.offset};
  math::StreamKey stored;
  std::memcpy(&stored.seed, job.Address(1), sizeof(stored.seed));
  std::memcpy(&stored.offset, job.Address(2), sizeof(stored.offset));
  return {stored.seed + random.seed, stored.offset + random.offset};
}

// The kernel gives its elements in `dtype`.
template <class Its>
void FillFromKey(const Job& job, const Random& random, const Its& distribution,
                 void (*kernel)(const Its&, const KeyedRun&), DType dtype) {
  const View& view = job.step.outputs[0];
  const math::StreamKey key = ReadKey(job, random);
  const int64_t count = view.shape.Count();
  // A longer run spans more rows of a transposed output, so its stores share cache lines.
  const int64_t length =
      IterationSpace::Of(view).rank() > 1 ? RowMajorBuffer::kCapacity : RowMajorBuffer::kBlock;
  static_assert(RowMajorBuffer::kBlock % kKeyedStep == 0);
  const int64_t grain = dtype == DType::kUint8 ? kGrain / 8 : kGrain;
  job.threads.Split(
      DivideUp(count, length), DivideUp(grain, length),
      [&](int64_t begin, int64_t end, std::byte* scratch) {
        Arena arena(scratch);
        const RowMajorBuffer output(job, view, dtype, RowMajorBuffer::Use::kWrite, arena, length);
        for (int64_t task = begin; task < end; ++task) {
          const Patch patch = {task * length, 1, std::min(length, count - task * length)};
          kernel(distribution, {key, patch.first, patch.columns, dtype, output.Target(patch).data});
          output.Commit(patch);
        }
      });
}

struct RandomFill {
  void operator()(const distributions::GridExponential& exponential) const {
    FillFromGrid(job, random, exponential);
  }
  void operator()(const distributions::Uniform& uniform) const {
    FillFromKey(job, random, uniform, job.kernels.random.uniform,
                ComputeTypeOf(job.step.outputs[0].dtype));
  }
  void operator()(const distributions::Normal& normal) const {
    FillFromKey(job, random, normal, job.kernels.random.normal,
                ComputeTypeOf(job.step.outputs[0].dtype));
  }
  void operator()(const distributions::Integers& integers) const {
    FillFromKey(job, random, integers, job.kernels.random.integers, DType::kInt64);
  }
  void operator()(const distributions::PackedBits& bits) const {
    FillFromKey(job, random, bits, job.kernels.random.bits, DType::kUint8);
  }

  const Job& job;
  const Random& random;
};

}  // namespace

void Run(const Job& job, const Random& random) {
  std::visit(RandomFill{job, random}, random.distribution);
}

}  // namespace foothill::cpu
