#include "cpu/steps/matmul/staging.h"

#include <cstdlib>

#include "cpu/steps/matmul/matrix.h"

namespace foothill::cpu::matmul {
namespace {

// What goes through a second buffer does so in pieces of this many elements.
constexpr int64_t kPiece = 4096;

template <class Body>
void ForEachPiece(const Tile& tile, const Body& body) {
  const int64_t width = std::max<int64_t>(128, kPiece / std::max<int64_t>(tile.rows, 1));
  ForEachBlock(tile.rows, kPiece / width, [&](Range rows) {
    ForEachBlock(tile.columns, width, [&](Range columns) { body(rows, columns); });
  });
}

}  // namespace

const FactorKernels* KernelsFor(const Kernels& kernels, DType stored, DType compute_type) {
  const bool widens = compute_type == DType::kFloat && kFloatTypes.Contains(stored);
  return widens || stored == compute_type ? &kernels.matmul.factor(stored) : nullptr;
}

Reader::Reader(const Kernels& kernels, DType stored, DType compute_type, Arena& arena)
    : own_(KernelsFor(kernels, stored, compute_type)),
      computed_(kernels.matmul.factor(compute_type)),
      stored_bytes_(SizeOf(stored)),
      computed_bytes_(SizeOf(compute_type)),
      copy_(kernels.copy(SizeOf(stored))),
      buffer_(kernels, stored, compute_type, false, TileBuffer::Pitch::kAny) {
  buffer_.Attach(arena, kPiece);
}

void Reader::Pack(const Tile& from, Rows to) const {
  if (own_ != nullptr) {
    const bool dense_rows = from.column_stride == stored_bytes_ || from.columns == 1;
    if (dense_rows && from.row_stride == from.columns * stored_bytes_ &&
        to.pitch == from.columns * computed_bytes_) {
      return own_->pack_rows({from.data, 1, from.Count(), 0, stored_bytes_}, to);
    }
    if (dense_rows) return own_->pack_rows(from, to);
    if (from.row_stride == stored_bytes_) return own_->pack_columns(from, {}, to);
  }
  if (own_ == &computed_)
    return copy_(from, {to.data, from.rows, from.columns, to.pitch, stored_bytes_});
  ForEachPiece(from, [&](Range rows, Range columns) {
    const Rows piece = buffer_.Read(Part(from, rows, columns));
    computed_.pack_rows({piece.data, rows.count, columns.count, piece.pitch, computed_bytes_},
                        From(to, rows.first, columns.first * computed_bytes_));
  });
}

Tile Reader::Read(const Tile& from, std::byte* buffer) const {
  if (own_ == &computed_ && (from.column_stride == stored_bytes_ || from.columns == 1)) return from;
  const int64_t pitch = from.columns * computed_bytes_;
  Pack(from, {buffer, pitch});
  return {buffer, from.rows, from.columns, pitch, computed_bytes_};
}

Tile Reader::ReadEitherWay(const Tile& from, std::byte* buffer) const {
  if (from.row_stride != stored_bytes_ || from.column_stride == stored_bytes_) {
    return Read(from, buffer);
  }
  // Columns that lie far apart would evict each other.
  if (own_ == &computed_ && std::abs(from.column_stride) <= 512) return from;
  const int64_t pitch = from.rows * computed_bytes_;
  Pack(Turned(from), {buffer, pitch});
  return {buffer, from.rows, from.columns, computed_bytes_, pitch};
}

Writer::Writer(const Kernels& kernels, DType stored, DType compute_type, int64_t capacity,
               Arena& arena)
    : stored_bytes_(SizeOf(stored)),
      computed_bytes_(SizeOf(compute_type)),
      convert_(kernels.convert(compute_type, stored)),
      copy_(kernels.copy(SizeOf(stored))),
      buffer_(arena.Take(capacity * computed_bytes_)),
      converted_(arena.Take(kPiece * stored_bytes_)) {}

void Writer::Write(Rows from, const Tile& to) const {
  if (convert_ == nullptr) {
    return copy_({from.data, to.rows, to.columns, from.pitch, computed_bytes_}, to);
  }
  const auto convert = [&](Rows source, const Tile& target) {
    for (int64_t row = 0; row < target.rows; ++row) {
      convert_(source.data + row * source.pitch, target.data + row * target.row_stride,
               target.columns);
    }
  };
  if (HasDenseRows(to)) return convert(from, to);
  ForEachPiece(to, [&](Range rows, Range columns) {
    const Tile piece = {converted_, rows.count, columns.count, columns.count * stored_bytes_,
                        stored_bytes_};
    convert(From(from, rows.first, columns.first * computed_bytes_), piece);
    copy_(piece, Part(to, rows, columns));
  });
}

Rows Writer::Open(const Tile& to) const {
  if (convert_ == nullptr && HasDenseRows(to)) return {to.data, to.row_stride};
  return Buffer(to.columns);
}

void Writer::Close(const Tile& to) const {
  if (convert_ != nullptr || !HasDenseRows(to)) Write(Buffer(to.columns), to);
}

}  // namespace foothill::cpu::matmul
