#pragma once

namespace foothill {

// Tells the processor that this thread is spinning.
inline void Pause() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

}  // namespace foothill
