#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "base/address_range.h"
#include "base/status.h"
#include "plan/failure.h"
#include "plan/launch.h"
#include "plan/step.h"

// What the runtime needs of a back end. Any method may throw std::bad_alloc unless it says
// otherwise, and one that fails has queued nothing.
namespace foothill {

// When a wait gives up. Without a value, never.
using Deadline = std::optional<std::chrono::steady_clock::time_point>;

// False if the deadline came before the condition held.
template <class Condition>
bool WaitUntil(std::condition_variable& changed, std::unique_lock<std::mutex>& lock,
               const Deadline& deadline, const Condition& condition) {
  if (deadline) return changed.wait_until(lock, *deadline, condition);
  changed.wait(lock, condition);
  return true;
}

// A block of a back end's memory, aligned to kMemoryAlignment. Its last owner frees it.
using Memory = std::shared_ptr<std::byte>;
inline constexpr size_t kMemoryAlignment = 512;
// None of the program's ordinary memory begins within this many bytes behind a block.
inline constexpr size_t kGuardBytes = 256;

// The unit of virtual memory.
inline constexpr size_t kGranuleBytes = size_t{2} << 20;

// A device's memory, with no address of its own. It outlives its mappings.
class Pages {
 public:
  virtual ~Pages() = default;

  // Maps all of it over reserved addresses where nothing is mapped. The last owner unmaps it.
  virtual Status MapAt(std::byte* address, Memory* mapping) = 0;
};

// Copies `rows` rows of `count` bytes. The two sides may overlap.
struct CopyBytes {
  size_t Bytes() const { return rows * count; }
  // From the first byte of a side with this pitch to the end of its last row.
  size_t Span(size_t pitch) const { return (rows - 1) * pitch + count; }

  AddressRange Target() const { return AddressRange::Of(to, Span(to_pitch)); }
  AddressRange Source() const { return AddressRange::Of(from, Span(from_pitch)); }
  bool MayOverlap() const { return Target().Overlaps(Source()); }

  void* to = nullptr;
  const void* from = nullptr;
  size_t count = 0;
  Memory snapshot;  // owns the side that is the runtime's own copy, if one is
  size_t rows = 1;
  size_t to_pitch = 0;  // both are at least `count` if there are several rows
  size_t from_pitch = 0;
};

struct FillBytes {
  void* to = nullptr;
  uint8_t value = 0;
  size_t count = 0;
};

// Each calls visit(range, writes) for the program's memory that the work uses.
template <class Visit>
void ForEachRange(const Launch& launch, const Visit& visit) {
  const Plan& plan = *launch.plan;
  for (const Step& step : plan.steps) {
    for (const bool writes : {false, true}) {
      for (const View& view : writes ? step.outputs : step.inputs) {
        if (!plan.TouchesArgument(view)) continue;
        visit(AddressRange::Of(launch.addresses[view.slot], view), writes);
      }
    }
  }
  if (plan.workspace_bytes > 0) {
    visit(AddressRange::Of(launch.workspace, plan.workspace_bytes), true);
  }
}

template <class Visit>
void ForEachRange(const CopyBytes& copy, const Visit& visit) {
  if (copy.from != copy.snapshot.get()) visit(copy.Source(), false);
  if (copy.to != copy.snapshot.get()) visit(copy.Target(), true);
}

template <class Visit>
void ForEachRange(const FillBytes& fill, const Visit& visit) {
  visit(AddressRange::Of(fill.to, fill.count), true);
}

// Notes that failed or spoiled work leaves no sound result. False if it writes none of the
// program's memory, as an observer's copy does not.
template <class Work>
bool NoteOutputs(const Work& work, FailureLog& failures) {
  bool any = false;
  ForEachRange(work, [&](const AddressRange& range, bool writes) {
    if (writes) failures.AddOutput(range);
    any |= writes;
  });
  return any;
}

// Calls `function` once the work before it has finished, then destroys it. The call may come from
// any thread, and must not throw, wait for work or use the back end. The destructor may free
// Memory.
struct Notify {
  std::function<void()> function;
  // Work follows at once, and the call should come as shortly before its start as can be.
  bool announces = false;
  // An announcement may share this with the Notify behind its work. A back end whose calls come
  // late then sets it, before the second call, to the time that the work took.
  std::shared_ptr<std::optional<std::chrono::nanoseconds>> duration = nullptr;
};

// A place in a queue. It may outlive the queue.
class Marker {
 public:
  virtual ~Marker() = default;

  virtual bool Reached() const = 0;
  // Does not throw.
  virtual void Wait() const = 0;
  // As that of its queue, whose log this is.
  virtual void CollectFailures(FailureLog& /*failures*/) const {}
  // Both markers are timed, and have been reached.
  virtual Status MillisecondsSince(const Marker& start, float* milliseconds) const = 0;
};

// Runs work in order. Nothing in a queue waits for the host, so every queue drains by itself.
// Destroying one waits for that. A queue records the failures of its work in its stream's log, and
// skips a launch, copy or fill that is spoiled if its ticket says so.
class Queue {
 public:
  virtual ~Queue() = default;

  // One thread at a time calls these. They wait for no other work, but may finish small work at
  // once. Work that was held is only queued, and takes its temporary when it runs.
  virtual Status Add(Launch&& launch, const Ticket& ticket) = 0;
  virtual Status Add(CopyBytes&& copy, const Ticket& ticket) = 0;
  virtual Status Add(const FillBytes& fill, const Ticket& ticket) = 0;
  virtual Status Add(const Notify& notify) = 0;
  virtual Status Record(bool timed, std::shared_ptr<const Marker>* marker) = 0;
  // The marker may come from any queue of this back end. The failures before it are inherited.
  virtual Status Await(const std::shared_ptr<const Marker>& marker, const FailureMark& awaited,
                       const Ticket& ticket) = 0;

  // Any thread may call the rest at any time. Only the last can throw.

  // Waits while so much is queued that more would only take up memory.
  virtual void Throttle() = 0;
  virtual bool Idle() const = 0;
  // Waits for the work added so far. False if the deadline came first.
  virtual bool Drain(const Deadline& deadline) = 0;

  // Adds to the log what a device tells only when it is asked.
  virtual void CollectFailures() {}
};

// What a step needs beyond its operands.
struct StepMemory {
  uint64_t workspace_bytes = 0;  // of the caller's workspace
  int64_t scratch_bytes = 0;     // of the launch's temporary
};

// Devices are numbered as the machine has them. Until the first allocation or queue, a back end
// holds nothing that a fork would break. From then on it is never destroyed.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual const char* Name() const = 0;
  virtual const char* InstructionSet() const = 0;
  virtual int DeviceCount() const = 0;
  // Comes before any allocation or queue. The back end must leave the other devices alone.
  virtual void SetVisibleDevices(std::span<const int> /*devices*/) {}
  // Whether the host can read and write the devices' memory, at its alias.
  virtual bool SharesMemoryWithHost() const { return false; }
  virtual Status CanAccessPeer(int device, int peer, bool* can) const = 0;
  // Repeats succeed, as does a device that is its own peer.
  virtual Status EnablePeerAccess(int device, int peer) = 0;

  // Too large a request is ACL_ERROR_RT_MEMORY_ALLOCATION. The `*slack` bytes behind the block can
  // be used too, and belong to no other.
  virtual Status Allocate(int device, size_t bytes, Memory* memory, size_t* slack) = 0;
  // Host memory that queues can copy to and from.
  virtual Status AllocateHost(size_t bytes, Memory* memory) = 0;
  // The same, for the program.
  virtual Status AllocatePinned(size_t bytes, Memory* memory) {
    return AllocateHost(bytes, memory);
  }
  // The same, for the source of one CopyBytes, whose `snapshot` it is. This waits for no work.
  virtual Status AllocateSnapshot(size_t bytes, Memory* memory) {
    return AllocateHost(bytes, memory);
  }
  virtual Status GetMemoryInfo(int device, size_t* free, size_t* total) const = 0;
  // Gives back what the back end keeps for later launches.
  virtual void FreeSpareMemory() {}
  // Lets queues and kernels use the program's memory, at its own address, while `memory` is owned.
  virtual Status RegisterHost(void* address, size_t bytes, Memory* memory) = 0;

  // While the result is owned, no other block starts where this live one of a device does.
  virtual Memory Pin(std::byte* start) = 0;
  // Whether any of the addresses is set aside for blocks and reservations, live or freed.
  virtual bool Owns(const AddressRange& range) const = 0;
  // Whether kernels can use memory that the program has from elsewhere.
  virtual bool CanBorrow(const void* address) const = 0;
  // Where the runtime itself finds these bytes of the program's, while the result is owned. Only
  // strict mode makes that another address.
  virtual Memory AliasOf(const void* address, size_t /*bytes*/) {
    return {Memory(), static_cast<std::byte*>(const_cast<void*>(address))};
  }

  // Sizes are multiples of kGranuleBytes, and so is the address of a reservation.
  virtual Status ReserveAddresses(size_t bytes, Memory* addresses) = 0;
  virtual Status AllocatePages(int device, size_t bytes, std::unique_ptr<Pages>* pages) = 0;

  // For phase one, which lowers a step that the back end does not support, if it can.
  virtual bool Supports(const Step& step) const = 0;
  // Refuses a step that is not supported.
  virtual Status GetStepMemory(const Step& step, StepMemory* memory) const = 0;

  // The log outlives the queue.
  virtual Status CreateQueue(int device, FailureLog& failures, std::unique_ptr<Queue>* queue) = 0;
  // Waits for the work added so far to all of the device's queues. Does not throw.
  virtual void Drain(int device) = 0;
};

}  // namespace foothill
