// Runs Foothill's five main operators. Apart from the two foothill calls in main, this is an
// ordinary Ascend program.

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_logical_or.h"
#include "aclnnop/aclnn_logit.h"
#include "aclnnop/aclnn_median.h"
#include "aclnnop/aclnn_sim_thread_exponential.h"
#include "aclnnop/aclnn_softmax.h"
#include "foothill/foothill.h"

namespace {

void Check(aclError status) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "error %d: %s\n", status, aclGetRecentErrMsg());
  std::exit(EXIT_FAILURE);
}

// A vector of floats in device memory, with its descriptor.
class DeviceVector {
 public:
  explicit DeviceVector(const std::vector<float>& values) : size_(values.size()) {
    Check(aclrtMalloc(&data_, Bytes(), ACL_MEM_MALLOC_HUGE_FIRST));
    Check(aclrtMemcpy(data_, Bytes(), values.data(), Bytes(), ACL_MEMCPY_HOST_TO_DEVICE));
    const auto length = static_cast<int64_t>(size_);
    const int64_t stride = 1;
    tensor_ = aclCreateTensor(&length, 1, ACL_FLOAT, &stride, 0, ACL_FORMAT_ND, &length, 1, data_);
  }
  DeviceVector(const DeviceVector&) = delete;
  DeviceVector& operator=(const DeviceVector&) = delete;
  ~DeviceVector() {
    aclDestroyTensor(tensor_);
    aclrtFree(data_);
  }

  aclTensor* tensor() const { return tensor_; }

  void Print(const char* label) const {
    std::vector<float> values(size_);
    Check(aclrtMemcpy(values.data(), Bytes(), data_, Bytes(), ACL_MEMCPY_DEVICE_TO_HOST));
    std::printf("  %-6s", label);
    for (const float value : values) std::printf(" %10.6g", value);
    std::printf("\n");
  }

 private:
  size_t Bytes() const { return size_ * sizeof(float); }

  size_t size_;
  void* data_ = nullptr;
  aclTensor* tensor_ = nullptr;
};

// Every operator has two phases. The first checks the arguments and says how much workspace the
// second needs, and the second puts the work on a stream.
template <class PhaseOne, class PhaseTwo, class... Arguments>
void Run(aclrtStream stream, PhaseOne plan, PhaseTwo launch, Arguments... arguments) {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  Check(plan(arguments..., &size, &executor));
  void* workspace = nullptr;
  if (size > 0) Check(aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(launch(workspace, size, executor, stream));
  Check(aclrtSynchronizeStream(stream));
  if (size > 0) Check(aclrtFree(workspace));
}

void ShowOperators(aclrtStream stream) {
  const DeviceVector out({0, 0, 0, 0, 0});

  std::puts("\nLogit");
  const DeviceVector probabilities({0, 0.1F, 0.5F, 0.75F, 0.999F});
  Run(stream, aclnnLogitGetWorkspaceSize, aclnnLogit, probabilities.tensor(), -1.0, out.tensor());
  probabilities.Print("input");
  out.Print("out");

  std::puts("\nSoftmax");
  const DeviceVector scores({1000, 1001, 1002, 999, -INFINITY});
  Run(stream, aclnnSoftmaxGetWorkspaceSize, aclnnSoftmax, scores.tensor(), 0, out.tensor());
  scores.Print("self");
  out.Print("out");

  std::puts("\nLogicalOr");
  const DeviceVector left({0, 0, 2.5F, NAN, -0.0F});
  const DeviceVector right({0, 1, 0, 0, 0});
  Run(stream, aclnnLogicalOrGetWorkspaceSize, aclnnLogicalOr, left.tensor(), right.tensor(),
      out.tensor());
  left.Print("self");
  right.Print("other");
  out.Print("out");

  std::puts("\nSimThreadExponential (lambda 2, seed 42, offset 0)");
  Run(stream, aclnnSimThreadExponentialGetWorkspaceSize, aclnnSimThreadExponential, out.tensor(), 5,
      2.0, 42, 0);
  out.Print("out");

  std::puts("\nNanMedian");
  const DeviceVector readings({7, NAN, 1, 4, 9});
  const DeviceVector median(std::vector<float>(1));
  Run(stream, aclnnNanMedianGetWorkspaceSize, aclnnNanMedian, readings.tensor(), median.tensor());
  readings.Print("self");
  median.Print("out");
}

}  // namespace

int main() {
  Check(aclInit(nullptr));
  Check(aclrtSetDevice(0));
  aclrtStream stream = nullptr;
  Check(aclrtCreateStream(&stream));
  std::printf("Back end %s, instruction set %s\n", foothillGetBackendName(),
              foothillGetInstructionSet());

  ShowOperators(stream);

  Check(aclrtDestroyStream(stream));
  Check(aclrtResetDevice(0));
  Check(aclFinalize());
}
