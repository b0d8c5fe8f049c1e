#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/steps/attention/cells.h"

namespace foothill::cpu::attention {

// One thread's means to apply the bias, the mask, the band and dropout of an Attention step, or of
// its gradient, to one cell and one tile of keys at a time.
class Masking {
 public:
  // `bias` and `kept` are those of Scores, and last until the next tile is prepared.
  struct KeyTile {
    Range keys;
    const float* bias = nullptr;
    const uint32_t* kept = nullptr;
  };

  // `by_rows` tells whether each query has a row of the scores, and not a column.
  Masking(const Job& job, const Attention& kind, bool by_rows, Arena& arena);

  bool MayMask() const { return may_mask_; }

  // The keys that the band leaves to any query of the cell.
  Range KeysOf(const Cell& cell) const;

  // Leaves out keys at the ends of the tile that every query masks, which may be all of them. The
  // bias is null if it would be all zeros for certain.
  KeyTile Prepare(const Cell& cell, Range keys);

 private:
  const View& Input(int index) const { return job_.step.inputs[index]; }

  // The number of keys after which the bias is -Inf for all queries.
  int64_t EndOfBias(const Cell& cell, Range keys) const;
  // Narrows `keys` to those that the mask leaves. Returns what remains of the mask, in the layout
  // of the scores, or null if that is all zeros.
  Rows ReadMask(const Cell& cell, Range& keys) const;
  void MakeBias(const Cell& cell, Range keys, Rows mask);
  void ReadKept(const Cell& cell, Range keys) const;

  const Job& job_;
  const Attention& kind_;
  bool by_rows_;
  bool may_mask_;
  Reader bias_reader_;
  CopyKernel copy_bytes_;
  float* bias_;
  std::byte* mask_rows_;
  std::byte* mask_columns_;
  uint32_t* kept_;
  std::array<uint32_t, kKeysInRow> masked_bias_;  // -Inf in the dtype of the bias
  std::array<int32_t, kQueriesInRow> query_places_{};
};

}  // namespace foothill::cpu::attention
