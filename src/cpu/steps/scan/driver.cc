// Each slice is scanned by one thread, which reads and writes it once.

#include <algorithm>
#include <optional>
#include <vector>

#include "cpu/drivers.h"
#include "cpu/slices.h"
#include "cpu/steps/scan/kernels.h"

namespace foothill::cpu {
namespace {

// Few enough to leave several groups for the threads. Columns that the output has as rows are fewer
// still, which makes each patch tall enough to fill its cache lines.
int64_t MostColumns(const Step& step, int axis) {
  return step.outputs[0].strides[axis] == 1 && step.outputs[0].shape[axis] >= 32 ? 128 : 512;
}

}  // namespace

void Run(const Job& job, const Scan& scan) {
  using Use = RowMajorBuffer::Use;
  const ScanLoops& loops = job.kernels.scan.find(scan);
  const std::vector<View>& outputs = job.step.outputs;
  const Slices slices(job.step.inputs[0], 1U << scan.axis, MostColumns(job.step, scan.axis));
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    Accumulators& totals = *reinterpret_cast<Accumulators*>(arena.Take(sizeof(Accumulators)));
    ScanBlock block;
    block.keeps_last = outputs[0].shape[scan.axis] < slices.length();
    if (scan.op == ReduceOp::kSum && scan.compute_type == DType::kDouble) {
      block.huge = reinterpret_cast<Accumulators*>(arena.Take(sizeof(Accumulators)));
    }
    RowMajorBuffer input(job, slices.Arrange(job.step.inputs[0]), scan.compute_type, Use::kRead,
                         arena);
    const RowMajorBuffer output(job, slices.Arrange(outputs[0]), scan.compute_type, Use::kWrite,
                                arena);
    std::optional<RowMajorBuffer> positions;
    if (outputs.size() > 1) {
      positions.emplace(job, slices.Arrange(outputs[1]), DType::kInt64, Use::kWrite, arena);
    }
    for (int64_t number = begin; number < end; ++number) {
      const Slices::Group group = slices.GroupAt(number);
      loops.clear(totals, group.slices);
      if (block.huge != nullptr) loops.clear(*block.huge, group.slices);
      for (block.position = 0; block.position < slices.length(); block.position += slices.run()) {
        const Patch patch = slices.PatchOf(
            group, block.position, std::min(slices.run(), slices.length() - block.position));
        const Patch written = block.keeps_last ? Patch{group.first_slice, 1, group.slices} : patch;
        block.rows = patch.rows;
        block.columns = patch.columns;
        block.input = input.Read(patch);
        block.output = output.Target(written);
        if (positions) block.positions = positions->Target(patch);
        (slices.AreColumns() ? loops.columns : loops.rows)(block, totals);
        output.Commit(written);
        if (positions) positions->Commit(patch);
      }
    }
  };
  job.threads.Split(slices.GroupCount(), DivideUp(kGrain, slices.GroupElements()), run);
}

}  // namespace foothill::cpu
