#include "runtime/memory.h"

#include <cstring>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/backlog.h"
#include "runtime/bounds.h"
#include "runtime/device_failures.h"

namespace foothill {
namespace {

using Kind = Allocation::Kind;

Status Locate(Runtime& runtime, const CopyBytes& copy, Place* to, Place* from) {
  const char* size = copy.rows > 1 ? "the span of the rows" : "count";
  FOOTHILL_TRY(Locate(runtime, "dst", copy.to, size, copy.Span(copy.to_pitch), to));
  return Locate(runtime, "src", copy.from, size, copy.Span(copy.from_pitch), from);
}

Status Locate(Runtime& runtime, const FillBytes& fill, Place* to) {
  return Locate(runtime, "devPtr", fill.to, "count", fill.count, to);
}

// The program changes host memory unseen, so a weight that is copied there is not followed.
void NoteCopy(Runtime& runtime, const CopyBytes& copy, const Place& to) {
  ConvertedWeights& weights = runtime.addresses().converted_weights;
  if (copy.rows == 1 && to.device != nullptr) {
    weights.Copy(copy.Source(), copy.Target());
  } else {
    weights.Forget(copy.Target());
  }
}

void MoveRows(const CopyBytes& copy) {
  for (size_t row = 0; row < copy.rows; ++row) {
    std::memmove(static_cast<char*>(copy.to) + row * copy.to_pitch,
                 static_cast<const char*>(copy.from) + row * copy.from_pitch, copy.count);
  }
}

// Reads the source into `packed`, which then is the source.
void Pack(CopyBytes& copy, std::byte* packed) {
  MoveRows({packed, copy.from, copy.count, nullptr, copy.rows, copy.count, copy.from_pitch});
  copy.from = packed;
  copy.from_pitch = copy.count;
}

void CopyOnHost(Backend& backend, CopyBytes copy, std::vector<std::byte>& packed) {
  const Memory to = backend.AliasOf(copy.to, copy.Target().size());
  const Memory from = backend.AliasOf(copy.from, copy.Source().size());
  copy.to = to.get();
  copy.from = from.get();
  if (!packed.empty()) Pack(copy, packed.data());
  MoveRows(copy);
}

void FillOnHost(Backend& backend, const FillBytes& fill) {
  std::memset(backend.AliasOf(fill.to, fill.count).get(), fill.value, fill.count);
}

// Calls `run`, which does what the command says on this thread.
template <class Run>
void RunOnHost(const Command& command, const Stream* stream, const Run& run) {
  Instrumentation instrumentation;
  Observe(&Observer::Submitting, Submission{command, {stream}}, &instrumentation);
  const auto call = [](const std::vector<Command>& commands) {
    for (const Command& each : commands) {
      if (const auto* callback = std::get_if<ObserverCallback>(&each)) callback->function();
      if (const auto* notify = std::get_if<Notify>(&each)) notify->function();
    }
  };
  call(instrumentation.before);
  run();
  call(instrumentation.after);
}

Status TransferAfter(Runtime& runtime, Stream& stream, Command&& command) {
  FOOTHILL_TRY(stream.CatchUp());
  return runtime.FindDevice(stream.device())->Transfer(std::move(command), &stream);
}

// A replay would come long after the program may have changed or freed it.
Status RefuseOrdinary(const Stream& stream, const char* name) {
  return Error(ACL_ERROR_RT_PARAM_INVALID, name, " is ordinary host memory, and stream ",
               stream.id(),
               " is being captured; expected memory that a replay can use: the device's, or "
               "from aclrtMallocHost or aclrtHostRegister");
}

// For a block that no work needs any more. False if another thread has just taken it off its list.
bool Unlist(Runtime& runtime, Allocations& list, const Allocation& block) {
  if (!list.Remove(block.memory.get())) return false;
  runtime.addresses().converted_weights.Forget(block.range());
  Observe(&Observer::Freed, block);
  if (block.kind == Kind::kDevice) {
    Observe(&Observer::Counted, block.device->id(), -static_cast<int64_t>(block.bytes));
  }
  return true;
}

}  // namespace

Status Allocate(Runtime& runtime, Device* device, size_t requested, size_t bytes, void** address) {
  Allocation block{device != nullptr ? Kind::kDevice : Kind::kHost, nullptr, bytes, requested,
                   device};
  FOOTHILL_TRY(WithAllMemory([&] {
    return device != nullptr ? device->Allocate(bytes, &block.memory, &block.slack)
                             : runtime.backend().AllocatePinned(bytes, &block.memory);
  }));
  runtime.addresses().blocks.Add(block);
  Observe(&Observer::Allocated, block);
  if (device != nullptr) Observe(&Observer::Counted, device->id(), static_cast<int64_t>(bytes));
  *address = block.memory.get();
  return {};
}

bool Retire(Runtime& runtime, Allocations& list, const Allocation& block) {
  // In this order, a held command that is issued in between is still waited for.
  Backlog::Keep(block.memory, AddressRange::Of(block.memory.get(), block.bytes + block.slack),
                block.bytes);
  runtime.Drain();
  return Unlist(runtime, list, block);
}

void ReleaseDeviceBlocks(Runtime& runtime) {
  AddressSpace& space = runtime.addresses();
  for (const Allocation& block : space.blocks.All()) {
    if (block.kind == Kind::kHost) continue;
    // A late free must not hit a later block.
    std::byte* start = block.memory.get();
    if (block.kind == Kind::kDevice) {
      space.released_blocks.Add(runtime.backend().Pin(start));
    } else {
      space.released_mappings.Add(Unowned(start));
    }
    Unlist(runtime, space.blocks, block);
  }
}

Status Free(Runtime& runtime, void* address, bool host) {
  const auto refuse = [&](const auto&... found) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, host ? "hostPtr" : "devPtr", " is ", address,
                 ", which ", found..., "; expected a live result of ",
                 host ? "aclrtMallocHost" : "aclrtMalloc");
  };
  AddressSpace& space = runtime.addresses();
  if (!host && space.released_blocks.Remove(address)) {
    Observe(&Observer::FreesDeviceMemory, address);
    return {};
  }
  const std::optional<Allocation> block = space.blocks.Find(address);
  if (!block) {
    Observe(&Observer::FreedUnknown, address);
    return refuse("was already freed or never allocated");
  }
  if (block->kind == Kind::kMapped) return refuse("was mapped by aclrtMapMem");
  if (const auto offset = static_cast<std::byte*>(address) - block->memory.get(); offset != 0) {
    return refuse("is ", offset, " bytes into an allocation");
  }
  if (host != (block->device == nullptr)) return refuse("is ", host ? "device" : "host", " memory");

  if (!host) Observe(&Observer::FreesDeviceMemory, address);
  if (!Retire(runtime, space.blocks, *block)) return refuse("another thread has just freed");
  while (const std::optional<Allocation> part = space.registered.Find(address, block->bytes)) {
    if (space.registered.Remove(part->memory.get())) Observe(&Observer::Freed, *part);
  }
  return {};
}

Status Register(Runtime& runtime, void* address, size_t bytes) {
  const auto refuse = [&](const char* found) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, "the ", bytes, " bytes at ptr, which is ", address,
                 ", ", found);
  };
  constexpr const char* kTwice = "overlap a registered range; expected aclrtHostUnregister first";
  AddressSpace& space = runtime.addresses();
  if (space.registered.Find(address, bytes)) return refuse(kTwice);

  Allocation range{Kind::kRegistered, nullptr, bytes, bytes};
  const std::optional<Allocation> block = space.blocks.Find(address, bytes);
  if (!block && !space.reserved.Find(address, bytes) &&
      !runtime.backend().Owns(AddressRange::Of(address, bytes))) {
    FOOTHILL_TRY(runtime.backend().RegisterHost(address, bytes, &range.memory));
  } else if (block && block->kind == Kind::kHost && block->memory.get() <= address &&
             block->BytesFrom(address) >= bytes) {
    range.memory = Memory(block->memory, static_cast<std::byte*>(address));
  } else {
    return refuse(
        "overlap an allocation, live or freed; expected ordinary host memory, or part of one block "
        "from aclrtMallocHost");
  }
  if (!space.registered.Add(range)) return refuse(kTwice);
  Observe(&Observer::Allocated, range);
  return {};
}

Status Unregister(Runtime& runtime, void* address) {
  Allocations& registered = runtime.addresses().registered;
  const std::optional<Allocation> range = registered.Find(address);
  const bool is_start = range && range->memory.get() == address;
  // The memory is the program's, so it cannot be kept for that work as a freed block is.
  if (is_start && !runtime.addresses().blocks.Find(address) && Backlog::Uses(range->range())) {
    return Error(ACL_ERROR_RT_STREAM_NOT_COMPLETE, "ptr is ", address,
                 ", which the work of a stalled stream still uses; expected that stream to finish "
                 "first");
  }
  if (is_start && Retire(runtime, registered, *range)) return {};
  return Error(ACL_ERROR_RT_PARAM_INVALID, "ptr is ", address,
               ", which starts no registered range; expected one given to aclrtHostRegister");
}

Status CopyNow(Runtime& runtime, const CopyBytes& copy) {
  Place to;
  Place from;
  FOOTHILL_TRY(Locate(runtime, copy, &to, &from));
  Device* device = to.device != nullptr ? to.device : from.device;
  if (device == nullptr) {
    runtime.Drain();
  } else {
    device->Drain();
    if (from.device != nullptr && from.device != device) from.device->Drain();
  }
  for (const Device* side : {from.device, to.device}) {
    if (side != nullptr) FOOTHILL_TRY(ReportDeviceFailure(side->id()));
  }
  // Failures are recorded at the addresses that the work used.
  const std::byte* const source = runtime.backend().AliasOf(copy.from, 0).get();
  FOOTHILL_TRY(runtime.PeekUnreported(AddressRange::Of(source, copy.Source().size())));
  NoteCopy(runtime, copy, to);
  if (device == nullptr) {
    std::vector<std::byte> packed(copy.rows > 1 && copy.MayOverlap() ? copy.Bytes() : 0);
    RunOnHost(copy, nullptr, [&] { CopyOnHost(runtime.backend(), copy, packed); });
    return {};
  }
  return device->Transfer(copy, nullptr);
}

Status FillNow(Runtime& runtime, const FillBytes& fill) {
  Place to;
  FOOTHILL_TRY(Locate(runtime, fill, &to));
  if (to.device == nullptr) {
    runtime.Drain();
    RunOnHost(fill, nullptr, [&] { FillOnHost(runtime.backend(), fill); });
    return {};
  }
  to.device->Drain();
  return to.device->Transfer(fill, nullptr);
}

Status CopyInOrder(Runtime& runtime, Stream& stream, CopyBytes copy, OrdinarySource source) {
  Place to;
  Place from;
  FOOTHILL_TRY(Locate(runtime, copy, &to, &from));
  if ((to.ordinary || from.ordinary) && stream.Capture()) {
    return RefuseOrdinary(stream, to.ordinary ? "dst" : "src");
  }
  NoteCopy(runtime, copy, to);
  if (to.ordinary || (from.ordinary && source == OrdinarySource::kWait)) {
    FOOTHILL_TRY(TransferAfter(runtime, stream, std::move(copy)));
    Observe(&Observer::Synchronized, stream);
    return {};
  }
  if (from.ordinary && stream.Ready()) {
    // With nothing to wait for, the copy itself takes no longer than a snapshot would.
    return TransferAfter(runtime, stream, std::move(copy));
  }
  if (from.ordinary) {
    FOOTHILL_TRY(runtime.backend().AllocateSnapshot(copy.Bytes(), &copy.snapshot));
    const Memory alias = runtime.backend().AliasOf(copy.from, copy.Source().size());
    copy.from = alias.get();
    Pack(copy, copy.snapshot.get());
  }
  return stream.Submit(std::move(copy));
}

Status FillInOrder(Runtime& runtime, Stream& stream, const FillBytes& fill) {
  Place to;
  FOOTHILL_TRY(Locate(runtime, fill, &to));
  if (!to.ordinary) return stream.Submit(fill);
  if (stream.Capture()) return RefuseOrdinary(stream, "devPtr");
  FOOTHILL_TRY(stream.CatchUp());
  RunOnHost(fill, &stream, [&] { FillOnHost(runtime.backend(), fill); });
  Observe(&Observer::Synchronized, stream);
  return {};
}

}  // namespace foothill
