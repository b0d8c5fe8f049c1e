#include "hccl/farewell.h"

#include <pthread.h>

#include <array>
#include <atomic>
#include <chrono>
#include <thread>

namespace foothill::hccl {
namespace {

constexpr std::chrono::seconds kMostTimePerTurn{1};

std::array<std::atomic<int>, 2> speakers;
std::atomic<int> due_turn{-1};

// It runs after the program's static destructors, which may still use a communicator.
[[gnu::destructor]] void AwaitFarewells() {
  for (const Farewell::Turn turn : {Farewell::kRanks, Farewell::kRoots}) {
    due_turn = turn;
    const auto deadline = std::chrono::steady_clock::now() + kMostTimePerTurn;
    while (speakers[turn] > 0 && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
}

}  // namespace

Farewell::Farewell(Turn turn) : turn_(turn) {
  [[maybe_unused]] static const int forgotten_by_forks = pthread_atfork(nullptr, nullptr, [] {
    for (std::atomic<int>& count : speakers) count = 0;
  });
  ++speakers[turn_];
}

Farewell::~Farewell() { --speakers[turn_]; }

bool Farewell::IsDue() const { return due_turn >= turn_; }

}  // namespace foothill::hccl
