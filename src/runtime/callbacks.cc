#include "runtime/callbacks.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "runtime/backlog.h"
#include "runtime/graph.h"

namespace foothill {
namespace {

// How long an unsubscription waits for the subscribed thread to start its next callback.
constexpr std::chrono::seconds kPatience{1};

// Lets the stream go on however the callback ends.
struct CallbackEnd {
  ~CallbackEnd() {
    Observe(&Observer::CallbackEnds);
    if (returned != nullptr) Backlog::Open(*returned);
  }

  Gate* returned;
};

}  // namespace

Status Callbacks::Subscribe(uint64_t thread, const Stream& stream) {
  const std::lock_guard lock(mutex_);
  const auto [entry, added] = threads_.try_emplace(stream.id(), thread);
  if (added) return {};
  return Error(ACL_ERROR_RT_STREAM_SUBSCRIBE, "stream is already subscribed by thread ",
               entry->second.id(), "; expected aclrtUnSubscribeReport first");
}

Status Callbacks::Unsubscribe(uint64_t thread, Stream& stream) {
  std::optional<HostThread> subscriber;
  FOOTHILL_TRY(GetThread(stream.id(), &subscriber));
  if (thread != subscriber->id()) {
    return Error(ACL_ERROR_RT_THREAD_SUBSCRIBE, "threadId is ", thread, "; expected ",
                 subscriber->id(), ", which subscribed to the stream");
  }
  const auto count = [&] {
    return std::count_if(calls_.begin(), calls_.end(),
                         [&](const auto& call) { return call->stream == stream.id(); });
  };
  std::unique_lock lock(mutex_);
  auto left = count();
  // A synchronisation does not wait for non-blocking callbacks, so their thread gets time here.
  while (left > 0 && !subscriber->IsCaller() && !subscriber->Ended()) {
    lock.unlock();
    stream.Drain();
    lock.lock();
    if (!changed_.wait_for(lock, kPatience, [&] { return count() < left; })) break;
    left = count();
  }
  if (left > 0 && !subscriber->Ended()) {
    return Error(ACL_ERROR_RT_STREAM_NOT_COMPLETE, "stream has ", left,
                 " callback(s) that have not run; expected aclrtProcessReport to run them first");
  }
  threads_.erase(stream.id());
  changed_.notify_all();
  lock.unlock();
  if (left == 0) return {};
  Cancel(stream);
  return Error(
      ACL_ERROR_RT_STREAM_NOT_COMPLETE, "the subscription has ended, but ", left,
      " callback(s) never ran, since their thread had ended; expected it to run them first");
}

void Callbacks::Forget(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  threads_.erase(stream.id());
  changed_.notify_all();
}

void Callbacks::Cancel(const Stream& stream) {
  CancelIf([&](const Call& call) { return call.stream == stream.id(); });
}

void Callbacks::CancelHeld(const Stream& stream) {
  CancelIf([&](const Call& call) { return call.target == stream.id() && !call.due; });
}

void Callbacks::CancelIf(const std::function<bool(const Call&)>& test) {
  Calls cancelled;
  {
    const std::lock_guard lock(mutex_);
    for (auto call = calls_.begin(); call != calls_.end();) {
      const auto current = call++;
      if (test(**current)) cancelled.splice(cancelled.end(), calls_, current);
    }
    changed_.notify_all();
  }
  for (const auto& call : cancelled) {
    if (call->returned) Backlog::Open(*call->returned);
  }
}

Status Callbacks::Submit(aclrtCallback function, void* data, bool blocking, Stream& stream) {
  return Submit({function, data, stream.id(), 0, 0, nullptr, nullptr}, blocking, stream);
}

Status Callbacks::Submit(const Call& model, bool blocking, Stream& stream) {
  std::optional<HostThread> thread;
  FOOTHILL_TRY(GetThread(model.stream, &thread));
  if (const std::shared_ptr<Graph> graph = stream.Capture()) {
    const auto check = [this, id = model.stream] {
      std::optional<HostThread> unused;
      return GetThread(id, &unused);
    };
    return graph->Add({check, [this, model, blocking](Stream& target) {
                         return Submit(model, blocking, target);
                       }});
  }
  const auto call = std::make_shared<Call>(model);
  call->target = stream.id();
  call->thread = thread->id();
  if (Observed()) {
    call->place = std::make_shared<Gate>();
    FOOTHILL_TRY(stream.Submit(Record{call->place}));
  }
  if (blocking) {
    call->returned = std::make_shared<Gate>();
    call->returned->thread = thread;
  }
  // The call is listed last, when nothing can fail, so that a refused one never runs.
  Calls entry = {call};
  const auto make_due = [this, call] {
    const std::lock_guard lock(mutex_);
    call->due = true;
    changed_.notify_all();
  };
  FOOTHILL_TRY(stream.Submit(Notify{make_due}, {&stream}, call->returned));

  std::unique_lock lock(mutex_);
  if (threads_.contains(call->stream)) {
    calls_.splice(calls_.end(), entry);
    changed_.notify_all();
    return {};
  }
  lock.unlock();
  if (call->returned) Backlog::Open(*call->returned);
  return {ACL_ERROR_RT_STREAM_NO_CB_REG,
          "another thread has just ended the stream's subscription; expected this call before "
          "aclrtUnSubscribeReport"};
}

Status Callbacks::RunNext(const Deadline& deadline) {
  const uint64_t thread = pthread_self();
  std::unique_lock lock(mutex_);
  Calls::iterator next;
  const bool in_time = WaitUntil(changed_, lock, deadline, [&] {
    next = std::find_if(calls_.begin(), calls_.end(),
                        [&](const auto& call) { return call->due && call->thread == thread; });
    return next != calls_.end() || !Serves(thread);
  });
  if (!in_time) {
    return {ACL_ERROR_RT_REPORT_TIMEOUT, "no callback is due; expected one within the timeout"};
  }
  if (next == calls_.end()) {
    return Error(ACL_ERROR_RT_THREAD_SUBSCRIBE, "thread ", thread,
                 " is subscribed to no stream; expected aclrtSubscribeReport first");
  }
  const std::shared_ptr<Call> call = std::move(*next);
  calls_.erase(next);
  changed_.notify_all();
  lock.unlock();

  if (call->place) Observe(&Observer::CallbackStarts, *call->place, call->returned.get());
  const CallbackEnd end{call->returned.get()};
  call->function(call->data);
  return {};
}

Status Callbacks::GetThread(int32_t stream, std::optional<HostThread>* thread) {
  const std::lock_guard lock(mutex_);
  const auto entry = threads_.find(stream);
  if (entry == threads_.end()) {
    return {ACL_ERROR_RT_STREAM_NO_CB_REG,
            "stream has no subscribed thread; expected aclrtSubscribeReport first"};
  }
  *thread = entry->second;
  return {};
}

bool Callbacks::Serves(uint64_t thread) const {
  return std::any_of(threads_.begin(), threads_.end(),
                     [&](const auto& entry) { return entry.second.id() == thread; });
}

}  // namespace foothill
