// With many rows, a block of the right factor is converted into panels that stay in the second
// cache, and the rows of the left factor pass over them. With few rows, each element of the right
// factor is needed so briefly that the kernels convert it in registers.

#include "cpu/steps/matmul/multiplier.h"

#include <cstdlib>
#include <cstring>

namespace foothill::cpu::matmul {
namespace {

constexpr int64_t kBlockBytes = 1280;  // the width of the panels that are packed together
constexpr int64_t kStripRows = 72;     // of the left factor, converted together
constexpr int64_t kStrip = kStripRows * Multiplier::kPanelDepth;
constexpr int64_t kSweepRows = 12;

}  // namespace

Method ChooseMethod(const Kernels& kernels, const FactorTypes& types, int64_t rows, const Tile& b) {
  if (KernelsFor(kernels, types.right, types.compute_type) == nullptr) return Method::kPanels;
  const int64_t size = SizeOf(types.right);
  if (b.row_stride == size && rows <= kernels.matmul.few_rows) return Method::kDots;
  if (b.column_stride == size && rows <= kSweepRows) return Method::kSweep;
  return Method::kPanels;
}

Method ChooseMethod(const Kernels& kernels, const FactorTypes& types, const Tile& a,
                    const Tile& b) {
  const Method method = ChooseMethod(kernels, types, a.rows, b);
  const bool pairs = method == Method::kPanels && types.left == DType::kBFloat16 &&
                     types.right == DType::kBFloat16 && types.compute_type == DType::kFloat &&
                     a.columns > 0 && a.columns % 2 == 0 && a.column_stride == 2 &&
                     (b.row_stride == 2 || b.column_stride == 2) &&
                     kernels.matmul.pairs() != nullptr;
  return pairs ? Method::kPairs : method;
}

Grid::Size LargestBlock(Method method, DType compute_type) {
  if (method < Method::kPanels) return {Grid::kWholeRows, 4096};
  return {1026, kBlockBytes / SizeOf(compute_type)};
}

Multiplier::Multiplier(const Kernels& kernels, const FactorTypes& types, Method method,
                       Arena& arena)
    : kernels_(kernels.matmul),
      method_(method),
      size_(SizeOf(types.compute_type)),
      panel_bytes_(kernels.matmul.panel_bytes),
      computed_(method == Method::kPairs ? *kernels.matmul.pairs()
                                         : kernels.matmul.factor(types.compute_type)),
      in_place_(KernelsFor(kernels, types.right, types.compute_type)),
      left_(kernels, method == Method::kPairs ? DType::kFloat : types.left, types.compute_type,
            arena),
      right_(kernels, types.right, types.compute_type, arena),
      strip_(arena.Take(kStrip * size_)),
      panels_(method >= Method::kPanels ? arena.Take(kPanelDepth * kBlockBytes) : nullptr) {}

void Multiplier::Multiply(const Tile& a, const Tile& b, Rows c, bool adds) const {
  if (a.columns == 0) {
    for (int64_t row = 0; row < a.rows && !adds; ++row) {
      std::memset(c.data + row * c.pitch, 0, b.columns * size_);
    }
  } else if (method_ == Method::kPanels) {
    const auto pack = [&](Range rows, Range columns, Rows to) {
      right_.Pack(Part(b, rows, columns), to);
    };
    ByPanels(a, b.columns, c, adds, std::cref(pack));
  } else if (method_ == Method::kDots) {
    const auto dots = [&](Range rows, Multiplication& work) {
      work.b = RowsOf(b, rows);
      in_place_->dots(work);
    };
    ByDots(a, c, adds, std::cref(dots));
  } else {
    // Long rows are streams, of which memory serves only a few at a time.
    const int64_t streams = a.rows == 1 ? kRowStreams : 16;
    const bool is_long = method_ == Method::kSweep && std::abs(b.row_stride) > kBlockBytes;
    const int64_t depth = is_long ? streams : kPanelDepth;
    ForEachBlock(a.columns, depth, [&](Range terms) {
      SweepStrips(*in_place_, ColumnsOf(a, terms),
                  {{}, RowsOf(b, terms), c, adds || terms.first > 0});
    });
  }
}

void Multiplier::ByPanels(const Tile& a, int64_t columns, Rows c, bool adds,
                          const PackPart& pack) const {
  const int64_t depth = EvenSize(a.columns, kPanelDepth, kQuantum);
  ForEachBlock(columns, kBlockBytes / size_, [&](Range block) {
    ForEachBlock(a.columns, depth, [&](Range terms) {
      ForEachBlock(block.count, panel_bytes_ / size_, [&](Range panel) {
        pack(terms, {block.first + panel.first, panel.count},
             {panels_ + panel.first * size_ * terms.count, panel_bytes_});
      });
      const Tile b = {panels_, terms.count, block.count, panel_bytes_, size_};
      SweepStrips(computed_, ColumnsOf(a, terms),
                  {{},
                   b,
                   From(c, 0, block.first * size_),
                   adds || terms.first > 0,
                   terms.count * panel_bytes_});
    });
  });
}

bool Multiplier::MultiplyPairs(const Tile& a, const Tile& b, Rows c, bool screens_a,
                               bool adds) const {
  const Tile left = {a.data, a.rows, a.columns / 2, a.row_stride, size_};
  if (screens_a && kernels_.has_subnormal(left)) return false;
  bool has_subnormal = false;
  const auto pack = [&](Range pairs, Range columns, Rows to) {
    const Tile part = Part(b, {2 * pairs.first, 2 * pairs.count}, columns);
    if (b.column_stride == 2) {
      kernels_.pack_pairs({part.data, pairs.count, part.columns, 2 * part.row_stride, 2},
                          part.row_stride, to);
    } else {
      computed_.pack_columns({part.data, pairs.count, part.columns, size_, part.column_stride}, {},
                             to);
    }
    const Tile panel = {to.data, pairs.count, columns.count, to.pitch, size_};
    const bool is_full = columns.count * size_ == to.pitch;
    has_subnormal |= kernels_.has_subnormal(is_full ? Tile{to.data, 1, panel.Count()} : panel);
  };
  ByPanels(left, b.columns, c, adds, std::cref(pack));
  return !has_subnormal;
}

void Multiplier::ByDots(const Tile& a, Rows c, bool adds, const RunDots& dots) const {
  const int64_t most = std::min(kDotsDepth, kStrip / a.rows / kQuantum * kQuantum);
  ForEachBlock(a.columns, EvenSize(a.columns, most, kQuantum), [&](Range terms) {
    Multiplication work = {left_.Read(ColumnsOf(a, terms), strip_), {}, c, adds || terms.first > 0};
    dots(terms, work);
  });
}

void Multiplier::SweepStrips(const FactorKernels& kernels, const Tile& a,
                             Multiplication work) const {
  const Rows c = work.c;
  ForEachBlock(a.rows, kStripRows, [&](Range rows) {
    work.a = left_.ReadEitherWay(RowsOf(a, rows), strip_);
    work.c = From(c, rows.first, 0);
    kernels.sweep(work);
  });
}

}  // namespace foothill::cpu::matmul
