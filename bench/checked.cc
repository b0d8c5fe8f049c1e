// usage: checked SCENARIO COUNT
// Programs that are hard on the checker, for checker_costs.py. Each makes COUNT launches, and
// prints the seconds that they take and the bytes by which the peak of resident memory grows.

#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>
#include <string>

#include "acl/acl.h"
#include "aclnnop/aclnn_logical_or.h"
#include "aclnnop/aclnn_zero.h"

namespace {

constexpr int64_t kRows = 64;
constexpr int64_t kFew = 16;
constexpr size_t kWorkspaceBytes = size_t{1} << 16;

struct Lane {
  aclrtStream stream = nullptr;
  void* workspace = nullptr;
};

std::array<Lane, 2> lanes;
void* matrix = nullptr;  // of kRows by COUNT floats

void Check(aclError status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "%s\n", aclGetRecentErrMsg());
  std::exit(1);
}

aclTensor* Describe(int64_t count, int64_t stride, int64_t offset, aclDataType dtype = ACL_FLOAT) {
  return aclCreateTensor(&count, 1, dtype, &stride, 0, ACL_FORMAT_ND, &count, 1,
                         static_cast<float*>(matrix) + offset);
}

void Zero(int64_t count, int64_t stride, int64_t offset, const Lane& lane) {
  aclTensor* tensor = Describe(count, stride, offset);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  Check(aclnnInplaceZeroGetWorkspaceSize(tensor, &size, &executor));
  Check(aclnnInplaceZero(lane.workspace, size, executor, lane.stream));
  Check(aclDestroyTensor(tensor));
}

class Operands {
 public:
  explicit Operands(int64_t offset) {
    for (aclTensor*& tensor : tensors_) tensor = Describe(kFew, 1, offset += kFew, ACL_BOOL);
  }
  Operands(const Operands&) = delete;
  Operands& operator=(const Operands&) = delete;
  ~Operands() {
    for (aclTensor* tensor : tensors_) Check(aclDestroyTensor(tensor));
  }

  void LogicalOr() const {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    Check(aclnnLogicalOrGetWorkspaceSize(tensors_[0], tensors_[1], tensors_[2], &size, &executor));
    Check(aclnnLogicalOr(lanes[0].workspace, size, executor, lanes[0].stream));
  }

 private:
  std::array<aclTensor*, 3> tensors_{};
};

aclrtEvent NewEvent(uint32_t flags) {
  aclrtEvent event = nullptr;
  Check(aclrtCreateEventWithFlag(&event, flags));
  return event;
}

void Described(int64_t count) {
  for (int64_t i = 0; i < count; ++i) Operands(0).LogicalOr();
}

void Kept(int64_t count) {
  const Operands operands(0);
  for (int64_t i = 0; i < count; ++i) operands.LogicalOr();
}

void Waited(int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    Operands(0).LogicalOr();
    Check(aclrtSynchronizeStream(lanes[0].stream));
  }
}

void Moving(int64_t count) {
  for (int64_t i = 0; i < count; ++i) Operands(i * 3 * kFew).LogicalOr();
}

void Columns(int64_t count, int streams) {
  for (int64_t i = 0; i < count; ++i) Zero(kRows, count, i, lanes[i % streams]);
}

// Nothing runs until the last record.
void Held(int64_t count) {
  aclrtEvent start = NewEvent(ACL_EVENT_EXTERNAL);
  aclrtEvent link = NewEvent(ACL_EVENT_SYNC);
  Check(aclrtStreamWaitEvent(lanes[0].stream, start));
  for (int64_t i = 0; i < count; ++i) {
    const Lane& lane = lanes[i % 2];
    Check(aclrtStreamWaitEvent(lane.stream, link));
    Zero(kFew, 1, 0, lane);
    Check(aclrtRecordEvent(link, lane.stream));
  }
  Check(aclrtRecordEvent(start, nullptr));
}

// getrusage would count the parent's peak too.
int64_t PeakBytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  int64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes << 10;
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, std::function<void(int64_t)>> scenarios = {
      {"described", Described},
      {"kept", Kept},
      {"waited", Waited},
      {"moving", Moving},
      {"columns", [](int64_t count) { Columns(count, 1); }},
      {"alternating-columns", [](int64_t count) { Columns(count, 2); }},
      {"held", Held}};
  if (argc != 3 || !scenarios.contains(argv[1])) return 2;
  const int64_t count = std::strtoll(argv[2], nullptr, 10);

  Check(aclrtSetDevice(0));
  for (Lane& lane : lanes) {
    Check(aclrtCreateStream(&lane.stream));
    Check(aclrtMalloc(&lane.workspace, kWorkspaceBytes, ACL_MEM_MALLOC_HUGE_FIRST));
  }
  const size_t bytes = kRows * count * sizeof(float);
  Check(aclrtMalloc(&matrix, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(aclrtMemset(matrix, bytes, 0, bytes));

  const int64_t before = PeakBytes();
  const auto start = std::chrono::steady_clock::now();
  scenarios.at(argv[1])(count);
  Check(aclrtSynchronizeDevice());
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::printf("%g %g\n", seconds.count(), static_cast<double>(PeakBytes() - before));
}
