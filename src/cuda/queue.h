#pragma once

#include <list>
#include <memory>
#include <shared_mutex>

#include "cuda/gpu.h"
#include "plan/backend.h"

namespace foothill::cuda {

// The queues of one GPU. Each is a CUDA stream.
class Queues {
 public:
  Status Create(Gpu& gpu, FailureLog& failures, std::unique_ptr<Queue>* queue);
  void Drain();

 private:
  class Member;

  std::shared_mutex mutex_;
  std::list<Queue*> members_;
};

}  // namespace foothill::cuda
