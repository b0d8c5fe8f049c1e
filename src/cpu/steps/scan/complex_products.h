#pragma once

#include <array>

#include "cpu/simd/wide.h"
#include "cpu/steps/scan/kernels.h"

// Running products of complex numbers, in double. A total's extra is its imaginary part. A row of
// which only the last product is kept is multiplied in several chains at once.
namespace foothill::cpu::FOOTHILL_ISA {

template <class T>
struct ComplexProducts {
  template <class V>
  struct Number {
    V real = 1;
    V imaginary = 0;

    HWY_INLINE void MultiplyBy(V x, V y) {
      *this = {real * x - imaginary * y, real * y + imaginary * x};
    }
  };
  using Several = Number<Pack<double, 2>>;
  static constexpr int64_t kStep = Pack<double, 2>::kSize;

  static HWY_INLINE void TakeStep(Several& products, const T* from) {
    const Tag<double> d;
    const auto parts = LoadWide<4>(from, 2 * kStep, T{0});
    Pack<double, 2> x, y;
    FOOTHILL_FOR(2, x.raw[i] = hn::ConcatEven(d, parts.raw[2 * i + 1], parts.raw[2 * i]));
    FOOTHILL_FOR(2, y.raw[i] = hn::ConcatOdd(d, parts.raw[2 * i + 1], parts.raw[2 * i]));
    products.MultiplyBy(x, y);
  }

  // Takes whole steps from the start of a row, and returns how many elements they hold.
  static HWY_INLINE int64_t TakeSteps(Number<double>& product, const T* from, int64_t count) {
    if (count < 2 * kStep) return 0;
    Several products;
    int64_t i = 0;
    for (; i + kStep <= count; i += kStep) TakeStep(products, from + 2 * i);
    std::array<double, kStep> x, y;
    products.real.Store(x.data());
    products.imaginary.Store(y.data());
    for (int64_t lane = 0; lane < kStep; ++lane) product.MultiplyBy(x[lane], y[lane]);
    return i;
  }

  static HWY_INLINE void Put(const Number<double>& product, T* to) {
    to[0] = static_cast<T>(product.real);
    to[1] = static_cast<T>(product.imaginary);
  }

  static void ScanRows(const ScanBlock& block, Accumulators& totals) {
    auto* const reals = reinterpret_cast<double*>(totals.values.data());
    auto* const imaginaries = reinterpret_cast<double*>(totals.extras.data());
    const bool keeps_last = block.keeps_last;
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* const from = RowOf<T>(block.input, row);
      T* const to = RowOf<T>(block.output, keeps_last ? 0 : row);
      Number<double> product = {reals[row], imaginaries[row]};
      for (int64_t i = keeps_last ? TakeSteps(product, from, block.columns) : 0; i < block.columns;
           ++i) {
        product.MultiplyBy(from[2 * i], from[2 * i + 1]);
        if (!keeps_last) Put(product, to + 2 * i);
      }
      if (keeps_last) Put(product, to + 2 * row);
      reals[row] = product.real;
      imaginaries[row] = product.imaginary;
    }
  }

  static void ScanColumns(const ScanBlock& block, Accumulators& totals) {
    auto* const reals = reinterpret_cast<double*>(totals.values.data());
    auto* const imaginaries = reinterpret_cast<double*>(totals.extras.data());
    const int64_t columns = block.columns;
    for (int64_t row = 0; row < block.rows; ++row) {
      const T* const from = RowOf<T>(block.input, row);
      int64_t i = 0;
      for (; i + kStep <= columns; i += kStep) {
        Several products = {Pack<double, 2>::Load(reals + i),
                            Pack<double, 2>::Load(imaginaries + i)};
        TakeStep(products, from + 2 * i);
        products.real.Store(reals + i);
        products.imaginary.Store(imaginaries + i);
      }
      for (; i < columns; ++i) {
        Number<double> product = {reals[i], imaginaries[i]};
        product.MultiplyBy(from[2 * i], from[2 * i + 1]);
        reals[i] = product.real;
        imaginaries[i] = product.imaginary;
      }
      if (block.keeps_last && row + 1 < block.rows) continue;
      T* const to = RowOf<T>(block.output, block.keeps_last ? 0 : row);
      for (i = 0; i < columns; ++i) Put({reals[i], imaginaries[i]}, to + 2 * i);
    }
  }

  static constexpr ScanLoops kLoops = {ClearAccumulators<Multiplying, double, true>, ScanRows,
                                       ScanColumns};
};

}  // namespace foothill::cpu::FOOTHILL_ISA
