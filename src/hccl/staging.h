#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "base/status.h"
#include "hccl/operation.h"
#include "plan/backend.h"

namespace foothill::hccl {

// How a communicator's threads reach the program's buffers. Gloo moves the CPU back end's directly.
// A GPU's are *staged*: they pass through two pinned blocks, a piece at a time. Observers see none
// of this. Several threads may use it during one operation, at different offsets.
class Staging {
 public:
  static constexpr size_t kBlockBytes = size_t{8} << 20;

  // All ranks must cut their buffers alike, so all stage if any has to.
  Staging(Backend& backend, int ordinal, bool staged)
      : backend_(backend), ordinal_(ordinal), staged_(staged) {}

  bool staged() const { return staged_; }

  // Changes the operation's addresses to those that the methods below take, for as long as `kept`
  // is owned. Inputs that an output endangers are copied first.
  Status Prepare(Operation& operation, int rank, std::vector<Memory>& kept);

  // Sets `*host` to where the bytes can be read: where they are, or at `offset` in the first block.
  Status Fetch(std::byte* address, size_t bytes, size_t offset, std::byte** host);
  // Where to receive the bytes for `address`, to which they are then copied.
  std::byte* Landing(std::byte* address, size_t offset) const {
    return staged_ ? Scratch(offset) : address;
  }
  // In the second block, which reductions have even if nothing is staged.
  std::byte* Scratch(size_t offset) const { return blocks_.get() + kBlockBytes + offset; }

  // Either side may be the device's or the host's. It does nothing if they are the same.
  Status Copy(std::byte* to, const std::byte* from, size_t bytes);

 private:
  Status SnapshotInputs(Operation& operation, std::vector<Memory>& kept);

  Backend& backend_;
  const int ordinal_;
  const bool staged_;
  Memory blocks_;

  std::mutex mutex_;  // guards the queue
  std::atomic<bool> any_failed_{false};
  FailureLog failures_{&any_failed_};
  std::unique_ptr<Queue> queue_;
};

}  // namespace foothill::hccl
