// Each row is one line to copy and one to clear.

#include <array>

#include "cpu/simd/line.h"
#include "cpu/steps/triangle/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <int kSize>
void CopyTriangle(const Tile& source, const Tile& target, const Triangle& triangle) {
  const Tile from = source;
  const Tile to = target;
  const bool upper = triangle.upper;
  const int64_t first_cut = triangle.diagonal + (upper ? 0 : 1);
  constexpr std::array<std::byte, kSize> kZero{};
  for (int64_t row = 0; row < to.rows; ++row) {
    const int64_t cut = std::clamp<int64_t>(first_cut + row, 0, to.columns);
    const int64_t kept = upper ? to.columns - cut : cut;
    const auto at = [row](const Tile& tile, int64_t column) {
      return tile.data + row * tile.row_stride + column * tile.column_stride;
    };
    if (kept > 0 && from.data != to.data) {
      CopyLine<kSize>(at(from, upper ? cut : 0), from.column_stride, at(to, upper ? cut : 0),
                      to.column_stride, kept, {from.row_stride, to.row_stride});
    }
    if (kept < to.columns) {
      CopyLine<kSize>(kZero.data(), 0, at(to, upper ? 0 : cut), to.column_stride, to.columns - kept,
                      {});
    }
  }
}

TriangleKernel FindTriangle(int element_bytes) {
  return WithSize(element_bytes, [](auto size) -> TriangleKernel { return CopyTriangle<size()>; });
}

}  // namespace

extern constinit const TriangleKernels kTriangle = {FindTriangle};

}  // namespace foothill::cpu::FOOTHILL_ISA
