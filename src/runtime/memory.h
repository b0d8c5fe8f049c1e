#pragma once

#include <cstddef>

#include "base/status.h"
#include "plan/backend.h"
#include "runtime/allocations.h"
#include "runtime/device.h"
#include "runtime/observer.h"
#include "runtime/runtime.h"
#include "runtime/stream.h"

// Allocation, copies and fills. "Ordinary" memory is any that was not allocated or registered here:
// the program may reuse it as soon as a call returns, so no stream may be left with its address.
namespace foothill {

// Calls `allocate`, and again if it lacked memory that the checker was holding.
template <class Allocate>
Status WithAllMemory(const Allocate& allocate) {
  Status status = allocate();
  if (status.code() != ACL_ERROR_RT_MEMORY_ALLOCATION || !Observed()) return status;
  Observe(&Observer::GiveBack);
  return allocate();
}

// On the host if `device` is null. `bytes` is `requested` with its padding.
Status Allocate(Runtime& runtime, Device* device, size_t requested, size_t bytes, void** address);

// Takes the block off its list, unless another thread just has. Work submitted earlier, stalled or
// not, can still use it. So it is with Free and Unregister.
bool Retire(Runtime& runtime, Allocations& list, const Allocation& block);

Status Free(Runtime& runtime, void* address, bool host);

// Frees every block of a device and unmaps every mapping. The program may do so again, once. No
// work may be queued or held.
void ReleaseDeviceBlocks(Runtime& runtime);

Status Register(Runtime& runtime, void* address, size_t bytes);
Status Unregister(Runtime& runtime, void* address);

// Both wait for the work that is not stalled, then run to their end. The copy is refused if an
// unreported failure has left its source without its result.
Status CopyNow(Runtime& runtime, const CopyBytes& copy);
Status FillNow(Runtime& runtime, const FillBytes& fill);

// How a copy in stream order treats an ordinary source.
enum class OrdinarySource { kSnapshot, kWait };

Status CopyInOrder(Runtime& runtime, Stream& stream, CopyBytes copy, OrdinarySource source);
Status FillInOrder(Runtime& runtime, Stream& stream, const FillBytes& fill);

}  // namespace foothill
