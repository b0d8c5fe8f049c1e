// The check that comes before any use of indices.

#include "cuda/device/check.h"
#include "cuda/device/locator.h"
#include "cuda/device/tensor.h"

namespace foothill::cuda {

void CheckIndices(const Job& job, View indices, int64_t least, int64_t limit,
                  std::optional<int64_t> ignored) {
  if (indices.Empty()) return;
  for (int axis = 0; axis < indices.shape.rank; ++axis) {
    if (indices.strides[axis] == 0)
      indices.shape.sizes[axis] = 1;  // what is broadcast is read once
  }
  const BasicLocator<1> locate(indices.shape, kEveryAxis, {indices});
  const Numbers numbers(job, indices);
  const char* const name = indices.name;
  const bool ignores = ignored.has_value();
  const int64_t skipped = ignored.value_or(0);
  CheckEach(
      job, locate.count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const auto index = numbers.Read<int64_t>(locate(number)[0]);
        const bool is_good = (index >= least && index < limit) || (ignores && index == skipped);
        return ResultBlock{is_good ? nullptr : name, index, limit, least};
      });
}

}  // namespace foothill::cuda
