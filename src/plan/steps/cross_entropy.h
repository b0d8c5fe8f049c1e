#pragma once

#include "base/dtype.h"

namespace foothill {

// The inputs are logits and labels, and the outputs are softmax(logits) - labels and the loss
// -Σ labels ln softmax(logits) of each row. All but the loss are matrices of one shape.
struct CrossEntropy {
  DType compute_type = DType::kFloat;  // or DOUBLE
};

}  // namespace foothill
