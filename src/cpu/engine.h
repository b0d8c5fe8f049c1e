#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "cpu/task.h"
#include "cpu/team.h"
#include "cpu/thread_pool.h"
#include "cpu/waiting.h"
#include "plan/backend.h"

namespace foothill::cpu {

// The one worker thread and the one pool that all queues share, so that no number of streams can
// oversubscribe the cores. The worker takes one task from each queue in turn, with any Notify that
// follows it. It starts when there is a task, and ends after a second without one, so that it keeps
// no process alive. It is never joined, so from the first task on the engine must not be destroyed.
class Engine {
 public:
  // The tasks of one queue. The counters may be read without a lock.
  class TaskQueue {
   public:
    explicit TaskQueue(int device) : device_(device) {}

    uint64_t added() const { return added_; }
    uint64_t finished() const { return finished_; }
    int64_t weight() const { return weight_; }

   private:
    friend class Engine;

    struct Entry {
      Task task;
      std::function<void()> announce;
      int64_t weight = 0;
      bool is_brief = false;
      uint64_t ticket = 0;  // rises through all queues
    };

    int device_;
    std::deque<Entry> entries_;  // a task stays here while it runs
    std::atomic<uint64_t> added_{0};
    std::atomic<uint64_t> finished_{0};
    std::atomic<int64_t> weight_{0};
  };

  // Throws std::bad_alloc.
  Engine();

  // `announce`, unless it is empty, is called right before the task runs.
  void Add(TaskQueue& queue, Task&& task, std::function<void()> announce);

  // Waits for a condition that finishing tasks make true. Without a deadline, the caller helps with
  // the work in the meantime. False if the deadline came first.
  template <class Condition>
  bool Wait(const Condition& condition, const Deadline& deadline = {}) {
    return condition() || Await(std::cref(condition), deadline);
  }

  // Waits until the worker is done with the queue, which may then be destroyed.
  void Retire(const TaskQueue& queue);

  // Waits for the tasks added so far to all of the device's queues.
  void Drain(int device);

 private:
  // The worker tests each sleeper's condition, so that it wakes none in vain.
  struct Sleeper {
    const std::function<bool()>& condition;
    Sleeper* next;
    std::condition_variable wake;
  };

  using Clock = std::chrono::steady_clock;

  bool Await(const std::function<bool()>& condition, const Deadline& deadline);
  bool Sleep(const std::function<bool()>& condition, const Deadline& deadline);
  void StartWorker();
  void Work();
  bool AwaitTask(std::unique_lock<std::mutex>& lock);
  void Finish(TaskQueue& queue);

  std::mutex mutex_;
  std::condition_variable work_;
  Team team_;
  std::unique_ptr<ThreadPool> threads_;
  Whereabouts client_;
  Clock::time_point client_seen_;  // when it last added a task, unless it has slept since
  bool started_ = false;
  std::vector<TaskQueue*> busy_;  // the queues that have tasks, in the order of their turns
  Sleeper* sleepers_ = nullptr;
  std::atomic<uint64_t> tickets_{0};
};

}  // namespace foothill::cpu
