// The emulator has to notice what would go wrong on a GPU.

#include <gtest/gtest.h>

#include "cuda/device/elements.h"
#include "cuda_runtime.h"
#include "launcher.h"
#include "machine.h"

namespace foothill::emulator {
namespace {

constexpr int kThreads = 64;

class Emulator : public testing::Test {
 protected:
  Emulator() {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
    cudaMalloc(reinterpret_cast<void**>(&data_), kThreads * sizeof(int));
  }
  ~Emulator() override {
    cudaFree(data_);
    cudaStreamDestroy(stream_);
  }

  cudaError_t Run(void (*kernel)(int*), unsigned blocks = 1, unsigned threads = kThreads) {
    const cudaLaunchConfig_t config = {dim3(blocks), dim3(threads), 0, stream_};
    const cudaError_t result = cudaLaunchKernelEx(&config, kernel, data_);
    cudaStreamSynchronize(stream_);
    return result;
  }

  int Read(int index) {
    int value = 0;
    cudaMemcpyAsync(&value, data_ + index, sizeof(value), cudaMemcpyDefault, stream_);
    cudaStreamSynchronize(stream_);
    return value;
  }

  cudaStream_t stream_ = nullptr;
  int* data_ = nullptr;
};

template <bool kWaits>
void Mirror(int* data) {
  __shared__ int slots[kThreads];
  slots[threadIdx.x] = 1;
  if (kWaits) __syncthreads();
  data[threadIdx.x] = slots[kThreads - 1 - threadIdx.x];
}

TEST_F(Emulator, AMissingBarrierChangesTheResult) {
  ASSERT_EQ(Run(Mirror<true>), cudaSuccess);
  EXPECT_EQ(Read(0) + Read(kThreads - 1), 2);
  ASSERT_EQ(Run(Mirror<false>), cudaSuccess);
  EXPECT_EQ(Read(0) + Read(kThreads - 1), 1);
}

TEST_F(Emulator, EnforcesTheLimitsOfALaunch) {
  EXPECT_EQ(Run(Mirror<true>, 0), cudaErrorInvalidConfiguration);
  EXPECT_EQ(Run(Mirror<true>, MostBlocks() + 1), cudaErrorInvalidConfiguration);
  EXPECT_EQ(Run(Mirror<true>, 1, kMostThreads + 1), cudaErrorInvalidConfiguration);
}

TEST_F(Emulator, CatchesDivergence) {
  const auto barrier = [](int*) {
    if (threadIdx.x < 32) __syncthreads();
  };
  const auto shuffle = [](int*) {
    if (threadIdx.x != 7) __shfl_xor_sync(0xFFFFFFFF, 0, 1);
  };
  EXPECT_DEATH(Run(barrier), "a block diverges");
  EXPECT_DEATH(Run(shuffle), "a warp diverges");
}

TEST_F(Emulator, CatchesCudaInACallback) {
  const auto wait = [this] {
    cudaStreamAddCallback(
        stream_, [](cudaStream_t, cudaError_t, void* data) { cudaFree(data); }, data_, 0);
    cudaStreamSynchronize(stream_);
  };
  EXPECT_DEATH(wait(), "callback calls CUDA");
}

TEST_F(Emulator, TheSanitizersSeeDeviceAndSharedMemory) {
#ifndef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "needs the asan preset";
#endif
  const auto shared = [](int* data) {
    __shared__ int slots[kThreads];
    int* volatile start = slots;
    start[threadIdx.x + 1] = *data;
  };
  const auto chunk = [](int* data) {
    cuda::Store(uint4{}, reinterpret_cast<std::byte*>(data + 1));
  };
  EXPECT_DEATH(Run([](int* data) { data[threadIdx.x + 1] = 0; }), "use-after-poison");
  EXPECT_DEATH(*data_ = 0, "use-after-poison");
  EXPECT_DEATH(Run(shared), "global-buffer-overflow");
  EXPECT_DEATH(Run(chunk), "IsAligned");
}

}  // namespace
}  // namespace foothill::emulator
