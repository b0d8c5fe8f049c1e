// A thread moves one word of the list. Where the indices pick dense slices, as in an embedding, a
// word has up to 16 bytes.

#include "cuda/device/check.h"
#include "cuda/device/tensor.h"
#include "cuda/device/words.h"
#include "cuda/steps/gather/indexed_axes.h"

namespace foothill::cuda {
namespace {

template <int kIndices>
void GatherWords(const Job& job, const Indexing& indexing) {
  const View& table = job.step.inputs[0];
  const View& list = job.step.outputs[0];
  const IndexedAxes<kIndices> indexed(job, indexing, table);
  std::array<View, 2 + kIndices> views = {list, SharedAxes(indexing, table, list)};
  std::copy(job.step.inputs.begin() + 1, job.step.inputs.end(), views.begin() + 2);
  const Words<2 + kIndices> words(job, views, 2, indexed.StrideBits());
  std::byte* const to = job.Address(list);
  const std::byte* const from = job.Address(table);
  ForEach(
      job, words.locate.count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const auto offsets = words.locate(number);
        int64_t offset = offsets[1];
        const bool has_place = indexed.Visit(
            &offsets[2], [&](int k, int64_t index) { offset += index * indexed.axes[k].stride; });
        StoreWord(has_place ? LoadWord(from + offset, words.bytes) : uint4{}, to + offsets[0],
                  words.bytes);
      });
}

}  // namespace

void Run(const Job& job, const Gather& gather) {
  CheckIndexedAxes(job, gather.indexing, job.step.inputs[0]);
  if (job.step.inputs.size() == 2) return GatherWords<1>(job, gather.indexing);
  GatherWords<kMaxRank>(job, gather.indexing);
}

}  // namespace foothill::cuda
