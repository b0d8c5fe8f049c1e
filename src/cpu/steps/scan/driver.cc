// Each slice is scanned by one thread, which reads and writes it once.

#include <algorithm>

#include "cpu/drivers.h"
#include "cpu/slices.h"
#include "cpu/steps/scan/kernels.h"

namespace foothill::cpu {

void Run(const Job& job, const Scan& scan) {
  constexpr int64_t kColumns = 512;  // few enough to leave several groups for the threads
  const AccumulatorKernels& kernels = job.kernels.scan.find(scan.compute_type);
  const Slices slices(job.step.inputs[0], 1U << scan.axis, kColumns);
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    Accumulators& totals = *reinterpret_cast<Accumulators*>(arena.Take(sizeof(Accumulators)));
    Accumulators& huge = *reinterpret_cast<Accumulators*>(arena.Take(sizeof(Accumulators)));
    RowMajorBuffer input(job, slices.Arrange(job.step.inputs[0]), scan.compute_type,
                         RowMajorBuffer::Use::kRead, arena);
    RowMajorBuffer output(job, slices.Arrange(job.step.outputs[0]), scan.compute_type,
                          RowMajorBuffer::Use::kWrite, arena);
    for (int64_t number = begin; number < end; ++number) {
      const Slices::Group group = slices.GroupAt(number);
      kernels.clear(totals, group.slices);
      if (scan.compute_type == DType::kDouble) kernels.clear(huge, group.slices);
      for (int64_t position = 0; position < slices.length(); position += slices.run()) {
        const Patch patch =
            slices.PatchOf(group, position, std::min(slices.run(), slices.length() - position));
        (slices.AreColumns() ? kernels.columns : kernels.rows)({.rows = patch.rows,
                                                                .columns = patch.columns,
                                                                .input = input.Read(patch),
                                                                .output = output.Target(patch),
                                                                .huge = &huge},
                                                               totals);
        output.Commit(patch);
      }
    }
  };
  job.threads.Split(slices.GroupCount(), DivideUp(kGrain, slices.GroupElements()), run);
}

}  // namespace foothill::cpu
