#pragma once

#include <cstdint>

#include "cpu/kernels.h"
#include "cpu/team.h"
#include "plan/launch.h"
#include "plan/space.h"

// A driver for each kind of step. It is no template over dtypes or functors: it merges axes, shares
// the work among threads and hands blocks to a kernel.
namespace foothill::cpu {

// Elements that make it worth a thread's while to take part.
inline constexpr int64_t kGrain = int64_t{1} << 15;

struct Job {
  const Launch& launch;
  const Step& step;
  const Kernels& kernels;
  const Team& team;

  // `operand` counts as in Offsets.
  std::byte* Address(int operand) const { return launch.Address(OperandOf(step, operand)); }

  // Whether the output is too large to stay in any cache, and is not being read there anyway.
  bool BypassesCache() const;
};

void Run(const Job& job, const Copy& copy);
void Run(const Job& job, const Map& map);
void Run(const Job& job, const Rowwise& rowwise);
void Run(const Job& job, const Select& select);
void Run(const Job& job, const Random& random);

uint64_t WorkspaceBytes(const Step& step, const Select& select);

constexpr int64_t DivideUp(int64_t count, int64_t size) {
  return count / size + static_cast<int64_t>(count % size != 0);
}

constexpr int64_t RoundUp(int64_t count, int64_t size) { return DivideUp(count, size) * size; }

}  // namespace foothill::cpu
