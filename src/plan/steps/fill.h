#pragma once

#include "base/scalar.h"

namespace foothill {

// Sets every element of the output, converting the value as Copy does. It has no input.
struct Fill {
  Scalar value;
};

}  // namespace foothill
