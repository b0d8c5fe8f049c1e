#include "runtime/bounds.h"

#include <cstdint>
#include <optional>

#include "base/poison.h"

namespace foothill {
namespace {

using Kind = Allocation::Kind;

Status RefuseOverrun(const char* name, const AddressRange& range, const AddressRange& block,
                     const char* noun) {
  const bool before = static_cast<intptr_t>(range.begin - block.begin) < 0;
  return Error(
      ACL_ERROR_RT_PARAM_INVALID, name, " reaches ",
      before ? block.begin - range.begin : range.end - block.end,
      before ? " bytes before the start of its " : " bytes past the end of its ", noun,
      ", which has ", block.size(),
      "; expected a shape, strides and an offset, counted in elements, that stay within it");
}

// For a range that starts in no live block.
Status CheckForeign(Runtime& runtime, const char* name, const void* pointer,
                    const AddressRange& range) {
  const Backend& backend = runtime.backend();
  if (backend.Owns(AddressRange::Of(pointer, 1))) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, name, " is at ", pointer,
                 ", which was freed or lies between allocations; expected memory that is still "
                 "allocated, and that no aclFinalize has released");
  }
  if (range.end <= range.begin || backend.Owns(range) ||
      runtime.addresses().blocks.FindBounds(range.begin, range.size())) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, name, " is at ", pointer,
                 ", in the program's own memory, but reaches beyond that; expected a smaller size");
  }
  return {};
}

Status CheckMapped(Runtime& runtime, const char* name, const AddressRange& range,
                   const AddressRange& reservation) {
  if (!reservation.Contains(range)) return RefuseOverrun(name, range, reservation, "reservation");
  const uintptr_t end = runtime.addresses().blocks.EndOfMappings(range);
  if (end == range.end) return {};
  return Error(ACL_ERROR_RT_PARAM_INVALID, name, " reaches byte ", end - reservation.begin,
               " of its reservation, which is not mapped; expected aclrtMapMem first");
}

}  // namespace

Status CheckOperand(Runtime& runtime, const char* name, const void* pointer,
                    const AddressRange& range, bool may_overrun, AddressRange* holder) {
  const AddressSpace& space = runtime.addresses();
  // The pointer says which block was meant, wherever an offset leads. It may be the end of a block
  // if the tensor lies before it.
  const auto find = [&, address = reinterpret_cast<uintptr_t>(pointer)](const Allocations& list) {
    std::optional<Allocations::Bounds> found = list.FindBounds(address);
    if (!found && range.end <= address) found = list.FindBounds(address - 1);
    return found;
  };
  const std::optional<Allocations::Bounds> block = find(space.blocks);
  if (block && block->range.Contains(range)) {
    if (holder != nullptr) *holder = block->range;
    return {};
  }
  if (block && block->kind != Kind::kMapped) {
    const AddressRange with_slack{block->range.begin, block->range.end + block->slack};
    if (!may_overrun || !with_slack.Contains(range)) {
      return RefuseOverrun(name, range, block->range, "allocation");
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): only the sanitizer looks at it
    SetPoisoned(reinterpret_cast<const void*>(range.begin), range.size(), false);
    return {};
  }
  if (const auto reservation = find(space.reserved)) {
    return CheckMapped(runtime, name, range, reservation->range);
  }
  if (const auto registered = find(space.registered)) {
    if (registered->range.Contains(range)) return {};
    return RefuseOverrun(name, range, registered->range, "registered range");
  }
  FOOTHILL_TRY(CheckForeign(runtime, name, pointer, range));
  if (runtime.backend().CanBorrow(pointer)) return {};
  return Error(ACL_ERROR_RT_PARAM_INVALID, name, " is at ", pointer,
               ", which was freed or is ordinary host memory; expected memory that the device can "
               "address");
}

Status Locate(Runtime& runtime, const char* name, const void* address, const char* size,
              size_t count, Place* place) {
  const AddressSpace& space = runtime.addresses();
  const AddressRange range = AddressRange::Of(address, count);
  if (const std::optional<Allocation> block = space.blocks.Find(address)) {
    *place = {false, block->device};
    const bool mapped = block->kind == Kind::kMapped;
    const size_t room =
        mapped ? space.blocks.EndOfMappings(range) - range.begin : block->BytesFrom(address);
    if (count <= room) return {};
    return Error(ACL_ERROR_INVALID_PARAM, size, " is ", count, "; expected at most ", room,
                 ", the bytes from ", name, " to the end of its ",
                 mapped ? "mapped range" : "allocation");
  }
  if (space.reserved.FindBounds(range.begin)) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, name, " is ", address,
                 ", which is reserved but not mapped; expected aclrtMapMem first");
  }
  const std::optional<Allocations::Bounds> registered = space.registered.FindBounds(range.begin);
  place->ordinary = !registered || !registered->range.Contains(range);
  return CheckForeign(runtime, name, address, range);
}

}  // namespace foothill
