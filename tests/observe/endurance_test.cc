// Eight threads on sixteen streams, which none of them waits for until the end.
#include <malloc.h>

#include <barrier>
#include <cstdio>

#include "aclnnop/aclnn_logical_not.h"
#include "fixture.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define FOOTHILL_SANITIZED
extern "C" size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace foothill::test {
namespace {

#ifdef FOOTHILL_SANITIZED
constexpr int kLaunches = 40'000;
size_t HeapBytes() { return __sanitizer_get_current_allocated_bytes(); }
#else
constexpr int kLaunches = *EMULATOR != 0 ? 40'000 : 1'000'000;
size_t HeapBytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }
#endif

using EnduranceTest = RuntimeTest;

TEST_F(EnduranceTest, ManySmallLaunchesRunCleanInFlatMemory) {
  constexpr int kThreads = 8;
  constexpr int kPhases = 10;
  constexpr int kTurn = 25;  // launches, after which a thread's other stream takes over
  constexpr int kTurns = kLaunches / kThreads / kPhases / kTurn;
  static_assert(kThreads * kPhases * kTurns * kTurn == kLaunches);

  std::vector<size_t> heap;
  heap.reserve(kPhases);
  std::barrier phase_end(kThreads, [&]() noexcept { heap.push_back(HeapBytes()); });
  const auto work = [&] {
    EXPECT_OK(aclrtSetDevice(0));
    const Buffer flags(Floats(16, 5));
    const Tensor tensor = NewTensor(flags);
    const Owned streams[] = {NewStream(), NewStream()};
    const Owned event = NewEvent();
    for (int turn = 0; turn < kPhases * kTurns; ++turn) {
      aclrtStream stream = streams[turn % 2].get();
      EXPECT_OK(aclrtStreamWaitEvent(stream, event.get()));
      for (int launch = 0; launch < kTurn; ++launch) {
        EXPECT_OK(aclnnLogicalNot(nullptr, 0, PlanNot(tensor, tensor), stream));
      }
      EXPECT_OK(aclrtRecordEvent(event.get(), stream));
      if ((turn + 1) % kTurns == 0) phase_end.arrive_and_wait();
    }
    EXPECT_OK(aclrtSynchronizeEvent(event.get()));
    EXPECT_EQ(flags.ReadFloats(), Floats(16, 1));  // after an even number of negations
  };
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread& thread : threads) thread = std::jthread(work);
  threads.clear();

  // By halfway, even a short run has filled the checker's list of destroyed handles.
  const size_t halfway = heap[kPhases / 2 - 1];
  EXPECT_LE(heap.back(), halfway + (size_t{64} << 10));
  std::printf("The heap held %zu bytes halfway, and %zu at the end\n", halfway, heap.back());
}

TEST_F(EnduranceTest, HeldLaunchesTakeMemoryInProportion) {
  constexpr int kHeld = 800;
  const Buffer flags(Floats(16, 5));
  const Owned other = NewStream();
  const Owned event = NewEvent();
  const size_t before = HeapBytes();
  Hold hold(stream_);
  for (int launch = 0; launch < kHeld; ++launch) {
    aclrtStream stream = launch % 2 == 0 ? stream_ : other.get();
    EXPECT_OK(aclrtStreamWaitEvent(stream, event.get()));
    LaunchNot(flags, flags, stream);
    EXPECT_OK(aclrtRecordEvent(event.get(), stream));
  }
  EXPECT_LT(HeapBytes(), before + kHeld * size_t{8192});
  hold.Release();
  Finish(other.get());
  EXPECT_EQ(flags.ReadFloats(), Floats(16, 1));
}

}  // namespace
}  // namespace foothill::test
