#pragma once

#include <cstdint>
#include <optional>

#include "base/status.h"
#include "cpu/team.h"
#include "plan/launch.h"

// What the CPU back end's queues need of its kernels.
namespace foothill::cpu {

struct Kernels;

// The best instruction set that the processor has, no higher than FOOTHILL_ISA.
Status ChooseKernels(const Kernels** kernels);

// "baseline", "avx2" or "avx512".
const char* InstructionSetOf(const Kernels& kernels);

uint64_t WorkspaceBytes(const Step& step);

// Whether one thread finishes the launch in about the time that waking another would take.
bool IsSmall(const Launch& launch);

// An element of an index tensor that lies outside its axis.
struct BadIndex {
  const char* argument;
  int64_t index;
  int64_t length;  // of the axis
};

// Runs the launch to its end or to a bad index, in the default floating-point mode. It allocates
// nothing.
std::optional<BadIndex> Execute(const Launch& launch, const Kernels& kernels,
                                const Team& team) noexcept;

}  // namespace foothill::cpu
