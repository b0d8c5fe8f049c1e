// Each thread of a block is a fiber. A warp runs as far as it can, to the next barrier or to its
// end, before another starts, and every second grid takes its blocks, warps and lanes backwards. So
// a missing barrier gives a wrong result.

#include "launcher.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "base/float_mode.h"
#include "cuda_runtime.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

dim3 threadIdx;
dim3 blockIdx;
dim3 blockDim;
dim3 gridDim;

namespace foothill::emulator {
namespace {

constexpr unsigned kWarp = 32;
constexpr size_t kStackBytes = size_t{256} << 10;

// Where a thread has stopped: a line of source with a barrier, minus that with a shuffle, or this.
constexpr int kEnd = 0;

struct Fiber {
  void* registers[5];
  const void* stack;
  size_t stack_bytes;
  int stop;
  unsigned exchanges;
};

Fiber scheduler;
std::array<Fiber, kMostThreads> fibers;
const std::function<void()>* body = nullptr;
bool backwards = false;
// Two sets, since a lane may offer its next value before the others have read the last.
uint64_t offers[2][kMostThreads];

// AddressSanitizer has to be told of each change of stack.
void Leave([[maybe_unused]] const Fiber& to, [[maybe_unused]] void** state) {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(state, to.stack, to.stack_bytes);
#endif
}

void Arrive([[maybe_unused]] Fiber& from, [[maybe_unused]] void* state) {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(state, &from.stack, &from.stack_bytes);
#endif
}

// swapcontext makes a system call each time, so it only starts a fiber.
[[gnu::noinline, gnu::no_sanitize("address", "undefined")]] void Jump(Fiber& to,
                                                                      const ucontext_t* start) {
  if (start != nullptr) setcontext(start);
  __builtin_longjmp(to.registers, 1);
}

[[gnu::noinline, gnu::no_sanitize("address", "undefined")]] void Switch(
    Fiber& from, Fiber& to, const ucontext_t* start = nullptr) {
  void* state = nullptr;
  Leave(to, &state);
  // The call through a pointer hides that Jump never returns, which would make the sanitizer
  // forget the guards of this stack.
  void (*volatile jump)(Fiber&, const ucontext_t*) = Jump;
  if (__builtin_setjmp(from.registers) == 0) jump(to, start);
  Arrive(to, state);
}

void Stop(int where) {
  Fiber& self = fibers[threadIdx.x];
  self.stop = where;
  Switch(self, scheduler);
}

void FiberMain() {
  Arrive(scheduler, nullptr);
  while (true) {
    (*body)();
    Stop(kEnd);
  }
}

void Resume(unsigned thread) {
  threadIdx.x = thread;
  Fiber& fiber = fibers[thread];
  if (fiber.stack != nullptr) return Switch(scheduler, fiber);

  static ucontext_t start;
  void* stack =
      mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stack == MAP_FAILED || getcontext(&start) != 0) Abort("no room for a fiber");
  fiber.stack = start.uc_stack.ss_sp = stack;
  fiber.stack_bytes = start.uc_stack.ss_size = kStackBytes;
  makecontext(&start, FiberMain, 0);
  Switch(scheduler, fiber, &start);
}

unsigned InTurn(unsigned turn, unsigned count) { return backwards ? count - 1 - turn : turn; }

// Returns the barrier that the warp has reached, or kEnd.
int RunWarp(unsigned first) {
  const unsigned lanes = std::min(kWarp, blockDim.x - first);
  while (true) {
    for (unsigned turn = 0; turn < lanes; ++turn) Resume(first + InTurn(turn, lanes));
    const int stop = fibers[first].stop;
    for (unsigned lane = 1; lane < lanes; ++lane) {
      if (fibers[first + lane].stop != stop) Abort("a warp diverges at a barrier or a shuffle");
    }
    if (stop >= kEnd) return stop;
    if (lanes < kWarp) Abort("a shuffle names lanes that do not exist");
  }
}

void RunBlock() {
  const unsigned warps = (blockDim.x + kWarp - 1) / kWarp;
  for (unsigned thread = 0; thread < blockDim.x; ++thread) fibers[thread].exchanges = 0;
  for (int stop = 1; stop != kEnd;) {
    stop = RunWarp(InTurn(0, warps) * kWarp);
    for (unsigned turn = 1; turn < warps; ++turn) {
      if (RunWarp(InTurn(turn, warps) * kWarp) != stop) Abort("a block diverges at a barrier");
    }
  }
}

}  // namespace

void* dynamic_shared = nullptr;

int IsPlanted(const char* kind) {
  static const char* const planted = std::getenv("FOOTHILL_PLANT");
  return planted != nullptr && std::strcmp(planted, kind) == 0 ? 1 : 0;
}

void Abort(const char* misuse) {
  std::fprintf(stderr, "CUDA emulator: %s\n", misuse);
  std::abort();
}

void RunGrid(unsigned blocks, unsigned threads, size_t shared_bytes,
             const std::function<void()>& thread) {
  std::vector<std::byte> shared(shared_bytes, std::byte{0x7F});
  dynamic_shared = shared.data();
  const DefaultFloatMode mode;
  body = &thread;
  backwards = !backwards;
  gridDim.x = blocks;
  blockDim.x = threads;
  for (unsigned turn = 0; turn < blocks; ++turn) {
    blockIdx.x = InTurn(turn, blocks);
    RunBlock();
  }
}

const uint64_t* Exchange(unsigned mask, uint64_t value, int line) {
  if (mask != 0xFFFFFFFF) Abort("only whole warps can shuffle here");
  uint64_t* values = offers[fibers[threadIdx.x].exchanges++ % 2];
  values[threadIdx.x] = value;
  Stop(-line);
  return values + threadIdx.x / kWarp * kWarp;
}

}  // namespace foothill::emulator

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's spelling
void __syncthreads(int line) { foothill::emulator::Stop(line); }

unsigned __ballot_sync(unsigned mask, bool vote, int line) {
  const uint64_t* votes = foothill::emulator::Exchange(mask, vote ? 1 : 0, line);
  unsigned ballot = 0;
  for (int lane = 0; lane < 32; ++lane) ballot |= static_cast<unsigned>(votes[lane]) << lane;
  return ballot;
}
// NOLINTEND(bugprone-reserved-identifier)
