// A thread bisects a row for one element.

#include "cuda/device/bisect.h"
#include "cuda/device/each.h"
#include "cuda/device/locator.h"
#include "cuda/device/tensor.h"

namespace foothill::cuda {
namespace {

template <class T>
void SearchAs(const Job& job, bool right) {
  const View& rows = job.step.inputs[0];
  const View& values = job.step.inputs[1];
  const BasicLocator<2> locate(values.shape, kEveryAxis, {job.step.outputs[0], values});
  const Numbers places(job, job.step.outputs[0]);
  const Numbers sought(job, values);
  const auto* const table = reinterpret_cast<const T*>(job.Address(rows));
  const int64_t length = rows.shape[1];
  const Divisor per_row(locate.count() / rows.shape[0]);
  const DType dtype = rows.dtype;
  ForEach(
      job, locate.count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const auto offsets = locate(number);
        const auto value = BitCast<T>(static_cast<WordOf<sizeof(T)>>(
            LoadConverted(sought.base + offsets[1], sought.size, sought.dtype, dtype)));
        const T* const row = table + per_row.Divide(number) * length;
        const auto passes = [&](int64_t i) {
          return right ? !(row[i] > value) : !(row[i] >= value);
        };
        places.Write(Bisect(length, passes), offsets[0]);
      });
}

}  // namespace

void Run(const Job& job, const Search& search) {
  const DType dtype = job.step.inputs[0].dtype;
  if (dtype == DType::kFloat) return SearchAs<float>(job, search.right);
  if (dtype == DType::kDouble) return SearchAs<double>(job, search.right);
  if (dtype == DType::kInt32) return SearchAs<int32_t>(job, search.right);
  SearchAs<int64_t>(job, search.right);
}

}  // namespace foothill::cuda
