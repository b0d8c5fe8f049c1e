#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "plan/builder.h"
#include "plan/parameter.h"

namespace foothill {

// Plans the operators that resize the sides of a tensor (N, C, sides...), and their gradients.
class Resizer {
 public:
  // There is a scale for each side. One that is not above 0 is absent, and the sizes then decide.
  Resizer(Resizing::Filter filter, bool aligns_corners, std::initializer_list<double> scales);
  Resizer(Resizing::Filter filter, std::initializer_list<double> scales)
      : Resizer(filter, false, scales) {}

  Status Forward(PlanBuilder& plan, const View& self, const IntArray& output_size,
                 const View& out) const;
  Status Backward(PlanBuilder& plan, const View& grad_output, const IntArray& output_size,
                  const IntArray& input_size, const View& grad_input) const;

 private:
  Resizing ResizingOf(int side, int64_t original, int64_t resized, DType compute_type,
                      bool is_gradient) const;
  Status AddInterpolation(PlanBuilder& plan, View from, const View& to, bool is_gradient) const;

  Resizing::Filter filter_;
  bool aligns_corners_;
  int sides_;
  std::array<double, 3> scales_{};
};

}  // namespace foothill
