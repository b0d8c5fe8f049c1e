#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace foothill {

// The names "x[0]", "x[1]" and so on of the first `count` entries of the list "x". `list` is a
// string literal. The names last as long as the process, because the checker may report an access
// long after its plan is gone.
std::span<const std::string> EntryNames(const char* list, size_t count);

}  // namespace foothill
