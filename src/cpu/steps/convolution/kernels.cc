// The inner loops of a depthwise convolution and its gradient, with a lane for each channel.

#include <utility>

#include "cpu/steps/convolution/kernels.h"
#include "cpu/steps/matmul/formats.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace factors {
namespace {

constexpr int64_t kFilterLanes = matmul::Filtering::kChannels;
using FilterPack = Pack<float, std::min<int64_t>(4, kFilterLanes / kLanes<float>)>;

void Filter(const matmul::Filtering& given) {
  using V = FilterPack;
  const matmul::Filtering work = given;
  const int64_t from_pitch = work.from == work.to ? kFilterLanes : 0;
  for (int64_t channel = 0; channel < kFilterLanes; channel += V::kSize) {
    // Two positions at a time share the weights. The last may be taken twice.
    for (int64_t first = 0; first < work.count; first += 2) {
      const int64_t second = std::min(first + 1, work.count - 1);
      V one = V::Load(work.from + first * from_pitch + channel);
      V other = V::Load(work.from + second * from_pitch + channel);
      for (int64_t tap = 0; tap < work.taps; ++tap) {
        const V weight = V::Load(work.weights + tap * kFilterLanes + channel);
        const float* x = work.x + tap * work.reach * kFilterLanes + channel;
        one = MulAdd(weight, V::Load(x + first * work.step * kFilterLanes), one);
        other = MulAdd(weight, V::Load(x + second * work.step * kFilterLanes), other);
      }
      one.Store(work.to + first * kFilterLanes + channel);
      other.Store(work.to + second * kFilterLanes + channel);
    }
  }
}

// The same sums, in which the taps and the positions have changed roles.
void AddToTaps(const matmul::Filtering& given) {
  matmul::Filtering work = given;
  std::swap(work.count, work.taps);
  std::swap(work.step, work.reach);
  work.from = work.to;
  Filter(work);
}

}  // namespace
}  // namespace factors

extern constinit const ConvolutionKernels kConvolution = {factors::Filter, factors::AddToTaps};

}  // namespace foothill::cpu::FOOTHILL_ISA
