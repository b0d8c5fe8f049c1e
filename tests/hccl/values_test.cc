// Every collective against a model. The elements are small integers, so every result is exact.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include "job.h"

namespace foothill::test {
namespace {

enum Form {
  kAllReduce,
  kReduce,
  kReduceScatter,
  kReduceScatterV,  // those that reduce
  kBroadcast,
  kAllGather,
  kAllGatherV,
  kScatter,
  kAllToAll,
  kAllToAllV,
  kAllToAllVC,
  kBatch,
  kGroup,
  kFormCount,
};
// Where the received elements lie: in a buffer of their own, where a program in place has them, or
// across the sent ones.
enum Layout { kApart, kInPlace, kOverlapping };

struct ElementType {
  HcclDataType type;
  size_t size;
  bool is_signed;
  void (*store)(int value, uint8_t* to);
};

template <class T>
void StoreAs(int value, uint8_t* to) {
  const auto element = static_cast<T>(value);
  std::memcpy(to, &element, sizeof element);
}

const std::vector<ElementType> kTypes = {
    {HCCL_DATA_TYPE_INT8, 1, true, StoreAs<int8_t>},
    {HCCL_DATA_TYPE_INT16, 2, true, StoreAs<int16_t>},
    {HCCL_DATA_TYPE_INT32, 4, true, StoreAs<int32_t>},
    {HCCL_DATA_TYPE_INT64, 8, true, StoreAs<int64_t>},
    {HCCL_DATA_TYPE_UINT8, 1, false, StoreAs<uint8_t>},
    {HCCL_DATA_TYPE_UINT16, 2, false, StoreAs<uint16_t>},
    {HCCL_DATA_TYPE_UINT32, 4, false, StoreAs<uint32_t>},
    {HCCL_DATA_TYPE_UINT64, 8, false, StoreAs<uint64_t>},
    {HCCL_DATA_TYPE_FP32, 4, true, StoreAs<float>},
    {HCCL_DATA_TYPE_FP64, 8, true, StoreAs<double>},
    {HCCL_DATA_TYPE_FP16, 2, true,
     [](int value, uint8_t* to) {
       StoreAs<uint16_t>(aclFloatToFloat16(static_cast<float>(value)), to);
     }},
    {HCCL_DATA_TYPE_BFP16, 2, true,
     [](int value, uint8_t* to) {
       StoreAs<uint16_t>(std::bit_cast<int>(static_cast<float>(value)) >> 16, to);
     }},
    {HCCL_DATA_TYPE_FP8E4M3, 1, false, StoreAs<uint8_t>},
    {HCCL_DATA_TYPE_FP8E5M2, 1, false, StoreAs<uint8_t>},
};
constexpr size_t kReducedTypes = 12;

using Counts = std::vector<uint64_t>;

// One call of all the ranks. Each draws the same from the same generator.
class Call {
 public:
  Call(const Rank& self, Form form, const ElementType& type, HcclReduceOp op, Layout layout,
       uint64_t count, std::mt19937& random)
      : self_(self),
        form_(form),
        type_(type),
        op_(op),
        layout_(layout),
        count_(count),
        root_(random() % self.size),
        salt_(random()),
        matrix_(size_t{self.size} * self.size, count) {
    const uint32_t n = self.size;
    if (IsUneven()) {
      for (uint64_t& each : matrix_)
        each = random() % 4 == 0 ? 0 : count - random() % (count / 2 + 1);
      for (uint32_t i = 0; i < n * n; ++i) {
        if (form == kReduceScatterV) matrix_[i] = matrix_[i % n];
        if (form == kAllGatherV) matrix_[i] = matrix_[size_t{i} / n * n];
      }
    }
    gap_ = IsUneven() && form != kAllToAllVC ? random() % 3 : 0;
  }

  void Check() const {
    SCOPED_TRACE(testing::Message() << "form " << form_ << ", type " << type_.type << ", op " << op_
                                    << ", layout " << layout_ << ", count " << count_);
    const uint32_t me = self_.rank;
    const uint64_t sent = SendsOnePart() ? Count(me, 0) : SendOffset(me, self_.size);
    const uint64_t received = ReceivesOnePart() ? Count(0, me) : ReceiveOffset(self_.size);
    // One buffer holds both sides, with an untouched element at each end.
    uint64_t in = 1;
    uint64_t out = layout_ == kApart ? sent + 2 : layout_ == kOverlapping ? 2 : 1;
    if (layout_ == kInPlace && SendsOnePart() && !ReceivesOnePart()) in += ReceiveOffset(me);
    if (layout_ == kInPlace && !SendsOnePart() && ReceivesOnePart()) out += SendOffset(me, me);
    if (form_ == kBroadcast) out = in;

    Bytes bytes((std::max(in + sent, out + received) + 1) * type_.size, 0xEE);
    for (uint64_t i = 0; i < sent; ++i) type_.store(Value(me, i), &bytes[(in + i) * type_.size]);
    const Buffer buffer(bytes.size());
    ASSERT_OK(aclrtMemcpy(buffer.get(), bytes.size(), bytes.data(), bytes.size(),
                          ACL_MEMCPY_HOST_TO_DEVICE));
    ASSERT_OK(Submit(buffer.at(in * type_.size), buffer.at(out * type_.size)));
    WriteResult(&bytes[out * type_.size]);
    Finish(self_.stream);
    EXPECT_TRUE(buffer.Read() == bytes);
  }

 private:
  bool IsUneven() const {
    return form_ == kReduceScatterV || form_ == kAllGatherV || form_ >= kAllToAllV;
  }
  bool SendsOnePart() const {
    return form_ <= kReduce || (form_ >= kBroadcast && form_ <= kAllGatherV);
  }
  bool ReceivesOnePart() const { return form_ <= kBroadcast || form_ == kScatter; }
  uint64_t Count(uint32_t from, uint32_t to) const { return matrix_[from * self_.size + to]; }

  uint64_t SendOffset(uint32_t from, uint32_t to) const {
    uint64_t offset = 0;
    for (uint32_t earlier = 0; earlier < to && !SendsOnePart(); ++earlier)
      offset += Count(from, earlier) + gap_;
    return offset;
  }

  uint64_t ReceiveOffset(uint32_t from) const {
    uint64_t offset = 0;
    for (uint32_t earlier = 0; earlier < from; ++earlier)
      offset += Count(earlier, self_.rank) + gap_;
    return offset;
  }

  // Never 0, whose sign in a product would differ from the model's.
  int Value(uint32_t rank, uint64_t index) const {
    const uint64_t hash = ((index * 5 + rank + salt_) * 0x9E3779B97F4A7C15) >> 32;
    const int magnitude = static_cast<int>(1 + hash % (op_ == HCCL_REDUCE_PROD ? 2 : 25));
    return type_.is_signed && (hash & 1024) != 0 ? -magnitude : magnitude;
  }

  void WriteResult(uint8_t* out) const {
    const uint32_t me = self_.rank;
    const auto value = [&](uint32_t from, uint64_t i) {
      return Value(from, SendOffset(from, me) + i);
    };
    if (form_ == kReduce && me != root_) return;
    for (uint64_t i = 0; ReceivesOnePart() && i < Count(0, me); ++i) {
      int result = value(form_ <= kReduceScatterV ? 0 : root_, i);
      for (uint32_t from = 1; form_ <= kReduceScatterV && from < self_.size; ++from) {
        const int next = value(from, i);
        result = std::array{result + next, result * next, std::max(result, next),
                            std::min(result, next)}[op_];
      }
      type_.store(result, out + i * type_.size);
    }
    for (uint32_t from = 0; !ReceivesOnePart() && from < self_.size; ++from) {
      uint8_t* part = out + ReceiveOffset(from) * type_.size;
      for (uint64_t i = 0; i < Count(from, me); ++i)
        type_.store(value(from, i), part + i * type_.size);
    }
  }

  HcclResult Submit(uint8_t* in, uint8_t* out) const {
    const auto [me, n, shared, stream, comm] = self_;
    const HcclDataType type = type_.type;
    Counts sent(n), sent_at(n), received(n), received_at(n);
    std::vector<HcclSendRecvItem> items;
    for (uint32_t peer = 0; peer < n; ++peer) {
      sent[peer] = Count(me, peer);
      sent_at[peer] = SendOffset(me, peer);
      received[peer] = Count(peer, me);
      received_at[peer] = ReceiveOffset(peer);
      items.push_back({HCCL_SEND, in + sent_at[peer] * type_.size, sent[peer], type, peer});
      items.push_back(
          {HCCL_RECV, out + received_at[peer] * type_.size, received[peer], type, peer});
    }
    std::shuffle(items.begin(), items.end(), std::mt19937(salt_ + me));
    switch (form_) {
      case kAllReduce:
        return HcclAllReduce(in, out, count_, type, op_, comm, stream);
      case kReduce:
        return HcclReduce(in, out, count_, type, op_, root_, comm, stream);
      case kReduceScatter:
        return HcclReduceScatter(in, out, count_, type, op_, comm, stream);
      case kReduceScatterV:
        return HcclReduceScatterV(in, sent.data(), sent_at.data(), out, sent[me], type, op_, comm,
                                  stream);
      case kBroadcast:
        return HcclBroadcast(in, count_, type, root_, comm, stream);
      case kAllGather:
        return HcclAllGather(in, out, count_, type, comm, stream);
      case kAllGatherV:
        return HcclAllGatherV(in, sent[me], out, received.data(), received_at.data(), type, comm,
                              stream);
      case kScatter:
        return HcclScatter(me == root_ ? in : nullptr, out, count_, type, root_, comm, stream);
      case kAllToAll:
        return HcclAlltoAll(in, count_, type, out, count_, type, comm, stream);
      case kAllToAllV:
        return HcclAlltoAllV(in, sent.data(), sent_at.data(), type, out, received.data(),
                             received_at.data(), type, comm, stream);
      case kAllToAllVC:
        return HcclAlltoAllVC(in, matrix_.data(), type, out, type, comm, stream);
      case kBatch:
        return HcclBatchSendRecv(items.data(), items.size(), comm, stream);
      default:
        EXPECT_OK(HcclGroupStart());
        for (const auto& [side, buffer, count, its_type, peer] : items) {
          EXPECT_OK((side == HCCL_SEND ? HcclSend : HcclRecv)(buffer, count, its_type, peer, comm,
                                                              stream));
        }
        return HcclGroupEnd();
    }
  }

  const Rank self_;
  const Form form_;
  const ElementType& type_;
  const HcclReduceOp op_;
  const Layout layout_;
  const uint64_t count_;
  const uint32_t root_;
  const uint32_t salt_;
  Counts matrix_;  // by sender and receiver
  uint64_t gap_ = 0;
};

void CheckEveryForm(Rank& self) {
  std::mt19937 random(self.size);
  for (int form = 0; form < kFormCount; ++form) {
    const bool reduces = form <= kReduceScatterV;
    for (size_t type = 0; type < (reduces ? kReducedTypes : kTypes.size()); ++type) {
      for (int op = 0; op < (reduces ? 4 : 1); ++op) {
        const uint64_t count = std::array<uint64_t, 6>{0, 1, 3, 17, 255, 2051}[random() % 6];
        const auto layout = static_cast<Layout>(random() % 3);
        Call(self, static_cast<Form>(form), kTypes[type], static_cast<HcclReduceOp>(op), layout,
             count, random)
            .Check();
      }
    }
  }
}

// Buffers are cut into pieces of 8 MiB, and each rank's part of one into pieces of 1 MiB.
void CheckSeveralPieces(Rank& self) {
  std::mt19937 random(7);
  for (int form = 0; form < kFormCount; ++form) {
    const bool is_whole = form <= kReduce || form == kBroadcast;
    for (const Layout layout : {kInPlace, form % 2 == 0 ? kApart : kOverlapping}) {
      Call(self, static_cast<Form>(form), kTypes[3], HCCL_REDUCE_SUM, layout,
           is_whole ? 1'100'003 : 290'001, random)
          .Check();
    }
  }
}

TEST(Values, OfOneRank) { Job{1}.Run(CheckEveryForm); }
TEST(Values, OfTwoProcesses) { Job{2}.Run(CheckEveryForm); }
TEST(Values, OfThreeProcesses) { Job{3}.Run(CheckEveryForm); }
TEST(Values, OfFourProcesses) { Job{4}.Run(CheckEveryForm); }

// Gloo cuts a buffer by the factors of the number of ranks, and changes its algorithm above 256
// KiB.
TEST(Values, OfAllReduceAtAnyCount) {
  for (const uint32_t size : {2, 3, 5, 6, 8}) {
    Job{size}.Run([](Rank& self) {
      std::mt19937 random(self.size);
      for (const uint64_t count : {1, 2, 3, 4, 5, 6, 7, 9, 11, 13, 25, 65535, 65536, 65537}) {
        const Layout layout = count % 2 == 0 ? kInPlace : kApart;
        Call(self, kAllReduce, kTypes[2], HCCL_REDUCE_SUM, layout, count, random).Check();
      }
    });
  }
}

TEST(Values, OfTwoThreads) { Job{2}.RunThreads(CheckEveryForm); }
TEST(Values, OfLargeBuffers) { Job{3}.Run(CheckSeveralPieces); }

// Where the tests run on CUDA, the other rank does.
TEST(Values, OfLargeBuffersWithARankOnTheCpu) {
  const auto use_cpu = [](uint32_t rank) { rank == 1 && setenv("FOOTHILL_BACKEND", "cpu", 1); };
  Job{.size = 2, .prepare = use_cpu}.Run(CheckSeveralPieces);
}

// The result of an all-reduce of one element, which is `first` on rank 0 and `second` on rank 1.
template <class T>
T Reduced(const Rank& self, HcclDataType type, HcclReduceOp op, T first, T second) {
  T value = self.rank == 0 ? first : second;
  const Buffer buffer(sizeof value);
  EXPECT_OK(
      aclrtMemcpy(buffer.get(), sizeof value, &value, sizeof value, ACL_MEMCPY_HOST_TO_DEVICE));
  EXPECT_OK(HcclAllReduce(buffer.get(), buffer.get(), 1, type, op, self.comm, self.stream));
  Finish(self.stream);
  std::memcpy(&value, buffer.Read().data(), sizeof value);
  return value;
}

TEST(Values, AtTheEdgesOfTheirTypes) {
  Job{2}.Run([](Rank& self) {
    EXPECT_EQ(Reduced<int8_t>(self, HCCL_DATA_TYPE_INT8, HCCL_REDUCE_SUM, 127, 1), -128);
    EXPECT_EQ(Reduced<uint16_t>(self, HCCL_DATA_TYPE_UINT16, HCCL_REDUCE_PROD, 65535, 65535), 1);
    EXPECT_EQ(Reduced<int64_t>(self, HCCL_DATA_TYPE_INT64, HCCL_REDUCE_SUM, INT64_MAX - 1, 1),
              INT64_MAX);
    EXPECT_EQ(Reduced<uint64_t>(self, HCCL_DATA_TYPE_UINT64, HCCL_REDUCE_MAX, UINT64_MAX, 1),
              UINT64_MAX);
    constexpr float kTiny = std::numeric_limits<float>::denorm_min();
    EXPECT_EQ(Reduced(self, HCCL_DATA_TYPE_FP32, HCCL_REDUCE_SUM, kTiny, kTiny), 2 * kTiny);
    // 65504 + 65504 is infinite in FP16. In BFP16, 256 + 1 and 258 + 1 are ties, which go to even.
    EXPECT_EQ(Reduced<uint16_t>(self, HCCL_DATA_TYPE_FP16, HCCL_REDUCE_SUM, 0x7BFF, 0x7BFF),
              0x7C00);
    EXPECT_EQ(Reduced<uint16_t>(self, HCCL_DATA_TYPE_BFP16, HCCL_REDUCE_SUM, 0x4380, 0x3F80),
              0x4380);
    EXPECT_EQ(Reduced<uint16_t>(self, HCCL_DATA_TYPE_BFP16, HCCL_REDUCE_SUM, 0x4381, 0x3F80),
              0x4382);
    for (const HcclReduceOp op : {HCCL_REDUCE_MAX, HCCL_REDUCE_MIN}) {
      EXPECT_TRUE(std::isnan(Reduced(self, HCCL_DATA_TYPE_FP32, op, NAN, 1.0F)));
      EXPECT_TRUE(std::isnan(Reduced<double>(self, HCCL_DATA_TYPE_FP64, op, 1, NAN)));
    }
  });
}

}  // namespace
}  // namespace foothill::test
