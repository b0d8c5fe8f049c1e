#pragma once

#include <algorithm>
#include <cstring>

#include "cpu/steps/matmul/formats.h"

// c = a b as a sum of outer products. The registers hold a few rows by a few vectors of c, to which
// each row of b, times elements of a in every lane, is added in turn.
namespace foothill::cpu::FOOTHILL_ISA::factors {

inline constexpr int kPanelVectors = kManyRegisters ? 4 : 2;
inline constexpr int kTileRows = 6;

template <class Stored, class V>
HWY_INLINE V AddProducts(V a, V b, V sum) {
  if constexpr (std::is_same_v<Stored, BFloat16Pair>) {
    // The instruction is beyond this file's set, so it has no intrinsic here.
    asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
  } else {
    return hn::MulAdd(a, b, sum);
  }
}

// There is one or more. Only the loops in which products spend their time are unrolled.
template <bool kUnrolls, class Body>
HWY_INLINE void ForEachTerm(int64_t count, const Body& body) {
  if constexpr (kUnrolls) {
#pragma GCC unroll 4
    for (; count > 0; --count) body();
  } else {
    do body();
    while (--count > 0);
  }
}

// The last of `rows` stands in for those up to kRows. Unless kWhole, the one vector is `lanes`
// long.
template <class Stored, int kRows, int kVectors, bool kWhole>
HWY_NOINLINE void SweepTile(const matmul::Multiplication& work, const std::byte* a, int64_t rows,
                            const std::byte* b, int64_t lanes, std::byte* c) {
  using F = Format<Stored>;
  using T = typename F::T;
  const Tag<T> d;
  const int64_t count = kWhole ? F::kStep : lanes % F::kStep;
  const int64_t a_step = work.a.column_stride;
  const int64_t b_step = work.b.row_stride;
  const int64_t pitch = work.c.pitch;
  int64_t offsets[kRows];
  typename F::V sums[kRows][kVectors];
  FOOTHILL_UNROLL for (int row = 0; row < kRows; ++row) {
    offsets[row] = std::min<int64_t>(row, rows - 1) * work.a.row_stride;
    Prefetch<kVectors * kVectorBytes>(c, row * pitch);
    FOOTHILL_FOR(kVectors, sums[row][i] = hn::Zero(d));
  }
  const auto add_term = [&]() FOOTHILL_INLINE {
    typename F::V line[kVectors];
    FOOTHILL_FOR(kVectors, line[i] = F::Load(b + F::Bytes(i * F::kStep), count));
    if constexpr (kRows < kTileRows) {
      Prefetch<F::Bytes(kVectors * F::kStep), Cache::kSecondLevel>(b, 16 * b_step);
    }
    FOOTHILL_UNROLL for (int row = 0; row < kRows; ++row) {
      T element;
      std::memcpy(&element, a + offsets[row], sizeof(T));
      const auto factor = hn::Set(d, element);
      FOOTHILL_FOR(kVectors, sums[row][i] = AddProducts<Stored>(factor, line[i], sums[row][i]));
    }
    a += a_step;
    b += b_step;
  };
  ForEachTerm<kRows == kTileRows && kVectors == kPanelVectors>(work.a.columns, add_term);
  const bool adds = work.adds;
  FOOTHILL_UNROLL for (int row = 0; row < kRows; ++row) {
    if (row >= rows) continue;
    std::byte* to = c + row * pitch;
    if (adds) {
      FOOTHILL_FOR(kVectors, sums[row][i] = hn::Add(sums[row][i],
                                                    Format<T>::Load(to + i * kVectorBytes, count)));
    }
    FOOTHILL_FOR(kVectors, Put<T>(CanonicalizeNaN(d, sums[row][i]), to + i * kVectorBytes, count));
  }
}

template <class Stored, int kRows>
void SweepRows(const matmul::Multiplication& work, int64_t row, int64_t rows) {
  using F = Format<Stored>;
  constexpr int64_t kPanel = kPanelVectors * F::kStep;
  const int64_t panel_stride = work.panel_stride != 0 ? work.panel_stride : F::Bytes(kPanel);
  const std::byte* a = work.a.data + row * work.a.row_stride;
  const std::byte* b = work.b.data;
  std::byte* c = work.c.data + row * work.c.pitch;
  int64_t left = work.b.columns;
  for (; left >= kPanel; left -= kPanel, b += panel_stride, c += kPanelVectors * kVectorBytes) {
    SweepTile<Stored, kRows, kPanelVectors, true>(work, a, rows, b, 0, c);
  }
  const auto advance = [&](int64_t vectors) {
    left -= vectors * F::kStep;
    b += F::Bytes(vectors * F::kStep);
    c += vectors * kVectorBytes;
  };
  if (left >= 2 * F::kStep) {
    SweepTile<Stored, kRows, 2, true>(work, a, rows, b, 0, c);
    advance(2);
  }
  if (left >= F::kStep) {
    SweepTile<Stored, kRows, 1, true>(work, a, rows, b, 0, c);
    advance(1);
  }
  if (left > 0) SweepTile<Stored, kRows, 1, false>(work, a, rows, b, left, c);
}

// One row of a, by kRowStreams long rows of b. Its few factors stay in registers for the whole
// width. Returns how many columns it has done.
template <class Stored>
HWY_NOINLINE int64_t SweepStreams(const matmul::Multiplication& work) {
  using F = Format<Stored>;
  using T = typename F::T;
  const Tag<T> d;
  typename F::V factors[matmul::kRowStreams];
  const std::byte* b[matmul::kRowStreams];
  FOOTHILL_UNROLL for (int k = 0; k < matmul::kRowStreams; ++k) {
    factors[k] = hn::Set(d, *reinterpret_cast<const T*>(work.a.data + k * work.a.column_stride));
    b[k] = work.b.data + k * work.b.row_stride;
  }
  T* const c = reinterpret_cast<T*>(work.c.data);
  const bool adds = work.adds;
  const int64_t columns = work.b.columns - work.b.columns % F::kStep;
  for (int64_t column = 0; column < columns; column += F::kStep) {
    auto sum = hn::Zero(d);
    FOOTHILL_UNROLL for (int k = 0; k < matmul::kRowStreams; ++k) {
      sum = hn::MulAdd(factors[k], F::Load(b[k] + F::Bytes(column)), sum);
    }
    if (adds) sum = hn::Add(sum, hn::LoadU(d, c + column));
    hn::StoreU(CanonicalizeNaN(d, sum), d, c + column);
  }
  return columns;
}

template <class Stored>
void Sweep(const matmul::Multiplication& work) {
  if constexpr (!std::is_same_v<Stored, BFloat16Pair>) {
    if (work.a.rows == 1 && work.a.columns == matmul::kRowStreams && work.panel_stride == 0) {
      const int64_t done = SweepStreams<Stored>(work);
      matmul::Multiplication rest = work;
      rest.b.data += Format<Stored>::Bytes(done);
      rest.b.columns -= done;
      rest.c.data += done * sizeof(typename Format<Stored>::T);
      return SweepRows<Stored, 1>(rest, 0, 1);
    }
  }
  // A factor that needs converting is swept only by few rows.
  constexpr int kMost = sizeof(Stored) == 2 ? 4 : kTileRows;
  for (int64_t row = 0; row < work.a.rows;) {
    const int64_t left = work.a.rows - row;
    const int64_t rows = std::min<int64_t>(left, left == 7 || left == 8 ? 4 : kMost);
    if (rows == 1) {
      SweepRows<Stored, 1>(work, row, rows);
    } else if (rows <= 4) {
      SweepRows<Stored, 4>(work, row, rows);
    } else {
      SweepRows<Stored, kMost>(work, row, rows);
    }
    row += rows;
  }
}

}  // namespace foothill::cpu::FOOTHILL_ISA::factors
