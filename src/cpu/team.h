#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "cpu/waiting.h"

namespace foothill::cpu {

// A leader and its helpers, each with a seat. The leader offers a job to the seats and starts on it
// at once. Whoever is done with a seat's pieces takes those of the others. The leader thus never
// waits for a helper that has not arrived, as when other programs have the cores.
//
// The client's thread needs a core too. While it submits work, the last seat's helper sleeps, and
// while it waits for that work, it takes the last seat itself as a guest.
//
// The process may end at any time, so no helper is joined, and a started team must not be
// destroyed.
class Team {
 public:
  // Does one piece. It must not throw.
  using Job = std::function<void(int64_t piece, int seat)>;

  explicit Team(int seats) : seats_(seats) {}

  // These three are for the leader. Start returns how many seats it has filled, with its own.
  int Start() noexcept;
  void Stop();
  // Runs `each` pieces for each of the first `seats` seats, of which there are two or more.
  void Run(int seats, int64_t each, const Job& job);

  // Whether the client is about to need the last seat's core.
  void LeaveCoreToClient(bool leaves);

  // Helps while jobs keep coming. Returns whether the condition came true in that time. Only the
  // leader, between jobs, may make it so.
  bool HelpUntil(const std::function<bool()>& condition);

  Whereabouts& leader() { return seats_[0].whereabouts; }

 private:
  enum class State : uint8_t { kIdle, kOffered, kTaken };

  struct alignas(128) Seat {
    std::atomic<State> state{State::kIdle};
    std::atomic<int64_t> begun{0};  // of its pieces
    // Whoever has taken the seat may read these.
    const Job* job = nullptr;
    int seats = 0;
    int64_t each = 0;

    alignas(128) Whereabouts whereabouts;
    Bell bell;
  };

  bool IsOffered(int seat) const { return seats_[seat].state == State::kOffered; }
  bool IsClients(int seat) const { return seat == last_ && (leaves_core_ || guests_ > 0); }
  bool IsWanted(int seat) const { return IsOffered(seat) && !IsClients(seat); }
  void CallBackLastHelper();
  bool Take(int seat);
  void Work(int seat);
  void Leave(int seat);
  void Help(int seat);

  std::vector<Seat> seats_;
  std::atomic<int> helpers_{0};  // that have not ended
  std::atomic<int> last_{0};     // of the seats that are filled
  std::atomic<bool> stopping_{false};
  std::atomic<bool> leaves_core_{false};
  std::atomic<int> guests_{0};
};

}  // namespace foothill::cpu
