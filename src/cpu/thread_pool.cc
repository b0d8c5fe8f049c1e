#include "cpu/thread_pool.h"

#include <pthread.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <mutex>
#include <new>

#include "base/float_mode.h"
#include "cpu/team.h"

namespace foothill::cpu {

// A thread_local object would be destroyed before the static destructors, which may still launch.
const ThreadPool& ThreadPool::OfThisThread() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    const auto destroy = [](void* pool) { delete static_cast<ThreadPool*>(pool); };
    if (pthread_key_create(&made, destroy) != 0) throw std::bad_alloc();
    return made;
  }();
  if (const void* pool = pthread_getspecific(key)) return *static_cast<const ThreadPool*>(pool);
  auto pool = std::make_unique<ThreadPool>();
  if (pthread_setspecific(key, pool.get()) != 0) throw std::bad_alloc();
  return *pool.release();
}

ThreadPool::ThreadPool(int size, Team* team)
    : team_(team),
      size_(size),
      scratch_(static_cast<std::byte*>(::operator new(size* kScratchBytes, kScratchAlignment))) {}

void ThreadPool::Release::operator()(std::byte* memory) const {
  ::operator delete(memory, kScratchAlignment);
}

void ThreadPool::SplitAmongThreads(
    int64_t count, int64_t grain,
    const std::function<void(int64_t, int64_t, std::byte*)>& body) const {
  // Long work has several ranges for each thread, so that the others can relieve a slow one.
  const auto seats = static_cast<int>(std::min<int64_t>(size_, count / grain));
  const int64_t each = std::clamp<int64_t>(count / grain / seats / 4, 1, 8);
  const int64_t ranges = seats * each;
  const auto start = [&](int64_t range) {
    return range * (count / ranges) + std::min(range, count % ranges);
  };
  std::exception_ptr thrown;  // the process ends if one leaves a thread
  std::mutex thrown_mutex;
  const auto run = [&](int64_t range, int seat) {
    const DefaultFloatMode mode;
    try {
      body(start(range), start(range + 1), scratch() + seat * kScratchBytes);
    } catch (...) {
      const std::lock_guard lock(thrown_mutex);
      thrown = std::current_exception();
    }
  };
  team_->Run(seats, each, std::cref(run));
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace foothill::cpu
