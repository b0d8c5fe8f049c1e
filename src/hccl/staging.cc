#include "hccl/staging.h"

#include <cstring>
#include <utility>

namespace foothill::hccl {

Status Staging::Prepare(Operation& operation, int rank, std::vector<Memory>& kept) {
  const bool needs_scratch =
      operation.traits().reduces && operation.kind != Operation::Kind::kAllReduce;
  if (!blocks_ && (staged_ || needs_scratch)) {
    FOOTHILL_TRY(backend_.AllocateHost(2 * kBlockBytes, &blocks_));
  }
  if (staged_ && !queue_) FOOTHILL_TRY(backend_.CreateQueue(ordinal_, failures_, &queue_));
  // A queue finds the aliases itself.
  for (std::vector<Part>* side : {&operation.inputs, &operation.outputs}) {
    for (Part& part : *side) {
      if (staged_ || part.count == 0) continue;
      part.address = kept.emplace_back(backend_.AliasOf(part.address, part.bytes())).get();
    }
  }
  return HasEndangeredInput(operation, rank) ? SnapshotInputs(operation, kept) : Status();
}

// Parts that were adjacent stay so.
Status Staging::SnapshotInputs(Operation& operation, std::vector<Memory>& kept) {
  size_t bytes = 0;
  for (const Part& part : operation.inputs) bytes += part.bytes();
  FOOTHILL_TRY(backend_.AllocateHost(bytes, &kept.emplace_back()));
  std::byte* next = kept.back().get();
  for (Part& part : operation.inputs) {
    FOOTHILL_TRY(Copy(next, part.address, part.bytes()));
    part.address = std::exchange(next, next + part.bytes());
  }
  return {};
}

Status Staging::Fetch(std::byte* address, size_t bytes, size_t offset, std::byte** host) {
  *host = staged_ ? blocks_.get() + offset : address;
  return Copy(*host, address, bytes);
}

Status Staging::Copy(std::byte* to, const std::byte* from, size_t bytes) {
  if (to == from || bytes == 0) return {};
  if (!staged_) {
    std::memcpy(to, from, bytes);
    return {};
  }
  const std::lock_guard lock(mutex_);
  FOOTHILL_TRY(queue_->Add(CopyBytes{to, from, bytes, nullptr}, {}));
  queue_->Drain({});
  queue_->CollectFailures();
  return failures_.PeekUnreported();
}

}  // namespace foothill::hccl
