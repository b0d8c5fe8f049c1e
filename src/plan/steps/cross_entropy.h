#pragma once

#include "base/dtype.h"
#include "plan/steps/operands.h"

namespace foothill {

// The inputs are logits and labels, and the outputs are softmax(logits) - labels and the loss
// -Σ labels ln softmax(logits) of each row. All but the loss are matrices of one shape.
struct CrossEntropy {
  DType compute_type = DType::kFloat;  // or DOUBLE
};

inline bool Fits(const Operands& x, const CrossEntropy& /*cross_entropy*/) {
  return x.Count(2, 2) && x.rank() == 2 && Operands::AllHave(x.in, x.out[0].shape) &&
         x.out[1].shape == x.out[0].shape.Without(1);
}

}  // namespace foothill
