// Picture the grid stream as rows of kRandomThreads elements: one Philox block gives the element of
// its thread in four successive rows. A task is a range of threads in four such rows, clipped to
// the output.

#include "cpu/steps/random/grid.h"

#include <algorithm>
#include <cstdlib>

#include "cpu/steps/random/kernels.h"
#include "cpu/tile_buffer.h"
#include "math/philox.h"

namespace foothill::cpu {
namespace {

constexpr int64_t kRow = math::kRandomThreads;

// The threads of a task. Those of a transposed output must span several of its rows, for the stores
// to fill whole cache lines.
constexpr int64_t kFewThreads = 1024;
constexpr int64_t kManyThreads = kRow / 2;
static_assert(kRow % kFewThreads == 0 && kFewThreads % kGridStep == 0 &&
              kManyThreads % kGridStep == 0);

bool IsTransposed(const IterationSpace& space) {
  return space.rank() > 1 && std::abs(space[1].strides[0]) < std::abs(space[0].strides[0]);
}

class GridRun {
 public:
  GridRun(const Job& job, const Random& random, const distributions::GridExponential& exponential)
      : job_(job),
        random_(random),
        exponential_(exponential),
        space_(IterationSpace::RowMajor(job.step)),
        base_(job.Address(0)),
        size_(SizeOf(job.step.outputs[0].dtype)),
        kernel_(job.kernels.random.grid(job.step.outputs[0].dtype)),
        copy_(job.kernels.copy(static_cast<int>(size_))),
        threads_(IsTransposed(space_) ? kManyThreads : kFewThreads),
        tasks_per_counter_(kRow / threads_),
        begin_(exponential.first + static_cast<int64_t>(random.offset % 4) * kRow),
        end_(begin_ + space_.Count()),
        dense_(space_.rank() == 1 && space_[0].strides[0] == size_),
        large_(job.BypassesCache() && dense_ &&
               (reinterpret_cast<uintptr_t>(base_) - begin_ * size_) % 64 == 0) {}

  void Run() const {
    int64_t first = begin_ / (4 * kRow) * tasks_per_counter_;
    int64_t count = DivideUp(end_, 4 * kRow) * tasks_per_counter_ - first;
    if (begin_ / kRow == (end_ - 1) / kRow) {  // within one row, most tasks would be empty
      first += begin_ % kRow / threads_;
      count = (end_ - 1) / threads_ - begin_ / threads_ + 1;
    }
    job_.threads.Split(count, DivideUp(kGrain / 2, threads_),
                       [&](int64_t begin, int64_t end, std::byte* scratch) {
                         Arena arena(scratch);
                         std::array<std::byte*, 4> buffers{};
                         for (std::byte*& buffer : buffers) buffer = arena.Take(threads_ * size_);
                         for (int64_t task = first + begin; task < first + end; ++task)
                           RunTask(task, buffers);
                         if (large_) job_.kernels.fence();
                       });
  }

 private:
  void RunTask(int64_t task, const std::array<std::byte*, 4>& buffers) const {
    const int64_t counter = task / tasks_per_counter_;
    const int64_t thread = task % tasks_per_counter_ * threads_;
    const auto start_of = [&](int word) { return (counter * 4 + word) * kRow + thread; };

    GridBlock block{.counter = random_.offset / 4 + counter,
                    .first_thread = static_cast<uint32_t>(thread),
                    .outputs = buffers,
                    .bypass_cache = large_};
    for (int word = 0; word < 4; ++word) {
      const int64_t start = start_of(word);
      if (start + threads_ <= begin_ || start >= end_) continue;
      if (dense_ && start >= begin_ && start + threads_ <= end_) {
        block.outputs[word] = base_ + (start - begin_) * size_;
      }
      block.count = std::max(block.count, std::min(threads_, end_ - start));
      block.words = word + 1;
    }
    if (block.words == 0) return;
    kernel_(random_.seed, exponential_, block);

    for (int word = 0; word < 4; ++word) {
      if (block.outputs[word] == buffers[word]) Scatter(buffers[word], start_of(word));
    }
  }

  // Stores what the output has of the task's elements from `start` on.
  void Scatter(std::byte* buffer, int64_t start) const {
    const int64_t stop = std::min(start + threads_, end_);
    for (int64_t at = std::max(start, begin_); at < stop;) {
      const Tile to = TileAt(space_, 0, base_, at - begin_, stop - begin_, threads_);
      copy_({buffer + (at - start) * size_, to.rows, to.columns, to.columns * size_, size_}, to);
      at += to.Count();
    }
  }

  const Job& job_;
  const Random& random_;
  const distributions::GridExponential& exponential_;
  IterationSpace space_;
  std::byte* base_;
  int64_t size_;
  GridKernel kernel_;
  CopyKernel copy_;
  int64_t threads_;  // of one task
  int64_t tasks_per_counter_;
  // The output's range, counted from the first element of the first counter.
  int64_t begin_;
  int64_t end_;
  bool dense_;
  bool large_;
};

}  // namespace

void FillFromGrid(const Job& job, const Random& random,
                  const distributions::GridExponential& exponential) {
  GridRun(job, random, exponential).Run();
}

}  // namespace foothill::cpu
