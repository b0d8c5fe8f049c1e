// A task is a block of queries that share a head of keys. It passes over the keys a tile at a time
// with a running softmax, and leaves out those at the end of a tile that the bias masks for all.
//
// Many queries each get a column, and so a lane of the vectors: then keys and values need no
// transposing and the softmax no sums across lanes. Few queries each get a row, and keys and values
// are read where they lie. If that makes too few tasks, the keys are cut into parts by a rule that
// ignores the threads, and the parts' results are merged.
//
// A masked key gets the weight 0, which is not enough if it or its value is infinite or NaN. So a
// task whose result is not finite is done again, and then each query skips the keys that it masks.

#include <array>
#include <cmath>
#include <cstring>

#include "cpu/drivers.h"
#include "cpu/steps/attention/kernels.h"
#include "cpu/steps/matmul/multiplier.h"

namespace foothill::cpu {
namespace matmul {
namespace {

constexpr int64_t kFloatBytes = sizeof(float);
constexpr int64_t kMaxQueries = ScoreBlock::kQueriesInRow;
constexpr int64_t kKeysInColumn = 64;
constexpr int64_t kPartsBytes = int64_t{512} << 10;

float* TakeFloats(Arena& arena, int64_t count) {
  return reinterpret_cast<float*>(arena.Take(count * kFloatBytes));
}

Tile FloatTile(float* data, int64_t rows, int64_t columns, int64_t pitch) {
  return {reinterpret_cast<std::byte*>(data), rows, columns, pitch * kFloatBytes, kFloatBytes};
}

Rows AsRows(const Tile& tile) { return {tile.data, tile.row_stride}; }

// Finds the keys that a bias does not mask.
class MaskScanner {
 public:
  explicit MaskScanner(DType dtype) : size_(SizeOf(dtype)) {
    masked_.fill(dtype == DType::kFloat16    ? 0xFC00FC00
                 : dtype == DType::kBFloat16 ? 0xFF80FF80
                                             : 0xFF800000);
  }

  // The least number of columns, from `end` up, after which all are -Inf.
  int64_t End(const Tile& bias, int64_t end) const {
    for (int64_t row = bias.rows - 1; row >= 0 && end < bias.columns; --row) {
      const std::byte* line = bias.data + row * bias.row_stride;
      if (bias.column_stride == size_ && Masked(line + end * size_, bias.columns - end)) continue;
      int64_t last = bias.columns;
      while (last > end && Masked(line + (last - 1) * bias.column_stride, 1)) --last;
      end = last;
    }
    return end;
  }

 private:
  bool Masked(const std::byte* run, int64_t count) const {
    return std::memcmp(run, masked_.data(), count * size_) == 0;
  }

  int64_t size_;
  std::array<uint32_t, ScoreBlock::kKeysInRow> masked_{};
};

// How a step is cut into tasks.
struct AttentionGrid {
  struct Cell {
    int64_t key_head;  // counted through the batches
    Range heads;
    Range queries;

    int64_t Count() const { return heads.count * queries.count; }
  };

  explicit AttentionGrid(const Job& job)
      : shape(job.step.outputs[0].shape),
        keys(job.step.inputs[1].shape[2]),
        queries(std::min(shape[3], EvenSize(shape[3], kMaxQueries, ScoreBlock::kQueryStep))),
        heads(std::min(shape[2], kMaxQueries / queries)),
        cells(shape[0] * shape[1] * DivideUp(shape[2], heads) * DivideUp(shape[3], queries)),
        by_rows(heads * queries <= job.kernels.matmul.few_rows),
        result_floats(RoundUp(heads * queries * (2 + shape[4]), 16)) {
    const int64_t tasks = std::min<int64_t>(32, kPartsBytes / kFloatBytes / result_floats);
    if (by_rows) parts = std::max<int64_t>(1, std::min(keys / 512, tasks / cells));
  }

  // Later queries come first, since a causal mask leaves them the most keys.
  Cell operator[](int64_t cell) const {
    const int64_t query_blocks = DivideUp(shape[3], queries);
    const int64_t head_blocks = DivideUp(shape[2], heads);
    const int64_t rest = cell / query_blocks;
    return {rest / head_blocks, BlockOf(shape[2], heads, rest % head_blocks),
            BlockOf(shape[3], queries, query_blocks - 1 - cell % query_blocks)};
  }

  // The rows that one of a cell's heads has in the query, the bias or the output.
  Tile RowsIn(const Job& job, const View& view, const Cell& cell, int64_t head) const {
    return RowsOf(MatrixOf(job, view, cell.key_head * shape[2] + cell.heads.first + head),
                  cell.queries);
  }

  const Shape& shape;
  int64_t keys;
  int64_t queries;  // in a cell, as are the heads
  int64_t heads;
  int64_t cells;
  bool by_rows;
  // A result is the maxima of a cell's queries, their totals, and a row of sums for each.
  int64_t result_floats;
  int64_t parts = 1;
};

// Merges the results of a cell's parts into the first, divides by the totals and stores that.
void FinishCell(const Job& job, const AttentionGrid& grid, const AttentionGrid::Cell& cell,
                float* results, const Writer& writer) {
  const int64_t count = cell.Count();
  const int64_t width = grid.shape[4];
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
    if (total == 0) {
      std::fill_n(sums, width, 0.0F);
    } else {
      const float inverse = 1 / total;
#pragma omp simd
      for (int64_t i = 0; i < width; ++i) sums[i] *= inverse;
    }
  }
  const Rows rows = AsRows(FloatTile(results + 2 * count, count, width, width));
  for (int64_t head = 0; head < cell.heads.count; ++head) {
    writer.Write(From(rows, head * cell.queries.count, 0),
                 grid.RowsIn(job, job.step.outputs[0], cell, head));
  }
}

class AttentionWorker {
 public:
  AttentionWorker(const Job& job, const Attention& kind, const AttentionGrid& grid,
                  float* part_results, Arena& arena)
      : job_(job),
        grid_(grid),
        scale_(kind.scale),
        part_results_(part_results),
        by_keys_(MultiplierFor(Input(1), Turned(MatrixOf(job, Input(1))), arena)),
        by_values_(MultiplierFor(Input(2), MatrixOf(job, Input(2)), arena)),
        query_reader_(job.kernels, Input(0).dtype, DType::kFloat, arena),
        bias_reader_(job.kernels, Input(3).dtype, DType::kFloat, arena),
        scanner_(Input(3).dtype),
        writer_(job.kernels, job.step.outputs[0].dtype, DType::kFloat, 0, arena),
        queries_(TakeFloats(arena, kMaxQueries * Input(0).shape[4])),
        scores_(TakeFloats(arena, kMaxScores)),
        bias_(TakeFloats(arena, kMaxScores)),
        columns_(TakeFloats(arena, kMaxQueries * (2 + grid.shape[4]))),
        result_(TakeFloats(arena, grid.result_floats)) {}

  void operator()(int64_t task) const {
    const AttentionGrid::Cell cell = grid_[task / grid_.parts];
    float* result = grid_.parts > 1 ? part_results_ + task * grid_.result_floats : result_;
    const auto attend = [&](bool skips_masked) {
      if (!grid_.by_rows) return AttendByColumns(cell, skips_masked, result);
      const int64_t size = RoundUp(DivideUp(grid_.keys, grid_.parts), 16);
      AttendByRows(cell, BlockOf(grid_.keys, size, task % grid_.parts), skips_masked, result);
    };
    attend(false);
    const int64_t count = cell.Count();
    const Tile totals_and_sums = FloatTile(result + count, 1, count * (1 + grid_.shape[4]), 0);
    if (!Input(3).Empty() && !job_.kernels.matmul.all_finite(totals_and_sums, DType::kFloat)) {
      attend(true);
    }
    if (grid_.parts == 1) FinishCell(job_, grid_, cell, result, writer_);
  }

 private:
  static constexpr int64_t kMaxScores = Grid::kWholeRows * ScoreBlock::kKeysInRow;
  static_assert(kMaxScores >= kMaxQueries * kKeysInColumn);

  const View& Input(int index) const { return job_.step.inputs[index]; }

  Multiplier MultiplierFor(const View& view, const Tile& factor, Arena& arena) const {
    if (!grid_.by_rows) {
      return {job_.kernels, {view.dtype, DType::kFloat, DType::kFloat}, Method::kSweep, arena};
    }
    const FactorTypes types = {DType::kFloat, view.dtype, DType::kFloat};
    return {job_.kernels, types,
            ChooseMethod(job_.kernels, types, grid_.heads * grid_.queries, factor), arena};
  }

  ScoreBlock Start(int64_t queries, float* result) const {
    const int64_t width = grid_.shape[4];
    std::fill_n(result, queries, -HUGE_VALF);
    std::fill_n(result + queries, queries * (1 + width), 0.0F);
    return {queries,
            0,
            width,
            scale_,
            scores_,
            Input(3).Empty() ? nullptr : bias_,
            result,
            result + queries,
            result + 2 * queries};
  }

  // Gives each of the cell's queries its row or its column of `to`.
  void Gather(const Reader& reader, const View& view, const AttentionGrid::Cell& cell,
              Range columns, const Tile& to) const {
    for (int64_t head = 0; head < cell.heads.count; ++head) {
      const Tile from = ColumnsOf(grid_.RowsIn(job_, view, cell, head), columns);
      const int64_t first = head * cell.queries.count;
      if (grid_.by_rows) {
        reader.Pack(from, From(AsRows(to), first, 0));
      } else {
        reader.Pack(Turned(from), From(AsRows(to), 0, first * kFloatBytes));
      }
    }
  }

  // Calls body(keys, values) for each tile that is not masked, with its bias in `bias`.
  template <class Body>
  void ForEachTile(const AttentionGrid::Cell& cell, Range part, int64_t size, const Tile& bias,
                   const Body& body) const {
    const Tile keys = MatrixOf(job_, Input(1), cell.key_head);
    const Tile values = MatrixOf(job_, Input(2), cell.key_head);
    ForEachBlock(part.count, size, [&](Range tile) {
      tile.first += part.first;
      if (!Input(3).Empty()) {
        int64_t end = 0;
        for (int64_t head = 0; head < cell.heads.count; ++head) {
          end = scanner_.End(ColumnsOf(grid_.RowsIn(job_, Input(3), cell, head), tile), end);
        }
        if (end == 0) return;
        tile.count = end;
        Gather(bias_reader_, Input(3), cell, tile, bias);
      }
      body(RowsOf(keys, tile), RowsOf(values, tile));
    });
  }

  // Here and in the next two, `scores` has a row for each query. The bias has the same layout.
  static int64_t IndexOf(const Tile& scores, int64_t query, int64_t key) {
    return (query * scores.row_stride + key * scores.column_stride) / kFloatBytes;
  }

  // Returns whether any score is masked.
  bool ClearMaskedScores(const Tile& scores) const {
    bool any = false;
    for (int64_t query = 0; query < scores.rows; ++query) {
      for (int64_t key = 0; key < scores.columns; ++key) {
        const int64_t index = IndexOf(scores, query, key);
        if (bias_[index] != -HUGE_VALF) continue;
        scores_[index] = 0;
        any = true;
      }
    }
    return any;
  }

  // Calls body(query, keys) for each run of keys that a query does not mask.
  template <class Body>
  void ForEachUnmaskedRun(const Tile& scores, const Body& body) const {
    for (int64_t query = 0; query < scores.rows; ++query) {
      for (int64_t first = 0, key = 0; key <= scores.columns; ++key) {
        if (key < scores.columns && bias_[IndexOf(scores, query, key)] != -HUGE_VALF) continue;
        if (key > first) body(query, Range{first, key - first});
        first = key + 1;
      }
    }
  }

  void AttendByRows(const AttentionGrid::Cell& cell, Range part, bool skips_masked,
                    float* result) const {
    constexpr int64_t kPitch = ScoreBlock::kKeysInRow;
    const int64_t count = cell.Count();
    const int64_t depth = Input(0).shape[4];
    const Tile queries = FloatTile(queries_, count, depth, depth);
    Gather(query_reader_, Input(0), cell, {0, depth}, queries);
    ScoreBlock block = Start(count, result);
    const Rows sums = AsRows(FloatTile(block.sums, count, block.width, block.width));
    ForEachTile(cell, part, kPitch, FloatTile(bias_, count, kPitch, kPitch),
                [&](const Tile& keys, const Tile& values) {
                  const Tile scores = FloatTile(scores_, count, keys.rows, kPitch);
                  by_keys_.Multiply(queries, Turned(keys), AsRows(scores), false);
                  block.keys = keys.rows;
                  const bool skips = skips_masked && ClearMaskedScores(scores);
                  job_.kernels.attention.weigh_rows(block);
                  if (!skips) return by_values_.Multiply(scores, values, sums, true);
                  ForEachUnmaskedRun(scores, [&](int64_t query, Range run) {
                    by_values_.Multiply(Part(scores, {query, 1}, run), RowsOf(values, run),
                                        From(sums, query, 0), true);
                  });
                });
  }

  void AttendByColumns(const AttentionGrid::Cell& cell, bool skips_masked, float* result) const {
    const int64_t count = cell.Count();
    const int64_t padded = RoundUp(count, ScoreBlock::kQueryStep);
    const int64_t depth = Input(0).shape[4];
    if (padded > count) {
      std::fill_n(queries_, depth * kMaxQueries, 0.0F);
      std::fill_n(bias_, kKeysInColumn * kMaxQueries, 0.0F);
    }
    const Tile queries = FloatTile(queries_, depth, padded, kMaxQueries);
    Gather(query_reader_, Input(0), cell, {0, depth}, queries);
    ScoreBlock block = Start(kMaxQueries, columns_);
    block.queries = padded;
    const Tile sums = FloatTile(block.sums, block.width, count, kMaxQueries);
    ForEachTile(cell, {0, grid_.keys}, kKeysInColumn,
                FloatTile(bias_, kKeysInColumn, padded, kMaxQueries),
                [&](const Tile& keys, const Tile& values) {
                  const Tile scores = FloatTile(scores_, keys.rows, padded, kMaxQueries);
                  by_keys_.Multiply(keys, queries, AsRows(scores), false);
                  block.keys = keys.rows;
                  const Tile by_query = RowsOf(Turned(scores), {0, count});
                  const bool skips = skips_masked && ClearMaskedScores(by_query);
                  job_.kernels.attention.weigh_columns(block);
                  if (!skips)
                    return by_values_.Multiply(Turned(values), scores, AsRows(sums), true);
                  ForEachUnmaskedRun(by_query, [&](int64_t query, Range run) {
                    by_values_.Multiply(Turned(RowsOf(values, run)), Part(scores, run, {query, 1}),
                                        From(AsRows(sums), 0, query * kFloatBytes), true);
                  });
                });
    std::copy_n(block.maxima, count, result);
    std::copy_n(block.totals, count, result + count);
    job_.kernels.matmul.factor(DType::kFloat)
        .pack_columns(Turned(sums), {},
                      AsRows(FloatTile(result + 2 * count, count, block.width, block.width)));
  }

  const Job& job_;
  const AttentionGrid& grid_;
  float scale_;
  float* part_results_;
  Multiplier by_keys_;
  Multiplier by_values_;
  Reader query_reader_;
  Reader bias_reader_;
  MaskScanner scanner_;
  Writer writer_;
  float* queries_;
  float* scores_;
  float* bias_;
  float* columns_;  // a result with a column for each query
  float* result_;
};

}  // namespace
}  // namespace matmul

int64_t Cost(const Step& step, const Attention& /*kind*/) {
  const Shape& out = step.outputs[0].shape;
  const Shape& keys = step.inputs[1].shape;
  return matmul::CostOf(out[0] * out[1], out[2] * out[3], keys[3] + out[4] + 16, keys[2]);
}

void Run(const Job& job, const Attention& kind) {
  using namespace matmul;
  const AttentionGrid grid(job);
  // The parts' results lie at the start of the first thread's scratch.
  Arena shared(job.threads.scratch());
  float* results = TakeFloats(shared, kPartsBytes / kFloatBytes);
  ShareTasks(job.threads, ThreadsFor(job.threads, Cost(job.step, kind)), grid.cells * grid.parts,
             [&](Arena& arena) {
               arena.Take(kPartsBytes);
               return AttentionWorker(job, kind, grid, results, arena);
             });
  if (grid.parts == 1) return;
  const Writer writer(job.kernels, job.step.outputs[0].dtype, DType::kFloat, 0, shared);
  for (int64_t cell = 0; cell < grid.cells; ++cell) {
    FinishCell(job, grid, grid[cell], results + cell * grid.parts * grid.result_floats, writer);
  }
}

}  // namespace foothill::cpu
