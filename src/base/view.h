#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <optional>

#include "base/dtype.h"

namespace foothill {

inline constexpr int kMaxRank = 8;

struct Shape {
  int rank = 0;
  std::array<int64_t, kMaxRank> sizes{};  // 0 beyond the rank

  // At most kMaxRank sizes.
  static Shape Of(std::initializer_list<int64_t> sizes);

  int64_t operator[](int axis) const { return sizes[axis]; }
  bool operator==(const Shape&) const = default;

  int64_t Count() const {
    uint64_t count = 1;  // the other sizes of an empty shape may wrap it
    for (int axis = 0; axis < rank; ++axis) count *= sizes[axis];
    return static_cast<int64_t>(count);
  }
  bool CountFits() const;  // in 63 bits
  Shape Without(int axis) const;
};

// Prints as (2, 3).
std::ostream& operator<<(std::ostream& out, const Shape& shape);

// The bytes [begin, end), counted from the address of a view's slot.
struct Extent {
  int64_t begin = 0;
  int64_t end = 0;
};

// Strided elements in the buffer of one slot. It holds no address, so a plan outlives a rebinding.
// Phase one has checked that its element count and its extent fit in 63 bits.
struct View {
  static constexpr int kTemporarySlot = -1;  // memory that the launch owns
  static constexpr int kNoSlot = -2;         // an optional tensor that was null; it is empty

  const char* name = "";  // of the operator's parameter, for messages
  int slot = 0;
  DType dtype = DType::kFloat;
  int64_t offset = 0;  // in elements, as are the strides
  Shape shape;
  std::array<int64_t, kMaxRank> strides{};  // 0 on every axis of length 1, and in an empty view

  bool Given() const { return slot != kNoSlot; }
  bool Empty() const { return shape.Count() == 0; }
  Extent Bytes() const;

  // False proves that all elements are distinct; true may be a false alarm.
  bool MayOverlapItself() const;

  // `target` must be a shape that this one broadcasts to.
  View BroadcastTo(const Shape& target) const;
  View Narrow(int axis, int64_t first, int64_t length) const;
  // `length` elements of an axis from `first` on, `step` apart. The step may be 0 or negative.
  View Slice(int axis, int64_t first, int64_t length, int64_t step) const;
  // Takes one element of an axis, and removes the axis.
  View At(int axis, int64_t index) const;
  View Transpose(int axis, int other) const;
  // The same elements in row-major order with another shape, if strides can express that.
  std::optional<View> Reshape(const Shape& target) const;
  // Inserts an axis of length 1.
  View Unsqueeze(int axis) const;
  View AtLeast1D() const { return shape.rank == 0 ? Unsqueeze(0) : *this; }
  // The same shape, laid out in row-major order.
  View Dense() const;
};

}  // namespace foothill
