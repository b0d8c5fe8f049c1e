// Sums a vector over several ranks, in every data type that can be reduced. Each rank has a device.
//
// usage: all_reduce processes|threads RANKS

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>
#include <thread>
#include <vector>

#include "acl/acl.h"
#include "hccl/hccl.h"

namespace {

constexpr int kCount = 1000;

void Check(int result) {
  if (result == 0) return;
  std::fprintf(stderr, "error %d: %s\n", result, aclGetRecentErrMsg());
  std::exit(1);
}

void Initialize(uint32_t ranks) {
  Check(aclInit(nullptr));
  uint32_t devices = 0;
  Check(aclrtGetDeviceCount(&devices));
  if (devices >= ranks) return;
  std::fprintf(stderr, "%u ranks need as many devices; on Foothill, set FOOTHILL_DEVICES\n", ranks);
  std::exit(1);
}

// Rank 0 passes the root info to the others. A real job might use MPI or a file for that.
struct Mailbox {
  HcclRootInfo root;
  std::atomic<bool> is_filled{false};
};

struct Rank {
  int rank;
  int size;
  HcclComm comm;
  aclrtStream stream;
};

// Element i of rank r is i % 8 + r % 2. Up to 16 ranks, every sum is exact in every type.
template <class T, class Convert>
bool SumIsExact(const Rank& self, const char* name, HcclDataType type, Convert convert) {
  std::vector<T> values(kCount);
  std::vector<T> expected(kCount);
  const int odd_ranks = self.size / 2;
  for (int i = 0; i < kCount; ++i) {
    values[i] = convert(i % 8 + self.rank % 2);
    expected[i] = convert(i % 8 * self.size + odd_ranks);
  }
  constexpr size_t kBytes = kCount * sizeof(T);
  void* buffer = nullptr;
  Check(aclrtMalloc(&buffer, kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(aclrtMemcpy(buffer, kBytes, values.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE));
  Check(HcclAllReduce(buffer, buffer, kCount, type, HCCL_REDUCE_SUM, self.comm, self.stream));
  Check(aclrtSynchronizeStream(self.stream));
  Check(aclrtMemcpy(values.data(), kBytes, buffer, kBytes, ACL_MEMCPY_DEVICE_TO_HOST));
  Check(aclrtFree(buffer));
  if (values != expected) std::printf("rank %d: the sum in %s is wrong\n", self.rank, name);
  return values == expected;
}

template <class T>
bool SumIsExact(const Rank& self, const char* name, HcclDataType type) {
  return SumIsExact<T>(self, name, type, [](int value) { return static_cast<T>(value); });
}

uint16_t ToBFloat16(float value) {
  uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits >> 16;
}

bool RunRank(int rank, int size, Mailbox& mailbox) {
  Rank self = {rank, size, nullptr, nullptr};
  Check(aclrtSetDevice(rank));
  Check(aclrtCreateStream(&self.stream));
  if (rank == 0) {
    Check(HcclGetRootInfo(&mailbox.root));
    mailbox.is_filled = true;
  }
  while (!mailbox.is_filled) usleep(1000);
  Check(HcclCommInitRootInfo(size, &mailbox.root, rank, &self.comm));

  bool exact = SumIsExact<int8_t>(self, "INT8", HCCL_DATA_TYPE_INT8);
  exact &= SumIsExact<int16_t>(self, "INT16", HCCL_DATA_TYPE_INT16);
  exact &= SumIsExact<int32_t>(self, "INT32", HCCL_DATA_TYPE_INT32);
  exact &= SumIsExact<int64_t>(self, "INT64", HCCL_DATA_TYPE_INT64);
  exact &= SumIsExact<uint8_t>(self, "UINT8", HCCL_DATA_TYPE_UINT8);
  exact &= SumIsExact<uint16_t>(self, "UINT16", HCCL_DATA_TYPE_UINT16);
  exact &= SumIsExact<uint32_t>(self, "UINT32", HCCL_DATA_TYPE_UINT32);
  exact &= SumIsExact<uint64_t>(self, "UINT64", HCCL_DATA_TYPE_UINT64);
  exact &= SumIsExact<uint16_t>(self, "FP16", HCCL_DATA_TYPE_FP16, aclFloatToFloat16);
  exact &= SumIsExact<uint16_t>(self, "BFP16", HCCL_DATA_TYPE_BFP16, ToBFloat16);
  exact &= SumIsExact<float>(self, "FP32", HCCL_DATA_TYPE_FP32);
  exact &= SumIsExact<double>(self, "FP64", HCCL_DATA_TYPE_FP64);
  if (exact) std::printf("rank %d of %d: every sum is exact\n", rank, size);

  Check(HcclCommDestroy(self.comm));
  Check(aclrtDestroyStream(self.stream));
  Check(aclrtResetDevice(rank));
  return exact;
}

bool RunThreads(int size) {
  Initialize(size);
  Mailbox mailbox;
  std::atomic<bool> exact{true};
  std::vector<std::thread> threads;
  threads.reserve(size);
  for (int rank = 0; rank < size; ++rank) {
    threads.emplace_back([&, rank] {
      if (!RunRank(rank, size, mailbox)) exact = false;
    });
  }
  for (std::thread& thread : threads) thread.join();
  Check(aclFinalize());
  return exact;
}

// A process must fork before it sets a device.
bool RunProcesses(int size) {
  void* shared =
      mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return false;
  Mailbox& mailbox = *new (shared) Mailbox;
  for (int rank = 0; rank < size; ++rank) {
    if (fork() != 0) continue;
    Initialize(size);
    const bool exact = RunRank(rank, size, mailbox);
    Check(aclFinalize());
    std::exit(exact ? 0 : 1);
  }
  int passed = 0;
  for (int status = 0; wait(&status) > 0;) passed += status == 0;
  return passed == size;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string mode = argc == 3 ? argv[1] : "";
  const int size = argc == 3 ? std::atoi(argv[2]) : 0;
  if ((mode != "processes" && mode != "threads") || size < 1 || size > 16) {
    std::fprintf(stderr, "usage: all_reduce processes|threads RANKS, with 1 to 16 ranks\n");
    return 2;
  }
  return (mode == "threads" ? RunThreads(size) : RunProcesses(size)) ? 0 : 1;
}
