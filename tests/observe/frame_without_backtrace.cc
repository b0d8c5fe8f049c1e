// Prints a frame in aclInit, as a build without libbacktrace does.
#include <cstdio>

#include "acl/acl.h"
#include "observe/symbols.h"

int main() {
  std::string text;
  foothill::observe::DescribeFrame(reinterpret_cast<uintptr_t>(&aclInit) + 1, text);
  std::fputs(text.c_str(), stdout);
}
