#pragma once

#include <mutex>
#include <string_view>

#include "cuda_runtime.h"

// What the emulated runtime calls share.
namespace foothill::emulator {

inline constexpr int kDevices = 2;

// Whether FOOTHILL_EMULATE names this condition: large-gpu, no-driver, no-gpu, empty-pool,
// little-pinned-memory, kernel-fault, or plain-memory, which can be neither mapped nor registered.
bool Emulates(std::string_view condition);

// The limit of a grid. But for a large GPU, even a small tensor has more tiles.
int MostBlocks();

int CurrentDevice();

// Every call holds this, as does all queued work while it runs. Aborts within a stream's callback.
std::unique_lock<std::mutex> Lock();

// For memory that is allocated and freed in stream order. The caller holds the lock.
cudaError_t AllocateBlock(void** address, size_t bytes, bool host);
cudaError_t FreeBlock(void* address, bool host);

// For virtual memory, likewise.
bool TakeDeviceBytes(size_t bytes);
void ReturnDeviceBytes(size_t bytes);
void AddMapping(void* address, size_t bytes);
void RemoveMapping(void* address, size_t bytes);

// Only queued work may touch device memory, and AddressSanitizer reports any other access.
void ExposeDeviceMemory(bool exposed);

}  // namespace foothill::emulator
