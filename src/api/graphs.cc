#include <memory>

#include "acl/acl_mdl.h"
#include "api/entry.h"
#include "runtime/backlog.h"
#include "runtime/graph.h"

using namespace foothill;

namespace {

Status FindFinished(aclmdlRI handle, std::shared_ptr<Graph>* graph) {
  FOOTHILL_TRY(Handles<Graph>::Find("modelRI", handle, graph));
  if (!(*graph)->capturing()) return {};
  return Error(ACL_ERROR_RT_PARAM_INVALID, "modelRI is still capturing stream ", (*graph)->origin(),
               "; expected aclmdlRICaptureEnd first");
}

}  // namespace

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  return EnterStream(__func__, stream, [&](Runtime& runtime, Stream& found) {
    FOOTHILL_TRY(
        CheckEnum("mode", mode, ACL_MODEL_RI_CAPTURE_MODE_RELAXED, "an aclmdlRICaptureMode"));
    return Graph::Begin(runtime.addresses(), found, mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL);
  });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status,
                                aclmdlRI* modelRI) {
  return EnterStream(__func__, stream, [&](Runtime& /*runtime*/, Stream& found) {
    const std::shared_ptr<Graph> graph = found.Capture();
    if (status != nullptr) {
      *status = graph ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
    }
    if (modelRI != nullptr) *modelRI = graph ? graph->handle() : nullptr;
    return status != nullptr ? Status() : CheckNotNull("modelRI", modelRI);
  });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
  return EnterStream(__func__, stream, [&](Runtime& /*runtime*/, Stream& found) {
    FOOTHILL_TRY(CheckNotNull("modelRI", modelRI));
    const std::shared_ptr<Graph> graph = found.Capture();
    if (!graph) {
      return Error(ACL_ERROR_RT_PARAM_INVALID, "stream ", found.id(),
                   " is not being captured; expected aclmdlRICaptureBegin first");
    }
    if (graph->origin() != found.id()) {
      return Error(ACL_ERROR_RT_PARAM_INVALID, "stream ", found.id(),
                   " was drawn into the capture by an event; expected stream ", graph->origin(),
                   ", which began it");
    }
    graph->End(/*abandoned=*/false);
    *modelRI = graph->handle();
    return Status();
  });
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
  return EnterStream(__func__, stream, [&](Runtime& runtime, Stream& found) {
    std::shared_ptr<Graph> graph;
    FOOTHILL_TRY(FindFinished(modelRI, &graph));
    FOOTHILL_TRY(graph->Replay(*runtime.FindDevice(found.device()), found));
    return runtime.settings().blocking_launches ? found.EndBlockingLaunch() : Status();
  });
}

aclError aclmdlRIDestroy(aclmdlRI modelRI) {
  return Enter(__func__, [&](Runtime& runtime) {
    std::shared_ptr<Graph> graph;
    FOOTHILL_TRY(FindFinished(modelRI, &graph));
    // Replays may use blocks that only the graph still keeps.
    Backlog::Keep(Memory(graph, nullptr));
    runtime.Drain();
    return Handles<Graph>::Remove("modelRI", modelRI);
  });
}
