#pragma once

#include <cstddef>
#include <cstdint>

// How a test watches and steers the emulator. It finds these in the emulated library with dlsym.
extern "C" {

// The count of a CUDA function's calls, by its name, or one of these:
//   waits             calls that may wait for queued work
//   timed records     records of events that have timing
//   contexts on N     1 once GPU N has a context
//   mappings on N     mappings that GPU N was given access to
//   pinned bytes      that are allocated now
//   pool growths      requests that a pool's spare memory did not cover
[[gnu::visibility("default")]] int64_t FoothillEmulatorCount(const char* what);

// After `successes` more calls of the function, the next gives this error.
[[gnu::visibility("default")]] void FoothillEmulatorFail(const char* function, int successes,
                                                         int error);

// While this is set, work runs only if a caller waits for it, as if it took very long.
[[gnu::visibility("default")]] void FoothillEmulatorSetBusy(bool busy);

// Pins memory as other code in the process might.
[[gnu::visibility("default")]] int FoothillEmulatorRegister(void* address, size_t bytes);

// Whether the bytes all belong to CUDA's blocks and registered ranges.
[[gnu::visibility("default")]] bool FoothillEmulatorKnows(const void* address, size_t bytes);
}
