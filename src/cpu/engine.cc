#include "cpu/engine.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "cpu/threads.h"

namespace foothill::cpu {
namespace {

// A client that has added a task within this time is likely to be preparing the next.
constexpr std::chrono::microseconds kClientsPace{200};

// About a millisecond. A longer task gets all the threads, since the client may pause at any time.
constexpr int64_t kBriefCost = int64_t{1} << 22;

constexpr std::chrono::seconds kMostIdleTime{1};

}  // namespace

Engine::Engine() : team_(WantedThreadCount()) {}

void Engine::Add(TaskQueue& queue, Task&& task, std::function<void()> announce) {
  const int64_t cost = CostOf(task);
  const int64_t weight = WeightOf(task, cost);
  const Clock::time_point now = Clock::now();
  client_.Note();
  std::unique_lock lock(mutex_, std::defer_lock);
  LockSoon(lock);
  client_seen_ = now;
  if (!started_) StartWorker();
  busy_.reserve(busy_.size() + 1);
  TaskQueue::Entry& entry = queue.entries_.emplace_back();
  entry = {std::move(task), std::move(announce), weight, cost < kBriefCost, ++tickets_};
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

bool Engine::Await(const std::function<bool()>& condition, const Deadline& deadline) {
  return (deadline ? SpinUntil(condition, team_.leader()) : team_.HelpUntil(condition)) ||
         Sleep(condition, deadline);
}

bool Engine::Sleep(const std::function<bool()>& condition, const Deadline& deadline) {
  std::unique_lock lock(mutex_);
  client_seen_ = {};
  team_.LeaveCoreToClient(false);
  Sleeper sleeper{condition, sleepers_, {}};
  sleepers_ = &sleeper;
  const bool met = WaitUntil(sleeper.wake, lock, deadline, std::cref(condition));
  Sleeper** link = &sleepers_;
  while (*link != &sleeper) link = &(*link)->next;
  *link = sleeper.next;
  return met;
}

void Engine::StartWorker() {
  if (!threads_) threads_ = std::make_unique<ThreadPool>(WantedThreadCount(), &team_);
  StartThread("foothill-cpu", [this] {
    threads_->set_size(team_.Start());
    NoteRefusedThreads(WantedThreadCount() - threads_->size());
    Work();
  });
  started_ = true;
}

void Engine::Work() {
  const bool fills_cores = threads_->size() >= CoreCount();
  std::unique_lock lock(mutex_);
  while (true) {
    const auto turn = std::find_if(busy_.begin(), busy_.end(), [](const TaskQueue* queue) {
      return CanRun(queue->entries_.front().task);
    });
    // A stamp is queued before anything awaits it, so no turn means no task at all.
    if (turn == busy_.end()) {
      if (AwaitTask(lock)) continue;
      team_.Stop();
      started_ = false;
      return;
    }
    TaskQueue& queue = **turn;
    TaskQueue::Entry& entry = queue.entries_.front();
    team_.LeaveCoreToClient(fills_cores && entry.is_brief &&
                            Clock::now() - client_seen_ < kClientsPace);
    lock.unlock();
    team_.leader().Note();
    if (entry.announce) entry.announce();
    Run(entry.task, threads_.get());
    entry.task = {};  // its memory is free before a waiter can look
    LockSoon(lock);
    Finish(queue);
  }
}

bool Engine::AwaitTask(std::unique_lock<std::mutex>& lock) {
  const uint64_t seen = tickets_;
  lock.unlock();
  SpinUntil([&] { return tickets_ != seen; }, client_);
  LockSoon(lock);
  return work_.wait_for(lock, kMostIdleTime, [this] { return !busy_.empty(); });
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
