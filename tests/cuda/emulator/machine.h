#pragma once

#include <functional>
#include <mutex>
#include <string_view>

#include "cuda_runtime.h"

// What the emulated runtime calls share.
namespace foothill::emulator {

inline constexpr int kDevices = 2;

// Whether FOOTHILL_EMULATE names this condition: large-gpu, no-driver, no-gpu, empty-pool,
// no-pools, no-room-for-kernels, little-pinned-memory, no-read-only-registration, slow-callbacks,
// kernel-fault, or plain-memory, which can be neither mapped nor registered.
bool Emulates(std::string_view condition);

// The limit of a grid. But for a large GPU, even a small tensor has more tiles.
int MostBlocks();

int CurrentDevice();

// Every call holds this, as does all queued work while it runs. Aborts within a stream's callback.
std::unique_lock<std::mutex> Lock();

// Takes the lock, and queues work that is no kernel.
cudaError_t QueueWork(cudaStream_t stream, std::function<void()> work);

// Whether all the bytes are device, pinned or registered memory. It serves with or without the
// lock.
bool IsDeviceAccessible(const void* address, size_t bytes);
// Whether they lie partly within a registered range and partly outside it. Likewise.
bool StraddlesRegistration(const void* address, size_t bytes);

// For memory that is allocated and freed in stream order. The caller holds the lock.
cudaError_t AllocateBlock(void** address, size_t bytes, bool host);
cudaError_t FreeBlock(void* address, bool host);

// As at a synchronisation, each pool gives back what exceeds its threshold.
void ShrinkPools();

// For virtual memory, likewise.
bool TakeDeviceBytes(size_t bytes);
void ReturnDeviceBytes(size_t bytes);
void AddMapping(void* address, size_t bytes);
void RemoveMapping(void* address, size_t bytes);

// Only queued work may touch device memory, and AddressSanitizer reports any other access.
void ExposeDeviceMemory(bool exposed);

}  // namespace foothill::emulator
