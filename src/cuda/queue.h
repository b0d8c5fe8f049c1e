#pragma once

#include <list>
#include <memory>
#include <shared_mutex>

#include "cuda/stream.h"
#include "plan/backend.h"

namespace foothill::cuda {

// The queues of one GPU. Each is a CUDA stream.
class Queues {
 public:
  Gpu& gpu() { return resources_.gpu; }

  Status Create(FailureLog& failures, std::unique_ptr<Queue>* queue);
  void Drain();
  // Destroys what finished work has left, and waits for nothing.
  void Reap();
  // Also gives that memory and the spare temporaries back to CUDA.
  void FreeSpareMemory();

 private:
  class Member;

  GpuResources resources_;
  std::shared_mutex mutex_;
  std::list<Member*> members_;
};

}  // namespace foothill::cuda
