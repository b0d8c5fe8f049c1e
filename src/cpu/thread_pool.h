#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>

namespace foothill::cpu {

class Team;

// The threads that run a step, each with its own scratch memory. One thread uses a pool at a time.
class ThreadPool {
 public:
  // A thread's scratch. Pages that no kernel touches cost no memory.
  static constexpr int64_t kScratchBytes = int64_t{4} << 20;

  // A pool of one, for launches that run on the calling thread. It ends with that thread. Throws
  // std::bad_alloc.
  static const ThreadPool& OfThisThread();

  // A pool of one has no team. Throws std::bad_alloc.
  explicit ThreadPool(int size = 1, Team* team = nullptr);

  int size() const { return size_; }
  // From 1 to the size that it was made with.
  void set_size(int size) { size_ = size; }

  // The calling thread's scratch, between calls of Split.
  std::byte* scratch() const { return scratch_.get(); }

  // Calls body(begin, end, scratch) on ranges that together cover [0, count) once, on as many
  // threads as can each have `grain` items. The ranges depend on the pool's size, so results must
  // not depend on them. One thread may run several, or all. An exception of the body is thrown on
  // when all ranges have ended.
  template <class Body>
  void Split(int64_t count, int64_t grain, const Body& body) const {
    if (size_ == 1 || count / 2 < grain) {
      body(int64_t{0}, count, scratch());
    } else {
      SplitAmongThreads(count, grain, std::cref(body));
    }
  }

 private:
  static constexpr std::align_val_t kScratchAlignment{4096};

  struct Release {
    void operator()(std::byte* memory) const;
  };

  void SplitAmongThreads(int64_t count, int64_t grain,
                         const std::function<void(int64_t, int64_t, std::byte*)>& body) const;

  Team* team_;
  int size_;
  std::unique_ptr<std::byte, Release> scratch_;
};

}  // namespace foothill::cpu
