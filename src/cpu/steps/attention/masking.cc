// The mask and the band become -Inf in a bias of the size of one tile. Most tiles need none,
// because they are masked either wholly or not at all.

#include "cpu/steps/attention/masking.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace foothill::cpu::attention {
namespace {

constexpr auto kKeyPlaces = [] {
  std::array<int32_t, kKeysInRow> places{};
  std::iota(places.begin(), places.end(), 0);
  return places;
}();

// The 32 bits from number `first` on, of which those beyond the bytes are 0.
uint32_t BitsFrom(const std::byte* bytes, int64_t size, int64_t first) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t word = 0;
  const int64_t byte = first >> 3;
  if (size - byte >= 8) {
    std::memcpy(&word, bytes + byte, 8);
  } else {
    std::memcpy(&word, bytes + byte, size - byte);
  }
  return static_cast<uint32_t>(word >> (first & 7));
}

// The key that the band counts from, for the first query of a cell.
int64_t DiagonalOf(const Attention& kind, const Cell& cell) {
  const auto& [queries, keys, first_score] = cell.sequence;
  const int64_t shift = kind.packing.band_from_end ? keys.count - queries.count : 0;
  return cell.queries.first - queries.first + keys.first + shift;
}

// The band as it applies to queries and keys that count from the first of a cell and of a tile.
Attention::Band BandWithin(const Attention& kind, const Cell& cell, Range keys) {
  const Attention::Band& band = kind.band;
  const int64_t shift = DiagonalOf(kind, cell) - keys.first;
  return {std::clamp(band.low + shift, -kKeysInRow, kKeysInRow),
          std::clamp(band.high + shift, -kKeysInRow, kKeysInRow)};
}

}  // namespace

Masking::Masking(const Job& job, const Attention& kind, bool by_rows, Arena& arena)
    : job_(job),
      kind_(kind),
      by_rows_(by_rows),
      may_mask_(
          IsPacked(job.step) || !Input(Attention::kBias).Empty() ||
          !Input(Attention::kMask).Empty() ||
          kind.band.HidesAny(Input(Attention::kQuery).shape[3], Input(Attention::kKey).shape[2])),
      bias_reader_(job.kernels, Input(Attention::kBias).dtype, DType::kFloat, arena),
      copy_bytes_(job.kernels.copy(1)),
      bias_(TakeArray<float>(arena, kMaxScores)),
      mask_rows_(arena.Take(kMaxScores + kKeysInRow)),  // the last row may start late
      mask_columns_(arena.Take(kMaxScores)),
      kept_(TakeArray<uint32_t>(arena, kKeysInRow / Scores::kKeysInWord * kQueriesInRow)) {
  const DType dtype = Input(Attention::kBias).dtype;
  masked_bias_.fill(dtype == DType::kFloat16    ? 0xFC00FC00
                    : dtype == DType::kBFloat16 ? 0xFF80FF80
                                                : 0xFF800000);
  // The columns that pad the queries are computed too, and stray subnormals would slow that.
  if (may_mask_ && !by_rows) std::fill_n(bias_, kKeysInColumn * kQueriesInRow, 0.0F);
}

Range Masking::KeysOf(const Cell& cell) const {
  if (kind_.band.low > kind_.band.high) return {};
  const Range& keys = cell.sequence.keys;
  const int64_t limit = keys.first + keys.count;
  const int64_t diagonal = DiagonalOf(kind_, cell);
  const int64_t first = std::clamp(diagonal + kind_.band.low, keys.first, limit);
  const int64_t end = diagonal + cell.queries.count + kind_.band.high;
  return {first, std::clamp(end, first, limit) - first};
}

Masking::KeyTile Masking::Prepare(const Cell& cell, Range keys) {
  const View& bias = Input(Attention::kBias);
  if (!bias.Empty() && kind_.bias_scale > 0) keys.count = EndOfBias(cell, keys);
  const bool has_mask = keys.count > 0 && !Input(Attention::kMask).Empty();
  const Rows mask = has_mask ? ReadMask(cell, keys) : Rows();
  KeyTile tile = {keys};
  if (keys.count == 0) return tile;

  if (!bias.Empty()) {
    const Tile to = FloatTile(bias_, 0, 0, by_rows_ ? kKeysInRow : kQueriesInRow);
    cell.Gather(job_, bias_reader_, bias, keys, by_rows_, AsRows(to));
    tile.bias = bias_;
  }
  if (mask.data != nullptr || (!bias.Empty() && kind_.bias_scale != 1) ||
      BandWithin(kind_, cell, keys).HidesAny(cell.queries.count, keys.count)) {
    MakeBias(cell, keys, mask);
    tile.bias = bias_;
  }
  if (!Input(Attention::kKept).Empty()) {
    ReadKept(cell, keys);
    tile.kept = kept_;
  }
  return tile;
}

int64_t Masking::EndOfBias(const Cell& cell, Range keys) const {
  const int64_t size = SizeOf(Input(Attention::kBias).dtype);
  const auto masked = [&](const std::byte* run, int64_t count) {
    return std::memcmp(run, masked_bias_.data(), count * size) == 0;
  };
  int64_t end = 0;
  cell.ForEachHead(job_, Input(Attention::kBias), [&](const Tile& rows, int64_t /*first*/) {
    const Tile bias = ColumnsOf(rows, keys);
    for (int64_t row = bias.rows - 1; row >= 0 && end < bias.columns; --row) {
      const std::byte* line = bias.data + row * bias.row_stride;
      if (bias.column_stride == size && masked(line + end * size, bias.columns - end)) continue;
      int64_t last = bias.columns;
      while (last > end && masked(line + (last - 1) * bias.column_stride, 1)) --last;
      end = last;
    }
  });
  return end;
}

Rows Masking::ReadMask(const Cell& cell, Range& keys) const {
  Tile mask = {mask_rows_, cell.Count(), keys.count, by_rows_ ? kKeysInRow : kKeysInColumn, 1};
  Cell within = cell;
  within.queries.first -= cell.sequence.queries.first;
  within.ForEachHead(job_, Input(Attention::kMask), [&](const Tile& rows, int64_t first) {
    copy_bytes_(ColumnsOf(rows, {keys.first - cell.sequence.keys.first, keys.count}),
                RowsOf(mask, {first, rows.rows}));
  });
  const UnmaskedColumns unmasked = job_.kernels.attention.find_unmasked(mask);
  keys = {keys.first + unmasked.first, unmasked.end - unmasked.first};
  if (unmasked.only_zeros) return {};
  mask = ColumnsOf(mask, {unmasked.first, keys.count});
  if (by_rows_) return AsRows(mask);
  const Tile columns = {mask_columns_, keys.count, cell.Count(), kQueriesInRow, 1};
  copy_bytes_(Turned(mask), columns);
  return AsRows(columns);
}

void Masking::MakeBias(const Cell& cell, Range keys, Rows mask) {
  for (int64_t head = 0; head < cell.heads.count; ++head) {
    std::copy_n(kKeyPlaces.begin(), cell.queries.count,
                query_places_.begin() + head * cell.queries.count);
  }
  const Attention::Band band = BandWithin(kind_, cell, keys);
  job_.kernels.attention.make_bias({
      .rows = by_rows_ ? cell.Count() : keys.count,
      .columns = by_rows_ ? keys.count : cell.Count(),
      .bias = bias_,
      .pitch = by_rows_ ? kKeysInRow : kQueriesInRow,
      .has_values = !Input(Attention::kBias).Empty(),
      .factor = kind_.bias_scale,
      .mask = mask,
      .row_places = by_rows_ ? query_places_.data() : kKeyPlaces.data(),
      .column_places = by_rows_ ? kKeyPlaces.data() : query_places_.data(),
      .low = static_cast<int32_t>(by_rows_ ? band.low : -band.high),
      .high = static_cast<int32_t>(by_rows_ ? band.high : -band.low),
  });
}

void Masking::ReadKept(const Cell& cell, Range keys) const {
  const View& view = Input(Attention::kKept);
  const std::byte* bytes = job_.launch.Address(view);
  const Shape& shape = Input(Attention::kQuery).shape;
  const Sequence& sequence = cell.sequence;
  const int64_t pitch = sequence.keys.count;
  const int64_t corner = sequence.first_score * shape[1] * shape[2] +
                         (cell.queries.first - sequence.queries.first) * pitch + keys.first -
                         sequence.keys.first;
  for (int64_t head = 0; head < cell.heads.count; ++head) {
    const int64_t matrix = cell.key_head * shape[2] + cell.heads.first + head;
    const int64_t first = corner + matrix * sequence.queries.count * pitch;
    uint32_t* words = kept_ + head * cell.queries.count;
    for (int64_t key = 0; key < keys.count; key += Scores::kKeysInWord, words += kQueriesInRow) {
      for (int64_t query = 0; query < cell.queries.count; ++query) {
        words[query] = BitsFrom(bytes, view.shape[0], first + query * pitch + key);
      }
    }
  }
}

}  // namespace foothill::cpu::attention
