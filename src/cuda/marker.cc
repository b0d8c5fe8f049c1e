#include "cuda/marker.h"

namespace foothill::cuda {

void SettleLedgers(Gpu& gpu) {
  if (Ledger::AnyIsOpen() && !IsExiting(gpu.Enter())) Ledger::SettleAll();
}

// CUDA does not say which work a fault belongs to. A kernel fault ends all work on the GPU anyway.
void CollectFromGpu(Gpu& gpu, FailureLog& failures) {
  SettleLedgers(gpu);
  const Status fault = gpu.TakeFailure();
  if (!fault.ok()) failures.Add(0, "work", fault.code(), fault.message());
}

bool EventMarker::Reached() const {
  if (!event_.Reached()) return false;
  SettleLedgers(event_.gpu());
  return true;
}

void EventMarker::Wait() const {
  Gpu& gpu = event_.gpu();
  if (gpu.Defer(gpu.Enter())) gpu.Defer(cudaEventSynchronize(event()));
  SettleLedgers(gpu);
}

void EventMarker::CollectFailures(FailureLog& failures) const {
  CollectFromGpu(event_.gpu(), failures);
}

Status EventMarker::MillisecondsSince(const Marker& start, float* milliseconds) const {
  const auto& other = static_cast<const EventMarker&>(start);
  Gpu& gpu = event_.gpu();
  if (&other.event_.gpu() != &gpu) {
    return {ACL_ERROR_INVALID_PARAM,
            "the events were recorded on different GPUs; expected one, since CUDA has no clock "
            "that they share"};
  }
  FOOTHILL_CUDA_TRY(gpu.Enter);
  FOOTHILL_CUDA_TRY(cudaEventElapsedTime, milliseconds, other.event(), event());
  return {};
}

}  // namespace foothill::cuda
