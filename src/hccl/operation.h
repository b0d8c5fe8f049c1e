#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/address_range.h"
#include "base/status.h"
#include "hccl/hccl_types.h"

namespace foothill::hccl {

// The name without HCCL's prefix, such as FP32 or SUM. Null if the number is none.
const char* NameOf(HcclDataType type);
const char* NameOf(HcclReduceOp op);
size_t SizeOf(HcclDataType type);

// Adjacent elements that go to one rank, or come from one.
struct Part {
  size_t bytes() const { return count * SizeOf(type); }
  AddressRange range() const { return AddressRange::Of(address, bytes()); }

  int peer;
  std::byte* address;
  uint64_t count;
  HcclDataType type;
  const char* name;     // of the argument
  const void* pointer;  // as the program gave it
};

// One rank's share of a collective, or its batch of sends and receives.
struct Operation {
  enum class Kind : int32_t {
    kNone,
    kAllReduce,
    kReduce,
    kReduceScatter,
    kReduceScatterV,
    kBroadcast,
    kAllGather,
    kAllGatherV,
    kScatter,
    kAllToAll,
    kAllToAllV,
    kAllToAllVC,
    kBarrier,
    kSendRecv,
  };

  struct Traits {
    const char* name;  // of the C function
    bool reduces;
    bool has_root;
    bool uneven;  // whether each pair of ranks has counts of its own
  };
  static const Traits& TraitsOf(Kind kind);
  const Traits& traits() const { return TraitsOf(kind); }

  Kind kind = Kind::kNone;
  HcclDataType type = HCCL_DATA_TYPE_INT8;
  uint64_t count = 0;  // of each part, unless the kind is uneven
  HcclReduceOp op = HCCL_REDUCE_SUM;
  int root = 0;
  // A side has a part for each rank, or a single one whose peer is this rank, or none if the rank
  // does not use it. A batch has its items in order.
  std::vector<Part> inputs = {};
  std::vector<Part> outputs = {};
};

// Of a collective's side that is not empty. A single part stands for every rank.
inline const Part& PartFor(const std::vector<Part>& side, int peer) {
  return side[side.size() > 1 ? peer : 0];
}

// Refuses outputs that overlap each other, and parts for `rank` itself that do not match.
Status CheckParts(const Operation& operation, int rank);

// Whether an output might be written while an input that it overlaps is still needed. A collective
// in place, whose own input is exactly its own output, is safe.
bool HasEndangeredInput(const Operation& operation, int rank);

}  // namespace foothill::hccl
