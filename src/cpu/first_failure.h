#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>

#include "cpu/thread_pool.h"
#include "plan/result_block.h"

namespace foothill::cpu {

// As ThreadPool::Split, for a body that returns the first failure in its range, if any. Gives the
// first of all, which is the same for any number of threads.
template <class Body>
ResultBlock FindFirstFailure(const ThreadPool& threads, int64_t count, int64_t grain,
                             const Body& body) {
  std::mutex mutex;
  int64_t earliest = count;
  ResultBlock first;
  threads.Split(count, grain, [&](int64_t begin, int64_t end, std::byte* scratch) {
    const ResultBlock result = body(begin, end, scratch);
    if (!result.failed()) return;
    const std::lock_guard lock(mutex);
    if (begin > earliest) return;
    earliest = begin;
    first = result;
  });
  return first;
}

}  // namespace foothill::cpu
