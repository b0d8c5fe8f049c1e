#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "cpu/steps/matmul/matrix.h"
#include "cpu/steps/matmul/staging.h"
#include "cpu/steps/matmul/tasks.h"

namespace foothill::cpu::matmul {

// How c = a b is computed. That fixes the order of its sums, so it is chosen for the whole product
// and never for a thread's part of it.
enum class Method {
  kDots,    // b has dense columns and is read where it lies
  kSweep,   // b has dense rows and is read where it lies
  kBuffer,  // the same, but it lies in the cache, at a pitch that may depend on the threads
  kPanels,  // b is converted, block by block, into panels that the cache holds
  kPairs,   // the same, but BFLOAT16 factors stay so
};

struct FactorTypes {
  DType left;
  DType right;
  DType compute_type;
};

Method ChooseMethod(const Kernels& kernels, const FactorTypes& types, int64_t rows, const Tile& b);

// The same, but it may be kPairs.
Method ChooseMethod(const Kernels& kernels, const FactorTypes& types, const Tile& a, const Tile& b);

// The largest block of c that a task should have.
Grid::Size LargestBlock(Method method, DType compute_type);

// One thread's means to multiply matrices.
class Multiplier {
 public:
  // The most terms of a sum that a panel holds, and that `dots` takes at once.
  static constexpr int64_t kPanelDepth = 384;
  static constexpr int64_t kDotsDepth = 8192;

  Multiplier(const Kernels& kernels, const FactorTypes& types, Method method, Arena& arena);

  // c = a b, or c += a b, by any method but kPairs.
  void Multiply(const Tile& a, const Tile& b, Rows c, bool adds) const;

  // The same by kPairs. A subnormal in a factor makes c wrong. Returns false if b has one, or if a
  // has one and it `screens_a`.
  [[nodiscard]] bool MultiplyPairs(const Tile& a, const Tile& b, Rows c, bool screens_a,
                                   bool adds = false) const;

  // The methods, for a right factor that is not just a tile. `pack` writes a part of it in the
  // computed type, and `dots` completes and runs the multiplication by some of its rows.
  using PackPart = std::function<void(Range rows, Range columns, Rows to)>;
  void ByPanels(const Tile& a, int64_t columns, Rows c, bool adds, const PackPart& pack) const;
  using RunDots = std::function<void(Range rows, Multiplication& work)>;
  void ByDots(const Tile& a, Rows c, bool adds, const RunDots& dots) const;

 private:
  // Completes `work` with each strip of the rows of `a` in turn.
  void SweepStrips(const FactorKernels& kernels, const Tile& a, Multiplication work) const;

  const MatmulKernels& kernels_;
  Method method_;
  int64_t size_;  // of the computed type
  int64_t panel_bytes_;
  const FactorKernels& computed_;
  const FactorKernels* in_place_;
  Reader left_;
  Reader right_;
  std::byte* strip_;
  std::byte* panels_;
};

}  // namespace foothill::cpu::matmul
