#pragma once

#include <cstddef>
#include <memory>

#include "base/status.h"
#include "plan/backend.h"
#include "runtime/device.h"
#include "runtime/handles.h"
#include "runtime/runtime.h"

// Addresses and the memory behind them, allocated apart. Sizes are rounded up to kGranuleBytes.
namespace foothill {

// It lasts as long as its handle or one of its mappings.
struct PhysicalMemory {
  static constexpr HandleKind kKind = HandleKind::kPhysicalMemory;

  ~PhysicalMemory() { Release(); }

  // Gives up the memory, of which nothing may be mapped.
  void Release();

  Device* device = nullptr;
  size_t bytes = 0;
  std::shared_ptr<void> charge;
  std::unique_ptr<Pages> pages;
};

Status AllocatePhysical(Runtime& runtime, Device& device, size_t bytes, void** handle);

Status ReserveAddresses(Runtime& runtime, size_t bytes, void** address);
// Refused while anything is mapped there.
Status ReleaseAddresses(Runtime& runtime, void* address);

Status MapMemory(Runtime& runtime, void* address, size_t bytes, const void* handle);
// Work submitted earlier, stalled or not, can still use the mapping.
Status UnmapMemory(Runtime& runtime, void* address);

}  // namespace foothill
