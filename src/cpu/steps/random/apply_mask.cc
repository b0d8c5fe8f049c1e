// Each thread takes blocks of elements in row-major order, with the bytes that hold their bits.

#include <algorithm>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/random/kernels.h"
#include "plan/promotion.h"

namespace foothill::cpu {

void Run(const Job& job, const ApplyMask& kind) {
  using Use = RowMajorBuffer::Use;
  const View& data = job.step.inputs[0];
  const DType dtype = ComputeTypeOf(data.dtype);
  const int64_t count = data.shape.Count();
  // A longer block spans more rows of a transposed operand, so its accesses share cache lines.
  const int64_t length =
      IterationSpace::Of(data).rank() > 1 ? RowMajorBuffer::kCapacity : RowMajorBuffer::kBlock / 2;
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    RowMajorBuffer input(job, data, dtype, Use::kRead, arena, length);
    RowMajorBuffer mask(job, job.step.inputs[1], DType::kUint8, Use::kRead, arena, length / 8);
    const RowMajorBuffer output(job, job.step.outputs[0], dtype, Use::kWrite, arena, length);
    for (int64_t block = begin; block < end; ++block) {
      const Patch patch = {block * length, 1, std::min(length, count - block * length)};
      const Rows bits = mask.Read({patch.first / 8, 1, ApplyMask::BytesFor(patch.columns)});
      job.kernels.random.apply_mask(
          dtype, kind.scale, {1, patch.columns, {input.Read(patch), bits}, output.Target(patch)});
      output.Commit(patch);
    }
  };
  job.threads.Split(DivideUp(count, length), DivideUp(kGrain, length), run);
}

}  // namespace foothill::cpu
