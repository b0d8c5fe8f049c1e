#include "hccl/reduction.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>

#include "base/float_mode.h"
#include "cpu/kernels.h"
#include "cpu/steps/map/kernels.h"
#include "hccl/operation.h"

namespace foothill::hccl {
namespace {

using Combine = decltype(Transport::Reduction::combine);

template <class T, class Function>
Combine Elementwise(Function function) {
  return [function](void* out, const void* a, const void* b, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; ++i) {
      static_cast<T*>(out)[i] = function(static_cast<const T*>(a)[i], static_cast<const T*>(b)[i]);
    }
  };
}

// Sums and products wrap around, so they are the same with a sign as without.
template <class T>
Combine OfIntegers(HcclReduceOp op) {
  using Bits = std::make_unsigned_t<T>;
  using Wide = std::common_type_t<Bits, unsigned>;
  if (op == HCCL_REDUCE_SUM) return Elementwise<Bits>(std::plus<Wide>());
  if (op == HCCL_REDUCE_PROD) return Elementwise<Bits>(std::multiplies<Wide>());
  if (op == HCCL_REDUCE_MAX) return Elementwise<T>([](T a, T b) { return a > b ? a : b; });
  return Elementwise<T>([](T a, T b) { return a < b ? a : b; });
}

Combine OfFloats(const cpu::Kernels& kernels, HcclReduceOp op, DType dtype) {
  constexpr std::array kOpcodes = {Opcode::kAdd, Opcode::kMul, Opcode::kMaximum, Opcode::kMinimum};
  return [&map = kernels.map, &kernel = *kernels.map.find(kOpcodes[op], dtype)](
             void* out, const void* a, const void* b, size_t count) {
    const DefaultFloatMode mode;
    const Constant alpha = {.real = 1};
    map.run(kernel, &alpha,
            {static_cast<int64_t>(count),
             {{{static_cast<const std::byte*>(a)}, {static_cast<const std::byte*>(b)}}},
             static_cast<std::byte*>(out)});
  };
}

// Widens a tile of 16-bit elements at a time.
Combine OfHalves(const cpu::Kernels& kernels, HcclReduceOp op, DType dtype) {
  return
      [wide = OfFloats(kernels, op, DType::kFloat), widen = kernels.convert(dtype, DType::kFloat),
       narrow = kernels.convert(DType::kFloat, dtype)](void* out, const void* a, const void* b,
                                                       size_t count) {
        constexpr size_t kTile = 1024;
        const DefaultFloatMode mode;
        alignas(64) std::array<std::byte, kTile * sizeof(float)> x;
        alignas(64) std::array<std::byte, kTile * sizeof(float)> y;
        for (size_t first = 0; first < count; first += kTile) {
          const auto length = static_cast<int64_t>(std::min(kTile, count - first));
          const size_t offset = first * sizeof(uint16_t);
          widen(static_cast<const std::byte*>(a) + offset, x.data(), length);
          widen(static_cast<const std::byte*>(b) + offset, y.data(), length);
          wide(x.data(), x.data(), y.data(), length);
          narrow(x.data(), static_cast<std::byte*>(out) + offset, length);
        }
      };
}

Combine FindCombine(const cpu::Kernels& kernels, HcclDataType type, HcclReduceOp op) {
  switch (type) {
    case HCCL_DATA_TYPE_INT8:
      return OfIntegers<int8_t>(op);
    case HCCL_DATA_TYPE_INT16:
      return OfIntegers<int16_t>(op);
    case HCCL_DATA_TYPE_INT32:
      return OfIntegers<int32_t>(op);
    case HCCL_DATA_TYPE_INT64:
      return OfIntegers<int64_t>(op);
    case HCCL_DATA_TYPE_UINT8:
      return OfIntegers<uint8_t>(op);
    case HCCL_DATA_TYPE_UINT16:
      return OfIntegers<uint16_t>(op);
    case HCCL_DATA_TYPE_UINT32:
      return OfIntegers<uint32_t>(op);
    case HCCL_DATA_TYPE_UINT64:
      return OfIntegers<uint64_t>(op);
    case HCCL_DATA_TYPE_FP16:
      return OfHalves(kernels, op, DType::kFloat16);
    case HCCL_DATA_TYPE_BFP16:
      return OfHalves(kernels, op, DType::kBFloat16);
    case HCCL_DATA_TYPE_FP32:
      return OfFloats(kernels, op, DType::kFloat);
    default:
      return OfFloats(kernels, op, DType::kDouble);
  }
}

}  // namespace

bool CanReduce(HcclDataType type) { return type <= HCCL_DATA_TYPE_BFP16; }

Transport::Reduction FindReduction(const cpu::Kernels& kernels, HcclDataType type,
                                   HcclReduceOp op) {
  return {SizeOf(type), FindCombine(kernels, type, op)};
}

}  // namespace foothill::hccl
