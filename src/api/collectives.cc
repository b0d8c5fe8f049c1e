#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "api/hccl_entry.h"
#include "base/page.h"
#include "hccl/reduction.h"
#include "hccl/submission.h"

using namespace foothill;

namespace {

using Collect = hccl::Operation::Kind;

// A pointer or an array that the program has passed, with the name of its parameter.
struct NamedPointer {
  const char* name;
  const void* pointer;
};
#define FOOTHILL_NAMED(parameter) (NamedPointer{#parameter, parameter})

// Checks the arguments of a call while it turns them into an operation.
class OperationBuilder {
 public:
  enum Side { kInput, kOutput };

  OperationBuilder(Collect kind, const hccl::Communicator& communicator)
      : rank_(communicator.rank()), size_(communicator.size()), operation_{kind} {}

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return operation_.root == rank_; }
  hccl::Operation Finish() { return std::move(operation_); }

  // For the parts that follow.
  Status Type(const char* name, HcclDataType type) {
    type_ = type;
    if (operation_.kind != Collect::kSendRecv) operation_.type = type;
    if (hccl::NameOf(type) != nullptr) return {};
    return Error(ACL_ERROR_INVALID_PARAM, name, " is ", type, "; expected an HcclDataType");
  }

  Status Types(HcclDataType send, HcclDataType receive) {
    FOOTHILL_TRY(Type("sendType", send));
    FOOTHILL_TRY(Type("recvType", receive));
    if (send == receive) return {};
    return Error(ACL_ERROR_INVALID_PARAM, "recvType is ", hccl::NameOf(receive),
                 "; expected that of sendType, ", hccl::NameOf(send));
  }

  Status Reduction(HcclDataType type, HcclReduceOp op) {
    FOOTHILL_TRY(Type("dataType", type));
    operation_.op = op;
    FOOTHILL_TRY(CheckEnum("op", op, HCCL_REDUCE_MIN, "an HcclReduceOp"));
    if (hccl::CanReduce(type)) return {};
    return Error(ACL_ERROR_INVALID_PARAM, "dataType is ", hccl::NameOf(type),
                 "; expected an integer type, FP16, BFP16, FP32 or FP64 in a reduction");
  }

  Status Root(uint32_t root) {
    operation_.root = static_cast<int>(root);
    return CheckRank("root", root, size_);
  }

  // One part, which is this rank's.
  Status Single(Side side, NamedPointer buffer, uint64_t count) {
    if (!operation_.traits().uneven) operation_.count = count;
    return Add(side, buffer, rank_, 0, count);
  }

  // A part of `count` elements for each rank.
  Status Equal(Side side, NamedPointer buffer, uint64_t count) {
    operation_.count = count;
    return Adjacent(side, buffer, [count](int /*peer*/) { return count; });
  }

  template <class CountOf>
  Status Adjacent(Side side, NamedPointer buffer, const CountOf& count_of) {
    uint64_t displacement = 0;
    for (int peer = 0; peer < size_; displacement += count_of(peer++)) {
      FOOTHILL_TRY(Add(side, buffer, peer, displacement, count_of(peer)));
    }
    return {};
  }

  Status Displaced(Side side, NamedPointer buffer, NamedPointer counts,
                   NamedPointer displacements) {
    FOOTHILL_TRY(CheckPointer(counts.name, counts.pointer));
    FOOTHILL_TRY(CheckPointer(displacements.name, displacements.pointer));
    for (int peer = 0; peer < size_; ++peer) {
      FOOTHILL_TRY(Add(side, buffer, peer, EntryOf(displacements.pointer, peer),
                       EntryOf(counts.pointer, peer)));
    }
    return {};
  }

  Status Message(Side side, NamedPointer buffer, uint64_t count, HcclDataType type,
                 const char* peer_name, uint32_t peer) {
    FOOTHILL_TRY(Type("dataType", type));
    FOOTHILL_TRY(CheckRank(peer_name, peer, size_));
    return Add(side, buffer, static_cast<int>(peer), 0, count);
  }

  static uint64_t EntryOf(const void* array, size_t index) {
    uint64_t entry = 0;
    std::memcpy(&entry, static_cast<const char*>(array) + index * sizeof entry, sizeof entry);
    return entry;
  }

 private:
  Status Add(Side side, NamedPointer buffer, int peer, uint64_t displacement, uint64_t count) {
    const auto [name, pointer] = buffer;
    const size_t size = hccl::SizeOf(type_);
    const auto start = reinterpret_cast<uintptr_t>(pointer);
    if (count > 0) {
      FOOTHILL_TRY(CheckPointer(name, pointer));
      if (const uint64_t most = PTRDIFF_MAX / size; count > most || displacement > most - count) {
        return Error(ACL_ERROR_INVALID_PARAM, name, " has a count of ", count, " at element ",
                     displacement, "; expected less than 2^63 bytes in all");
      }
      if (start % size != 0) {
        return Error(ACL_ERROR_INVALID_PARAM, name, " is ", pointer, "; expected a multiple of ",
                     size, ", the size of ", hccl::NameOf(type_));
      }
    }
    (side == kInput ? operation_.inputs : operation_.outputs)
        .push_back({peer, PointerTo(start + displacement * size), count, type_, name, pointer});
    return {};
  }

  const int rank_;
  const int size_;
  hccl::Operation operation_;
  HcclDataType type_ = HCCL_DATA_TYPE_INT8;
};

constexpr auto kSent = OperationBuilder::kInput;
constexpr auto kReceived = OperationBuilder::kOutput;

// Submits the operation that describe(builder) builds.
template <class Describe>
HcclResult EnterCollective(const char* name, Collect kind, HcclComm comm, aclrtStream handle,
                           const Describe& describe) {
  return EnterHccl(name, [&](Runtime& runtime) {
    std::shared_ptr<hccl::Communicator> communicator;
    FOOTHILL_TRY(FindCommunicator(comm, &communicator));
    std::shared_ptr<Stream> stream;
    FOOTHILL_TRY(runtime.GetStream(handle, &stream));
    OperationBuilder builder(kind, *communicator);
    FOOTHILL_TRY(describe(builder));
    return hccl::Submit(runtime, name, communicator, stream, builder.Finish());
  });
}

}  // namespace

HcclResult HcclAllReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType,
                         HcclReduceOp op, HcclComm comm, aclrtStream stream) {
  return EnterCollective(__func__, Collect::kAllReduce, comm, stream, [&](OperationBuilder& b) {
    FOOTHILL_TRY(b.Reduction(dataType, op));
    FOOTHILL_TRY(b.Single(kSent, FOOTHILL_NAMED(sendBuf), count));
    return b.Single(kReceived, FOOTHILL_NAMED(recvBuf), count);
  });
}

HcclResult HcclReduce(void* sendBuf, void* recvBuf, uint64_t count, HcclDataType dataType,
                      HcclReduceOp op, uint32_t root, HcclComm comm, aclrtStream stream) {
  return EnterCollective(__func__, Collect::kReduce, comm, stream, [&](OperationBuilder& b) {
    FOOTHILL_TRY(b.Reduction(dataType, op));
    FOOTHILL_TRY(b.Root(root));
    FOOTHILL_TRY(b.Single(kSent, FOOTHILL_NAMED(sendBuf), count));
    return b.is_root() ? b.Single(kReceived, FOOTHILL_NAMED(recvBuf), count) : Status();
  });
}

HcclResult HcclReduceScatter(void* sendBuf, void* recvBuf, uint64_t recvCount,
                             HcclDataType dataType, HcclReduceOp op, HcclComm comm,
                             aclrtStream stream) {
  return EnterCollective(__func__, Collect::kReduceScatter, comm, stream, [&](OperationBuilder& b) {
    FOOTHILL_TRY(b.Reduction(dataType, op));
    FOOTHILL_TRY(b.Equal(kSent, FOOTHILL_NAMED(sendBuf), recvCount));
    return b.Single(kReceived, FOOTHILL_NAMED(recvBuf), recvCount);
  });
}

HcclResult HcclReduceScatterV(const void* sendBuf, const void* sendCounts, const void* sendDispls,
                              const void* recvBuf, uint64_t recvCount, HcclDataType dataType,
                              HcclReduceOp op, HcclComm comm, aclrtStream stream) {
  return EnterCollective(
      __func__, Collect::kReduceScatterV, comm, stream, [&](OperationBuilder& b) {
        FOOTHILL_TRY(b.Reduction(dataType, op));
        FOOTHILL_TRY(b.Displaced(kSent, FOOTHILL_NAMED(sendBuf), FOOTHILL_NAMED(sendCounts),
                                 FOOTHILL_NAMED(sendDispls)));
        return b.Single(kReceived, FOOTHILL_NAMED(recvBuf), recvCount);
      });
}

HcclResult HcclBroadcast(void* buf, uint64_t count, HcclDataType dataType, uint32_t root,
                         HcclComm comm, aclrtStream stream) {
  return EnterCollective(__func__, Collect::kBroadcast, comm, stream, [&](OperationBuilder& b) {
    FOOTHILL_TRY(b.Type("dataType", dataType));
    FOOTHILL_TRY(b.Root(root));
    return b.Single(b.is_root() ? kSent : kReceived, FOOTHILL_NAMED(buf), count);
  });
}

HcclResult HcclAllGather(void* sendBuf, void* recvBuf, uint64_t sendCount, HcclDataType dataType,
                         HcclComm comm, aclrtStream stream) {
  return EnterCollective(__func__, Collect::kAllGather, comm, stream, [&](OperationBuilder& b) {
    FOOTHILL_TRY(b.Type("dataType", dataType));
    FOOTHILL_TRY(b.Single(kSent, FOOTHILL_NAMED(sendBuf), sendCount));
    return b.Equal(kReceived, FOOTHILL_NAMED(recvBuf), sendCount);
  });
}

HcclResult HcclAllGatherV(const void* sendBuf, uint64_t sendCount, const void* recvBuf,
                          const void* recvCounts, const void* recvDispls, HcclDataType dataType,
                          HcclComm comm, aclrtStream stream) {
  return EnterCollective(__func__, Collect::kAllGatherV, comm, stream, [&](OperationBuilder& b) {
    FOOTHILL_TRY(b.Type("dataType", dataType));
    FOOTHILL_TRY(b.Single(kSent, FOOTHILL_NAMED(sendBuf), sendCount));
    return b.Displaced(kReceived, FOOTHILL_NAMED(recvBuf), FOOTHILL_NAMED(recvCounts),
                       FOOTHILL_NAMED(recvDispls));
  });
}

HcclResult HcclScatter(void* sendBuf, void* recvBuf, uint64_t recvCount, HcclDataType dataType,
                       uint32_t root, HcclComm comm, aclrtStream stream) {
  return EnterCollective(__func__, Collect::kScatter, comm, stream, [&](OperationBuilder& b) {
    FOOTHILL_TRY(b.Type("dataType", dataType));
    FOOTHILL_TRY(b.Root(root));
    if (b.is_root()) FOOTHILL_TRY(b.Equal(kSent, FOOTHILL_NAMED(sendBuf), recvCount));
    return b.Single(kReceived, FOOTHILL_NAMED(recvBuf), recvCount);
  });
}

HcclResult HcclAlltoAll(const void* sendBuf, uint64_t sendCount, HcclDataType sendType,
                        const void* recvBuf, uint64_t recvCount, HcclDataType recvType,
                        HcclComm comm, aclrtStream stream) {
  return EnterCollective(__func__, Collect::kAllToAll, comm, stream, [&](OperationBuilder& b) {
    FOOTHILL_TRY(b.Types(sendType, recvType));
    if (sendCount != recvCount) {
      return Error(ACL_ERROR_INVALID_PARAM, "recvCount is ", recvCount, "; expected sendCount, ",
                   sendCount);
    }
    FOOTHILL_TRY(b.Equal(kSent, FOOTHILL_NAMED(sendBuf), sendCount));
    return b.Equal(kReceived, FOOTHILL_NAMED(recvBuf), recvCount);
  });
}

HcclResult HcclAlltoAllV(const void* sendBuf, const void* sendCounts, const void* sdispls,
                         HcclDataType sendType, const void* recvBuf, const void* recvCounts,
                         const void* rdispls, HcclDataType recvType, HcclComm comm,
                         aclrtStream stream) {
  return EnterCollective(__func__, Collect::kAllToAllV, comm, stream, [&](OperationBuilder& b) {
    FOOTHILL_TRY(b.Types(sendType, recvType));
    FOOTHILL_TRY(b.Displaced(kSent, FOOTHILL_NAMED(sendBuf), FOOTHILL_NAMED(sendCounts),
                             FOOTHILL_NAMED(sdispls)));
    return b.Displaced(kReceived, FOOTHILL_NAMED(recvBuf), FOOTHILL_NAMED(recvCounts),
                       FOOTHILL_NAMED(rdispls));
  });
}

HcclResult HcclAlltoAllVC(const void* sendBuf, const void* sendCountMatrix, HcclDataType sendType,
                          const void* recvBuf, HcclDataType recvType, HcclComm comm,
                          aclrtStream stream) {
  return EnterCollective(__func__, Collect::kAllToAllVC, comm, stream, [&](OperationBuilder& b) {
    FOOTHILL_TRY(b.Types(sendType, recvType));
    FOOTHILL_TRY(CheckPointer("sendCountMatrix", sendCountMatrix));
    const auto count = [&](int from, int to) {
      return OperationBuilder::EntryOf(sendCountMatrix, from * b.size() + to);
    };
    FOOTHILL_TRY(
        b.Adjacent(kSent, FOOTHILL_NAMED(sendBuf), [&](int to) { return count(b.rank(), to); }));
    return b.Adjacent(kReceived, FOOTHILL_NAMED(recvBuf),
                      [&](int from) { return count(from, b.rank()); });
  });
}

HcclResult HcclBarrier(HcclComm comm, aclrtStream stream) {
  return EnterCollective(__func__, Collect::kBarrier, comm, stream,
                         [](OperationBuilder& /*b*/) { return Status(); });
}

HcclResult HcclSend(void* sendBuf, uint64_t count, HcclDataType dataType, uint32_t destRank,
                    HcclComm comm, aclrtStream stream) {
  return EnterCollective(__func__, Collect::kSendRecv, comm, stream, [&](OperationBuilder& b) {
    return b.Message(kSent, FOOTHILL_NAMED(sendBuf), count, dataType, "destRank", destRank);
  });
}

HcclResult HcclRecv(void* recvBuf, uint64_t count, HcclDataType dataType, uint32_t srcRank,
                    HcclComm comm, aclrtStream stream) {
  return EnterCollective(__func__, Collect::kSendRecv, comm, stream, [&](OperationBuilder& b) {
    return b.Message(kReceived, FOOTHILL_NAMED(recvBuf), count, dataType, "srcRank", srcRank);
  });
}

HcclResult HcclBatchSendRecv(HcclSendRecvItem* sendRecvInfo, uint32_t itemNum, HcclComm comm,
                             aclrtStream stream) {
  return EnterCollective(__func__, Collect::kSendRecv, comm, stream, [&](OperationBuilder& b) {
    const auto add = [&](const HcclSendRecvItem& item) {
      FOOTHILL_TRY(
          CheckEnum("sendRecvType", item.sendRecvType, HCCL_RECV, "HCCL_SEND or HCCL_RECV"));
      return b.Message(item.sendRecvType == HCCL_SEND ? kSent : kReceived, {"buf", item.buf},
                       item.count, item.dataType, "remoteRank", item.remoteRank);
    };
    if (itemNum > 0) FOOTHILL_TRY(CheckPointer("sendRecvInfo", sendRecvInfo));
    for (uint32_t i = 0; i < itemNum; ++i) {
      const Status status = add(sendRecvInfo[i]);
      if (!status.ok()) return Error(status.code(), "sendRecvInfo[", i, "].", status.message());
    }
    return Status();
  });
}

HcclResult HcclGroupStart() {
  return EnterHccl(__func__, [] {
    hccl::StartGroup();
    return Status();
  });
}

HcclResult HcclGroupEnd() {
  return EnterHccl(__func__, [] { return hccl::EndGroup(); });
}

#undef FOOTHILL_NAMED
