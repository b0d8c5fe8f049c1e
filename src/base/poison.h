#pragma once

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__)
#define FOOTHILL_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define FOOTHILL_ADDRESS_SANITIZER
#endif
#endif

// Some compilers have this header only in the package of their sanitizers.
#ifdef FOOTHILL_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace foothill {

// Tells AddressSanitizer, if the build has it, whether an access to these bytes is a mistake.
inline void SetPoisoned([[maybe_unused]] const void* address, [[maybe_unused]] size_t bytes,
                        [[maybe_unused]] bool poisoned) {
#ifdef FOOTHILL_ADDRESS_SANITIZER
  (poisoned ? __asan_poison_memory_region : __asan_unpoison_memory_region)(address, bytes);
#endif
}

}  // namespace foothill
