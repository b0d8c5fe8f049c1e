#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "cpu/steps/matmul/matrix.h"
#include "cpu/tile_buffer.h"

// Shares the outputs of products among threads. No sum is ever cut by that.
namespace foothill::cpu::matmul {

// The Cost of `count` products of (rows, depth) by (depth, columns).
int64_t CostOf(int64_t count, int64_t rows, int64_t depth, int64_t columns);

// How many threads it pays to use.
inline int64_t ThreadsFor(const ThreadPool& pool, int64_t cost) {
  return std::clamp<int64_t>(cost / (kGrain / 2), 1, pool.size());
}

// Whether some threads would be idle for a good part of the time.
inline bool IsUneven(int64_t tasks, int64_t threads) {
  return tasks % threads != 0 && tasks < 8 * threads;
}

// Each thread makes a worker with make(arena), and calls it for the tasks that it claims. It goes
// through a share of its own in order, and then helps with the others.
template <class Make>
void ShareTasks(const ThreadPool& pool, int64_t threads, int64_t tasks, const Make& make) {
  constexpr int64_t kMostShares = 16;
  const int64_t claim = std::max<int64_t>(1, tasks / (32 * threads));
  const int64_t shares = std::min({threads, tasks, kMostShares});
  std::array<std::atomic<int64_t>, kMostShares> claimed{};
  pool.Split(std::min(threads, tasks), 1, [&](int64_t thread, int64_t, std::byte* scratch) {
    Arena arena(scratch);
    auto worker = make(arena);
    for (int64_t i = 0; i < shares; ++i) {
      const int64_t share = (thread + i) % shares;
      const int64_t begin = tasks / shares * share;
      const int64_t end = share + 1 < shares ? begin + tasks / shares : tasks;
      for (int64_t first = 0;
           (first = begin + claimed[share].fetch_add(claim, std::memory_order_relaxed)) < end;) {
        for (int64_t task = first; task < std::min(first + claim, end); ++task) worker(task);
      }
    }
  });
}

// Cuts matrices into blocks, which are few and large but come out even among the threads.
class Grid {
 public:
  struct Size {
    int64_t rows;
    int64_t columns;
  };
  struct Cell {
    int64_t matrix;
    Range rows;
    Range columns;
  };

  // Rows that number kWholeRows or fewer stay together.
  static constexpr int64_t kWholeRows = 24;

  Grid(int64_t matrices, Size whole, Size most, int64_t threads);

  int64_t tasks() const { return matrices_ * blocks_.rows * blocks_.columns; }
  Size block() const { return block_; }
  Cell operator[](int64_t task) const;

 private:
  int64_t matrices_;
  Size whole_;
  Size blocks_;
  Size block_{};
};

}  // namespace foothill::cpu::matmul
