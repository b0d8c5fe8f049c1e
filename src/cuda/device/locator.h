#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "cuda/device/elements.h"
#include "plan/iteration_space.h"

namespace foothill::cuda {

// Divides numbers below 2^63 with a multiplication and a shift (Granlund and Montgomery, 1994).
class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(uint64_t divisor)
      : shift_(static_cast<int>(std::bit_width(divisor - 1))),
        factor_(static_cast<uint64_t>((((Wide{1} << shift_) - divisor) << 64) / divisor) + 1) {}

  FOOTHILL_MATH int64_t Divide(int64_t number) const {
    const auto n = static_cast<uint64_t>(number);
    return static_cast<int64_t>((static_cast<uint64_t>(Wide{n} * factor_ >> 64) + n) >> shift_);
  }

 private:
  using Wide = __uint128_t;

  int shift_ = 0;
  uint64_t factor_ = 1;
};

inline constexpr uint32_t kEveryAxis = ~uint32_t{0};

// Finds the offsets of some operands from the number of an element. It is an IterationSpace for
// kernels, since a GPU has no instruction that divides integers. The innermost axis comes first.
template <int kOperands>
class BasicLocator {
 public:
  using Axis = BasicAxis<kOperands>;

  BasicLocator() = default;
  explicit BasicLocator(const BasicIterationSpace<kOperands>& space) {
    for (int i = 0; i < space.rank(); ++i) Append(space[i]);
  }
  // Counts along the axes of `shape` that have a bit, in row-major order, with the views' strides.
  BasicLocator(const Shape& shape, uint32_t axes, const std::array<View, kOperands>& views) {
    for (int i = shape.rank - 1; i >= 0; --i) {
      if ((axes >> i & 1) == 0) continue;
      Axis axis = {shape[i]};
      for (int k = 0; k < kOperands; ++k) {
        axis.strides[k] = views[k].strides[i] * SizeOf(views[k].dtype);
      }
      Append(axis);
    }
  }

  // Adds an axis outside the others.
  void Append(const Axis& axis) {
    if (axis.size == 1) return;
    count_ *= axis.size;
    if (rank_ > 0 && axes_[rank_ - 1].IsContinuedBy(axis)) {
      axes_[rank_ - 1].size *= axis.size;
    } else {
      axes_[rank_++] = axis;
    }
    sizes_[rank_ - 1] = Divisor(std::max<int64_t>(axes_[rank_ - 1].size, 1));
  }

  constexpr int rank() const { return rank_; }
  constexpr int64_t count() const { return count_; }
  // Those beyond the rank have length 1.
  constexpr const Axis& axis(int index) const { return axes_[index]; }

  FOOTHILL_MATH BasicOffsets<kOperands> operator()(int64_t number) const {
    BasicOffsets<kOperands> offsets{};
    const auto add = [&](int64_t index, const Axis& axis) {
      FOOTHILL_UNROLL for (int k = 0; k < kOperands; ++k) offsets[k] += index * axis.strides[k];
    };
    // The usual case, for which the loop would take as long as a simple functor.
    if (rank_ <= 1) {
      add(number, axes_[0]);
      return offsets;
    }
    int i = 0;
    FOOTHILL_NO_UNROLL for (; i + 1 < rank_; ++i) {
      const int64_t outer = sizes_[i].Divide(number);
      add(number - outer * axes_[i].size, axes_[i]);
      number = outer;
    }
    add(number, axes_[i]);
    return offsets;
  }

 private:
  // One more, for the bytes of an element.
  static constexpr int kMostAxes = kMaxRank + 1;

  int rank_ = 0;
  int64_t count_ = 1;
  Axis axes_[kMostAxes];
  Divisor sizes_[kMostAxes];
};
using Locator = BasicLocator<kMaxOperands>;

// The same for the many operands of a program, which it locates one at a time. It counts items of
// `width` neighbours along the innermost axis, of which the last in a row may have fewer.
class ProgramLocator {
 public:
  ProgramLocator() = default;
  explicit ProgramLocator(const ProgramSpace& space, int width = 1)
      : rank_(space.rank()), width_(width), inner_(space[0]) {
    for (int i = 0; i < rank_; ++i) axes_[i] = space[i];
    axes_[0].size = (inner_.size - 1) / width + 1;
    for (int64_t& stride : axes_[0].strides) stride *= width;
    for (int i = 0; i < rank_; ++i) {
      sizes_[i] = Divisor(axes_[i].size);
      count_ *= axes_[i].size;
    }
  }

  constexpr int64_t count() const { return count_; }
  constexpr int64_t InnerStride(int operand) const { return inner_.strides[operand]; }
  // The elements of an item, which is 0 beyond the count.
  FOOTHILL_MATH int WidthAt(int64_t number) const {
    if (number >= count_) return 0;
    if (rank_ > 1) number -= sizes_[0].Divide(number) * axes_[0].size;
    const int64_t left = inner_.size - number * width_;
    return left < width_ ? static_cast<int>(left) : width_;
  }

  FOOTHILL_MATH int64_t operator()(int64_t number, int operand) const {
    int64_t offset = 0;
    int i = 0;
    FOOTHILL_NO_UNROLL for (; i + 1 < rank_; ++i) {
      const int64_t outer = sizes_[i].Divide(number);
      offset += (number - outer * axes_[i].size) * axes_[i].strides[operand];
      number = outer;
    }
    return offset + number * axes_[i].strides[operand];
  }

 private:
  int rank_ = 0;
  int width_ = 1;
  int64_t count_ = 1;
  ProgramSpace::Axis inner_;
  ProgramSpace::Axis axes_[kMaxRank];
  Divisor sizes_[kMaxRank];
};

// Whether every step along the axes from `first` on moves the operand by a multiple of `bytes`.
inline bool KeepsAlignment(const IterationSpace& space, int first, int operand, int64_t bytes) {
  for (int i = first; i < space.rank(); ++i) {
    if (space[i].strides[operand] % bytes != 0) return false;
  }
  return true;
}

}  // namespace foothill::cuda
