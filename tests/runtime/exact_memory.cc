#include <cstdlib>

namespace foothill::test {
namespace {

// In a program with this file, free memory is an exact count of what the test has not allocated,
// whatever other processes do and however the program is started.
[[gnu::constructor]] void HideTheSystemsMemory() {
  setenv("FOOTHILL_TEST_SYSTEM_ROOT", "/nonexistent", 0);
}

}  // namespace
}  // namespace foothill::test
