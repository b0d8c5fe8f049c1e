#pragma once

#include <sched.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "base/pause.h"

// How our threads wait for each other. None calls sched_yield, which on a busy machine gives away
// milliseconds. They spin briefly and then sleep, since a thread that wakes runs soon.
namespace foothill::cpu {

// A few times what it costs to sleep and be woken.
inline constexpr std::chrono::microseconds kSpinTime{100};

// The core on which a thread last ran.
class Whereabouts {
 public:
  void Note() {
    const int core = sched_getcpu();
    if (core_.load(std::memory_order_relaxed) != core) core_.store(core, std::memory_order_relaxed);
  }
  bool IsHere() const { return core_.load(std::memory_order_relaxed) == sched_getcpu(); }

 private:
  std::atomic<int> core_{-1};
};

// Whether `other` makes the condition true within kSpinTime. It cannot while we spin on its core.
template <class Condition>
bool SpinUntil(const Condition& condition, const Whereabouts& other) {
  if (condition()) return true;
  const auto end = std::chrono::steady_clock::now() + kSpinTime;
  while (!other.IsHere() && std::chrono::steady_clock::now() < end) {
    for (int i = 0; i < 8; ++i) {
      Pause();
      if (condition()) return true;
    }
  }
  return false;
}

// For a mutex that is held for much less time than sleeping takes.
inline void LockSoon(std::unique_lock<std::mutex>& lock) {
  for (int i = 0; i < 64; ++i) {
    if (lock.try_lock()) return;
    Pause();
  }
  lock.lock();
}

// One thread sleeps on it, and any may ring it. Ringing costs nothing while that thread is awake.
class Bell {
 public:
  // Returns at once if the condition holds, and else at the next ring. Whoever makes it true, by a
  // sequentially consistent store, must ring afterwards.
  template <class Condition>
  void SleepUnless(const Condition& condition) {
    std::unique_lock lock(mutex_);
    asleep_ = true;
    if (!condition()) rung_.wait(lock, [this] { return !asleep_; });
    asleep_ = false;
  }

  void Ring() {
    if (!asleep_) return;
    {
      const std::lock_guard lock(mutex_);
      asleep_ = false;
    }
    rung_.notify_one();
  }

 private:
  std::atomic<bool> asleep_{false};
  std::mutex mutex_;
  std::condition_variable rung_;
};

}  // namespace foothill::cpu
