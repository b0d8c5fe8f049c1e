#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "harness/call.h"

namespace foothill::test {

// The windows of one call of a pooling, over two or three axes.
class Windows {
 public:
  enum Kind : uint8_t { kDense, kDilated, kAdaptive };

  // Gets the number of a window, the positions of its elements in the plane, and how many it has
  // with those of the padding.
  using Visitor = std::function<void(int64_t number, const Shape& positions, int64_t padded)>;

  Windows(Call& c, Kind its_kind, int its_axes = 2);

  // Declares an array in any of its spellings. `usual` is what an empty one means.
  static Argument& Declare(Call& c, const char* name, const Shape& values, const Shape& usual);
  // Declares the arguments from kernelSize to ceilMode, which adaptive windows lack.
  void DeclareArrays(Call& c) const;
  // Declares outputSize, which only adaptive windows have.
  void DeclareCounts(Call& c) const;
  // Declares self.
  Argument& Planes(Call& c, aclDataType dtype, const Distribution& data) const;

  Shape PlaneOf(const Shape& shape) const { return {shape.end() - axes, shape.end()}; }
  int64_t PerPlane() const { return per_plane_; }
  // The number in the input of an element of the plane that a window lies in.
  int64_t ElementAt(int64_t window, int64_t position) const {
    return window / per_plane_ * plane_size_ + position;
  }

  void ForEach(const Visitor& visit) const;

  Kind kind;
  int axes;
  Shape input, output;
  Shape kernel, stride, padding, dilation;  // with a value for each axis
  bool ceil_mode;

 private:
  // One window along one axis.
  struct Span {
    Shape indices;
    int64_t padded = 0;
  };

  std::vector<Span> DrawSliding(Call& c, int64_t& size, bool square, bool whole);
  static std::vector<Span> DrawAdaptive(Call& c, int64_t size);

  std::vector<std::vector<Span>> spans_;  // for three axes
  int64_t plane_size_;
  int64_t per_plane_;
};

}  // namespace foothill::test
