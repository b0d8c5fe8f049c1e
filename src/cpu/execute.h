#pragma once

#include "base/status.h"
#include "cpu/thread_pool.h"
#include "plan/backend.h"
#include "plan/launch.h"

// What the CPU back end's queues need of its kernels.
namespace foothill::cpu {

struct Kernels;

// The best instruction set that the processor has, no higher than FOOTHILL_ISA.
Status ChooseKernels(const Kernels** kernels);

// "baseline", "avx2" or "avx512".
const char* InstructionSetOf(const Kernels& kernels);

// Whether the step has so many tiny rows that general steps are faster than its own kernel.
bool IsFasterLowered(const Step& step);

StepMemory MemoryOf(const Step& step);

// About the time that one thread takes, in elements of a Logit, or else `most` if that is less.
int64_t CostOf(const Launch& launch, int64_t most);

// Whether one thread finishes the launch in about the time that waking another would take.
bool IsSmall(const Launch& launch);

// Runs the launch to its end or to its first failure, in the default floating-point mode. It
// allocates only for a failure's message.
Status Execute(const Launch& launch, const Kernels& kernels, const ThreadPool& threads);

}  // namespace foothill::cpu
