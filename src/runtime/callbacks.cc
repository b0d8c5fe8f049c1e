#include "runtime/callbacks.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "runtime/backlog.h"
#include "runtime/graph.h"

namespace foothill {
namespace {

// How long a thread may take to start its next callback, and to end one, before those who wait for
// it at a teardown give up.
constexpr std::chrono::seconds kMostTimeToStart{1};
constexpr std::chrono::seconds kMostTimeToEnd{30};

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
  // A synchronisation does not wait for non-blocking callbacks, so their thread gets time here.
  const auto is_its = [&](const Call& call) { return call.stream == stream.id() && !call.running; };
  AwaitCalls(is_its, [&] { stream.Drain(); });
  std::unique_lock lock(mutex_);
  const auto left =
      std::count_if(calls_.begin(), calls_.end(), [&](const auto& call) { return is_its(*call); });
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

void Callbacks::AwaitBlocking(const std::function<void()>& drain) {
  AwaitCalls([](const Call& call) { return call.due && call.returned; }, drain);
}

void Callbacks::AwaitCalls(const std::function<bool(const Call&)>& test,
                           const std::function<void()>& drain) {
  // Those that other threads submit meanwhile do not count, or this might never end.
  const uint64_t last = submitted_;
  while (true) {
    const uint64_t ended = ended_;
    drain();
    std::unique_lock lock(mutex_);
    bool any_older = false;
    const auto awaited = std::find_if(calls_.begin(), calls_.end(), [&](const auto& call) {
      any_older |= call->number <= last;
      return call->number <= last && test(*call) && !call->thread.IsCaller() &&
             !call->thread.Ended();
    });
    if (awaited == calls_.end()) {
      // A callback that ended during the drain may have released work that leads to another.
      if (ended_ == ended || !any_older) return;
      continue;
    }
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the list changes during a wait
    const std::shared_ptr<Call> call = *awaited;
    const auto is_over = [&] { return call->ended || !test(*call); };
    const auto keeps_thread_busy = [&](const auto& other) {
      return other->running && other->thread.id() == call->thread.id();
    };
    if (changed_.wait_for(lock, kMostTimeToStart, is_over)) continue;
    if (std::none_of(calls_.begin(), calls_.end(), keeps_thread_busy)) return;
    if (!changed_.wait_for(lock, kMostTimeToEnd, is_over)) return;
  }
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
      if ((*current)->running || !test(**current)) continue;
      (*current)->ended = true;
      cancelled.splice(cancelled.end(), calls_, current);
    }
    changed_.notify_all();
  }
  for (const auto& call : cancelled) {
    if (call->returned) Backlog::Open(*call->returned);
  }
}

Status Callbacks::Submit(aclrtCallback function, void* data, bool blocking, Stream& stream) {
  return Submit({function, data, stream.id()}, blocking, stream);
}

Status Callbacks::Submit(const Request& model, bool blocking, Stream& stream) {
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
  const auto call = std::make_shared<Call>(Call{model, stream.id(), *thread, ++submitted_});
  if (Observed()) call->place = std::make_shared<Gate>();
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
  FOOTHILL_TRY(stream.Submit(Notify{make_due}, {&stream}, call->place, call->returned));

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
    next = std::find_if(calls_.begin(), calls_.end(), [&](const auto& call) {
      return call->due && !call->running && call->thread.IsCaller();
    });
    return next != calls_.end() || !Serves(thread);
  });
  if (!in_time) {
    return {ACL_ERROR_RT_REPORT_TIMEOUT, "no callback is due; expected one within the timeout"};
  }
  if (next == calls_.end()) {
    return Error(ACL_ERROR_RT_THREAD_SUBSCRIBE, "thread ", thread,
                 " is subscribed to no stream; expected aclrtSubscribeReport first");
  }
  Call& call = **next;
  call.running = true;
  changed_.notify_all();
  lock.unlock();

  // Lets the stream go on however the callback ends.
  const auto end = [this, next](Call* ending) {
    Observe(&Observer::CallbackEnds);
    if (ending->returned) Backlog::Open(*ending->returned);
    Calls removed;
    const std::lock_guard guard(mutex_);
    ending->ended = true;
    ++ended_;
    removed.splice(removed.end(), calls_, next);
    changed_.notify_all();
  };
  const std::unique_ptr<Call, decltype(end)> running(&call, end);
  if (call.place) Observe(&Observer::CallbackStarts, *call.place, call.returned.get());
  call.function(call.data);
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
