#include "cpu/steps/convolution/pairing.h"

#include <algorithm>
#include <atomic>
#include <span>

#include "cpu/steps/matmul/kernels.h"

namespace foothill::cpu::matmul {
namespace {

constexpr int64_t kSize = 2;  // of a BFLOAT16

bool IsOneBlock(const View& view) {
  const Extent bytes = view.Bytes();
  return bytes.end - bytes.begin == view.shape.Count() * kSize && !view.MayOverlapItself() &&
         std::ranges::none_of(view.strides, [](int64_t stride) { return stride < 0; });
}

bool HasSubnormal(const Job& job, const View& block) {
  std::atomic<bool> found = false;
  std::byte* const data = job.launch.Address(block);
  job.threads.Split(
      block.shape.Count() / 2, 2 * kGrain, [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
        if (job.kernels.matmul.has_subnormal({data + 2 * kSize * begin, 1, end - begin}))
          found = true;
      });
  return found;
}

}  // namespace

// Subnormals are sought beforehand, because the patches that would meet them depend on the threads.
Pairing::Pairing(const Job& job, DType compute_type, int axis) {
  if (compute_type != DType::kFloat || job.kernels.matmul.pairs() == nullptr) return;
  const auto factors = std::span(job.step.inputs.data(), 2);
  const auto suits = [&](const View& factor) {
    return factor.dtype == DType::kBFloat16 && factor.shape[axis] % 2 == 0 && !factor.Empty() &&
           IsOneBlock(factor);
  };
  const auto has_subnormal = [&](const View& factor) { return HasSubnormal(job, factor); };
  if (std::ranges::all_of(factors, suits) && std::ranges::none_of(factors, has_subnormal)) {
    axis_ = axis;
  }
}

std::optional<int64_t> Pairing::ToPartner(const View& factor) const {
  if (!axis_) return std::nullopt;
  return factor.shape[*axis_] / 2 * factor.strides[*axis_] * kSize;
}

}  // namespace foothill::cpu::matmul
