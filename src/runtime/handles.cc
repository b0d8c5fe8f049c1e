#include "runtime/handles.h"

#include <array>
#include <bit>
#include <new>

#include "runtime/observer.h"

namespace foothill {
namespace {

// From the top: 8 bits of kind, 26 of generation, 26 of slot, and 4 zeros, as in a real pointer.
constexpr int kKindShift = 56;
constexpr int kGenerationShift = 30;
constexpr int kSlotShift = 4;
constexpr uint32_t kFieldLimit = uint32_t{1} << 26;

struct Fields {
  HandleKind kind;
  uint32_t generation;
  uint32_t slot;
};

void* Encode(const Fields& fields) {
  return std::bit_cast<void*>(static_cast<uint64_t>(fields.kind) << kKindShift |
                              uint64_t{fields.generation} << kGenerationShift |
                              uint64_t{fields.slot} << kSlotShift);
}

Fields Decode(const void* handle) {
  const auto bits = reinterpret_cast<uintptr_t>(handle);
  if (bits % (1 << kSlotShift) != 0) return {};
  return {static_cast<HandleKind>(bits >> kKindShift),
          static_cast<uint32_t>((bits >> kGenerationShift) % kFieldLimit),
          static_cast<uint32_t>((bits >> kSlotShift) % kFieldLimit)};
}

}  // namespace

const char* NameOf(HandleKind kind) {
  constexpr std::array kNames = {
      "aclrtContext",  "aclrtStream",   "aclrtEvent",        "aclDataBuffer", "aclTensor",
      "aclScalar",     "aclIntArray",   "aclFloatArray",     "aclBoolArray",  "aclTensorList",
      "aclScalarList", "aclOpExecutor", "aclrtDrvMemHandle", "aclmdlRI",      "HcclComm"};
  const size_t index = static_cast<size_t>(kind) - static_cast<size_t>(HandleKind::kContext);
  return index < kNames.size() ? kNames[index] : nullptr;
}

size_t SlotOf(const void* handle) { return Decode(handle).slot; }

void* HandleTable::Add(std::shared_ptr<void> object) {
  std::unique_lock lock(mutex_);
  if (first_free_ == kNone) {
    if (slots_.size() == kFieldLimit) throw std::bad_alloc();
    slots_.emplace_back();
    first_free_ = slots_.size() - 1;
  }
  const uint32_t index = first_free_;
  Slot& slot = slots_[index];
  first_free_ = slot.next_free;
  slot.object = std::move(object);
  void* handle = Encode({kind_, slot.generation, index});
  lock.unlock();
  Observe(&Observer::Created, kind_, handle);
  return handle;
}

std::shared_ptr<void> HandleTable::Find(const void* handle) {
  const std::lock_guard lock(mutex_);
  const Slot* slot = LiveSlot(handle);
  return slot != nullptr ? slot->object : nullptr;
}

std::shared_ptr<void> HandleTable::Remove(const void* handle) {
  const std::lock_guard lock(mutex_);
  Slot* slot = LiveSlot(handle);
  if (slot == nullptr) return nullptr;
  // A slot that has run out of generations is not used again.
  if (++slot->generation < kFieldLimit) {
    slot->next_free = std::exchange(first_free_, Decode(handle).slot);
  }
  // Under the lock, so that no thread finds the handle stale before the observers know why.
  Observe(&Observer::Destroyed, kind_, handle);
  return std::move(slot->object);
}

std::vector<std::shared_ptr<void>> HandleTable::All() {
  std::vector<std::shared_ptr<void>> objects;
  const std::lock_guard lock(mutex_);
  for (const Slot& slot : slots_) {
    if (slot.object) objects.push_back(slot.object);
  }
  return objects;
}

Status HandleTable::Explain(const char* name, const void* handle) {
  const char* expected = NameOf(kind_);
  if (handle == nullptr) {
    return Error(ACL_ERROR_INVALID_PARAM, name, " is null; expected a live ", expected);
  }
  const Fields fields = Decode(handle);
  const std::lock_guard lock(mutex_);
  std::string found = "is no handle of this library";
  if (fields.kind != kind_) {
    if (NameOf(fields.kind) != nullptr) found = Concat("is an ", NameOf(fields.kind));
  } else if (fields.slot < slots_.size() && fields.generation < slots_[fields.slot].generation) {
    found = kind_ == HandleKind::kExecutor ? "was already launched or destroyed"
                                           : "was already destroyed";
    Observe(&Observer::UsedStale, kind_, name, handle);
  }
  return Error(ACL_ERROR_RT_PARAM_INVALID, name, " is ", handle, ", which ", found,
               "; expected a live ", expected);
}

HandleTable::Slot* HandleTable::LiveSlot(const void* handle) {
  const Fields fields = Decode(handle);
  if (fields.kind != kind_ || fields.slot >= slots_.size()) return nullptr;
  Slot& slot = slots_[fields.slot];
  return slot.object && slot.generation == fields.generation ? &slot : nullptr;
}

}  // namespace foothill
