// Prints a frame in aclInit, as a build without libbacktrace does.
#include <cstdio>

#include "acl/acl.h"
#include "observe/symbols.h"

int main() {
  using namespace foothill::observe;
  for (const Function& function : FunctionsAt(reinterpret_cast<uintptr_t>(&aclInit) + 1)) {
    std::puts(Describe(function).c_str());
  }
}
