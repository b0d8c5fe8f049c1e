// A thread takes one column of a bag, and goes through its rows in order.

#include "cuda/device/check.h"
#include "cuda/device/tensor.h"

namespace foothill::cuda {
namespace {

void CheckBounds(const Job& job) {
  const View& view = job.step.inputs[2];
  const Tensor<1> bounds(job, view);
  const char* const name = view.name;
  const int64_t count = job.step.inputs[1].shape[0];
  CheckEach(
      job, view.shape[0], FOOTHILL_KERNEL_LAMBDA(int64_t i) {
        const auto bound = bounds.Get<int64_t>(i);
        const int64_t least = i == 0 ? 0 : bounds.Get<int64_t>(i - 1);
        const int64_t most = i == 0 ? 0 : count;
        return ResultBlock{bound < least || bound > most ? name : nullptr, bound, most + 1, least};
      });
}

// T is float or double.
template <class T>
void CombineRows(const Job& job, const Bag& bag) {
  const std::vector<View>& in = job.step.inputs;
  const std::vector<View>& out = job.step.outputs;
  const Tensor<2> matrix(job, in[0]), results(job, out[0]), winners(job, out[2]);
  const Tensor<1> indices(job, in[1]), bounds(job, in[2]), factors(job, in[3]), sizes(job, out[1]);
  const int64_t columns = Max(in[0].shape[1], 1);  // the sizes are wanted even without any
  ForEach(
      job, out[1].shape[0] * columns, FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t row = number / columns;
        const int64_t column = number % columns;
        int64_t size = 0;
        int64_t winner = 0;
        T total = 0;
        for (auto i = bounds.Get<int64_t>(row), end = bounds.Get<int64_t>(row + 1); i < end; ++i) {
          const auto index = indices.Get<int64_t>(i);
          if (index == bag.padding) continue;
          const T x = results.Exists() ? matrix.Get<T>(index, column) : 0;
          if (bag.mode != Bag::Mode::kMax) {
            total += factors.Exists() ? x * factors.Get<T>(i) : x;
          } else if (size == 0 || x > total) {
            total = x;
            winner = index;
          }
          ++size;
        }
        if (column == 0) sizes.Set(size, row);
        if (!results.Exists()) return;
        if (bag.mode == Bag::Mode::kMean && size > 0) total /= static_cast<T>(size);
        results.Set(total, row, column);
        if (bag.mode == Bag::Mode::kMax) winners.Set(winner, row, column);
      });
}

}  // namespace

void Run(const Job& job, const Bag& bag) {
  const View& matrix = job.step.inputs[0];
  CheckBounds(job);
  CheckIndices(job, job.step.inputs[1], 0, matrix.shape[0]);
  matrix.dtype == DType::kDouble ? CombineRows<double>(job, bag) : CombineRows<float>(job, bag);
}

}  // namespace foothill::cuda
