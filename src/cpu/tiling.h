#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>

#include "cpu/drivers.h"

namespace foothill::cpu {

// Walks a step in the order of a space, a tile of two axes at a time. Short rows
// share a tile. If an input is transposed the tiles are square, so both sides use whole cache
// lines.
template <int kOperands>
class Tiling {
 public:
  using Space = BasicIterationSpace<kOperands>;

  // `direct` tells whether rows of the innermost axis need no buffer.
  Tiling(const Job& job, const BasicIterationSpace<kOperands>& space, bool direct) : outer_(space) {
    for (int k = 0; k < job.OperandCount(); ++k) bases_[k] = job.Address(k);
    columns_ = outer_.Take(0);
    const int across = TransposedAxis();
    if (across < 0 && columns_.size < kSmallTile) outer_.Lengthen(kSmallTile / columns_.size);
    rows_ = outer_.Take(std::max(across, 0));
    if (across >= 0) {
      constexpr int64_t kSquare = kSquareSide * kSquareSide;
      width_ = std::min(columns_.size, kSquare / std::min(rows_.size, kSquareSide));
      height_ = kSquare / width_;
    } else {
      width_ = std::min(columns_.size, direct ? kGrain : BufferedWidth());
      height_ = width_ >= kLongRow ? 1 : kTileElements / width_;
    }
    height_ = std::min(height_, rows_.size);
    tiles_across_ = DivideUp(columns_.size, width_);
    tiles_down_ = DivideUp(rows_.size, height_);
  }

  int64_t Count() const { return tiles_across_ * tiles_down_ * outer_.Count(); }
  int64_t Capacity() const { return width_ * height_; }
  int64_t Grain() const { return DivideUp(kGrain, Capacity()); }

  // Calls body(tile of each operand) for the tiles numbered [begin, end).
  template <class Body>
  void ForEach(int64_t begin, int64_t end, const Body& body) const {
    int64_t column = begin % tiles_across_ * width_;
    int64_t row = begin / tiles_across_ % tiles_down_ * height_;
    int64_t plane = begin / tiles_across_ / tiles_down_;
    auto offsets = outer_.Locate(plane);
    std::array<Tile, kOperands> tiles;
    for (int64_t tile = begin; tile < end; ++tile) {
      for (int k = 0; k < kOperands; ++k) {
        tiles[k] = {bases_[k] + offsets[k] + row * rows_.strides[k] + column * columns_.strides[k],
                    std::min(height_, rows_.size - row), std::min(width_, columns_.size - column),
                    rows_.strides[k], columns_.strides[k]};
      }
      body(tiles);
      column += width_;
      if (column < columns_.size) continue;
      column = 0;
      row += height_;
      if (row < rows_.size) continue;
      row = 0;
      offsets = outer_.Locate(++plane);
    }
  }

 private:
  static constexpr int64_t kTileElements = 2048;  // keeps the buffers in the first-level cache
  static constexpr int64_t kSquareSide = 128;
  static constexpr int64_t kLongRow = 256;  // worth a kernel call of its own
  static constexpr int64_t kTinyTile = 16;
  static constexpr int64_t kSmallTile = 128;
  static constexpr int64_t kCloseBytes = 16;

  // Buffered operands take turns. Memory serves two of them fastest if a turn is about a page, so
  // that the prefetcher keeps both going.
  int64_t BufferedWidth() const {
    auto steps = columns_.strides;
    for (int64_t& step : steps) step = std::abs(step);
    std::sort(steps.rbegin(), steps.rend());
    return std::clamp(4096 / std::max<int64_t>(steps[1], 1), 2 * kLongRow, kTileElements);
  }

  // The outer axis along which an input is finer than along the columns, or -1.
  int TransposedAxis() const {
    for (int k = 1; k < kOperands; ++k) {
      int finest = -1;
      int64_t least = std::abs(columns_.strides[k]);
      for (int i = 0; i < outer_.rank(); ++i) {
        const int64_t stride = std::abs(outer_[i].strides[k]);
        if (stride == 0 || stride >= least) continue;
        finest = i;
        least = stride;
      }
      if (finest < 0) continue;
      // Close columns use their cache lines well anyway, so small tiles would only add calls.
      const bool are_close = std::abs(columns_.strides[k]) <= kCloseBytes;
      if (columns_.size * outer_[finest].size >= (are_close ? kLongRow : kTinyTile)) return finest;
    }
    return -1;
  }

  Space outer_;
  typename Space::Axis columns_;
  typename Space::Axis rows_;
  std::array<std::byte*, kOperands> bases_{};
  int64_t width_ = 1;
  int64_t height_ = 1;
  int64_t tiles_across_ = 1;
  int64_t tiles_down_ = 1;
};

}  // namespace foothill::cpu
