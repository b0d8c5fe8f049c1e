#pragma once

#include <string>

namespace foothill::test {

// Runs this program again and returns what it prints. The library reads its thread count once, so
// each count needs a process. Throws if that fails.
std::string OutputOfChild(int threads, const std::string& arguments);

}  // namespace foothill::test
