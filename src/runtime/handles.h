#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "base/status.h"
#include "runtime/no_destructor.h"
#include "runtime/spin_lock.h"

namespace foothill {

// The top byte of a handle. No user-space address has these values there.
enum class HandleKind : uint8_t {
  kContext = 0x60,
  kStream,
  kEvent,
  kDataBuffer,
  kTensor,
  kScalar,
  kIntArray,
  kFloatArray,
  kBoolArray,
  kTensorList,
  kScalarList,
  kExecutor,
  kPhysicalMemory,
  kGraph,
  kCommunicator,
};
inline constexpr size_t kHandleKindCount =
    static_cast<size_t>(HandleKind::kCommunicator) - static_cast<size_t>(HandleKind::kContext) + 1;

// The C type, such as "aclTensor". Null if the value is no kind.
const char* NameOf(HandleKind kind);

// Tells apart the live handles of one kind, and is below the most that were ever live at once.
size_t SlotOf(const void* handle);

// The live objects of one kind. A handle holds the kind, a slot and the slot's generation, so it is
// never dereferenced and never names a later object.
class HandleTable {
 public:
  explicit HandleTable(HandleKind kind) : kind_(kind) {}

  void* Add(std::shared_ptr<void> object);

  // Both give null unless the handle is live. Neither allocates.
  std::shared_ptr<void> Find(const void* handle);
  std::shared_ptr<void> Remove(const void* handle);

  // Calls read(object), which must be brief, unless the handle is not live. Then it returns false.
  template <class Reader>
  bool Read(const void* handle, const Reader& read) {
    const std::lock_guard lock(mutex_);
    const Slot* slot = LiveSlot(handle);
    if (slot != nullptr) read(slot->object.get());
    return slot != nullptr;
  }

  std::vector<std::shared_ptr<void>> All();

  // Why the handle, given as the argument `name`, is not live. Observers hear of a stale one.
  Status Explain(const char* name, const void* handle);

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Slot {
    std::shared_ptr<void> object;
    uint32_t generation = 0;
    uint32_t next_free = kNone;
  };

  Slot* LiveSlot(const void* handle);

  const HandleKind kind_;
  SpinLock mutex_;
  std::vector<Slot> slots_;
  uint32_t first_free_ = kNone;
};

// The table of the class Object, which names its kind as Object::kKind.
template <class Object>
class Handles {
 public:
  static void* Add(std::shared_ptr<Object> object) { return Table().Add(std::move(object)); }

  // Null unless the handle is live.
  static std::shared_ptr<Object> Get(const void* handle) {
    return std::static_pointer_cast<Object>(Table().Find(handle));
  }

  // As HandleTable's. It is quicker than Get, since it shares no ownership.
  template <class Reader>
  static bool Read(const void* handle, const Reader& read) {
    return Table().Read(handle,
                        [&](const void* object) { read(*static_cast<const Object*>(object)); });
  }

  static Status Explain(const char* name, const void* handle) {
    return Table().Explain(name, handle);
  }

  static Status Find(const char* name, const void* handle, std::shared_ptr<Object>* object) {
    *object = Get(handle);
    return *object ? Status() : Explain(name, handle);
  }

  // Null unless the handle was live. Calls that are using the object keep it alive.
  static std::shared_ptr<Object> Take(const void* handle) {
    return std::static_pointer_cast<Object>(Table().Remove(handle));
  }

  static Status Remove(const char* name, const void* handle) {
    return Take(handle) ? Status() : Explain(name, handle);
  }

  static std::vector<std::shared_ptr<Object>> All() {
    std::vector<std::shared_ptr<Object>> objects;
    for (auto& object : Table().All()) objects.push_back(std::static_pointer_cast<Object>(object));
    return objects;
  }

 private:
  struct Instance : HandleTable {
    Instance() : HandleTable(Object::kKind) {}
  };

  static HandleTable& Table() { return NoDestructor<Instance>(); }
};

}  // namespace foothill
