#pragma once

#include <cstddef>
#include <cstdint>

#include "base/status.h"
#include "plan/backend.h"

// One pool, the size of the machine's memory, serves every device.
namespace foothill::cpu {

// Physical memory, or the limit of the process's cgroup if that is lower.
size_t TotalMemory();

// The total less what is allocated here, or what the system has left for device memory if that is
// less.
size_t FreeMemory();

// A client caches device memory until a request for more fails. The other kinds must still be had
// then, so they may take more of what the system has left.
enum class Purpose : uint8_t { kDeviceMemory, kOther };

// Bytes that are counted against the pool for as long as it lives.
class MemoryShare {
 public:
  MemoryShare() = default;
  MemoryShare(const MemoryShare&) = delete;
  MemoryShare& operator=(const MemoryShare&) = delete;
  ~MemoryShare();

  // Once. Refuses more than is free, which the kernel would grant and kill the process for later.
  Status Take(size_t bytes, Purpose purpose);
  size_t bytes() const { return bytes_; }

 private:
  size_t bytes_ = 0;
};

// Names errno as the cause.
Status RefusedBySystem(size_t bytes);

// The slack that a device's block of this size gets. It takes addresses, but no memory until it is
// used, and is not counted.
size_t SlackFor(size_t bytes);

// A block of the device heap.
Status AllocateBlock(size_t bytes, size_t slack, Purpose purpose, Memory* memory);

// As Backend::Pin describes it.
Memory PinBlock(std::byte* start);

// Memory whose address the program never sees.
Status AllocateTemporary(size_t bytes, Memory* memory);

// One large temporary is kept for the next launch. It is freed by this, by FreeMemory, and before
// a request for a block, pages or addresses would fail. False if there was none.
bool FreeSpareTemporary();

// Addresses of the device heap, as Backend describes them.
Status ReserveAddresses(size_t bytes, Memory* addresses);

}  // namespace foothill::cpu
