#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "math/opcodes.h"

namespace foothill::cpu {

// A run of adjacent elements, or one element that stands for all.
struct MapInput {
  const std::byte* data = nullptr;
  bool repeats = false;
};

// The output may be the same run as an input.
struct MapBlock {
  int64_t count = 0;
  std::array<MapInput, kMaxOpcodeInputs> inputs;
  std::byte* output = nullptr;
  bool bypass_cache = false;  // permits non-temporal stores, which need Kernels::fence
};

using MapKernel = void (*)(const Constant* constants, const MapBlock& block);

struct MapKernels {
  // `dtype` is the inputs'. An opcode on truth values takes BOOL, FLOAT, DOUBLE or INT64, and gives
  // BOOL. One on numbers takes the types of its domain, and gives null for a narrower dtype unless
  // it has a kernel that takes that as it is.
  MapKernel (*find)(Opcode opcode, DType dtype);
};

}  // namespace foothill::cpu
