#pragma once

#include <utility>

#include "cuda/event.h"
#include "cuda/ledger.h"
#include "plan/backend.h"

namespace foothill::cuda {

// Does nothing once CUDA has shut down and taken the receipts with it.
void SettleLedgers(Gpu& gpu);
// Settles the ledgers, and adds a failure of the GPU itself to the log.
void CollectFromGpu(Gpu& gpu, FailureLog& failures);

class EventMarker final : public Marker {
 public:
  EventMarker(EventPool& events, bool timed, Ledger::Place place)
      : event_(events, timed), place_(std::move(place)) {}

  cudaError_t Record(cudaStream_t stream) { return event_.Record(stream); }
  cudaEvent_t event() const { return event_.handle(); }
  const Ledger::Place& place() const { return place_; }

  bool Reached() const override;
  void Wait() const override;
  void CollectFailures(FailureLog& failures) const override;
  Status MillisecondsSince(const Marker& start, float* milliseconds) const override;

 private:
  PooledEvent event_;
  const Ledger::Place place_;
};

}  // namespace foothill::cuda
