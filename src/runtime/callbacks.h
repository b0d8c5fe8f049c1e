#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "acl/acl_rt.h"
#include "base/status.h"
#include "plan/backend.h"
#include "runtime/command.h"
#include "runtime/stream.h"

namespace foothill {

// Which thread runs each stream's callbacks, and the callbacks that have not ended.
class Callbacks {
 public:
  Status Subscribe(uint64_t thread, const Stream& stream);
  // Refused while the stream has callbacks that its thread does not come to run. If that thread has
  // ended, they are dropped and the subscription ends despite the error.
  Status Unsubscribe(uint64_t thread, Stream& stream);
  // Ends the stream's subscription, if any. Callbacks that are due can still run.
  void Forget(const Stream& stream);
  // Drops the stream's callbacks. The blocking ones no longer stall it.
  void Cancel(const Stream& stream);
  // Drops only those that were held on the stream, after its held work was dropped.
  void CancelHeld(const Stream& stream);

  // Lets other threads run the blocking callbacks that they are coming to, so that a teardown does
  // not drop the work behind them.
  void AwaitBlocking(const std::function<void()>& drain);

  Status Submit(aclrtCallback function, void* data, bool blocking, Stream& stream);

  // Waits for one of the calling thread's callbacks to be due, and runs it.
  Status RunNext(const Deadline& deadline);

 private:
  struct Request {
    aclrtCallback function;
    void* data;
    int32_t stream;  // whose subscription it uses
  };
  struct Call : Request {
    int32_t target;  // the stream that it was submitted to, which in a replay may be another
    HostThread thread;
    uint64_t number;
    std::shared_ptr<Gate> returned = nullptr;  // null unless the call blocks its stream
    std::shared_ptr<Gate> place = nullptr;     // in the stream; null unless anything observes
    bool due = false;
    bool running = false;
    bool ended = false;
  };
  using Calls = std::list<std::shared_ptr<Call>>;

  Status Submit(const Request& model, bool blocking, Stream& stream);
  // Waits for the calls that pass the test, for as long as their threads make progress. `drain`
  // waits for the work that makes them due.
  void AwaitCalls(const std::function<bool(const Call&)>& test, const std::function<void()>& drain);
  void CancelIf(const std::function<bool(const Call&)>& test);
  Status GetThread(int32_t stream, std::optional<HostThread>* thread);
  bool Serves(uint64_t thread) const;

  std::atomic<uint64_t> submitted_{0};
  std::atomic<uint64_t> ended_{0};

  // Queues take this lock to say that a call is due, so no stream may be used while it is held.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<int32_t, HostThread> threads_;  // by stream id
  Calls calls_;                            // oldest first
};

}  // namespace foothill
