#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "math/vocabulary.h"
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

// An IterationSpace for kernels, since a GPU has no instruction that divides integers.
class Locator {
 public:
  Locator() = default;
  explicit Locator(const IterationSpace& space)
      : linear_(space.rank() <= 1), strides_(space[0].strides), space_(space) {
    for (int i = 0; i < space.rank(); ++i) sizes_[i] = Divisor(std::max<int64_t>(space[i].size, 1));
  }

  FOOTHILL_MATH Offsets operator()(int64_t number) const {
    if (linear_) return {number * strides_[0], number * strides_[1], number * strides_[2]};
    return space_.Locate(number, [this](int64_t n, int axis) { return sizes_[axis].Divide(n); });
  }

 private:
  static_assert(kMaxOperands == 3);

  // The usual case, for which the general loop would take as long as a simple functor.
  bool linear_ = true;
  Offsets strides_{};

  IterationSpace space_;
  Divisor sizes_[kMaxRank];
};

// The same for the many operands of a program, which it locates one at a time.
class ProgramLocator {
 public:
  ProgramLocator() = default;
  explicit ProgramLocator(const ProgramSpace& space) : rank_(space.rank()) {
    for (int i = 0; i < rank_; ++i) {
      axes_[i] = space[i];
      sizes_[i] = Divisor(space[i].size);
    }
  }

  FOOTHILL_MATH int64_t operator()(int64_t number, int operand) const {
    int64_t offset = 0;
    int i = 0;
    for (; i + 1 < rank_; ++i) {
      const int64_t outer = sizes_[i].Divide(number);
      offset += (number - outer * axes_[i].size) * axes_[i].strides[operand];
      number = outer;
    }
    return offset + number * axes_[i].strides[operand];
  }

 private:
  int rank_ = 0;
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
