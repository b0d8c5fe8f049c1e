#pragma once

#include <string>

#include "harness/case.h"

namespace foothill::test {

// With this flag, followed by the number of a FloatMode, the test program only prints Digests().
inline constexpr std::string_view kDigestsFlag = "--digests=";

// Runs calls that are large enough for threads. Gives a line for each, with a hash of its outputs.
std::string Digests(FloatMode mode);

}  // namespace foothill::test
