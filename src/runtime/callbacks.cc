#include "runtime/callbacks.h"

#include <pthread.h>

#include <algorithm>
#include <utility>

#include "runtime/backlog.h"
#include "runtime/graph.h"

namespace foothill {
namespace {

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
  const auto [entry, added] = threads_.emplace(stream.id(), thread);
  if (added) return {};
  return Error(ACL_ERROR_RT_STREAM_SUBSCRIBE, "stream is already subscribed by thread ",
               entry->second, "; expected aclrtUnSubscribeReport first");
}

Status Callbacks::Unsubscribe(uint64_t thread, const Stream& stream) {
  uint64_t subscriber = 0;
  FOOTHILL_TRY(GetThread(stream.id(), &subscriber));
  if (thread != subscriber) {
    return Error(ACL_ERROR_RT_THREAD_SUBSCRIBE, "threadId is ", thread, "; expected ", subscriber,
                 ", which subscribed to the stream");
  }
  Forget(stream);
  Cancel(stream);
  return {};
}

void Callbacks::Forget(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  threads_.erase(stream.id());
  changed_.notify_all();
}

void Callbacks::Cancel(int32_t stream) {
  Calls cancelled;
  {
    const std::lock_guard lock(mutex_);
    for (auto call = calls_.begin(); call != calls_.end();) {
      const auto current = call++;
      if ((*current)->stream == stream) cancelled.splice(cancelled.end(), calls_, current);
    }
    changed_.notify_all();
  }
  for (const auto& call : cancelled) {
    if (call->returned) Backlog::Open(*call->returned);
  }
}

Status Callbacks::Submit(aclrtCallback function, void* data, bool blocking, Stream& stream) {
  return Submit({function, data, stream.id(), 0, nullptr, nullptr}, blocking, stream);
}

Status Callbacks::Submit(const Call& model, bool blocking, Stream& stream) {
  const auto call = std::make_shared<Call>(model);
  FOOTHILL_TRY(GetThread(call->stream, &call->thread));
  if (const std::shared_ptr<Graph> graph = stream.Capture()) {
    return graph->Add(
        [this, model, blocking](Stream& target) { return Submit(model, blocking, target); });
  }
  if (Observed()) {
    call->place = std::make_shared<Gate>();
    FOOTHILL_TRY(stream.Submit(Record{call->place}));
  }
  if (blocking) {
    call->returned = std::make_shared<Gate>();
    call->returned->thread = call->thread;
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
  calls_.splice(calls_.end(), entry);
  changed_.notify_all();
  const bool unsubscribed_meanwhile = !threads_.contains(call->stream);
  lock.unlock();
  if (unsubscribed_meanwhile) Cancel(call->stream);
  return {};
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
  lock.unlock();

  if (call->place) Observe(&Observer::CallbackStarts, *call->place, call->returned.get());
  const CallbackEnd end{call->returned.get()};
  call->function(call->data);
  return {};
}

Status Callbacks::GetThread(int32_t stream, uint64_t* thread) {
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
                     [&](const auto& entry) { return entry.second == thread; });
}

}  // namespace foothill
