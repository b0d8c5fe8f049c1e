#pragma once

#include <memory>

#include "cpu/engine.h"
#include "cpu/execute.h"
#include "plan/backend.h"

namespace foothill::cpu {

// While the queue is empty, small work runs on the calling thread. The rest goes to the engine.
std::unique_ptr<Queue> MakeQueue(Engine& engine, const Kernels& kernels, int device,
                                 FailureLog& failures);

}  // namespace foothill::cpu
