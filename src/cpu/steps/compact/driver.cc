// Each thread takes one share of the elements. A first pass counts the mask in all shares but the
// last, which tells each thread where its part of the output starts.

#include <algorithm>
#include <numeric>
#include <vector>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/compact/kernels.h"

namespace foothill::cpu {

void Run(const Job& job, const Compact& /*compact*/) {
  using Use = RowMajorBuffer::Use;
  constexpr int64_t kRun = RowMajorBuffer::kBlock;
  const View& values = job.step.inputs[0];
  const View& mask = job.step.inputs[1];
  const int64_t size = SizeOf(values.dtype);
  const int64_t count = values.shape.Count();
  const int64_t shares = std::clamp<int64_t>(count / kGrain, 1, job.threads.size());
  const int64_t length = DivideUp(count, shares);

  // Calls visit(patch, bytes of the mask) for each run of a share.
  const auto for_each_run = [&](int64_t share, Arena& arena, const auto& visit) {
    RowMajorBuffer flags(job, mask, DType::kBool, Use::kRead, arena, kRun);
    const int64_t end = std::min(count, (share + 1) * length);
    for (int64_t first = share * length; first < end; first += kRun) {
      const Patch run = {first, 1, std::min(kRun, end - first)};
      visit(run, flags.Read(run).data);
    }
  };

  std::vector<int64_t> positions(shares);  // in the output
  job.threads.Split(shares - 1, 1, [&](int64_t begin, int64_t end, std::byte* scratch) {
    for (int64_t share = begin; share < end; ++share) {
      Arena arena(scratch);
      for_each_run(share, arena, [&](const Patch& run, const std::byte* flags) {
        positions[share + 1] += job.kernels.compact.count(flags, run.columns);
      });
    }
  });
  std::partial_sum(positions.begin(), positions.end(), positions.begin());

  const CompactKernel pack = job.kernels.compact.pack(static_cast<int>(size));
  job.threads.Split(shares, 1, [&](int64_t begin, int64_t end, std::byte* scratch) {
    for (int64_t share = begin; share < end; ++share) {
      Arena arena(scratch);
      RowMajorBuffer from(job, values, values.dtype, Use::kRead, arena, kRun);
      const RowMajorBuffer to(job, job.step.outputs[0], values.dtype, Use::kWrite, arena, kRun);
      std::byte* const packed = arena.Take(kRun * size + CompactKernels::kSpareBytes);
      for_each_run(share, arena, [&](const Patch& run, const std::byte* flags) {
        const int64_t kept = pack(from.Read(run).data, flags, run.columns, packed);
        if (kept > 0) to.Write({positions[share], 1, kept}, packed);
        positions[share] += kept;
      });
    }
  });
  *job.launch.count = positions.back();
}

}  // namespace foothill::cpu
