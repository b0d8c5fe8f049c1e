// The gradient of attention takes a cell of queries and a tile of keys at a time, and computes
// their weights again from the maxima and totals. Five products then add their share to the
// gradients of the queries, the keys and the values.
//
// A task is a head of keys, since those have gradients of their own. If that makes too few tasks,
// the cells and the tiles are each dealt out to n hands, like cards, so that a causal mask leaves
// all hands about the same work. There are then n rounds, and in round r a task pairs hand i of the
// cells with hand i + r of the tiles. No two tasks of a round add to the same gradient, and n
// ignores the threads, so the order of the sums is fixed.

#include <algorithm>
#include <cstring>

#include "cpu/drivers.h"
#include "cpu/steps/attention/cells.h"
#include "cpu/steps/attention/masking.h"

namespace foothill::cpu {
namespace attention {
namespace {

using Backward = AttentionBackward;

void Clear(const Tile& tile) {
  for (int64_t row = 0; row < tile.rows && tile.columns > 0; ++row) {
    std::memset(tile.data + row * tile.row_stride, 0, tile.columns * kFloatBytes);
  }
}

// How a step is cut into tasks. Heads of keys that add to the same gradient of the bias form a
// team, which takes the place of a single head.
struct BackwardGrid {
  BackwardGrid(const Job& job, const Attention& kind)
      : shape(job.step.inputs[Attention::kQuery].shape),
        cells(job, kind),
        keys(job.step.inputs[Attention::kKey].shape[2]) {
    const View& bias = job.step.outputs[Backward::kBiasGradient];
    team_batches = bias.Empty() ? 1 : shape[0] / bias.shape[0];
    team_heads = bias.Empty() ? 1 : shape[1] / bias.shape[1];
    teams = shape[0] / team_batches * (shape[1] / team_heads);
    // A cell is loaded once in each round, which should serve at least two tiles.
    const int64_t most =
        std::min(cells.PerKeyHead(), MostKeys(job.step, kind) / (2 * kKeysInColumn));
    hands = std::max<int64_t>(1, std::min(most, DivideUp(32, teams)));
  }

  template <class Body>
  void ForEachKeyHead(int64_t team, const Body& body) const {
    const int64_t across = shape[1] / team_heads;
    for (int64_t batch = 0; batch < team_batches; ++batch) {
      for (int64_t head = 0; head < team_heads; ++head) {
        body((team / across + batch) * shape[1] + team % across + head);
      }
    }
  }

  const Shape& shape;  // of the queries
  Cells cells;
  int64_t keys;
  int64_t team_batches;  // 1 or all, as are the heads
  int64_t team_heads;
  int64_t teams;
  int64_t hands;
};

class BackwardWorker {
 public:
  BackwardWorker(const Job& job, const Attention& kind, const BackwardGrid& grid, int64_t round,
                 Arena& arena)
      : job_(job),
        kind_(kind),
        grid_(grid),
        round_(round),
        depth_(Input(Attention::kKey).shape[3]),
        width_(Input(Attention::kValue).shape[3]),
        has_few_queries_(grid.cells.MostQueries() <= job.kernels.matmul.few_rows),
        sweeper_(job.kernels, kFloats, Method::kSweep, arena),
        floats_(job.kernels, DType::kFloat, DType::kFloat, arena),
        writer_(job.kernels, DType::kFloat, DType::kFloat, 0, arena),
        masking_(job, kind, false, arena),
        queries_(Stage(Attention::kQuery, depth_, arena)),
        keys_(Stage(Attention::kKey, depth_, arena)),
        values_(Stage(Attention::kValue, width_, arena)),
        results_(Stage(Backward::kResult, width_, arena)),
        result_gradients_(Stage(Backward::kResultGradient, width_, arena)),
        query_columns_(TakeArray<float>(arena, depth_ * kQueriesInRow)),
        gradient_columns_(TakeArray<float>(arena, width_ * kQueriesInRow)),
        query_gradients_(TakeArray<float>(arena, kQueriesInRow * depth_)),
        weights_(TakeArray<float>(arena, kKeysInColumn * kQueriesInRow)),
        score_gradients_(TakeArray<float>(arena, kKeysInColumn * kQueriesInRow)),
        statistics_(TakeArray<float>(arena, 3 * kQueriesInRow)) {
    // The columns that pad the queries are computed too, and stray subnormals would slow that.
    std::fill_n(weights_, kKeysInColumn * kQueriesInRow, 0.0F);
    std::fill_n(score_gradients_, kKeysInColumn * kQueriesInRow, 0.0F);
  }

  void operator()(int64_t task) {
    const int64_t hand = task % grid_.hands;
    const int64_t cells = grid_.cells.PerKeyHead();
    grid_.ForEachKeyHead(task / grid_.hands, [&](int64_t key_head) {
      if (round_ == 0) {
        ForEachTile(hand, {0, grid_.keys}, [&](Range keys) {
          Clear(RowsOf(MatrixOf(job_, Output(Backward::kKeyGradient), key_head), keys));
          Clear(RowsOf(MatrixOf(job_, Output(Backward::kValueGradient), key_head), keys));
        });
      }
      for (int64_t cell = hand; cell < cells; cell += grid_.hands) {
        AddCell(grid_.cells[key_head * cells + cell], (hand + round_) % grid_.hands);
      }
    });
  }

 private:
  static constexpr FactorTypes kFloats = {DType::kFloat, DType::kFloat, DType::kFloat};
  static_assert(kKeysInColumn == kQueriesInRow);

  // An input, of which `rows` holds one cell or tile in FLOAT.
  struct Staged {
    // Rows that lie far apart would evict each other, so they are copied even if they are FLOAT.
    void Load(const Tile& from) {
      const Tile copy = Room(from.rows);
      if (from.row_stride == copy.row_stride) {
        rows = reader.Read(from, copy.data);
      } else {
        reader.Pack(from, AsRows(copy));
        rows = copy;
      }
    }

    void Load(const Job& job, const Cell& cell) {
      if (cell.heads.count == 1) return Load(cell.RowsIn(job, view, 0));
      rows = Room(cell.Count());
      cell.Gather(job, reader, view, {0, width}, true, AsRows(rows));
    }

    Tile Room(int64_t count) const { return FloatTile(data, count, width, width); }

    const View& view;
    Reader reader;
    int64_t width;
    float* data;
    Tile rows = {};
  };

  const View& Input(int index) const { return job_.step.inputs[index]; }
  const View& Output(int index) const { return job_.step.outputs[index]; }

  Staged Stage(int input, int64_t width, Arena& arena) const {
    return {Input(input), Reader(job_.kernels, Input(input).dtype, DType::kFloat, arena), width,
            TakeArray<float>(arena, kQueriesInRow * width)};
  }

  // Calls body(keys) with what each tile of a hand has of `range`.
  template <class Body>
  void ForEachTile(int64_t hand, Range range, const Body& body) const {
    const int64_t end = range.first + range.count;
    const int64_t step = grid_.hands * kKeysInColumn;
    for (int64_t start = range.first / step * step + hand * kKeysInColumn; start < end;
         start += step) {
      const int64_t first = std::max(start, range.first);
      const int64_t count = std::min(start + kKeysInColumn, end) - first;
      if (count > 0) body(Range{first, count});
    }
  }

  void AddCell(const Cell& cell, int64_t hand) {
    if (cell.Count() == 0) return;
    const View& gradient = Output(Backward::kQueryGradient);
    const Tile sums = FloatTile(query_gradients_, cell.Count(), depth_, depth_);
    bool is_loaded = false;
    ForEachTile(hand, masking_.KeysOf(cell), [&](Range keys) {
      const Masking::KeyTile tile = masking_.Prepare(cell, keys);
      if (tile.keys.count == 0) return;
      if (!is_loaded) {
        LoadCell(cell);
        if (round_ > 0) cell.Gather(job_, floats_, gradient, {0, depth_}, true, AsRows(sums));
      }
      AddTile(cell, tile, sums, is_loaded || round_ > 0);
      is_loaded = true;
    });
    if (depth_ == 0) return;
    cell.ForEachHead(job_, gradient, [&](const Tile& rows, int64_t first) {
      if (is_loaded) return writer_.Write(From(AsRows(sums), first, 0), rows);
      if (round_ == 0) Clear(rows);
    });
  }

  void LoadCell(const Cell& cell) {
    const int64_t count = cell.Count();
    for (Staged* staged : {&queries_, &results_, &result_gradients_}) staged->Load(job_, cell);
    if (!has_few_queries_) {
      Transpose(queries_.rows, query_columns_);
      Transpose(result_gradients_.rows, gradient_columns_);
    }
    std::fill_n(statistics_, 3 * kQueriesInRow, 0.0F);
    for (const int i : {0, 1}) {
      cell.Gather(job_, floats_, Input(Backward::kMaxima + i), {0, 1}, true,
                  AsRows(FloatTile(statistics_ + i * kQueriesInRow, count, 1, 1)));
    }
    // The mean of the weights' gradients is also the product of the result and its gradient.
    for (int64_t query = 0; query < count; ++query) {
      job_.kernels.matmul.factor(DType::kFloat)
          .dots({RowsOf(results_.rows, {query, 1}),
                 Turned(RowsOf(result_gradients_.rows, {query, 1})),
                 AsRows(FloatTile(statistics_ + 2 * kQueriesInRow + query, 1, 1, 1))});
    }
  }

  int64_t Padded(int64_t queries) const {
    return RoundUp(queries, job_.kernels.attention.query_step);
  }

  void Transpose(const Tile& rows, float* columns) const {
    if (rows.rows < Padded(rows.rows)) std::fill_n(columns, rows.columns * kQueriesInRow, 0.0F);
    floats_.Pack(Turned(rows), AsRows(FloatTile(columns, 0, 0, kQueriesInRow)));
  }

  const Tile& LoadTile(Staged& staged, const Cell& cell, Range keys) const {
    staged.Load(RowsOf(MatrixOf(job_, staged.view, cell.key_head), keys));
    return staged.rows;
  }

  // The product of each row of `tile` and each of `rows`, which Transpose has put in `columns`.
  void MultiplyRows(const Tile& tile, const Tile& rows, float* columns, const Tile& to) const {
    if (has_few_queries_ && tile.columns > 0) {
      return job_.kernels.matmul.factor(DType::kFloat).dots({tile, Turned(rows), AsRows(to)});
    }
    const int64_t padded = Padded(rows.rows);
    sweeper_.Multiply(tile, FloatTile(columns, rows.columns, padded, kQueriesInRow), AsRows(to),
                      false);
  }

  void AddTile(const Cell& cell, const Masking::KeyTile& tile, const Tile& query_sums, bool adds) {
    const int64_t count = cell.Count();
    const Tile& queries = queries_.rows;
    const Tile& result_gradients = result_gradients_.rows;
    const Tile weights = FloatTile(weights_, tile.keys.count, count, kQueriesInRow);
    const Tile gradients = FloatTile(score_gradients_, tile.keys.count, count, kQueriesInRow);
    MultiplyRows(LoadTile(values_, cell, tile.keys), result_gradients, gradient_columns_,
                 gradients);
    const Tile& keys = LoadTile(keys_, cell, tile.keys);
    MultiplyRows(keys, queries, query_columns_, weights);
    job_.kernels.attention.differentiate(
        {{count, keys.rows, kind_.scale, weights_, tile.bias, tile.kept},
         kind_.keep_scale,
         score_gradients_,
         statistics_,
         statistics_ + kQueriesInRow,
         statistics_ + 2 * kQueriesInRow});
    const auto sums = [&](int output) {
      return AsRows(RowsOf(MatrixOf(job_, Output(output), cell.key_head), tile.keys));
    };
    sweeper_.Multiply(weights, result_gradients, sums(Backward::kValueGradient), true);
    sweeper_.Multiply(gradients, queries, sums(Backward::kKeyGradient), true);
    sweeper_.Multiply(Turned(gradients), keys, AsRows(query_sums), adds);
    if (!Output(Backward::kBiasGradient).Empty()) AddToBias(cell, tile.keys, gradients);
  }

  // This overwrites the weights.
  void AddToBias(const Cell& cell, Range keys, const Tile& gradients) const {
    floats_.Pack(Turned(gradients), AsRows(FloatTile(weights_, 0, 0, kKeysInColumn)));
    const View view = Output(Backward::kBiasGradient).BroadcastTo(Input(Attention::kBias).shape);
    cell.ForEachHead(job_, view, [&](const Tile& rows, int64_t first) {
      for (int64_t row = 0; row < rows.rows; ++row) {
        float* sums = reinterpret_cast<float*>(rows.data + row * rows.row_stride) + keys.first;
        const float* terms = weights_ + (first + row) * kKeysInColumn;
#pragma omp simd
        for (int64_t key = 0; key < keys.count; ++key) sums[key] += terms[key];
      }
    });
  }

  const Job& job_;
  const Attention& kind_;
  const BackwardGrid& grid_;
  int64_t round_;
  int64_t depth_;
  int64_t width_;
  bool has_few_queries_;  // so that padding them would waste most of a product
  Multiplier sweeper_;
  Reader floats_;
  Writer writer_;
  Masking masking_;
  Staged queries_;
  Staged keys_;
  Staged values_;
  Staged results_;
  Staged result_gradients_;
  float* query_columns_;
  float* gradient_columns_;  // of the result
  float* query_gradients_;
  float* weights_;  // with a column for each query, as have the next
  float* score_gradients_;
  float* statistics_;  // a row each of maxima, totals and means
};

void ClearBiasGradient(const Job& job) {
  const View& view = job.step.outputs[Backward::kBiasGradient];
  if (view.Empty()) return;
  const int64_t rows = view.shape[3];
  const int64_t keys = view.shape[4];
  job.threads.Split(view.shape.Count() / keys, DivideUp(4 * kGrain, keys),
                    [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
                      for (int64_t row = begin; row < end; ++row) {
                        Clear(RowsOf(MatrixOf(job, view, row / rows), {row % rows, 1}));
                      }
                    });
}

void RunBackward(const Job& job, const AttentionBackward& kind) {
  ClearBiasGradient(job);
  const BackwardGrid grid(job, kind.forward);
  const int64_t threads = ThreadsFor(job.threads, Cost(job.step, kind) / grid.hands);
  for (int64_t round = 0; round < grid.hands; ++round) {
    ShareTasks(job.threads, threads, grid.teams * grid.hands,
               [&](Arena& arena) { return BackwardWorker(job, kind.forward, grid, round, arena); });
  }
}

}  // namespace
}  // namespace attention

int64_t Cost(const Step& step, const AttentionBackward& kind) {
  const Shape& queries = step.inputs[Attention::kQuery].shape;
  const Shape& values = step.inputs[Attention::kValue].shape;
  return matmul::CostOf(queries[0] * queries[1], queries[2] * queries[3],
                        3 * queries[4] + 2 * values[3] + 16,
                        attention::MostKeys(step, kind.forward));
}

void Run(const Job& job, const AttentionBackward& kind) { attention::RunBackward(job, kind); }

}  // namespace foothill::cpu
