// Forward substitution in a small triangle, for a few vectors of right-hand sides at a time.

#include "cpu/steps/triangular_solve/kernels.h"
#include "cpu/steps/matmul/formats.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace factors {
namespace {

template <class T>
void Substitute(const matmul::Substitution& work) {
  using V = Pack<T, 4>;
  const Tile a = work.a;
  const auto zero = hn::Zero(Tag<T>());
  ForEachStep<V::kSize>(work.columns, [&](int64_t column, int64_t count) FOOTHILL_INLINE {
    const auto at = [&](Rows rows, int64_t row) {
      return reinterpret_cast<T*>(rows.data + row * rows.pitch) + column;
    };
    for (int64_t row = 0; row < a.rows; ++row) {
      const auto entry = [&](int64_t k) {
        return *reinterpret_cast<const T*>(a.data + row * a.row_stride + k * a.column_stride);
      };
      V sum = work.known.data != nullptr ? LoadPack<4>(at(work.known, row), count, zero) : V(T{0});
      for (int64_t k = 0; k < row; ++k) {
        sum = MulAdd(V(entry(k)), LoadPack<4>(at(work.x, k), count, zero), sum);
      }
      const V rest = LoadPack<4>(at(work.x, row), count, zero) - sum;
      StorePack(work.unit_diagonal ? rest : rest / V(entry(row)), at(work.x, row), count, false);
    }
  });
}

void SubstituteIn(const matmul::Substitution& work, DType dtype) {
  dtype == DType::kDouble ? Substitute<double>(work) : Substitute<float>(work);
}

}  // namespace
}  // namespace factors

extern constinit const TriangularSolveKernels kTriangularSolve = {factors::SubstituteIn};

}  // namespace foothill::cpu::FOOTHILL_ISA
