#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/status.h"
#include "cpu/execute.h"
#include "hccl/control.h"
#include "hccl/operation.h"
#include "hccl/staging.h"
#include "hccl/transport.h"

namespace foothill::hccl {

// Runs one rank's operations, one at a time, by handing pieces of their buffers to the transport.
class Runner {
 public:
  // The transport is null if there is only one rank.
  Runner(Control& control, Transport* transport, Staging& staging, const cpu::Kernels& kernels);

  // A failure is the communicator's first, and all ranks have been told of it.
  Status Run(Operation operation, Clock::time_point deadline);

 private:
  using Requests = std::vector<std::unique_ptr<Transport::Request>>;

  // Calls `work`, and fails the communicator if that fails.
  template <class Work>
  Status OrFail(const Operation& operation, const Work& work);

  Status Dispatch(const Operation& operation);
  Status Agree(const Operation& operation);
  Status CopyOwnParts(const Operation& operation);

  // Gloo's algorithms, on one buffer or on adjacent parts of equal size.
  Status Reduce(const Operation& operation);
  Status Broadcast(const Operation& operation);
  Status MoveEqualParts(const Operation& operation);

  // Gloo's sends and receives, since its own forms of these take no displacements.
  Status ReduceScatter(const Operation& operation);
  Status MoveUnequalParts(const Operation& operation);
  Status SendAndReceive(const Operation& operation);
  Status SendAndReceiveWith(int peer, std::span<const Part> sends, std::span<const Part> receives);
  // At most one part goes to each peer, and at most one comes from each.
  Status Transfer(std::span<const Part> sends, std::span<const Part> receives);
  Status SendPieces(std::span<const Part> sends, size_t offset, size_t piece, Requests& requests);

  // A side's parts for the other ranks.
  std::vector<Part> ForPeers(const std::vector<Part>& side) const;
  size_t PieceUnlessDirect(size_t piece) const { return staging_.staged() ? piece : SIZE_MAX; }

  Control& control_;
  Transport* const transport_;
  Staging& staging_;
  const cpu::Kernels& kernels_;
  const int rank_;
  const int size_;
  const size_t slice_;     // each rank's share of a block
  uint64_t finished_ = 0;  // collectives, without sends and receives
};

}  // namespace foothill::hccl
