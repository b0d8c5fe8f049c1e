#pragma once

#include <bit>
#include <cstdint>

#include "base/dtype.h"
#include "plan/bytecode.h"
#include "plan/steps/operands.h"

namespace foothill {

enum class ReduceOp {
  kSum,  // divided by `number`, which is 1 in INT64
  kProduct,
  kMin,  // NaN if any element is, as is kMax
  kMax,
  kArgMax,  // along one axis: the position of the first NaN, or else of the first maximum
  kNorm,    // with `number` as the power; not in INT64
};

// No sum of finite doubles overflows once each is multiplied by this.
inline constexpr double kOverflowScale = 0x1p-64;

struct Reduction {
  // As the divisor of a sum, PlanBuilder replaces this with the number of terms.
  static constexpr double kCount = 0;

  static constexpr Reduction Sum(double divisor = 1) { return {ReduceOp::kSum, divisor}; }
  static constexpr Reduction Mean() { return Sum(kCount); }
  static constexpr Reduction Product() { return {ReduceOp::kProduct}; }
  static constexpr Reduction Min() { return {ReduceOp::kMin}; }
  static constexpr Reduction Max() { return {ReduceOp::kMax}; }
  static constexpr Reduction ArgMax() { return {ReduceOp::kArgMax}; }
  static constexpr Reduction Norm(double power) { return {ReduceOp::kNorm, power}; }

  ReduceOp op = ReduceOp::kSum;
  double number = 1;
  // Of the program's result: FLOAT, DOUBLE or INT64. Floats are accumulated in double, and integers
  // wrap around.
  DType compute_type = DType::kFloat;
};

// Reduces the result of a program along some axes, without storing it. The inputs have one shape,
// which is not empty. The output has that shape with those axes of length 1.
struct Reduce : Reduction {
  Reduce() {}  // NOLINT(modernize-use-equals-default): see Bytecode

  uint32_t axes = 0;  // a bit for each
  Bytecode code;
};

inline bool Fits(const Operands& x, const Reduce& reduce) {
  if (x.in.empty() || x.out.size() != 1 || x.in[0].Empty() || !x.AgreeBeside(reduce.axes))
    return false;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if ((reduce.axes >> axis & 1) != 0 && x.out[0].shape[axis] != 1) return false;
  }
  return Operands::AllHave(x.in, x.in[0].shape) &&
         (reduce.op != ReduceOp::kArgMax || std::has_single_bit(reduce.axes));
}

}  // namespace foothill
