#pragma once

#include <cstdint>
#include <optional>

#include "cuda/device/each.h"
#include "plan/result_block.h"

namespace foothill::cuda {

template <class Test>
struct CheckArguments {
  int64_t count;
  Findings* findings;
  uint64_t launch;
  Test test;
};

// The block that finishes last describes the first failure. By then every other has read its guard.
template <class Test>
__global__ void __launch_bounds__(kBlockThreads)
    CheckNumbers(const __grid_constant__ CheckArguments<Test> a, Guard guard) {
  if (guard.Stops()) return;
  Findings& findings = *a.findings;
  bool has_failed = false;
  StrideOver(a.count, [&](int64_t number) {
    if (has_failed || a.test(number).argument == nullptr) return;
    has_failed = true;
    atomicMax(&findings.first_bad, ~static_cast<unsigned long long>(number));
    __threadfence();
  });
  __syncthreads();
  if (threadIdx.x != 0) return;
  __threadfence();
  if (atomicAdd(&findings.finished_blocks, 1U) != gridDim.x - 1) return;
  __threadfence();
  findings.finished_blocks = 0;
  const unsigned long long flipped = atomicExch(&findings.first_bad, 0ULL);
  if (flipped == 0) return;
  findings.result = a.test(static_cast<int64_t>(~flipped));
  findings.last_failed = a.launch;
}

// Fails the launch with the first ResultBlock that test(number) gives with an argument, and then no
// later kernel of the launch runs. The texts in it are the host's, so `test` must have copies of
// their addresses, and no string literal of its own.
template <class Test>
void CheckEach(const Job& job, int64_t count, const Test& test) {
  if (count == 0) return;
  uint64_t launch = 0;
  Findings* const findings = job.OpenFindings(&launch);
  job.Start(CheckNumbers<Test>, CheckArguments<Test>{count, findings, launch, test},
            Min(DivideUp(count, kBlockThreads), job.FullGrid()));
}

// Fails the launch with the first index, in row-major order, that is neither `ignored` nor in
// [least, limit).
void CheckIndices(const Job& job, View indices, int64_t least, int64_t limit,
                  std::optional<int64_t> ignored = {});

}  // namespace foothill::cuda
