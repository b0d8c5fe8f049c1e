#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <string>

#include "acl/acl_rt_types.h"
#include "base/status.h"

// How the checker and the tracer follow the runtime. While there is neither, a hook costs a branch.
namespace foothill {

class CallScope;
class Graph;
class Stream;
struct Allocation;
struct Instrumentation;
struct Gate;
struct Submission;
enum class HandleKind : uint8_t;

namespace observe {
struct Site;
}

// Any thread may call any hook, with any of the runtime's locks held. So a hook must not use a
// stream, an event or a handle table.
class Observer {
 public:
  explicit Observer(const char* name) : name_(name) {}
  virtual ~Observer() = default;

  // From now on it gets every hook, and must not be destroyed.
  void Attach() { next_ = first_.exchange(this); }
  static Observer* first() { return first_.load(std::memory_order_acquire); }
  Observer* next() const { return next_; }

  // Runs part of the observer's work. The program must not suffer if that runs out of memory, so
  // the observer then stops for good.
  template <class Work>
  void Guard(const Work& work) {
    try {
      if (!stopped()) work();
    } catch (const std::exception& error) {
      Stop(error.what());
    }
  }
  void Stop(const char* reason);
  bool stopped() const { return stopped_.load(std::memory_order_relaxed); }

  // The calls of the C interface.
  virtual void Entered(CallScope& /*call*/) {}  // with none of the runtime's locks held
  virtual void Failed(aclError /*code*/, const char* /*message*/) {}
  virtual void Returned(const CallScope& /*call*/) {}
  virtual void Finalized() {}

  // Handles.
  virtual void Created(HandleKind /*kind*/, const void* /*handle*/) {}
  virtual void Destroyed(HandleKind /*kind*/, const void* /*handle*/) {}
  virtual void UsedStale(HandleKind /*kind*/, const char* /*name*/, const void* /*handle*/) {}

  // Memory, of every Allocation::Kind.
  virtual void Allocated(const Allocation& /*block*/) {}
  virtual void Freed(const Allocation& /*block*/) {}
  virtual void FreedUnknown(const void* /*address*/) {}
  // The device's memory in use has changed by `bytes`.
  virtual void Counted(int /*device*/, int64_t /*bytes*/) {}
  // Lets go of any freed memory that the observer holds.
  virtual void GiveBack() {}
  virtual void EnabledPeer(int /*device*/, int /*peer*/) {}

  // Work is vetted before anything is done about it. `kind` is what a copy was declared to be.
  virtual void CheckSubmission(const Submission& /*work*/, aclrtMemcpyKind /*kind*/,
                               Status* /*refusal*/) {}
  // The commands of one stream come in their order.
  virtual void Submitting(const Submission& /*submission*/, Instrumentation* /*instrumentation*/) {}
  // Instead of that, while the stream is captured. Replays pass `*site` on.
  virtual void Capturing(const Submission& /*submission*/, const Graph& /*graph*/,
                         const observe::Site** /*site*/) {}

  // A capture is `global` if its mode is. It ends on the stream that began it, or is abandoned.
  virtual void CaptureBegan(const Graph& /*graph*/, bool /*global*/) {}
  virtual void CaptureEnded(const Graph& /*graph*/, bool /*abandoned*/) {}

  // Calls that a device may refuse. The runtime itself refuses the first.
  virtual void LacksWorkspace(uint64_t /*asked*/, const void* /*workspace*/, uint64_t /*given*/) {}
  virtual void CheckRegistration(const void* /*address*/, Status* /*refusal*/) {}
  virtual void DestroysOtherDevicesStream(const void* /*handle*/, const Stream& /*stream*/,
                                          int /*current_device*/, Status* /*refusal*/) {}
  // The last reset of a real device releases its memory.
  virtual void WasReset(int /*device*/) {}
  virtual void WasSet(int /*device*/) {}
  // Before Freed, or in its place if aclFinalize has released the block.
  virtual void FreesDeviceMemory(const void* /*address*/) {}

  // The program has learnt that work is over. Waits that it did not ask for do not count.
  virtual void Passed(const Gate& /*gate*/) {}
  virtual void Synchronized(const Stream& /*stream*/) {}
  virtual void Drained(int /*device*/) {}
  // The stream is destroyed, or its held work has been dropped.
  virtual void Ended(const Stream& /*stream*/) {}
  // Around a callback, on its thread. `returned` is null unless it blocks its stream.
  virtual void CallbackStarts(const Gate& /*place*/, const Gate* /*returned*/) {}
  virtual void CallbackEnds() {}

 private:
  static inline std::atomic<Observer*> first_{nullptr};

  const char* name_;
  std::atomic<Observer*> next_{nullptr};
  std::atomic<bool> stopped_{false};
};

// The benchmark builds a library without hooks, to measure what they cost.
#ifdef FOOTHILL_WITHOUT_HOOKS
constexpr bool Observed() { return false; }
#else
inline bool Observed() { return __builtin_expect(Observer::first() != nullptr, 0); }
#endif

template <class Hook, class... Arguments>
[[gnu::noinline]] void TellObservers(Hook hook, Arguments&&... arguments) {
  for (Observer* observer = Observer::first(); observer != nullptr; observer = observer->next()) {
    observer->Guard([&] { (observer->*hook)(arguments...); });
  }
}

// Calls a hook of every observer. It does not throw.
template <class Hook, class... Arguments>
void Observe(Hook hook, const Arguments&... arguments) {
  if (Observed()) TellObservers(hook, arguments...);
}

// The name of a C function, in one or two parts.
struct Call {
  // NOLINTNEXTLINE(google-explicit-constructor): most callers pass just __func__.
  Call(const char* first, const char* second = "") : stem(first), suffix(second) {}

  const char* stem;
  const char* suffix;
};

// A call of the C interface that is in progress.
class CallScope {
 public:
  explicit CallScope(Call call) : call_(call) {}
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope() {
    if (begun_) [[unlikely]] {
      End();
    }
  }

  // Makes it the thread's current call, if anything observes.
  void Begin() {
    if (Observed()) BeginObserved();
  }

  // A call with no name if there is none, as when it began before the observers did.
  static CallScope& Current();

  Call call() const { return call_; }
  // The tracer sets this.
  std::chrono::steady_clock::time_point& start() { return start_; }
  std::chrono::steady_clock::time_point start() const { return start_; }
  // Where the program made the call. Null until the checker has needed it.
  const observe::Site*& site() { return site_; }
  // The Python frames that made the call, if the checker has found any. The text lasts for good.
  const std::string*& python_stack() { return python_stack_; }

 private:
  void BeginObserved();
  void End();

  Call call_;
  bool begun_ = false;
  CallScope* outer_ = nullptr;
  const observe::Site* site_ = nullptr;
  const std::string* python_stack_ = nullptr;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace foothill
