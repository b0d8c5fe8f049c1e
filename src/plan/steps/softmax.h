#pragma once

namespace foothill {

// Sums a term along one axis, then computes each element from that sum. All operands have one
// shape, of rank 1 or more. A backward form reads the gradient and then the forward's output.
struct Softmax {
  enum class Form { kForward, kLogForward, kBackward, kLogBackward };

  Form form = Form::kForward;
  int axis = 0;
};

}  // namespace foothill
