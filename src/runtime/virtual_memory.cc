#include "runtime/virtual_memory.h"

#include <optional>
#include <utility>

#include "base/page.h"
#include "runtime/memory.h"
#include "runtime/observer.h"

namespace foothill {
namespace {

using Kind = Allocation::Kind;

size_t RoundUp(size_t bytes) { return AlignUp(bytes, kGranuleBytes); }

template <class... Parts>
Status Refuse(const void* address, const Parts&... parts) {
  return Error(ACL_ERROR_RT_PARAM_INVALID, "virPtr is ", address, ", which ", parts...);
}

// What a mapped block owns.
struct Mapping {
  ~Mapping() {
    mapped = nullptr;
    if (occupied != nullptr) occupied->Remove(address);
  }

  Memory reservation;
  std::shared_ptr<PhysicalMemory> physical;
  Memory mapped;
  Allocations* occupied = nullptr;  // set once it has an entry there
  void* address = nullptr;
};

Status FindRoom(Runtime& runtime, void* address, size_t bytes, Memory* reservation) {
  const std::optional<Allocation> range = runtime.addresses().reserved.Find(address);
  if (!range) return Refuse(address, "is not reserved; expected aclrtReserveMemAddress first");
  const size_t room = range->BytesFrom(address);
  if (room % kGranuleBytes != 0) {
    return Refuse(address, "is ", range->bytes - room,
                  " bytes into its reservation; expected a multiple of ", kGranuleBytes);
  }
  if (room < bytes) {
    return Refuse(address, "is ", room, " bytes from the end of its reservation; expected ", bytes,
                  " or more");
  }
  *reservation = range->memory;
  return {};
}

Status Occupy(Runtime& runtime, void* address, size_t bytes) {
  AddressSpace& space = runtime.addresses();
  const Allocation entry{Kind::kMapped, Unowned(address), bytes};
  if (space.occupied.Add(entry)) return {};
  if (space.blocks.Find(address, bytes)) {
    return Refuse(address, "starts a range that is already mapped; expected aclrtUnmapMem first");
  }
  runtime.Drain();
  if (space.occupied.Add(entry)) return {};
  return Refuse(address,
                "starts a range whose last mapping is kept for a stalled stream; expected that "
                "stream to finish first");
}

}  // namespace

void PhysicalMemory::Release() {
  if (pages) Observe(&Observer::Counted, device->id(), -static_cast<int64_t>(bytes));
  pages = nullptr;
  charge = nullptr;
}

Status AllocatePhysical(Runtime& runtime, Device& device, size_t bytes, void** handle) {
  const auto physical = std::make_shared<PhysicalMemory>();
  physical->device = &device;
  physical->bytes = RoundUp(bytes);
  const auto allocate = [&] {
    physical->charge = nullptr;
    FOOTHILL_TRY(device.Charge(physical->bytes, &physical->charge));
    return runtime.backend().AllocatePages(device.ordinal(), physical->bytes, &physical->pages);
  };
  FOOTHILL_TRY(WithAllMemory(allocate));
  Observe(&Observer::Counted, device.id(), static_cast<int64_t>(physical->bytes));
  *handle = Handles<PhysicalMemory>::Add(physical);
  return {};
}

Status ReserveAddresses(Runtime& runtime, size_t bytes, void** address) {
  Allocation range{Kind::kReserved, nullptr, RoundUp(bytes), RoundUp(bytes)};
  FOOTHILL_TRY(runtime.backend().ReserveAddresses(range.bytes, &range.memory));
  runtime.addresses().reserved.Add(range);
  Observe(&Observer::Allocated, range);
  *address = range.memory.get();
  return {};
}

Status ReleaseAddresses(Runtime& runtime, void* address) {
  AddressSpace& space = runtime.addresses();
  const std::optional<Allocation> range = space.reserved.Find(address);
  const bool is_start = range && range->memory.get() == address;
  if (is_start && space.blocks.Find(address, range->bytes)) {
    return Refuse(address, "still has memory mapped; expected aclrtUnmapMem first");
  }
  if (!is_start || !space.reserved.Remove(address)) {
    Observe(&Observer::FreedUnknown, address);
    return Refuse(address,
                  "starts no reservation; expected a live result of aclrtReserveMemAddress");
  }
  Observe(&Observer::Freed, *range);
  return {};
}

Status MapMemory(Runtime& runtime, void* address, size_t bytes, const void* handle) {
  const auto mapping = std::make_shared<Mapping>();
  FOOTHILL_TRY(Handles<PhysicalMemory>::Find("handle", handle, &mapping->physical));
  const PhysicalMemory& physical = *mapping->physical;
  if (!physical.pages) {
    return {ACL_ERROR_RT_PARAM_INVALID,
            "handle names memory that aclFinalize has released; expected a later result of "
            "aclrtMallocPhysical"};
  }
  if (RoundUp(bytes) != physical.bytes) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, "size is ", bytes, "; expected ", physical.bytes,
                 ", since a handle is mapped whole");
  }
  FOOTHILL_TRY(FindRoom(runtime, address, physical.bytes, &mapping->reservation));
  FOOTHILL_TRY(Occupy(runtime, address, physical.bytes));
  mapping->occupied = &runtime.addresses().occupied;
  mapping->address = address;
  FOOTHILL_TRY(physical.pages->MapAt(static_cast<std::byte*>(address), &mapping->mapped));

  const Allocation block{Kind::kMapped,   Memory(mapping, mapping->mapped.get()),
                         physical.bytes,  physical.bytes,
                         physical.device, handle};
  runtime.addresses().blocks.Add(block);
  runtime.addresses().released_mappings.Remove(address);
  Observe(&Observer::Allocated, block);
  return {};
}

Status UnmapMemory(Runtime& runtime, void* address) {
  if (runtime.addresses().released_mappings.Remove(address)) return {};
  Allocations& blocks = runtime.addresses().blocks;
  const std::optional<Allocation> block = blocks.Find(address);
  if (block && block->kind == Kind::kMapped && block->memory.get() == address &&
      Retire(runtime, blocks, *block)) {
    return {};
  }
  Observe(&Observer::FreedUnknown, address);
  return Refuse(address, "starts no mapping; expected an address that was given to aclrtMapMem");
}

}  // namespace foothill
