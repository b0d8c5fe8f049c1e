#pragma once

#include "plan/steps/operands.h"

namespace foothill {

// Sums a term along one axis, then computes each element from that sum. All operands have one
// shape, of rank 1 or more. A backward form reads the gradient and then the forward's output.
struct Softmax {
  enum class Form { kForward, kLogForward, kBackward, kLogBackward };

  Form form = Form::kForward;
  int axis = 0;
};

inline bool Fits(const Operands& x, const Softmax& softmax) {
  const bool forward =
      softmax.form == Softmax::Form::kForward || softmax.form == Softmax::Form::kLogForward;
  return x.Count(forward ? 1 : 2, 1) && x.OneShape() && x.HasAxis(softmax.axis);
}

}  // namespace foothill
