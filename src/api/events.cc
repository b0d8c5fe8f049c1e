#include <functional>
#include <memory>

#include "acl/acl_rt.h"
#include "api/entry.h"
#include "runtime/event.h"

using namespace foothill;

namespace {

aclError CreateEvent(Call call, aclrtEvent* handle, uint32_t flags) {
  return Enter(call, [&] {
    constexpr uint32_t kKnown = ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS |
                                ACL_EVENT_TIME_LINE | ACL_EVENT_EXTERNAL;
    FOOTHILL_TRY(CheckNotNull("event", handle));
    FOOTHILL_TRY(CheckFlags("flag", flags, kKnown, "a combination of the ACL_EVENT_* flags"));
    *handle = Handles<Event>::Add(std::make_shared<Event>((flags & ACL_EVENT_EXTERNAL) != 0));
    return Status();
  });
}

template <class Body>
aclError WithEventAndStream(Call call, aclrtEvent event, aclrtStream stream, const Body& body) {
  return EnterStream(call, stream, [&](Runtime& /*runtime*/, Stream& found_stream) {
    std::shared_ptr<Event> found_event;
    FOOTHILL_TRY(Handles<Event>::Find("event", event, &found_event));
    return std::invoke(body, *found_event, found_stream);
  });
}

template <class Answer>
aclError Query(Call call, aclrtEvent handle, Status (Event::*question)(bool*) const, Answer* status,
               Answer yes, Answer no) {
  return EnterObject<Event>(call, "event", handle, [&](Event& event) {
    FOOTHILL_TRY(CheckNotNull("status", status));
    FOOTHILL_TRY(event.CheckNotCaptured());
    bool complete = false;
    Status failure = (event.*question)(&complete);
    *status = complete ? yes : no;
    return failure;
  });
}

}  // namespace

aclError aclrtCreateEvent(aclrtEvent* event) { return CreateEvent(__func__, event, 0); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return CreateEvent(__func__, event, flag);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return CreateEvent(__func__, event, flag);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Enter(__func__, [&] { return Handles<Event>::Remove("event", event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return WithEventAndStream(__func__, event, stream, &Event::RecordOn);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return WithEventAndStream(__func__, event, stream, &Event::WaitOn);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return WithEventAndStream(__func__, event, stream, &Event::ResetOn);
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return EnterObject<Event>(__func__, "event", event,
                            [](Event& found) { return found.Synchronize(); });
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  return Query(__func__, event, &Event::Query, status, ACL_EVENT_STATUS_COMPLETE,
               ACL_EVENT_STATUS_NOT_READY);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return Query(__func__, event, &Event::Query, status, ACL_EVENT_RECORDED_STATUS_COMPLETE,
               ACL_EVENT_RECORDED_STATUS_NOT_READY);
}

aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status) {
  return Query(__func__, event, &Event::QueryWait, status, ACL_EVENT_WAIT_STATUS_COMPLETE,
               ACL_EVENT_WAIT_STATUS_NOT_READY);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return EnterObject<Event>(__func__, "startEvent", startEvent, [&](Event& start) {
    FOOTHILL_TRY(CheckNotNull("ms", ms));
    std::shared_ptr<Event> end;
    FOOTHILL_TRY(Handles<Event>::Find("endEvent", endEvent, &end));
    return Event::ElapsedMilliseconds(start, *end, ms);
  });
}
