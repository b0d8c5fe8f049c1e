#pragma once

#include "base/scalar.h"

namespace foothill {

// Sets element i of a 1-D output to start + i step: in integers if `start` is one, else in double.
struct Iota {
  Scalar start;
  Scalar step;
};

}  // namespace foothill
