#pragma once

#include <array>
#include <cstdint>

#include "base/view.h"
#include "plan/step.h"

namespace foothill {

// Loops over operands are unrolled, so only the steps that run longer programs pay for many.
inline constexpr int kMaxOperands = 3;
inline constexpr int kMaxProgramOperands = Bytecode::kMaxOutputs + Bytecode::kMaxInputs;

// A number of bytes for each operand of a step: the outputs, then the inputs.
template <int kOperands>
using BasicOffsets = std::array<int64_t, kOperands>;
using Offsets = BasicOffsets<kMaxOperands>;

template <int kOperands>
struct BasicAxis {
  // Whether every operand walks evenly through this axis and `outer`.
  bool IsContinuedBy(const BasicAxis& outer) const {
    for (int k = 0; k < kOperands; ++k) {
      int64_t next = 0;
      if (__builtin_mul_overflow(strides[k], size, &next) || next != outer.strides[k]) return false;
    }
    return true;
  }

  int64_t size = 1;
  BasicOffsets<kOperands> strides{};
};
using Axis = BasicAxis<kMaxOperands>;

// The operand that has this place in Offsets.
inline const View& OperandOf(const Step& step, int index) {
  const int outputs = static_cast<int>(step.outputs.size());
  return index < outputs ? step.outputs[index] : step.inputs[index - outputs];
}

// The first of the inputs that are broadcast least, whose order in memory is best to follow.
int LeadingInput(const Step& step);

// The dtype that all of a step's floating-point operands have, or else the one that they are
// computed in: DOUBLE if any is, and FLOAT otherwise.
DType CommonFloatType(const Step& step);

// One axis of a step's operands, as long as it is in the last operand.
template <int kOperands = kMaxOperands>
BasicAxis<kOperands> AxisOf(const Step& step, int axis);

// The index space that a step's operands share, in as few axes as their strides allow: axes of
// length 1 are dropped, and neighbours that every operand walks evenly are merged. The innermost
// axis comes first, and those beyond the rank have length 1.
template <int kOperands>
class BasicIterationSpace {
 public:
  using Axis = BasicAxis<kOperands>;
  using Offsets = BasicOffsets<kOperands>;

  static constexpr int kNoAxis = -1;

  // Counts elements in row-major order, leaving out one axis of the operands.
  static BasicIterationSpace RowMajor(const Step& step, int without = kNoAxis);

  // Counts elements in the order in which operand `leader` has them in memory, with the axes that
  // it is broadcast along outermost.
  static BasicIterationSpace MemoryOrder(const Step& step, int leader, int without = kNoAxis);

  // Counts the elements of the operands' first `axes` axes in row-major order.
  static BasicIterationSpace Leading(const Step& step, int axes);

  // The elements along one axis.
  static BasicIterationSpace Line(const Axis& axis);

  // Counts the elements of one view in row-major order. It is operand 0.
  static BasicIterationSpace Of(const View& view);

  int rank() const { return rank_; }
  const Axis& operator[](int index) const { return axes_[index]; }

  int64_t Count() const;

  // Where the element with this number lies in each operand.
  Offsets Locate(int64_t number) const {
    Offsets offsets{};
    for (int i = 0; i < rank_ && number > 0; ++i) {
      const int64_t outer = number < axes_[i].size ? 0 : number / axes_[i].size;
      const int64_t index = number - outer * axes_[i].size;
      for (int k = 0; k < kOperands; ++k) offsets[k] += index * axes_[i].strides[k];
      number = outer;
    }
    return offsets;
  }

  // If the innermost axis has fewer than `least` elements, the longest takes its place. A driver
  // that handles a line of it at a time then has fewer lines.
  void Lengthen(int64_t least);

  // Removes an axis and returns it.
  Axis Take(int index);

 private:
  void Append(const Axis& axis);

  int rank_ = 0;
  std::array<Axis, kMaxRank> axes_;
};

extern template class BasicIterationSpace<kMaxOperands>;
extern template class BasicIterationSpace<kMaxProgramOperands>;
using IterationSpace = BasicIterationSpace<kMaxOperands>;
using ProgramSpace = BasicIterationSpace<kMaxProgramOperands>;

}  // namespace foothill
