#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "base/pause.h"

namespace foothill {

// For tables that every small call looks into for a few nanoseconds. It takes one atomic
// instruction where a mutex takes two and a call.
class SpinLock {
 public:
  void lock() {
    if (held_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
      Contend();
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  // The holder may need this core.
  [[gnu::noinline]] void Contend() {
    constexpr int kSpins = 256;
    for (int tries = 0; held_.load(std::memory_order_relaxed) ||
                        held_.exchange(true, std::memory_order_acquire);) {
      if (tries == kSpins) {
        std::this_thread::sleep_for(std::chrono::microseconds(10));
      } else {
        ++tries;
        Pause();
      }
    }
  }

  std::atomic<bool> held_{false};
};

}  // namespace foothill
