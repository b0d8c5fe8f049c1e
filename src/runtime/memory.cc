#include "runtime/memory.h"

#include <cstring>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "runtime/backlog.h"

namespace foothill {
namespace {

using Kind = Allocation::Kind;

struct Place {
  bool ordinary = true;
  Device* device = nullptr;  // null for host memory
};

// A range may run on through mappings that lie side by side.
size_t RoomAt(const Allocations& blocks, const Allocation& first, const void* address,
              size_t wanted) {
  size_t room = first.BytesFrom(address);
  while (room < wanted && first.kind == Kind::kMapped) {
    const std::optional<Allocation> next = blocks.Find(static_cast<const char*>(address) + room);
    if (!next || next->kind != Kind::kMapped) break;
    room += next->bytes;
  }
  return room;
}

// Also refuses a range that starts in a block and runs past its end. `size` names its length.
Status Locate(Runtime& runtime, const char* name, const void* address, const char* size,
              size_t count, Place* place) {
  const AddressSpace& space = runtime.addresses();
  if (const std::optional<Allocation> block = space.blocks.Find(address)) {
    *place = {false, block->device};
    const size_t room = RoomAt(space.blocks, *block, address, count);
    if (count <= room) return {};
    return Error(ACL_ERROR_INVALID_PARAM, size, " is ", count, "; expected at most ", room,
                 ", the bytes from ", name, " to the end of its ",
                 block->kind == Kind::kMapped ? "mapped range" : "allocation");
  }
  if (space.reserved.Find(address)) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, name, " is ", address,
                 ", which is reserved but not mapped; expected aclrtMapMem first");
  }
  const std::optional<Allocation> registered = space.registered.Find(address);
  place->ordinary = !registered || registered->BytesFrom(address) < count;
  return {};
}

Status Locate(Runtime& runtime, const CopyBytes& copy, Place* to, Place* from) {
  const char* size = copy.rows > 1 ? "the span of the rows" : "count";
  FOOTHILL_TRY(Locate(runtime, "dst", copy.to, size, copy.Span(copy.to_pitch), to));
  return Locate(runtime, "src", copy.from, size, copy.Span(copy.from_pitch), from);
}

Status Locate(Runtime& runtime, const FillBytes& fill, Place* to) {
  return Locate(runtime, "devPtr", fill.to, "count", fill.count, to);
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

// Calls `run`, which does what the command says on this thread.
template <class Run>
void RunOnHost(const Command& command, const Stream* stream, const Run& run) {
  Escort escort;
  Observe(&Observer::Submitting, Submission{command, {stream}}, &escort);
  const auto call = [](const std::vector<Command>& commands) {
    for (const Command& each : commands) {
      if (const auto* remark = std::get_if<Remark>(&each)) remark->function();
      if (const auto* notify = std::get_if<Notify>(&each)) notify->function();
    }
  };
  call(escort.before);
  run();
  call(escort.after);
}

Status TransferAfter(Runtime& runtime, Stream& stream, Command&& command) {
  FOOTHILL_TRY(stream.CatchUp());
  return runtime.FindDevice(stream.device())->Transfer(std::move(command), &stream);
}

Status RefuseOrdinaryTarget(const Stream& stream, const char* name) {
  return Error(ACL_ERROR_RT_PARAM_INVALID, name, " is ordinary host memory, and stream ",
               stream.id(),
               " is being captured; expected memory that a replay can write: the device's, or "
               "from aclrtMallocHost or aclrtHostRegister");
}

}  // namespace

Status Allocate(Runtime& runtime, Device* device, size_t requested, size_t bytes, void** address) {
  Allocation block{device != nullptr ? Kind::kDevice : Kind::kHost, nullptr, bytes, requested,
                   device};
  FOOTHILL_TRY(WithAllMemory([&] {
    return device != nullptr ? device->Allocate(bytes, &block.memory)
                             : runtime.backend().AllocateHost(bytes, &block.memory);
  }));
  runtime.addresses().blocks.Add(block);
  Observe(&Observer::Allocated, block);
  if (device != nullptr) Observe(&Observer::Counted, device->id(), static_cast<int64_t>(bytes));
  *address = block.memory.get();
  return {};
}

bool Retire(Runtime& runtime, Allocations& list, const Allocation& block) {
  // In this order, a held command that is issued in between is still waited for.
  Backlog::Keep(block.memory);
  runtime.Drain();
  if (!list.Remove(block.memory.get())) return false;
  Observe(&Observer::Freed, block);
  return true;
}

Status Free(Runtime& runtime, void* address, bool host) {
  const auto refuse = [&](const auto&... found) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, host ? "hostPtr" : "devPtr", " is ", address,
                 ", which ", found..., "; expected a live result of ",
                 host ? "aclrtMallocHost" : "aclrtMalloc");
  };
  AddressSpace& space = runtime.addresses();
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

  if (!Retire(runtime, space.blocks, *block)) return refuse("another thread has just freed");
  if (!host) Observe(&Observer::Counted, block->device->id(), -static_cast<int64_t>(block->bytes));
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
  if (!block && !space.reserved.Find(address, bytes)) {
    FOOTHILL_TRY(runtime.backend().RegisterHost(address, bytes, &range.memory));
  } else if (block && block->kind == Kind::kHost && block->memory.get() <= address &&
             block->BytesFrom(address) >= bytes) {
    range.memory = Memory(block->memory, static_cast<std::byte*>(address));
  } else {
    return refuse(
        "overlap an allocation; expected ordinary host memory, or part of one block from "
        "aclrtMallocHost");
  }
  if (!space.registered.Add(range)) return refuse(kTwice);
  Observe(&Observer::Allocated, range);
  return {};
}

Status Unregister(Runtime& runtime, void* address) {
  Allocations& registered = runtime.addresses().registered;
  const std::optional<Allocation> range = registered.Find(address);
  if (range && range->memory.get() == address && Retire(runtime, registered, *range)) return {};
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
    std::vector<std::byte> packed(copy.rows > 1 && copy.MayOverlap() ? copy.Bytes() : 0);
    RunOnHost(copy, nullptr, [&] {
      CopyBytes apart = copy;
      if (!packed.empty()) Pack(apart, packed.data());
      MoveRows(apart);
    });
    return {};
  }
  device->Drain();
  if (from.device != nullptr && from.device != device) from.device->Drain();
  return device->Transfer(copy, nullptr);
}

Status FillNow(Runtime& runtime, const FillBytes& fill) {
  Place to;
  FOOTHILL_TRY(Locate(runtime, fill, &to));
  if (to.device == nullptr) {
    runtime.Drain();
    RunOnHost(fill, nullptr, [&] { std::memset(fill.to, fill.value, fill.count); });
    return {};
  }
  to.device->Drain();
  return to.device->Transfer(fill, nullptr);
}

Status CopyInOrder(Runtime& runtime, Stream& stream, CopyBytes copy, OrdinarySource source) {
  Place to;
  Place from;
  FOOTHILL_TRY(Locate(runtime, copy, &to, &from));
  if (stream.Capture()) {
    if (to.ordinary) return RefuseOrdinaryTarget(stream, "dst");
  } else if (to.ordinary || (from.ordinary && source == OrdinarySource::kWait)) {
    FOOTHILL_TRY(TransferAfter(runtime, stream, std::move(copy)));
    Observe(&Observer::Synchronized, stream);
    return {};
  } else if (from.ordinary && stream.Ready()) {
    // With nothing to wait for, the copy itself takes no longer than a snapshot would.
    return TransferAfter(runtime, stream, std::move(copy));
  }
  if (from.ordinary) {
    FOOTHILL_TRY(runtime.backend().AllocateHost(copy.Bytes(), &copy.snapshot));
    Pack(copy, copy.snapshot.get());
  }
  return stream.Submit(std::move(copy));
}

Status FillInOrder(Runtime& runtime, Stream& stream, const FillBytes& fill) {
  Place to;
  FOOTHILL_TRY(Locate(runtime, fill, &to));
  if (!to.ordinary) return stream.Submit(fill);
  if (stream.Capture()) return RefuseOrdinaryTarget(stream, "devPtr");
  FOOTHILL_TRY(stream.CatchUp());
  RunOnHost(fill, &stream, [&] { std::memset(fill.to, fill.value, fill.count); });
  Observe(&Observer::Synchronized, stream);
  return {};
}

}  // namespace foothill
