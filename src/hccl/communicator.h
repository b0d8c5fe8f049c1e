#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/status.h"
#include "cpu/execute.h"
#include "hccl/control.h"
#include "hccl/operation.h"
#include "hccl/transport.h"
#include "runtime/handles.h"
#include "runtime/runtime.h"

namespace foothill::hccl {

// Whoever is told when an operation has ended. It is called with no lock held.
class Completion {
 public:
  virtual ~Completion() = default;
  virtual void Finish(const Status& status) noexcept = 0;
};

// One rank of a communicator. Its thread runs the operations in the order of their calls, each once
// its stream has come to it.
class Communicator : public std::enable_shared_from_this<Communicator> {
 public:
  static constexpr HandleKind kKind = HandleKind::kCommunicator;

  struct Options {
    RootInfo root;
    int rank;
    int size;
    Timeouts timeouts;
    std::string name = {};
  };

  Communicator(Runtime& runtime, const Device& device, Options options);

  // Starts the thread. The result is ready when all ranks are connected, or that has failed.
  std::future<Status> Start();
  // Fails what has not finished, and waits for the thread but for no other rank.
  void Destroy();

  int rank() const { return options_.rank; }
  int size() const { return options_.size; }
  int device() const { return device_.id(); }
  const std::string& name() const { return options_.name; }
  bool has_other_ranks_here() const { return has_other_ranks_here_; }
  std::string NameOfRank() const { return control_->NameOf(rank()); }

  // Fails if the communicator has failed or was destroyed.
  Status CheckUsable() const;
  void Fail(Status failure) { static_cast<void>(control_->Fail(std::move(failure))); }

  // Held around Add and the submission to the stream, so that both see the calls in one order.
  std::mutex& submitting() { return submitting_; }
  // Unless it fails, `completion` is told of the operation's end.
  Status Add(Operation operation, std::shared_ptr<Completion> completion);
  // Lets the operation run, on the terms of CollectiveRun::Start.
  void MakeDue(const Completion& completion, const std::optional<Status>& spoiler);

 private:
  struct Job {
    Operation operation;
    std::shared_ptr<Completion> completion;
    std::optional<Clock::time_point> due = {};
    std::optional<Status> spoiler = {};
  };

  void Work(std::promise<Status>& started);
  Status Connect(std::unique_ptr<Transport>* transport);
  // Until the communicator fails or is destroyed.
  Status Serve(Transport* transport);
  // Waits until the first job is due. `*job` stays null if no more can run.
  Status AwaitJob(Job** job);
  void FinishFirstJob(const Status& status);
  void Interrupt();
  void Nudge();

  Runtime& runtime_;
  const Device& device_;
  const Options options_;
  std::shared_ptr<Control> control_;
  const cpu::Kernels* kernels_ = nullptr;
  bool has_other_ranks_here_ = false;
  bool staged_ = false;
  uint64_t device_failure_ = 0;  // its number, once a job has failed
  std::mutex submitting_;

  // Queues take this lock to say that a job is due, so no gate may be opened while it is held.
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  Transport* transport_ = nullptr;
  bool interrupted_ = false;  // by a failure
  bool closed_ = false;       // by that, or by Destroy
  bool ended_ = false;        // the thread
};

}  // namespace foothill::hccl
