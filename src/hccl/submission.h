#pragma once

#include <memory>

#include "base/status.h"
#include "hccl/communicator.h"
#include "hccl/operation.h"
#include "runtime/runtime.h"
#include "runtime/stream.h"

// How operations enter streams and their communicators.
namespace foothill::hccl {

// `name` is that of the C function. In a group, sends and receives are only checked and kept.
Status Submit(Runtime& runtime, const char* name, std::shared_ptr<Communicator> communicator,
              std::shared_ptr<Stream> stream, Operation operation);

// The calling thread's group. Groups nest.
void StartGroup();
Status EndGroup();
// Whether it holds sends or receives of the communicator.
bool IsInOpenGroup(const std::shared_ptr<Communicator>& communicator);

}  // namespace foothill::hccl
