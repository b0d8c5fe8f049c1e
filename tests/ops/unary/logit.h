#pragma once

#include "harness/element.h"

namespace foothill::test {

// The right result in `dtype`, with its error bound.
Bounded Logit(Real x, double eps, aclDataType dtype);

}  // namespace foothill::test
