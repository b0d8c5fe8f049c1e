// A task is a cell of queries. It passes over the keys a tile at a time with a running softmax, and
// leaves out those that all its queries mask.
//
// Many queries each get a column, and so a lane of the vectors: then keys and values need no
// transposing and the softmax no sums across lanes. Few queries each get a row, and keys and values
// are read where they lie. If there are too few tasks, the keys are cut into parts by a rule that
// ignores the threads, and the parts' results are merged.
//
// A masked key gets the weight 0, which is not enough if it or its value is infinite or NaN. So a
// task whose result is not finite is done again, and then each query skips the keys that it masks.

#include <algorithm>
#include <cmath>
#include <utility>

#include "cpu/drivers.h"
#include "cpu/steps/attention/cells.h"
#include "cpu/steps/attention/masking.h"

namespace foothill::cpu {
namespace attention {
namespace {

constexpr int64_t kPartsBytes = int64_t{512} << 10;

// How a step is cut into tasks.
struct ForwardGrid {
  ForwardGrid(const Job& job, const Attention& kind)
      : cells(job, kind),
        width(job.step.inputs[Attention::kValue].shape[3]),
        by_rows(cells.MostQueries() <= job.kernels.matmul.few_rows),
        result_floats(RoundUp(cells.MostQueries() * (2 + width), 16)) {
    if (!by_rows && !kind.shares_keys) return;
    const int64_t keys = MostKeys(job.step, kind);
    const int64_t tasks = std::min<int64_t>(32, kPartsBytes / kFloatBytes / result_floats);
    parts = std::max<int64_t>(1, std::min(keys / 512, tasks / cells.Count()));
  }

  Cells cells;
  int64_t width;  // of the values
  bool by_rows;
  // A result is the maxima of a cell's queries, their totals, and a row of sums for each.
  int64_t result_floats;
  int64_t parts = 1;
};

// Repeats a number for each of the cell's queries along its row of an optional output.
void StoreStatistic(const Job& job, const Cell& cell, float* numbers, const View& view) {
  if (view.Empty()) return;
  cell.ForEachHead(job, view, [&](const Tile& rows, int64_t first) {
    auto* data = reinterpret_cast<std::byte*>(numbers + first);
    job.kernels.copy(kFloatBytes)({data, rows.rows, rows.columns, kFloatBytes, 0}, rows);
  });
}

// Merges the results of a cell's parts into the first, divides by the totals and stores that.
void FinishCell(const Job& job, const Attention& kind, const ForwardGrid& grid, const Cell& cell,
                float* results, const Writer& writer) {
  const int64_t count = cell.Count();
  if (count == 0) return;
  const int64_t width = grid.width;
  for (int64_t query = 0; query < count; ++query) {
    float maximum = results[query];
    float total = results[count + query];
    float* sums = results + 2 * count + query * width;
    for (int64_t part = 1; part < grid.parts; ++part) {
      const float* more = results + part * grid.result_floats;
      if (more[count + query] == 0) continue;
      const float higher = std::max(maximum, more[query]);
      const float old_share = std::exp(maximum - higher);
      const float new_share = std::exp(more[query] - higher);
      const float* more_sums = more + 2 * count + query * width;
#pragma omp simd
      for (int64_t i = 0; i < width; ++i) sums[i] = sums[i] * old_share + more_sums[i] * new_share;
      total = total * old_share + more[count + query] * new_share;
      maximum = higher;
    }
    results[query] = maximum;
    results[count + query] = total;
    if (total == 0) {
      std::fill_n(sums, width, 0.0F);
    } else {
      const float factor = kind.keep_scale / total;
#pragma omp simd
      for (int64_t i = 0; i < width; ++i) sums[i] *= factor;
    }
  }
  StoreStatistic(job, cell, results, job.step.outputs[Attention::kMaxima]);
  StoreStatistic(job, cell, results + count, job.step.outputs[Attention::kTotals]);
  if (width == 0) return;
  const Rows sums = AsRows(FloatTile(results + 2 * count, count, width, width));
  cell.ForEachHead(job, job.step.outputs[Attention::kResult], [&](const Tile& rows, int64_t first) {
    writer.Write(From(sums, first, 0), rows);
  });
}

// Here and in the next two, `scores` has a row for each query. The bias has the same layout.
int64_t IndexOf(const Tile& scores, int64_t query, int64_t key) {
  return (query * scores.row_stride + key * scores.column_stride) / kFloatBytes;
}

// Returns whether any score is masked.
bool ClearMaskedScores(const Tile& scores, const float* bias) {
  if (bias == nullptr) return false;
  bool any = false;
  for (int64_t query = 0; query < scores.rows; ++query) {
    for (int64_t key = 0; key < scores.columns; ++key) {
      const int64_t index = IndexOf(scores, query, key);
      if (bias[index] != -HUGE_VALF) continue;
      reinterpret_cast<float*>(scores.data)[index] = 0;
      any = true;
    }
  }
  return any;
}

// Calls body(query, keys) for each run of keys that a query does not mask.
template <class Body>
void ForEachUnmaskedRun(const Tile& scores, const float* bias, const Body& body) {
  for (int64_t query = 0; query < scores.rows; ++query) {
    for (int64_t first = 0, key = 0; key <= scores.columns; ++key) {
      if (key < scores.columns && bias[IndexOf(scores, query, key)] != -HUGE_VALF) continue;
      if (key > first) body(query, Range{first, key - first});
      first = key + 1;
    }
  }
}

class ForwardWorker {
 public:
  ForwardWorker(const Job& job, const Attention& kind, const ForwardGrid& grid, float* part_results,
                Arena& arena)
      : job_(job),
        kind_(kind),
        grid_(grid),
        query_(job.step.inputs[Attention::kQuery]),
        key_(job.step.inputs[Attention::kKey]),
        value_(job.step.inputs[Attention::kValue]),
        part_results_(part_results),
        by_keys_(MultiplierFor(key_, Turned(MatrixOf(job, key_)), arena)),
        by_values_(MultiplierFor(value_, MatrixOf(job, value_), arena)),
        query_reader_(job.kernels, query_.dtype, DType::kFloat, arena),
        masking_(job, kind, grid.by_rows, arena),
        writer_(job.kernels, job.step.outputs[Attention::kResult].dtype, DType::kFloat, 0, arena),
        queries_(TakeArray<float>(arena, kQueriesInRow * query_.shape[4])),
        scores_(TakeArray<float>(arena, kMaxScores)),
        columns_(TakeArray<float>(arena, kQueriesInRow * (2 + grid.width))),
        result_(TakeArray<float>(arena, grid.result_floats)) {}

  void operator()(int64_t task) {
    const Cell cell = grid_.cells[task / grid_.parts];
    if (cell.Count() == 0) return;
    float* result = grid_.parts > 1 ? part_results_ + task * grid_.result_floats : result_;
    const Range keys = masking_.KeysOf(cell);
    Range part =
        BlockOf(keys.count, RoundUp(DivideUp(keys.count, grid_.parts), 16), task % grid_.parts);
    part.first += keys.first;
    const auto attend = [&](bool skips_masked) {
      if (grid_.by_rows) return AttendByRows(cell, part, skips_masked, result);
      AttendByColumns(cell, part, skips_masked, result);
    };
    attend(false);
    const int64_t count = cell.Count();
    const Tile totals_and_sums = FloatTile(result + count, 1, count * (1 + grid_.width), 0);
    if (masking_.MayMask() && !job_.kernels.matmul.all_finite(totals_and_sums, DType::kFloat)) {
      attend(true);
    }
    if (grid_.parts == 1) FinishCell(job_, kind_, grid_, cell, result, writer_);
  }

 private:
  Multiplier MultiplierFor(const View& view, const Tile& factor, Arena& arena) const {
    if (!grid_.by_rows) {
      return {job_.kernels, {view.dtype, DType::kFloat, DType::kFloat}, Method::kSweep, arena};
    }
    const FactorTypes types = {DType::kFloat, view.dtype, DType::kFloat};
    return {job_.kernels, types,
            ChooseMethod(job_.kernels, types, grid_.cells.MostQueries(), factor), arena};
  }

  // The block has no sums, and so a width of 0, until a product or ClearSums has written them.
  ScoreBlock Start(int64_t queries, float* result) const {
    std::fill_n(result, queries, -HUGE_VALF);
    std::fill_n(result + queries, queries, 0.0F);
    return {{.queries = queries, .scale = kind_.scale, .products = scores_},
            0,
            result,
            result + queries,
            result + 2 * queries};
  }

  void ClearSums(ScoreBlock& block, int64_t queries) const {
    block.width = grid_.width;
    std::fill_n(block.sums, queries * block.width, 0.0F);
  }

  // Calls body(keys, values) for each tile that is not masked, which `scores` then describes.
  template <class Body>
  void ForEachTile(const Cell& cell, Range part, int64_t size, Scores& scores, const Body& body) {
    const Tile keys = MatrixOf(job_, key_, cell.key_head);
    const Tile values = MatrixOf(job_, value_, cell.key_head);
    ForEachBlock(part.count, size, [&](Range block) {
      const Masking::KeyTile tile = masking_.Prepare(cell, {part.first + block.first, block.count});
      if (tile.keys.count == 0) return;
      scores.keys = tile.keys.count;
      scores.bias = tile.bias;
      scores.kept = tile.kept;
      body(RowsOf(keys, tile.keys), RowsOf(values, tile.keys));
    });
  }

  void AttendByRows(const Cell& cell, Range part, bool skips_masked, float* result) {
    const int64_t count = cell.Count();
    const int64_t depth = query_.shape[4];
    const Tile queries = FloatTile(queries_, count, depth, depth);
    cell.Gather(job_, query_reader_, query_, {0, depth}, true, AsRows(queries));
    ScoreBlock block = Start(count, result);
    ClearSums(block, count);
    const Rows sums = AsRows(FloatTile(block.sums, count, block.width, block.width));
    ForEachTile(cell, part, kKeysInRow, block.scores, [&](const Tile& keys, const Tile& values) {
      const Tile scores = FloatTile(scores_, count, keys.rows, kKeysInRow);
      by_keys_.Multiply(queries, Turned(keys), AsRows(scores), false);
      const bool skips = skips_masked && ClearMaskedScores(scores, block.scores.bias);
      job_.kernels.attention.weigh_rows(block);
      if (!skips) return by_values_.Multiply(scores, values, sums, true);
      ForEachUnmaskedRun(scores, block.scores.bias, [&](int64_t query, Range run) {
        by_values_.Multiply(Part(scores, {query, 1}, run), RowsOf(values, run),
                            From(sums, query, 0), true);
      });
    });
  }

  void AttendByColumns(const Cell& cell, Range part, bool skips_masked, float* result) {
    const int64_t count = cell.Count();
    const int64_t padded = RoundUp(count, job_.kernels.attention.query_step);
    const int64_t depth = query_.shape[4];
    if (padded > count) std::fill_n(queries_, depth * padded, 0.0F);
    const Tile queries = FloatTile(queries_, depth, padded, padded);
    cell.Gather(job_, query_reader_, query_, {0, depth}, false, AsRows(queries));
    ScoreBlock block = Start(kQueriesInRow, columns_);
    block.scores.queries = padded;
    if (skips_masked) ClearSums(block, kQueriesInRow);
    const Tile sums = FloatTile(block.sums, grid_.width, count, kQueriesInRow);
    ForEachTile(cell, part, kKeysInColumn, block.scores, [&](const Tile& keys, const Tile& values) {
      const Tile scores = FloatTile(scores_, keys.rows, padded, kQueriesInRow);
      by_keys_.Multiply(keys, queries, AsRows(scores), false);
      const Tile by_query = RowsOf(Turned(scores), {0, count});
      const bool skips = skips_masked && ClearMaskedScores(by_query, block.scores.bias);
      job_.kernels.attention.weigh_columns(block);
      const bool adds = std::exchange(block.width, grid_.width) > 0;
      if (!skips) return by_values_.Multiply(Turned(values), scores, AsRows(sums), adds);
      ForEachUnmaskedRun(by_query, block.scores.bias, [&](int64_t query, Range run) {
        by_values_.Multiply(Turned(RowsOf(values, run)), Part(scores, run, {query, 1}),
                            From(AsRows(sums), 0, query * kFloatBytes), true);
      });
    });
    if (block.width == 0) ClearSums(block, kQueriesInRow);
    std::copy_n(block.maxima, count, result);
    std::copy_n(block.totals, count, result + count);
    job_.kernels.matmul.factor(DType::kFloat)
        .pack_columns(Turned(sums), {},
                      AsRows(FloatTile(result + 2 * count, count, block.width, block.width)));
  }

  const Job& job_;
  const Attention& kind_;
  const ForwardGrid& grid_;
  const View& query_;
  const View& key_;
  const View& value_;
  float* part_results_;
  Multiplier by_keys_;
  Multiplier by_values_;
  Reader query_reader_;
  Masking masking_;
  Writer writer_;
  float* queries_;
  float* scores_;
  float* columns_;  // a result with a column for each query
  float* result_;
};

void RunForward(const Job& job, const Attention& kind) {
  const ForwardGrid grid(job, kind);
  // The parts' results lie at the start of the first thread's scratch.
  Arena shared(job.threads.scratch());
  auto* results = TakeArray<float>(shared, kPartsBytes / kFloatBytes);
  ShareTasks(job.threads, ThreadsFor(job.threads, Cost(job.step, kind)),
             grid.cells.Count() * grid.parts, [&](Arena& arena) {
               arena.Take(kPartsBytes);
               return ForwardWorker(job, kind, grid, results, arena);
             });
  if (grid.parts == 1) return;
  const Writer writer(job.kernels, job.step.outputs[Attention::kResult].dtype, DType::kFloat, 0,
                      shared);
  for (int64_t cell = 0; cell < grid.cells.Count(); ++cell) {
    FinishCell(job, kind, grid, grid.cells[cell], results + cell * grid.parts * grid.result_floats,
               writer);
  }
}

}  // namespace
}  // namespace attention

int64_t Cost(const Step& step, const Attention& kind) {
  const Shape& queries = step.inputs[Attention::kQuery].shape;
  const Shape& values = step.inputs[Attention::kValue].shape;
  return matmul::CostOf(queries[0] * queries[1], queries[2] * queries[3],
                        queries[4] + values[3] + 16, attention::MostKeys(step, kind));
}

void Run(const Job& job, const Attention& kind) { attention::RunForward(job, kind); }

}  // namespace foothill::cpu
