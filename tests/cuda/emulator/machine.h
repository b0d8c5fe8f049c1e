#pragma once

#include <mutex>
#include <string_view>

#include "cuda_runtime.h"

// What the emulated runtime calls share.
namespace foothill::emulator {

inline constexpr int kDevices = 2;

// Whether FOOTHILL_EMULATE asks for this failure: no-driver, no-gpu, empty-pool or kernel-fault.
bool Emulates(std::string_view failure);

int CurrentDevice();

// Every call holds this, as does all queued work while it runs. Aborts within a stream's callback.
std::unique_lock<std::mutex> Lock();

// For memory that is allocated and freed in stream order. The caller holds the lock.
cudaError_t AllocateBlock(void** address, size_t bytes, bool host);
cudaError_t FreeBlock(void* address, bool host);

}  // namespace foothill::emulator
