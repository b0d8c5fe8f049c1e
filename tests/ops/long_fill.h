#pragma once

#include "harness/case.h"

namespace foothill::test {

// Verifies an exponential fill of one dense axis that is too long for Verify. It checks the guards,
// that no element is left out, and the values at both ends and at some 100,000 places between.
void VerifyLongFill(const Case& c);

}  // namespace foothill::test
