#pragma once

#include <span>
#include <string>

#include "api/two_phase.h"

namespace foothill {

// A member of a JSON object, with a comma after it, for each argument that was given and is no
// tensor.
std::string DescribeValues(std::span<const Parameter> parameters, const Argument* arguments);

}  // namespace foothill
