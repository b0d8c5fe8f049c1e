// Streams and their callbacks.
#include <memory>
#include <utility>

#include "acl/acl_rt.h"
#include "api/entry.h"
#include "runtime/callbacks.h"
#include "runtime/graph.h"
#include "runtime/stream.h"

using namespace foothill;

namespace {

Status CheckNotCaptured(Stream& stream) {
  if (!stream.Capture()) return {};
  return Error(ACL_ERROR_RT_PARAM_INVALID, "stream ", stream.id(),
               " is being captured, so its work does not run; expected aclmdlRICaptureEnd first");
}

// Nothing could end a capture whose first stream is gone.
void AbandonCapture(Stream& stream) {
  const std::shared_ptr<Graph> graph = stream.Capture();
  if (!graph || graph->origin() != stream.id()) return;
  graph->End(/*abandoned=*/true);
  Handles<Graph>::Take(graph->handle());
}

Status CheckCurrentDevice(aclrtStream handle, const Stream& stream) {
  Status refusal;
  const Device* current = Runtime::BoundDevice();
  if (current != nullptr && current->id() != stream.device()) {
    Observe(&Observer::DestroysOtherDevicesStream, handle, stream, current->id(), &refusal);
  }
  return refusal;
}

aclError CreateStream(Call call, aclrtStream* handle, uint32_t flags) {
  return Enter(call, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckNotNull("stream", handle));
    FOOTHILL_TRY(CheckFlags("flag", flags, ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC,
                            "a combination of the ACL_STREAM_FAST_* flags"));
    Device* device = nullptr;
    FOOTHILL_TRY(runtime.GetCurrentDevice(&device));
    std::shared_ptr<Stream> stream;
    FOOTHILL_TRY(device->CreateStream(&stream));
    *handle = Handles<Stream>::Add(std::move(stream));
    return Status();
  });
}

aclError DestroyStream(Call call, aclrtStream handle, bool force) {
  return Enter(call, [&](Runtime& runtime) {
    std::shared_ptr<Stream> stream;
    FOOTHILL_TRY(Handles<Stream>::Find("stream", handle, &stream));
    if (Observed()) FOOTHILL_TRY(CheckCurrentDevice(handle, *stream));
    if (force) {
      AbandonCapture(*stream);
      runtime.DropStalled({&stream, 1});
      runtime.callbacks().Cancel(*stream);
    } else {
      FOOTHILL_TRY(CheckNotCaptured(*stream));
      Ticket ticket;
      FOOTHILL_TRY(stream->Await({}, &ticket));
    }
    Status failure = stream->ReportUnreported();
    runtime.callbacks().Forget(*stream);
    FOOTHILL_TRY(Handles<Stream>::Remove("stream", handle));
    return failure;
  });
}

aclError SynchronizeStream(Call call, aclrtStream handle, int32_t timeout) {
  return EnterStream(call, handle, [&](Runtime& /*runtime*/, Stream& stream) {
    Deadline deadline;
    FOOTHILL_TRY(MakeDeadline(timeout, &deadline));
    FOOTHILL_TRY(CheckNotCaptured(stream));
    return stream.Synchronize(deadline);
  });
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) { return CreateStream(__func__, stream, 0); }

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t flag) {
  return CreateStream(__func__, stream, flag);
}

aclError aclrtDestroyStream(aclrtStream stream) { return DestroyStream(__func__, stream, false); }

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return DestroyStream(__func__, stream, true);
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return SynchronizeStream(__func__, stream, -1);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return SynchronizeStream(__func__, stream, timeout);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return EnterStream(__func__, stream, [&](Runtime& /*runtime*/, Stream& found) {
    FOOTHILL_TRY(CheckNotNull("status", status));
    FOOTHILL_TRY(CheckNotCaptured(found));
    bool idle = false;
    Status failure = found.Query(&idle);
    *status = idle ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
    return failure;
  });
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId) {
  return EnterStream(__func__, stream, [&](Runtime& /*runtime*/, Stream& found) {
    FOOTHILL_TRY(CheckNotNull("streamId", streamId));
    *streamId = found.id();
    return Status();
  });
}

aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr attr,
                                 aclrtStreamAttrValue* value) {
  return EnterStream(__func__, stream, [&](Runtime& /*runtime*/, Stream& /*found*/) {
    FOOTHILL_TRY(CheckNotNull("value", value));
    if (attr == ACL_STREAM_ATTR_CACHE_OP_INFO) return Status();
    return Error(ACL_ERROR_API_NOT_SUPPORT, "attr is ", attr,
                 "; expected ACL_STREAM_ATTR_CACHE_OP_INFO (4), which is the only one provided");
  });
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return EnterStream(__func__, stream, [&](Runtime& /*runtime*/, Stream& found) {
    FOOTHILL_TRY(CheckFlags("mode", mode, ACL_STOP_ON_FAILURE, "0 or 1"));
    found.failures().set_stops(mode == ACL_STOP_ON_FAILURE);
    return Status();
  });
}

aclError aclrtSetStreamOverflowSwitch(aclrtStream stream, uint32_t flag) {
  return EnterStream(__func__, stream, [&](Runtime& /*runtime*/, Stream& /*stream*/) {
    return CheckFlags("flag", flag, 1, "0 or 1");
  });
}

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return EnterStream(__func__, stream, [&](Runtime& runtime, Stream& found) {
    return runtime.callbacks().Subscribe(threadId, found);
  });
}

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return EnterStream(__func__, stream, [&](Runtime& runtime, Stream& found) {
    return runtime.callbacks().Unsubscribe(threadId, found);
  });
}

aclError aclrtLaunchCallback(aclrtCallback fn, void* userData, aclrtCallbackBlockType blockType,
                             aclrtStream stream) {
  return EnterStream(__func__, stream, [&](Runtime& runtime, Stream& found) {
    FOOTHILL_TRY(CheckNotNull("fn", reinterpret_cast<const void*>(fn)));
    FOOTHILL_TRY(
        CheckEnum("blockType", blockType, ACL_CALLBACK_BLOCK, "an aclrtCallbackBlockType"));
    return runtime.callbacks().Submit(fn, userData, blockType == ACL_CALLBACK_BLOCK, found);
  });
}

aclError aclrtProcessReport(int32_t timeout) {
  return Enter(__func__, [&](Runtime& runtime) {
    Deadline deadline;
    FOOTHILL_TRY(MakeDeadline(timeout, &deadline));
    return runtime.callbacks().RunNext(deadline);
  });
}
