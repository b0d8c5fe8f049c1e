#pragma once

#include <cstddef>

#include "base/status.h"
#include "plan/backend.h"
#include "runtime/device.h"
#include "runtime/runtime.h"
#include "runtime/stream.h"

// Allocation, copies and fills. "Ordinary" memory is any that was not allocated here: the program
// may reuse it as soon as a call returns, so no stream may be left with its address.
namespace foothill {

// On the host if `device` is null.
Status Allocate(Runtime& runtime, Device* device, size_t bytes, void** address);

// Work submitted earlier, stalled or not, can still use the block.
Status Free(Runtime& runtime, void* address, bool host);

// Both wait for the work that is not stalled, then run to their end.
Status CopyNow(Runtime& runtime, const CopyBytes& copy);
Status FillNow(Runtime& runtime, const FillBytes& fill);

// How a copy in stream order treats an ordinary source.
enum class OrdinarySource { kSnapshot, kWait };

Status CopyInOrder(Runtime& runtime, Stream& stream, CopyBytes copy, OrdinarySource source);
Status FillInOrder(Runtime& runtime, Stream& stream, const FillBytes& fill);

}  // namespace foothill
