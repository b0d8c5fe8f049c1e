#include "cpu/thread_pool.h"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <new>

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
  std::exception_ptr thrown;  // OpenMP ends the process if one leaves a parallel region
  // Always the whole pool: libgomp ends the threads that a smaller region leaves out.
#pragma omp parallel for schedule(static, 1) num_threads(size_)
  for (int64_t range = 0; range < ranges; ++range) {
    const DefaultFloatMode mode;
    try {
      body(start(range), start(range + 1), scratch() + range * kScratchBytes);
    } catch (...) {
#pragma omp critical(foothill_thrown)
      thrown = std::current_exception();
    }
  }
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace foothill::cpu
