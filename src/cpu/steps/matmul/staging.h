#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/steps/matmul/kernels.h"
#include "cpu/tile_buffer.h"

// Moves matrices of any size, strides and dtype to and from rows of the computed type.
namespace foothill::cpu::matmul {

// The kernels that read `stored` where it lies and compute in `compute_type`, or null.
const FactorKernels* KernelsFor(const Kernels& kernels, DType stored, DType compute_type);

class Reader {
 public:
  Reader(const Kernels& kernels, DType stored, DType compute_type, Arena& arena);

  void Pack(const Tile& from, Rows to) const;

  // The tile in the computed type with dense rows: itself, or a copy in `buffer`.
  Tile Read(const Tile& from, std::byte* buffer) const;
  // The same, but columns that are dense stay so.
  Tile ReadEitherWay(const Tile& from, std::byte* buffer) const;

 private:
  const FactorKernels* own_;
  const FactorKernels& computed_;
  int64_t stored_bytes_;
  int64_t computed_bytes_;
  CopyKernel copy_;
  TileBuffer buffer_;
};

class Writer {
 public:
  // The tiles given to Open have at most `capacity` elements.
  Writer(const Kernels& kernels, DType stored, DType compute_type, int64_t capacity, Arena& arena);

  void Write(Rows from, const Tile& to) const;

  // Where to compute a tile; Close then completes the store.
  Rows Open(const Tile& to) const;
  void Close(const Tile& to) const;

  // What Open gives for a tile that cannot be computed in place.
  Rows Buffer(int64_t columns) const { return {buffer_, columns * computed_bytes_}; }

 private:
  bool HasDenseRows(const Tile& tile) const {
    return tile.column_stride == stored_bytes_ || tile.columns == 1;
  }

  int64_t stored_bytes_;
  int64_t computed_bytes_;
  ConvertKernel convert_;
  CopyKernel copy_;
  std::byte* buffer_;
  std::byte* converted_;
};

}  // namespace foothill::cpu::matmul
