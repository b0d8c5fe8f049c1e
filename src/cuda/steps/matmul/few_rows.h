#pragma once

#include <cmath>
#include <cstdint>

#include "cuda/device/each.h"
#include "cuda/device/locator.h"
#include "cuda/device/quads.h"
#include "cuda/device/tensor.h"
#include "cuda/steps/matmul/products.h"

// A product of a few rows of floats, whose time goes into reading the right factor. A team takes a
// column of that for up to four rows, and converts it in registers. If the columns are too few to
// fill a GPU, as in the attention of one query, the depth is cut into parts that a second kernel
// adds.
namespace foothill::cuda {

// The last two axes of a view.
struct Matrix : Numbers {
  Matrix(const Job& job, const View& view)
      : Numbers(job, view),
        down(view.shape.rank < 2 ? 0 : view.strides[view.shape.rank - 2] * size),
        across(view.strides[view.shape.rank - 1] * size) {}

  FOOTHILL_DEVICE int64_t Offset(int64_t row, int64_t column) const {
    return row * down + column * across;
  }

  int64_t down;
  int64_t across;
};

struct Sums {
  friend FOOTHILL_DEVICE Sums operator+(Sums a, const Sums& b) {
    FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) a.rows[i] += b.rows[i];
    return a;
  }

  Quad rows = {};
};

// In quads. It depends on the shapes alone, so every GPU adds the same parts.
inline int64_t PartLength(const Product& product, bool has_dense_rows) {
  constexpr int64_t kWantedThreads = int64_t{1} << 17;
  constexpr int64_t kLeastShare = 8;
  const int64_t quads = DivideUp(product.depth(), kQuadSize);
  const int64_t team = has_dense_rows ? kBlockThreads / kWarp : kBlockThreads;
  const int64_t lines = DivideUp(product.out.shape.Count(), Min(product.rows(), kQuadSize));
  const int64_t parts = Min(kWantedThreads / team / lines, quads / (kLeastShare * team));
  return Max(DivideUp(quads, Max(parts, 1)), 1);
}

// `right` stands for product.b, which gives only the leading strides. It has
//   Fetch(offset of the matrix, first row, count, column) and Quad Decode(that, first row, column).
template <class Right>
void StartFewRows(const Job& job, const Product& product, const Right& right, bool has_dense_rows) {
  constexpr int kAtOnce = 4;
  const int64_t rows = product.rows(), columns = product.columns(), depth = product.depth();
  const int64_t groups = DivideUp(rows, kQuadSize);
  const int64_t quads = DivideUp(depth, kQuadSize);
  const int64_t part_length = PartLength(product, has_dense_rows);
  const int64_t parts = Max(DivideUp(quads, part_length), 1);
  const int64_t count = product.out.shape.Count();
  View target = product.out;
  const View partials =
      parts > 1 ? job.AddTemporary(DType::kFloat, Shape::Of({parts, count})) : kAbsent;
  if (parts > 1) {
    target = partials;
    target.shape = product.out.shape;
    target = target.Dense();
  }
  const Matrix out(job, target), left(job, product.a), addend(job, product.addend);
  const BasicLocator<4> stack(product.out.shape, product.StackAxes(),
                              {target, product.a, product.b, product.addend});
  const Divisor by_columns(columns), by_groups(groups), by_parts(parts);
  const auto multiply = FOOTHILL_KERNEL_LAMBDA(const Team& team) {
    const int64_t rest = by_columns.Divide(team.line);
    const int64_t column = team.line - rest * columns;
    const int64_t outer = by_parts.Divide(rest);
    const int64_t part = rest - outer * parts;
    const int64_t matrix = by_groups.Divide(outer);
    const int64_t top = (outer - matrix * groups) * kQuadSize;
    const auto offsets = stack(matrix);
    const int64_t end = Min((part + 1) * part_length * kQuadSize, depth);
    const int size = team.teams.size();
    Sums sums;
    for (int64_t first = part * part_length + team.teams.Member(); first * kQuadSize < end;
         first += kAtOnce * size) {
      uint4 bits[kAtOnce];
      FOOTHILL_UNROLL for (int j = 0; j < kAtOnce; ++j) {
        const int64_t quad = first + j * size;
        bits[j] = right.Fetch(offsets[2], quad * kQuadSize, CountInQuad(end, quad), column);
      }
      FOOTHILL_UNROLL for (int j = 0; j < kAtOnce; ++j) {
        const int64_t quad = first + j * size;
        const int used = CountInQuad(end, quad);
        if (used == 0) break;
        const Quad y = right.Decode(bits[j], quad * kQuadSize, used, column);
        FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
          if (top + i >= rows) break;
          std::byte* const at = left.base + offsets[1] + left.Offset(top + i, quad * kQuadSize);
          const Quad x = QuadPlace{at, left.across, used, left.dtype}.Read();
          FOOTHILL_UNROLL for (int k = 0; k < kQuadSize; ++k) {
            sums.rows[i] = std::fma(x[k], y[k], sums.rows[i]);
          }
        }
      }
    }
    sums = team.Sum(sums);
    FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
      if (!team.Leads() || top + i >= rows) break;
      float sum = sums.rows[i];
      if (addend.Exists() && part == 0)
        sum += addend.Read<float>(offsets[3] + addend.Offset(top + i, column));
      out.Write(sum, part * count * out.size + offsets[0] + out.Offset(top + i, column));
    }
  };
  ForEachLine(job, stack.count() * groups * parts * columns, DivideUp(part_length, 2 * kAtOnce),
              multiply, has_dense_rows);
  if (parts > 1) AddParts(job, partials, product.out);
}

}  // namespace foothill::cuda
