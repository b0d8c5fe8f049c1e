// Each lane is scanned by one thread, which reads and writes it once.

#include <algorithm>

#include "cpu/reduction/drivers.h"
#include "cpu/reduction/kernels.h"
#include "cpu/reduction/lanes.h"

namespace foothill::cpu {

void Run(const Job& job, const Scan& scan) {
  constexpr int64_t kColumns = 512;  // few enough to leave several groups for the threads
  const FoldKernels& kernels = job.kernels.reduction.scan(scan.computed);
  const Lanes lanes(job.step.inputs[0], 1U << scan.axis, kColumns);
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    Totals& totals = *reinterpret_cast<Totals*>(arena.Take(sizeof(Totals)));
    Totals& huge = *reinterpret_cast<Totals*>(arena.Take(sizeof(Totals)));
    Flat input(job, lanes.Arrange(job.step.inputs[0]), scan.computed, Flat::Use::kRead, arena);
    Flat output(job, lanes.Arrange(job.step.outputs[0]), scan.computed, Flat::Use::kWrite, arena);
    for (int64_t number = begin; number < end; ++number) {
      const Lanes::Group group = lanes.GroupAt(number);
      kernels.clear(totals, group.lanes);
      if (scan.computed == DType::kDouble) kernels.clear(huge, group.lanes);
      for (int64_t position = 0; position < lanes.length(); position += lanes.run()) {
        const Patch patch =
            lanes.PatchOf(group, position, std::min(lanes.run(), lanes.length() - position));
        (lanes.AreColumns() ? kernels.columns : kernels.rows)({.rows = patch.rows,
                                                               .columns = patch.columns,
                                                               .input = input.Read(patch),
                                                               .output = output.Target(patch),
                                                               .huge = &huge},
                                                              totals);
        output.Commit(patch);
      }
    }
  };
  job.team.Split(lanes.GroupCount(), DivideUp(kGrain, lanes.GroupElements()), run);
}

}  // namespace foothill::cpu
