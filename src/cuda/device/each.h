#pragma once

#include <cstdint>

#include "cuda/device/team.h"
#include "cuda/job.h"

// Starts a function that runs on the GPU. It copies what it uses, so it must use neither `this` nor
// the job. nvcc allows none in a generic lambda or in a function whose return type is deduced.
#define FOOTHILL_KERNEL_LAMBDA [=] __device__

// Kernels for work that is the same for each number of a range.
namespace foothill::cuda {

// Calls body(number) for this thread's share of the numbers below `count`.
template <class Body>
FOOTHILL_DEVICE void StrideOver(int64_t count, const Body& body) {
  for (int64_t number = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; number < count;
       number += int64_t{gridDim.x} * blockDim.x) {
    body(number);
  }
}

template <class Body>
struct EachArguments {
  int64_t count;
  Body body;
};

template <class Body>
__global__ void __launch_bounds__(kBlockThreads)
    EachNumber(const __grid_constant__ EachArguments<Body> a, Guard guard) {
  if (!guard.Stops()) StrideOver(a.count, a.body);
}

// Calls body(number) for each number below `count`, with neighbouring numbers on neighbouring
// threads.
template <class Body>
void ForEach(const Job& job, int64_t count, const Body& body) {
  job.Start(EachNumber<Body>, EachArguments<Body>{count, body}, DivideUp(count, kBlockThreads));
}

// The threads that work on one line. Those of a team that is left over get the last line again, but
// no share of it. All the threads of a block must make the same calls of Reduce and Sum.
struct Team {
  // Calls visit(i) for this thread's share of the numbers below `count`.
  template <class Visit>
  FOOTHILL_DEVICE void Share(int64_t count, const Visit& visit) const {
    for (int64_t i = teams.Member(); exists && i < count; i += teams.size()) visit(i);
  }
  // Whether this thread is the one that stores the line's result.
  FOOTHILL_DEVICE bool Leads() const { return exists && teams.Member() == 0; }

  template <class T, class Combine>
  FOOTHILL_DEVICE T Reduce(T value, T identity, const Combine& combine) const {
    return teams.Reduce(value, identity, combine);
  }
  template <class T>
  FOOTHILL_DEVICE T Sum(T value) const {
    return Reduce(value, T{}, [](T a, T b) { return a + b; });
  }

  Teams teams;
  int64_t line;
  bool exists;
};

template <class Body>
struct LineArguments {
  int64_t lines;
  Teams teams;
  Body body;
};

template <class Body>
__global__ void __launch_bounds__(kBlockThreads, 2)
    EachLine(const __grid_constant__ LineArguments<Body> a, Guard guard) {
  if (guard.Stops()) return;
  const int per_block = kBlockThreads >> a.teams.size_bits;
  for (int64_t first = int64_t{blockIdx.x} * per_block; first < a.lines;
       first += int64_t{gridDim.x} * per_block) {
    const int64_t line = first + a.teams.Number();
    a.body(Team{a.teams, Min(line, a.lines - 1), line < a.lines});
  }
}

// Calls body(team) on a team for each line. A team has `threads` members, rounded up to a power of
// two and at most a block. If the lines are `columns`, neighbouring threads serve different ones.
template <class Body>
void ForEachLine(const Job& job, int64_t lines, int64_t threads, const Body& body,
                 bool columns = false) {
  Teams teams;
  teams.across_bits = columns ? BitsFor(Min(lines, kWarp)) : 0;
  teams.size_bits = std::min(BitsFor(threads), BitsFor(kBlockThreads) - teams.across_bits);
  job.Start(EachLine<Body>, LineArguments<Body>{lines, teams, body},
            DivideUp(lines, kBlockThreads / teams.size()));
}

}  // namespace foothill::cuda
