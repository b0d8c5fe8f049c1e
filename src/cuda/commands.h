#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "base/status.h"
#include "cuda/job.h"
#include "plan/backend.h"

namespace foothill::cuda {

// The kernels and library calls of one launch, which Jobs record. They are queued only once all
// have their memory and are loaded, so that a launch which lacks memory can be tried again.
class Commands {
 public:
  // What the commands need of their stream.
  class Stream {
   public:
    virtual ~Stream() = default;

    virtual const GpuFacts& facts() const = 0;
    virtual cudaStream_t handle() const = 0;
    // The memory may be released as soon as the work that uses it is queued.
    virtual Status Allocate(size_t bytes, Memory* memory) = 0;
    virtual Status Load(const void* kernel) = 0;
    // Gives the launch a number that no other has had.
    virtual Status OpenFindings(Findings** findings, uint64_t* number) = 0;
  };

  Commands(Stream& stream, Launch& launch, const Guard& guard)
      : stream_(stream), launch_(launch), guard_(guard) {}

  // The launch's number if it may fail or has a count, and else 0.
  uint64_t number() const { return number_; }

  Status Submit();

 private:
  friend class Job;

  struct Command {
    const void* kernel;  // null for a call
    std::function<cudaError_t(cudaStream_t)> launch;
    std::function<Status(cudaStream_t)> call;
  };
  struct Block {
    Memory memory;
    size_t bytes;
  };

  std::byte* Take(size_t bytes);
  void GiveBack(size_t mark);
  void Refuse(Status status);

  Stream& stream_;
  Launch& launch_;
  Guard guard_;
  Findings* findings_ = nullptr;
  uint64_t number_ = 0;
  Status status_;
  std::vector<Command> commands_;
  std::vector<Block> taken_;
  std::vector<Block> spare_;
};

}  // namespace foothill::cuda
