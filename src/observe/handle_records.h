#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "observe/sites.h"
#include "runtime/handles.h"

namespace foothill::observe {

// Where the live handles were made, and where the latest of the others were made and destroyed.
class HandleRecords {
 public:
  struct Life {
    const void* handle = nullptr;
    HandleKind kind{};
    uint64_t serial = 0;
    const Site* created = nullptr;
    const Site* destroyed = nullptr;
  };

  void Created(HandleKind kind, const void* handle, const Site* site);
  void Destroyed(HandleKind kind, const void* handle, const Site* site);

  // The sites are null if they have been forgotten.
  Life Find(HandleKind kind, const void* handle) const;
  std::vector<Life> Live() const;

 private:
  static constexpr size_t kMostDestroyed = 16384;

  static constexpr size_t IndexOf(HandleKind kind) {
    return static_cast<size_t>(kind) - static_cast<size_t>(HandleKind::kContext);
  }

  uint64_t created_count_ = 0;
  uint64_t destroyed_count_ = 0;
  std::array<std::vector<Life>, kHandleKindCount> live_;  // by slot
  std::vector<Life> destroyed_;                           // a ring
};

}  // namespace foothill::observe
