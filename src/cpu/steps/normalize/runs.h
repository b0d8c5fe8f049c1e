#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "cpu/row_major_buffer.h"
#include "plan/widest_float_type.h"

// What the drivers of Normalize and NormalizeBackward share.
namespace foothill::cpu {

// The variances, and the values of eps, with which the kernels neither overflow nor underflow.
struct ModerateRange {
  double least;
  double most;
  double most_eps;
};
inline constexpr ModerateRange kModerateFloats = {0x1p-160, 0x1p200, 0x1p60};
inline constexpr ModerateRange kModerateDoubles = {0x1p-800, 0x1p800, 0x1p400};

// The type in which the kernels take the operands that have an element for each of x, if they have
// no factor for each. The operands may be empty.
inline DType ElementTypeOf(const Step& step, std::initializer_list<const View*> operands) {
  const auto is_narrow = [](const View* view) {
    return view->Empty() || view->dtype == DType::kBFloat16;
  };
  const DType type = WidestFloatType(step);
  return type == DType::kFloat && std::ranges::all_of(operands, is_narrow) ? DType::kBFloat16
                                                                           : type;
}

// How many neighbours share a weight and a bias among the inputs of a Normalize step.
inline int64_t RepeatsOf(const std::vector<View>& inputs) {
  const int64_t factors = std::max(inputs[1].shape.Count(), inputs[2].shape.Count());
  return factors == 0 ? 1 : inputs[0].shape.Count() / factors;
}

// The next patch, from element `at` on, of `count` runs of x. Several runs must fit in one block. A
// longer run is also cut where a long row of x ends, so that the row is read where it lies.
inline Patch PatchOfRuns(const RowMajorBuffer& x, int64_t length, int64_t first, int64_t count,
                         int64_t at) {
  const int64_t start = first * length + at;
  if (length <= RowMajorBuffer::kBlock) return {start, count, length};
  return {start, 1, x.Clip(start, std::min(RowMajorBuffer::kBlock, length - at))};
}

// Takes the runs [begin, end) of a Normalize step whose statistics are inputs.
void ApplyStatistics(const Job& job, int64_t length, int64_t begin, int64_t end, Arena arena);

// Takes the runs [begin, end) of a Normalize step that suits TinyRuns.
void NormalizeTinyRuns(const Job& job, const Normalize& normalize, int64_t begin, int64_t end,
                       Arena arena);

}  // namespace foothill::cpu
