#include "cpu/steps/matmul/tasks.h"

namespace foothill::cpu::matmul {

int64_t CostOf(int64_t count, int64_t rows, int64_t depth, int64_t columns) {
  const auto m = static_cast<double>(rows);
  const auto k = static_cast<double>(depth);
  const auto n = static_cast<double>(columns);
  const double each = 256 + (m * k + k * n + m * n) / 3 + m * k * n / 12;
  return static_cast<int64_t>(std::min(static_cast<double>(count) * each, 0x1p62));
}

Grid::Grid(int64_t matrices, Size whole, Size most, int64_t threads)
    : matrices_(matrices),
      whole_(whole),
      blocks_{DivideUp(whole.rows, most.rows), DivideUp(whole.columns, most.columns)} {
  // Each block of rows packs the right factor anew, so columns are cut sooner.
  while (IsUneven(tasks(), threads)) {
    const int64_t rows = whole.rows / blocks_.rows;
    const int64_t columns = whole.columns / blocks_.columns;
    ++(rows > 2 * kWholeRows && rows > 2 * columns ? blocks_.rows : blocks_.columns);
  }
  const int64_t width = DivideUp(whole.columns, blocks_.columns);
  block_ = {
      std::min(RoundUp(DivideUp(whole.rows, blocks_.rows), 6), whole.rows),
      std::min(RoundUp(width, width > 128 && most.columns % 64 == 0 ? 64 : 32), whole.columns)};
  blocks_ = {DivideUp(whole.rows, block_.rows), DivideUp(whole.columns, block_.columns)};
}

Grid::Cell Grid::operator[](int64_t task) const {
  const int64_t band = task / blocks_.columns;
  return {band / blocks_.rows, BlockOf(whole_.rows, block_.rows, band % blocks_.rows),
          BlockOf(whole_.columns, block_.columns, task % blocks_.columns)};
}

}  // namespace foothill::cpu::matmul
