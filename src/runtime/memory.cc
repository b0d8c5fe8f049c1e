#include "runtime/memory.h"

#include <cstring>
#include <optional>
#include <utility>

#include "runtime/backlog.h"

namespace foothill {
namespace {

struct Place {
  bool ordinary = true;
  Device* device = nullptr;  // null for host memory
};

// Also refuses a range that starts in a block and runs past its end.
Status Locate(Runtime& runtime, const char* name, const void* address, size_t count, Place* place) {
  const std::optional<Allocation> block = runtime.allocations().Find(address);
  if (!block) return {};
  const size_t room = block->memory.get() + block->bytes - static_cast<const std::byte*>(address);
  if (count > room) {
    return Error(ACL_ERROR_INVALID_PARAM, "count is ", count, "; expected at most ", room,
                 ", the bytes from ", name, " to the end of its allocation");
  }
  *place = {false, block->device};
  return {};
}

Status Locate(Runtime& runtime, const CopyBytes& copy, Place* to, Place* from) {
  FOOTHILL_TRY(Locate(runtime, "dst", copy.to, copy.count, to));
  return Locate(runtime, "src", copy.from, copy.count, from);
}

Status TransferAfter(Runtime& runtime, Stream& stream, Command&& command) {
  FOOTHILL_TRY(stream.CatchUp());
  return runtime.FindDevice(stream.device())->Transfer(std::move(command));
}

}  // namespace

Status Allocate(Runtime& runtime, Device* device, size_t bytes, void** address) {
  Memory memory;
  FOOTHILL_TRY(device != nullptr ? runtime.backend().Allocate(device->ordinal(), bytes, &memory)
                                 : runtime.backend().AllocateHost(bytes, &memory));
  runtime.allocations().Add({memory, bytes, device});
  *address = memory.get();
  return {};
}

Status Free(Runtime& runtime, void* address, bool host) {
  const auto refuse = [&](const auto&... found) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, host ? "hostPtr" : "devPtr", " is ", address,
                 ", which ", found..., "; expected a live result of ",
                 host ? "aclrtMallocHost" : "aclrtMalloc");
  };
  const std::optional<Allocation> block = runtime.allocations().Find(address);
  if (!block) return refuse("was already freed or never allocated");
  if (const auto offset = static_cast<std::byte*>(address) - block->memory.get(); offset != 0) {
    return refuse("is ", offset, " bytes into an allocation");
  }
  if (host != (block->device == nullptr)) return refuse("is ", host ? "device" : "host", " memory");

  // In this order, a held command that is issued in between is still waited for.
  Backlog::Keep(block->memory);
  runtime.Drain();
  return runtime.allocations().Remove(address) ? Status() : refuse("another thread has just freed");
}

Status CopyNow(Runtime& runtime, const CopyBytes& copy) {
  Place to;
  Place from;
  FOOTHILL_TRY(Locate(runtime, copy, &to, &from));
  Device* device = to.device != nullptr ? to.device : from.device;
  if (device == nullptr) {
    runtime.Drain();
    std::memmove(copy.to, copy.from, copy.count);
    return {};
  }
  device->Drain();
  if (from.device != nullptr && from.device != device) from.device->Drain();
  return device->Transfer(copy);
}

Status FillNow(Runtime& runtime, const FillBytes& fill) {
  Place to;
  FOOTHILL_TRY(Locate(runtime, "devPtr", fill.to, fill.count, &to));
  if (to.device == nullptr) {
    runtime.Drain();
    std::memset(fill.to, fill.value, fill.count);
    return {};
  }
  to.device->Drain();
  return to.device->Transfer(fill);
}

Status CopyInOrder(Runtime& runtime, Stream& stream, CopyBytes copy, OrdinarySource source) {
  Place to;
  Place from;
  FOOTHILL_TRY(Locate(runtime, copy, &to, &from));
  // With nothing to wait for, the copy itself takes no longer than a snapshot would.
  if (to.ordinary || (from.ordinary && (source == OrdinarySource::kWait || stream.Ready()))) {
    return TransferAfter(runtime, stream, std::move(copy));
  }
  if (from.ordinary) {
    FOOTHILL_TRY(runtime.backend().AllocateHost(copy.count, &copy.snapshot));
    copy.from = std::memcpy(copy.snapshot.get(), copy.from, copy.count);
  }
  return stream.Submit(std::move(copy));
}

Status FillInOrder(Runtime& runtime, Stream& stream, const FillBytes& fill) {
  Place to;
  FOOTHILL_TRY(Locate(runtime, "devPtr", fill.to, fill.count, &to));
  if (!to.ordinary) return stream.Submit(fill);
  FOOTHILL_TRY(stream.CatchUp());
  std::memset(fill.to, fill.value, fill.count);
  return {};
}

}  // namespace foothill
