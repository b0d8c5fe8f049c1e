#pragma once

#include <functional>

namespace foothill::emulator {

inline constexpr unsigned kMostThreads = 1024;
inline constexpr size_t kMostSharedBytes = size_t{48} << 10;

// Runs `thread` for every thread of a grid. One call at a time. Aborts if a barrier or a shuffle is
// not reached by all the threads that it is for.
void RunGrid(unsigned blocks, unsigned threads, size_t shared_bytes,
             const std::function<void()>& thread);

// For a use of CUDA that has undefined behaviour.
[[noreturn]] void Abort(const char* misuse);

}  // namespace foothill::emulator
