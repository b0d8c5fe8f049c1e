#include "cpu/team.h"

#include <exception>
#include <thread>

namespace foothill::cpu {

int Team::Start() noexcept {
  leader().Note();
  stopping_ = false;
  int filled = 1;
  try {
    for (; filled < std::ssize(seats_); ++filled) {
      std::thread([this, filled] { Help(filled); }).detach();
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads will do
  }
  helpers_ = last_ = filled - 1;
  return filled;
}

void Team::Stop() {
  stopping_ = true;
  for (int seat = 1; seat <= last_; ++seat) seats_[seat].bell.Ring();
  const auto have_ended = [this] { return helpers_ == 0; };
  while (!have_ended()) seats_[0].bell.SleepUnless(have_ended);
}

void Team::LeaveCoreToClient(bool leaves) {
  if (leaves_core_ == leaves) return;
  leaves_core_ = leaves;
  CallBackLastHelper();
}

void Team::CallBackLastHelper() {
  const int seat = last_;
  if (IsWanted(seat)) seats_[seat].bell.Ring();
}

void Team::Run(int seats, int64_t each, const Job& job) {
  leader().Note();
  for (int seat = 0; seat < seats; ++seat) {
    Seat& its = seats_[seat];
    its.begun.store(0, std::memory_order_relaxed);
    its.job = &job;
    its.seats = seats;
    its.each = each;
  }
  // The last comes first, since each helper wakes later ones.
  for (int seat = seats - 1; seat > 0; --seat) seats_[seat].state = State::kOffered;
  Work(0);
  for (int seat = 1; seat < seats; ++seat) {
    Seat& its = seats_[seat];
    State offered = State::kOffered;
    if (its.state.compare_exchange_strong(offered, State::kIdle)) continue;
    const auto has_left = [&its] { return its.state == State::kIdle; };
    if (SpinUntil(has_left, its.whereabouts)) continue;
    while (!has_left()) seats_[0].bell.SleepUnless(has_left);
  }
}

bool Team::Take(int seat) {
  State offered = State::kOffered;
  if (!seats_[seat].state.compare_exchange_strong(offered, State::kTaken)) return false;
  seats_[seat].whereabouts.Note();
  return true;
}

void Team::Work(int seat) {
  const Seat& own = seats_[seat];
  for (int next = 2 * seat + 1; next <= 2 * seat + 2 && next < own.seats; ++next) {
    if (!IsClients(next)) seats_[next].bell.Ring();
  }
  for (int i = 0; i < own.seats; ++i) {
    const int owner = (seat + i) % own.seats;
    std::atomic<int64_t>& begun = seats_[owner].begun;
    while (begun.load(std::memory_order_relaxed) < own.each) {
      const int64_t piece = begun.fetch_add(1, std::memory_order_relaxed);
      if (piece < own.each) (*own.job)(owner * own.each + piece, seat);
    }
  }
}

void Team::Leave(int seat) {
  seats_[seat].state = State::kIdle;
  seats_[0].bell.Ring();
}

void Team::Help(int seat) {
  const auto is_called = [&] { return IsOffered(seat) || stopping_; };
  while (!stopping_) {
    if (Take(seat)) {
      Work(seat);
      Leave(seat);
    }
    if (IsClients(seat)) {
      seats_[seat].bell.SleepUnless([&] { return stopping_ || IsWanted(seat); });
    } else if (!SpinUntil([&] { return is_called() || IsClients(seat); }, leader())) {
      seats_[seat].bell.SleepUnless(is_called);
    }
  }
  --helpers_;
  seats_[0].bell.Ring();
}

bool Team::HelpUntil(const std::function<bool()>& condition) {
  const int seat = last_;
  if (seat == 0) return SpinUntil(condition, leader());
  ++guests_;
  bool met = false;
  while (!met && SpinUntil([&] { return (met = condition()) || IsOffered(seat); }, leader())) {
    if (met || !Take(seat)) continue;
    // The job may be one that began after the condition came true.
    met = condition();
    if (!met) Work(seat);
    Leave(seat);
  }
  --guests_;
  CallBackLastHelper();
  return met;
}

}  // namespace foothill::cpu
