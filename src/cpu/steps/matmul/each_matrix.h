#pragma once

#include <cstdint>

#include "cpu/first_failure.h"
#include "cpu/steps/matmul/dense.h"
#include "cpu/steps/matmul/matrix.h"

namespace foothill::cpu::matmul {

inline int64_t MatrixCount(const View& stack) {
  const int row = stack.shape.rank - 2;
  return stack.shape.Without(row).Without(row).Count();
}

// Calls body(workers, place) for the matrices of a stack, up to the first that returns a failure,
// which becomes the job's. The threads share many matrices, or else the work on each of a few.
template <class Body>
void ForEachMatrix(const Job& job, const View& stack, int64_t cost, const Body& body) {
  const auto run = [&](const ThreadPool& threads, int64_t begin, int64_t end) {
    ResultBlock result;
    for (int64_t place = begin; place < end && !result.failed(); ++place) {
      result = body(Workers{job.kernels, threads}, place);
    }
    return result;
  };
  const int64_t count = MatrixCount(stack);
  if (2 * count <= job.threads.size() || job.threads.size() == 1) {
    job.result = run(job.threads, 0, count);
    return;
  }
  const int64_t grain = DivideUp(kGrain, DivideUp(cost + 1, count));
  job.result = FindFirstFailure(job.threads, count, grain,
                                [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
                                  return run(ThreadPool::OfThisThread(), begin, end);
                                });
}

}  // namespace foothill::cpu::matmul
