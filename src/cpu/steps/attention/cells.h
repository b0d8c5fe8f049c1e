#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cpu/drivers.h"
#include "cpu/steps/attention/kernels.h"
#include "cpu/steps/matmul/multiplier.h"

// Both directions of attention take the queries a cell at a time, and the keys a tile at a time.
namespace foothill::cpu::attention {

using namespace matmul;

inline constexpr int64_t kFloatBytes = sizeof(float);
inline constexpr int64_t kKeysInColumn = 64;  // in a tile, if each query has a column
inline constexpr int64_t kMaxScores = Grid::kWholeRows * kKeysInRow;  // of a cell and a tile
static_assert(kMaxScores >= kQueriesInRow * kKeysInColumn);

template <class T>
T* TakeArray(Arena& arena, int64_t count) {
  return reinterpret_cast<T*>(arena.Take(count * int64_t{sizeof(T)}));
}

inline Tile FloatTile(float* data, int64_t rows, int64_t columns, int64_t pitch) {
  return {reinterpret_cast<std::byte*>(data), rows, columns, pitch * kFloatBytes, kFloatBytes};
}

inline Rows AsRows(const Tile& tile) { return {tile.data, tile.row_stride}; }

inline bool IsPacked(const Step& step) { return !step.inputs[Attention::kSequences].Empty(); }

// The most keys that a query may see.
inline int64_t MostKeys(const Step& step, const Attention& kind) {
  return IsPacked(step) ? kind.packing.most_keys : step.inputs[Attention::kKey].shape[2];
}

// Queries and the keys that they may see. A step that is not packed has one of these in each batch.
struct Sequence {
  Range queries;
  Range keys;
  int64_t first_score = 0;
};

// The same queries of some heads that share their keys. They are numbered head by head.
struct Cell {
  int64_t Count() const { return heads.count * queries.count; }

  // The rows that one of the heads has in a view of shape (B, H, G, Q, any).
  Tile RowsIn(const Job& job, const View& view, int64_t head) const {
    return RowsOf(MatrixOf(job, view, key_head * view.shape[2] + heads.first + head), queries);
  }

  // Calls body(rows, first) for each head's rows in the view and the number of its first query.
  template <class Body>
  void ForEachHead(const Job& job, const View& view, const Body& body) const {
    for (int64_t head = 0; head < heads.count; ++head) {
      body(RowsIn(job, view, head), head * queries.count);
    }
  }

  // Gives each query its row of `to`, or else its column, with some columns of the view.
  void Gather(const Job& job, const Reader& reader, const View& view, Range columns, bool by_rows,
              Rows to) const {
    ForEachHead(job, view, [&](const Tile& rows, int64_t first) {
      if (by_rows) return reader.Pack(ColumnsOf(rows, columns), From(to, first, 0));
      reader.Pack(Turned(ColumnsOf(rows, columns)), From(to, 0, first * kFloatBytes));
    });
  }

  int64_t key_head;  // counted through the batches
  Range heads;
  Range queries;
  Sequence sequence;  // which has all those queries
};

// How the queries of a step, whose shape is (B, H, G, Q, D), are cut into cells. Each sequence
// begins a new one. So that no table of cells is needed, the blocks of queries of sequence s are
// numbered from s + its first query / the size of a block on, which leaves some cells empty.
class Cells {
 public:
  Cells(const Job& job, const Attention& kind);

  int64_t MostQueries() const { return heads_ * queries_; }
  int64_t PerKeyHead() const { return DivideUp(shape_[2], heads_) * query_blocks_; }
  int64_t Count() const { return shape_[0] * shape_[1] * PerKeyHead(); }

  // Later queries come first, since a causal mask leaves them the most keys.
  Cell operator[](int64_t cell) const;

 private:
  Sequence SequenceAt(int64_t number) const;
  int64_t FirstBlockOf(int64_t number) const {
    return number + SequenceAt(number).queries.first / queries_;
  }

  const Shape& shape_;
  int64_t keys_;
  const int64_t* starts_ = nullptr;  // null unless the step is packed
  int64_t sequences_ = 1;
  int64_t queries_;  // in a cell, as are the heads
  int64_t heads_;
  int64_t query_blocks_;
};

}  // namespace foothill::cpu::attention
