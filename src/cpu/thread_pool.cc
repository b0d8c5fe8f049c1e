#include "cpu/thread_pool.h"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <mutex>
#include <new>
#include <thread>
#include <vector>

#include "base/float_mode.h"

namespace foothill::cpu {

int ThreadPool::DefaultSize() { return omp_get_max_threads(); }

// A thread_local object would be destroyed before the static destructors, which may still launch.
const ThreadPool& ThreadPool::OfThisThread() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    const auto destroy = [](void* pool) { delete static_cast<ThreadPool*>(pool); };
    if (pthread_key_create(&made, destroy) != 0) throw std::bad_alloc();
    return made;
  }();
  if (const void* pool = pthread_getspecific(key)) return *static_cast<const ThreadPool*>(pool);
  auto pool = std::make_unique<ThreadPool>(1);
  if (pthread_setspecific(key, pool.get()) != 0) throw std::bad_alloc();
  return *pool.release();
}

ThreadPool::ThreadPool(int size)
    : capacity_(size),
      size_(size),
      scratch_(static_cast<std::byte*>(::operator new(size* kScratchBytes, kScratchAlignment))) {}

void ThreadPool::Release::operator()(std::byte* memory) const {
  ::operator delete(memory, kScratchAlignment);
}

void ThreadPool::SplitAmongThreads(
    int64_t count, int64_t grain,
    const std::function<void(int64_t, int64_t, std::byte*)>& body) const {
  const int64_t ranges = std::min<int64_t>(size_, count / grain);
  const auto start = [&](int64_t range) {
    return range * (count / ranges) + std::min(range, count % ranges);
  };
  std::exception_ptr thrown;  // the process ends if one leaves a thread
  std::mutex thrown_mutex;
  const auto run = [&](int64_t range) {
    const DefaultFloatMode mode;
    try {
      body(start(range), start(range + 1), scratch() + range * kScratchBytes);
    } catch (...) {
      const std::lock_guard lock(thrown_mutex);
      thrown = std::current_exception();
    }
  };
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see how libgomp orders its threads, so it would report false races.
  {
    std::vector<std::jthread> threads;
    for (int64_t range = 1; range < ranges; ++range) threads.emplace_back(run, range);
    run(0);
  }
#else
  // Always the whole pool: libgomp ends the threads that a smaller region leaves out.
#pragma omp parallel for schedule(static, 1) num_threads(size_)
  for (int64_t range = 0; range < ranges; ++range) run(range);
#endif
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace foothill::cpu
