// The inner loop of a depthwise convolution, with a lane for each channel.

#include "cpu/steps/convolution/kernels.h"
#include "cpu/steps/matmul/formats.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace factors {
namespace {

void Filter(const matmul::Filtering& given) {
  constexpr int64_t kChannels = matmul::Filtering::kChannels;
  using V = Pack<float, std::min<int64_t>(4, kChannels / kLanes<float>)>;
  const matmul::Filtering work = given;
  const int64_t from_pitch = work.from == work.to ? kChannels : 0;
  for (int64_t channel = 0; channel < kChannels; channel += V::kSize) {
    // Two positions at a time share the weights. The last may be taken twice.
    for (int64_t first = 0; first < work.count; first += 2) {
      const int64_t second = std::min(first + 1, work.count - 1);
      V one = V::Load(work.from + first * from_pitch + channel);
      V other = V::Load(work.from + second * from_pitch + channel);
      for (int64_t tap = 0; tap < work.taps; ++tap) {
        const V weight = V::Load(work.weights + tap * kChannels + channel);
        const float* x = work.x + tap * work.reach * kChannels + channel;
        one = MulAdd(weight, V::Load(x + first * work.step * kChannels), one);
        other = MulAdd(weight, V::Load(x + second * work.step * kChannels), other);
      }
      one.Store(work.to + first * kChannels + channel);
      other.Store(work.to + second * kChannels + channel);
    }
  }
}

}  // namespace
}  // namespace factors

extern constinit const ConvolutionKernels kConvolution = {factors::Filter};

}  // namespace foothill::cpu::FOOTHILL_ISA
