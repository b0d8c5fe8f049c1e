// Runs SortSlices. The elements become integer keys, as for Sort. One thread then sorts the
// positions. Each carries the first key of its slice, and only a tie looks at the other keys.

#include <algorithm>
#include <span>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/sort/kernels.h"

namespace foothill::cpu {
namespace {

struct KeyedSlice {
  int64_t key;  // the first
  int64_t position;
};

void MakeSliceKeys(const Job& job, int64_t* keys) {
  constexpr int64_t kBlock = RowMajorBuffer::kBlock;
  const View& input = job.step.inputs[0];
  const bool is_real = kRealTypes.Contains(input.dtype);
  job.threads.Split(input.shape.Count(), kGrain,
                    [&](int64_t first, int64_t end, std::byte* scratch) {
                      Arena arena(scratch);
                      RowMajorBuffer elements(job, input, is_real ? DType::kDouble : DType::kInt64,
                                              RowMajorBuffer::Use::kRead, arena, kBlock);
                      for (; first < end; first += kBlock) {
                        const Patch run = {first, 1, std::min(kBlock, end - first)};
                        job.kernels.sort.keys64.make_keys(elements.Read(run).data, run.columns,
                                                          is_real, false, keys + first);
                      }
                    });
}

}  // namespace

void Run(const Job& job, const SortSlices& /*sort*/) {
  const Shape& shape = job.step.inputs[0].shape;
  const int64_t width = shape.Count() / shape[0];
  auto* const keys = reinterpret_cast<int64_t*>(job.Scratch());
  MakeSliceKeys(job, keys);
  const std::span slices(reinterpret_cast<KeyedSlice*>(keys + shape.Count()), shape[0]);
  for (int64_t i = 0; i < shape[0]; ++i) slices[i] = {keys[i * width], i};
  std::ranges::sort(slices, [&](const KeyedSlice& a, const KeyedSlice& b) {
    if (a.key != b.key) return a.key < b.key;
    const int64_t* const first = keys + a.position * width;
    const auto [x, y] = std::mismatch(first + 1, first + width, keys + b.position * width + 1);
    return x != first + width ? *x < *y : a.position < b.position;
  });

  std::ranges::transform(slices, keys, &KeyedSlice::position);
  Arena arena(job.threads.scratch());
  const RowMajorBuffer output(job, job.step.outputs[0], DType::kInt64, RowMajorBuffer::Use::kWrite,
                              arena);
  for (int64_t first = 0; first < shape[0]; first += RowMajorBuffer::kCapacity) {
    output.Write({first, 1, std::min(RowMajorBuffer::kCapacity, shape[0] - first)}, keys + first);
  }
}

int64_t ScratchBytes(const Step& step, const SortSlices& /*sort*/) {
  const Shape& shape = step.inputs[0].shape;
  if (shape.Count() > INT64_MAX / 32) return INT64_MAX;
  return shape.Count() * int64_t{sizeof(int64_t)} + shape[0] * int64_t{sizeof(KeyedSlice)};
}

int64_t Cost(const Step& step, const SortSlices& /*sort*/) {
  return std::min(step.inputs[0].shape.Count(), INT64_MAX / 32) * 32;
}

}  // namespace foothill::cpu
