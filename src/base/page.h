#pragma once

#include <unistd.h>

#include <cstddef>
#include <cstdint>

// Arithmetic on the addresses of the system's pages.
namespace foothill {

inline size_t PageSize() { return sysconf(_SC_PAGESIZE); }

inline size_t AlignDown(size_t value, size_t unit) { return value / unit * unit; }
inline size_t AlignUp(size_t value, size_t unit) { return AlignDown(value + unit - 1, unit); }

// NOLINTNEXTLINE(performance-no-int-to-ptr): the system's calls take pointers
inline std::byte* PointerTo(uintptr_t address) { return reinterpret_cast<std::byte*>(address); }

}  // namespace foothill
