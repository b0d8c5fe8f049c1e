#include "cpu/engine.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "cpu/threads.h"

namespace foothill::cpu {
namespace {

// Any longer, and the waiter takes a core from the pool that it is waiting for.
constexpr std::chrono::microseconds kSpin{5};

constexpr std::chrono::seconds kMostIdleTime{1};

}  // namespace

void Engine::Add(TaskQueue& queue, Task&& task, std::function<void()> announce) {
  const int64_t weight = WeightOf(task);
  std::unique_lock lock(mutex_);
  if (!started_) StartWorker();
  busy_.reserve(busy_.size() + 1);
  TaskQueue::Entry& entry = queue.entries_.emplace_back();
  entry = {std::move(task), std::move(announce), weight, ++tickets_};
  queue.weight_ += weight;
  ++queue.added_;
  if (queue.entries_.size() > 1) return;
  busy_.push_back(&queue);
  lock.unlock();
  work_.notify_one();
}

void Engine::Retire(const TaskQueue& queue) {
  const auto empty = [&] { return queue.entries_.empty(); };
  Sleep(std::cref(empty), {});
}

void Engine::Drain(int device) {
  const uint64_t last = tickets_;
  const auto drained = [&] {
    return std::none_of(busy_.begin(), busy_.end(), [&](const TaskQueue* queue) {
      return queue->device_ == device && queue->entries_.front().ticket <= last;
    });
  };
  Sleep(std::cref(drained), {});
}

bool Engine::Spin(const std::function<bool()>& condition) {
  const auto end = std::chrono::steady_clock::now() + kSpin;
  while (std::chrono::steady_clock::now() < end) {
    if (condition()) return true;
  }
  return false;
}

bool Engine::Sleep(const std::function<bool()>& condition, const Deadline& deadline) {
  std::unique_lock lock(mutex_);
  Sleeper sleeper{condition, sleepers_, {}};
  sleepers_ = &sleeper;
  const bool met = WaitUntil(sleeper.wake, lock, deadline, std::cref(condition));
  Sleeper** link = &sleepers_;
  while (*link != &sleeper) link = &(*link)->next;
  *link = sleeper.next;
  return met;
}

void Engine::StartWorker() {
  if (!threads_) threads_ = std::make_unique<ThreadPool>(ThreadPool::DefaultSize());
  StartThread("foothill-cpu", [this] {
    // Asked last, since the scratch and this thread take memory too.
    threads_->set_size(1 + CountAllowedThreads(threads_->capacity() - 1));
    threads_->Split(threads_->size(), 1,
                    [](int64_t, int64_t, std::byte*) {});  // starts the others now
    Work();
  });
  started_ = true;
}

void Engine::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    const auto turn = std::find_if(busy_.begin(), busy_.end(), [](const TaskQueue* queue) {
      return CanRun(queue->entries_.front().task);
    });
    // A stamp is queued before anything awaits it, so no turn means no task at all.
    if (turn == busy_.end()) {
      if (work_.wait_for(lock, kMostIdleTime, [this] { return !busy_.empty(); })) continue;
      started_ = false;
      return;
    }
    TaskQueue& queue = **turn;
    Task& task = queue.entries_.front().task;
    const std::function<void()>& announce = queue.entries_.front().announce;
    lock.unlock();
    if (announce) announce();
    Run(task, threads_.get());
    task = {};  // its memory is free before a waiter can look
    lock.lock();
    Finish(queue);
  }
}

void Engine::Finish(TaskQueue& queue) {
  const int64_t weight = queue.entries_.front().weight;
  queue.entries_.pop_front();
  queue.weight_ -= weight;
  ++queue.finished_;
  const auto place = std::find(busy_.begin(), busy_.end(), &queue);
  if (!queue.entries_.empty() && std::holds_alternative<Notify>(queue.entries_.front().task.work)) {
    std::rotate(busy_.begin(), place, place + 1);
  } else {
    std::rotate(place, place + 1, busy_.end());
  }
  if (queue.entries_.empty()) busy_.pop_back();
  for (Sleeper* sleeper = sleepers_; sleeper != nullptr; sleeper = sleeper->next) {
    if (sleeper->condition()) sleeper->wake.notify_one();
  }
}

}  // namespace foothill::cpu
