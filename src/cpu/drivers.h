#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "cpu/execute.h"
#include "cpu/kernels.h"
#include "cpu/thread_pool.h"
#include "plan/iteration_space.h"
#include "plan/launch.h"

// A driver for each kind of step. It is no template over dtypes or functors: it merges axes, shares
// the work among threads and hands blocks to a kernel.
namespace foothill::cpu {

// Elements that make it worth a thread's while to take part.
inline constexpr int64_t kGrain = int64_t{1} << 15;

struct Job {
  const Launch& launch;
  const Step& step;
  const Kernels& kernels;
  const ThreadPool& threads;
  // Set by the thread that called the driver. The launch's later steps do not run.
  Status& failure;

  // `operand` counts as in Offsets.
  std::byte* Address(int operand) const { return launch.Address(OperandOf(step, operand)); }

  // Whether the output is too large to stay in any cache, and is not being read there anyway.
  bool BypassesCache() const;
};

void Run(const Job& job, const Map& map);
void Run(const Job& job, const Rope& rope);
void Run(const Job& job, const Softmax& softmax);
void Run(const Job& job, const KthValue& kth_value);
void Run(const Job& job, const Random& random);

uint64_t WorkspaceBytes(const Step& step, const KthValue& kth_value);

// Roughly how long a step takes, in elements of a Logit. A kind for which this is far off has an
// overload.
template <class Kind>
int64_t Cost(const Step& step, const Kind& /*kind*/) {
  int64_t most = 0;
  for (const View& view : step.inputs) most = std::max(most, view.shape.Count());
  for (const View& view : step.outputs) most = std::max(most, view.shape.Count());
  return most;
}
int64_t Cost(const Step& step, const Map& map);

constexpr int64_t DivideUp(int64_t count, int64_t size) {
  return count / size + static_cast<int64_t>(count % size != 0);
}

constexpr int64_t RoundUp(int64_t count, int64_t size) { return DivideUp(count, size) * size; }

}  // namespace foothill::cpu
