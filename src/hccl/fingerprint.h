#pragma once

#include <cstdint>
#include <string>

#include "hccl/hccl_types.h"
#include "hccl/operation.h"

namespace foothill::hccl {

// What two ranks compare before any data moves between them, since Gloo would abort the process or
// accept a short message if they disagreed.
struct Fingerprint {
  // One direction between the two, for an uneven kind.
  struct Leg {
    static Leg Of(const Part* part) {
      return part != nullptr ? Leg{1, part->type, part->count} : Leg();
    }
    bool operator==(const Leg&) const = default;

    int32_t present = 0;
    HcclDataType type = HCCL_DATA_TYPE_INT8;
    uint64_t count = 0;
  };

  static Fingerprint OfCollective(const Operation& operation, int peer);
  // Of the next send to the peer and the next receive from it. One of them may be null.
  static Fingerprint OfSendRecv(const Part* send, const Part* receive);

  // Sends and receives match if at least one meets its counterpart, and those that meet agree.
  bool Matches(const Fingerprint& other) const;
  // Such as "HcclReduce(4 FP32, SUM, root 1)".
  std::string Describe() const;

  Operation::Kind kind = Operation::Kind::kNone;
  HcclDataType type = HCCL_DATA_TYPE_INT8;
  HcclReduceOp op = HCCL_REDUCE_SUM;
  int32_t root = 0;
  uint64_t count = 0;
  Leg send = {};
  Leg receive = {};
};

}  // namespace foothill::hccl
