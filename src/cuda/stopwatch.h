#pragma once

#include <memory>

#include "cuda/stream.h"
#include "plan/backend.h"

namespace foothill::cuda {

// Queues the Notify commands of one stream, and measures the durations that they ask for. A
// callback takes far longer than a short kernel, so kernels read the GPU's clock between the two
// calls. Events cannot serve, since a callback may not ask CUDA for their time.
class Stopwatch {
 public:
  explicit Stopwatch(CudaStream& stream) : stream_(stream) {}

  // The caller has entered the GPU.
  Status Add(const Notify& notify);

 private:
  std::shared_ptr<Receipt> ReadClock();
  void KeepUntilWritten(const std::shared_ptr<Receipt>& reading);

  CudaStream& stream_;
  std::shared_ptr<Receipt> start_;  // of the latest announcement, until its work has been queued
};

}  // namespace foothill::cuda
