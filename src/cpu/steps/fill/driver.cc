#include <array>
#include <cstring>

#include "cpu/drivers.h"
#include "cpu/streaming.h"
#include "cpu/tiling.h"

namespace foothill::cpu {
namespace {

// `element` holds zeros, which stay as the imaginary part of a complex number.
void Encode(const Kernels& kernels, const Scalar& number, DType dtype, std::byte* element) {
  if (dtype == DType::kComplex64) dtype = DType::kFloat;
  if (dtype == DType::kComplex128) dtype = DType::kDouble;
  const void* value = &number.integer;
  if (number.kind == Scalar::Kind::kReal) value = &number.real;
  const ConvertKernel convert = kernels.convert(number.dtype(), dtype);
  if (convert != nullptr) return convert(static_cast<const std::byte*>(value), element, 1);
  std::memcpy(element, value, sizeof(double));
}

void StreamElement(const Job& job, const Axis& line, std::byte* element, CopyKernel copy) {
  const int64_t size = line.strides[0];
  const int64_t run = kStreamedRunBytes / size;
  job.threads.Split(line.size, kGrain, [&](int64_t begin, int64_t end, std::byte* scratch) {
    copy({element, 1, run, 0, 0}, {scratch, 1, run, 0, size});
    StreamRange(job, begin, end, [&](int64_t /*first*/, int64_t /*count*/) { return scratch; });
  });
}

}  // namespace

void Run(const Job& job, const Fill& fill) {
  const DType dtype = job.step.outputs[0].dtype;
  alignas(16) std::array<std::byte, 16> element{};
  Encode(job.kernels, fill.value, dtype, element.data());
  const CopyKernel copy = job.kernels.copy(SizeOf(dtype));
  const IterationSpace space = IterationSpace::MemoryOrder(job.step, 0);
  if (space.rank() <= 2 && space.Count() <= kGrain) {
    return copy(
        {element.data(), space[1].size, space[0].size, 0, 0},
        {job.Address(0), space[1].size, space[0].size, space[1].strides[0], space[0].strides[0]});
  }
  // Zeros go to memset, which is faster still.
  if (space.rank() == 1 && space[0].strides[0] == SizeOf(dtype) && job.BypassesCache() &&
      element != decltype(element){}) {
    return StreamElement(job, space[0], element.data(), copy);
  }
  const Tiling tiling(job, space, true);
  job.threads.Split(tiling.Count(), tiling.Grain(), [&](int64_t begin, int64_t end, std::byte*) {
    tiling.ForEach(begin, end, [&](const auto& tiles) {
      copy({element.data(), tiles[0].rows, tiles[0].columns, 0, 0}, tiles[0]);
    });
  });
}

}  // namespace foothill::cpu
