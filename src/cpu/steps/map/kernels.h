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

struct MapCursor {
  const std::byte* at = nullptr;
  int64_t element_bytes = 0;  // or 0 to read the same step again and again
};
using MapCursors = std::array<MapCursor, kMaxOpcodeInputs>;

// The loop of one opcode on one dtype.
struct MapKernel {
  // No step of a kernel whose inputs have the type of its output is longer.
  static constexpr int64_t kMostStepBytes = 256;

  // Takes whole steps alone, and bypasses the cache only for an output that is aligned to a vector.
  void (*loop)(const Constant* constants, int64_t count, std::byte* output, bool bypass_cache,
               const MapCursors& inputs);
  int inputs;
  int64_t step;  // a power of two, as are the sizes
  int64_t input_bytes;
  int64_t output_bytes;
};

struct MapKernels {
  // `dtype` is the inputs'. An opcode on truth values takes BOOL, FLOAT, DOUBLE or INT64, and gives
  // BOOL. One on numbers takes the types of its domain, and gives null for a narrower dtype unless
  // it has a kernel that takes that as it is.
  const MapKernel* (*find)(Opcode opcode, DType dtype);
  // For a comparison of any dtype of number, a kernel that gives BOOL.
  const MapKernel* (*find_comparison)(Opcode opcode, DType dtype);
  // Takes a block of any length and alignment.
  void (*run)(const MapKernel& kernel, const Constant* constants, const MapBlock& block);
  // Stores `count` pairs of elements of 4 or 8 bytes, such as the parts of complex numbers.
  void (*interleave)(const std::byte* first, const std::byte* second, int64_t bytes, std::byte* to,
                     int64_t count);
};

}  // namespace foothill::cpu
