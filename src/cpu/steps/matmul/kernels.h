#pragma once

#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"

namespace foothill::cpu {
namespace matmul {

// A quantised factor has a multiple of this many rows, and as many or more share a scale.
inline constexpr int64_t kQuantum = 32;

// How many long rows of b the product of a single row reads at a time.
inline constexpr int kRowStreams = 8;

// Element (k, n) of a quantised factor counts data[n pitch + ((first + k) >> shift)] times.
struct Scales {
  const float* data = nullptr;
  int64_t pitch = 0;
  int64_t first = 0;
  int shift = 0;
};

// c = a b, or c += a b. Only b may have another type than the computed one. No size is 0.
struct Multiplication {
  Tile a;
  Tile b;
  Rows c;
  bool adds = false;
  int64_t panel_stride = 0;  // unless 0, b is cut into panels that lie this many bytes apart
  Scales scales = {};
};

// c = a b, or c += a b, for kLanes small matrices at once. Each operand has its elements in
// row-major order, and for each element a lane for each matrix.
struct LaneProduct {
  static constexpr int64_t kLanes = 64;

  int64_t rows = 0;
  int64_t depth = 0;
  int64_t columns = 0;
  const std::byte* a = nullptr;
  const std::byte* b = nullptr;
  std::byte* c = nullptr;
  bool adds = false;
};

// The kernels that read one dtype. DOUBLE and INT64 are computed as they are, and the rest in
// FLOAT. INT8 and INT4 come with scales, and have only the kernels for dense columns.
struct FactorKernels {
  // Convert a tile with dense rows, and one with dense columns.
  void (*pack_rows)(const Tile& from, Rows to);
  void (*pack_columns)(const Tile& from, const Scales& scales, Rows to);
  // b has dense rows. Each element's products are added up in order.
  void (*sweep)(const Multiplication& work);
  // a has dense rows and b dense columns.
  void (*dots)(const Multiplication& work);
};

}  // namespace matmul

struct MatmulKernels {
  int64_t panel_bytes;  // the width that `sweep` covers at once
  int64_t few_rows;     // up to here, `dots` takes less time than packing b
  const matmul::FactorKernels& (*factor)(DType dtype);
  void (*multiply_lanes)(const matmul::LaneProduct& work, DType compute_type);
  // Null, unless the processor is quick at products of two BFLOAT16 pairs. These kernels take a
  // pair of terms for one FLOAT, and have no pack_rows or dots. Subnormals count as 0, so the
  // factors must have none.
  const matmul::FactorKernels* (*pairs)();
  // Pairs each element of a BFLOAT16 tile with the one that lies `to_partner` bytes on.
  void (*pack_pairs)(const Tile& from, int64_t to_partner, Rows to);
  // Whether BFLOAT16 pairs in dense rows include a subnormal.
  bool (*has_subnormal)(const Tile& pairs);
  // Whether FLOAT or DOUBLE elements in dense rows are all finite.
  bool (*all_finite)(const Tile& tile, DType dtype);
};

}  // namespace foothill::cpu
