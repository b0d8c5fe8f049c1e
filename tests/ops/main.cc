#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "acl/acl.h"
#include "digests.h"
#include "foothill/foothill.h"

namespace foothill::test {
namespace {

// What CMakeLists.txt tells ctest to report as skipped.
constexpr int kSkipped = 77;

int Run(int argc, char** argv) {
  const aclError started = aclInit(nullptr);
  if (started != ACL_SUCCESS || aclrtSetDevice(0) != ACL_SUCCESS) {
    std::cerr << aclGetRecentErrMsg() << '\n';
    return started == ACL_ERROR_RT_NO_DEVICE ? kSkipped : EXIT_FAILURE;
  }
  const std::string_view argument = argc == 2 ? argv[1] : "";
  if (argument.starts_with(kDigestsFlag)) {
    std::cout << Digests(static_cast<FloatMode>(argument.back() - '0'));
    return EXIT_SUCCESS;
  }

  // FOOTHILL_ISA is only a cap, so a machine without that set would quietly test a lower one.
  const char* wanted = std::getenv("FOOTHILL_ISA");
  const std::string_view used = foothillGetInstructionSet();
  std::cout << "Back end " << foothillGetBackendName() << ", instruction set " << used << '\n';
  if (wanted != nullptr && wanted != used) {
    std::cout << "Skipped: this machine lacks " << wanted << '\n';
    return kSkipped;
  }
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}

}  // namespace
}  // namespace foothill::test

int main(int argc, char** argv) { return foothill::test::Run(argc, argv); }
