// Runs Gather and Scatter steps. All indices are checked before anything moves. The indices of a
// tile then become places along one axis. A single index is usually its own place, and several are
// summed to a distance in elements.

#include <algorithm>
#include <array>
#include <cstdlib>

#include "cpu/drivers.h"
#include "cpu/first_failure.h"
#include "cpu/steps/gather/kernels.h"
#include "cpu/steps/gather/tiling.h"
#include "cpu/tile_buffer.h"

namespace foothill::cpu {
namespace {

TileBuffer IndexBuffer(const Job& job, const View& index, TileBuffer::Pitch pitch, Arena& arena) {
  TileBuffer buffer(job.kernels, index.dtype, DType::kInt64, false, pitch);
  buffer.Attach(arena, ListTiling::kMostPlaces);
  return buffer;
}

// Finds the first bad index in row-major order. What is broadcast is read once.
ResultBlock CheckIndex(const Job& job, View index, const IndexRange& range) {
  for (int axis = 0; axis < index.shape.rank; ++axis) {
    if (index.strides[axis] == 0) index.shape.sizes[axis] = 1;
  }
  const IterationSpace space = IterationSpace::Of(index);
  std::byte* const base = job.launch.Address(index);
  const auto find_in = [&](int64_t first, int64_t end, std::byte* scratch) -> ResultBlock {
    Arena arena(scratch);
    const TileBuffer buffer = IndexBuffer(job, index, TileBuffer::Pitch::kPacked, arena);
    while (first < end) {
      const Tile tile = TileAt(space, 0, base, first, end, ListTiling::kMostPlaces);
      const auto* const values = reinterpret_cast<const int64_t*>(buffer.Read(tile).data);
      const int64_t bad = job.kernels.gather.find_outside(values, tile.Count(), range);
      if (bad < tile.Count()) {
        return {.argument = index.name,
                .value = values[bad],
                .limit = range.length,
                .least = range.least};
      }
      first += tile.Count();
    }
    return {};
  };
  return FindFirstFailure(job.threads, space.Count(), kGrain, find_in);
}

// A tile of the list in the buffer's dtype, whose elements have `size` bytes.
Tile ConvertTile(const TileBuffer& buffer, const Tile& tile, int64_t size) {
  if (tile.rows == 1 ||
      (tile.columns > 1 && std::abs(tile.column_stride) <= std::abs(tile.row_stride))) {
    const Rows rows = buffer.Read(tile);
    return {rows.data, tile.rows, tile.columns, rows.pitch, size};
  }
  const Rows columns =
      buffer.Read({tile.data, tile.columns, tile.rows, tile.column_stride, tile.row_stride});
  return {columns.data, tile.rows, tile.columns, size, columns.pitch};
}

class IndexedMove {
 public:
  IndexedMove(const Job& job, const Indexing& indexing, bool scatters, double factor = 1)
      : job_(job),
        factor_(factor),
        tiling_(job.step, indexing, scatters, job.threads.size()),
        table_(job.Address(scatters ? 0 : 1)),
        list_(job.Address(scatters ? 1 : 0)) {
    const View& table = OperandOf(job.step, scatters ? 0 : 1);
    for (int axis = 0; axis < table.shape.rank; ++axis) {
      if (!indexing.IsIndexed(axis)) continue;
      const int64_t length = table.shape[axis];
      indexed_[index_count_++] = {{indexing.wraps ? -length : 0, length,
                                   indexing.ignored.has_value(), indexing.ignored.value_or(0)},
                                  table.strides[axis]};
    }
    const IndexRange& range = indexed_[0].range;
    const bool ignores_a_place =
        range.ignores && range.ignored >= 0 && range.ignored < range.length;
    index_is_place_ = index_count_ == 1 && !indexing.wraps && !ignores_a_place;
    const int64_t size = SizeOf(table.dtype);
    if (index_is_place_) {
      places_ = range.length;
      place_stride_ = indexed_[0].stride * size;
      return;
    }
    place_stride_ = size;
    for (int k = 0; k < index_count_; ++k) {
      table_ += std::min<int64_t>(indexed_[k].stride, 0) * (indexed_[k].range.length - 1) * size;
    }
  }

  void Run(IndexedKernel kernel) const {
    for (int k = 0; k < index_count_; ++k) {
      const ResultBlock result = CheckIndex(job_, job_.step.inputs[k + 1], indexed_[k].range);
      if (!result.failed()) continue;
      job_.result = result;
      return;
    }
    const int64_t tiles = tiling_.tiles_per_task();
    job_.threads.Split(tiling_.tasks(),
                       DivideUp(kGrain, tiling_.height() * tiling_.width() * tiles),
                       [&](int64_t begin, int64_t end, std::byte* scratch) {
                         MoveTiles(kernel, begin * tiles, end * tiles, scratch);
                       });
  }

 private:
  struct IndexedAxis {
    IndexRange range;
    int64_t stride = 0;  // in elements
  };

  Tile TileOf(int part, std::byte* base, const ListTiling::Position& at) const {
    return {base + at[part], std::min(tiling_.height(), tiling_.rows().size - at[ListTiling::kRow]),
            std::min(tiling_.width(), tiling_.columns().size - at[ListTiling::kColumn]),
            tiling_.rows().strides[part], tiling_.columns().strides[part]};
  }

  void MoveTiles(IndexedKernel kernel, int64_t begin, int64_t end, std::byte* scratch) const {
    Arena arena(scratch);
    auto* const sums =
        reinterpret_cast<int64_t*>(arena.Take(ListTiling::kMostPlaces * sizeof(int64_t)));
    const auto pitch = index_is_place_ ? TileBuffer::Pitch::kAny : TileBuffer::Pitch::kPacked;
    std::array<TileBuffer, kMaxRank> buffers;
    for (int k = 0; k < index_count_; ++k) {
      buffers[k] = IndexBuffer(job_, job_.step.inputs[k + 1], pitch, arena);
    }
    const DType from = job_.step.inputs[0].dtype;
    const DType to = job_.step.outputs[0].dtype;
    TileBuffer converter;
    if (from != to) {
      converter = TileBuffer(job_.kernels, from, to, false, TileBuffer::Pitch::kPacked);
      converter.Attach(arena, tiling_.height() * tiling_.width());
    }
    const bool one_row = tiling_.RowsShareIndices();
    for (int64_t number = begin; number < end; ++number) {
      const ListTiling::Position at = tiling_.Locate(number);
      Places places(nullptr, 0, tiling_.columns().strides[ListTiling::kTable]);
      places.factor = factor_;
      for (int k = 0; k < index_count_; ++k) {
        Tile tile = TileOf(ListTiling::kFirstIndex + k, job_.Address(k + 2), at);
        if (one_row) tile.rows = 1;
        const Rows rows = buffers[k].Read(tile);
        const auto* const indices = reinterpret_cast<const int64_t*>(rows.data);
        if (index_is_place_) {
          places.data = indices;
          places.pitch = one_row ? 0 : rows.pitch / int64_t{sizeof(int64_t)};
          break;
        }
        if (k == 0) std::fill_n(sums, tile.Count(), 0);
        job_.kernels.gather.add_places(indices, tile.Count(), indexed_[k].range, indexed_[k].stride,
                                       sums);
        places.data = sums;
        places.pitch = one_row ? 0 : tile.columns;
      }
      const Tile tile = TileOf(ListTiling::kList, list_, at);
      kernel({table_ + at[ListTiling::kTable], tile.rows, places_,
              tiling_.rows().strides[ListTiling::kTable], place_stride_},
             places, from == to ? tile : ConvertTile(converter, tile, SizeOf(to)));
    }
  }

  const Job& job_;
  double factor_;
  ListTiling tiling_;
  std::byte* table_;  // at place 0
  std::byte* list_;
  int index_count_ = 0;
  std::array<IndexedAxis, kMaxRank> indexed_;
  bool index_is_place_ = false;
  int64_t places_ = INT64_MAX;  // a sum of checked indices needs no limit
  int64_t place_stride_ = 0;    // in bytes
};

}  // namespace

void Run(const Job& job, const Gather& gather) {
  IndexedMove(job, gather.indexing, false)
      .Run(job.kernels.gather.gather(SizeOf(job.step.outputs[0].dtype)));
}

void Run(const Job& job, const Scatter& scatter) {
  IndexedMove(job, scatter.indexing, true, scatter.factor)
      .Run(job.kernels.gather.scatter(scatter.op, job.step.outputs[0].dtype));
}

// The size of the table does not count.
int64_t Cost(const Step& step, const Gather& /*gather*/) { return step.outputs[0].shape.Count(); }
int64_t Cost(const Step& step, const Scatter& /*scatter*/) { return step.inputs[0].shape.Count(); }

}  // namespace foothill::cpu
