// `npu-smi info`, from whose table build scripts read the name of the chip. Some take the third
// word of the seventh line, so the table has the lines of the vendor's.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "acl/acl.h"
#include "foothill/catalog.h"
#include "foothill/foothill.h"

namespace {

void Require(bool succeeded) {
  if (succeeded) return;
  std::fprintf(stderr, "npu-smi: %s\n", aclGetRecentErrMsg());
  std::exit(EXIT_FAILURE);
}

void PrintRule(char stroke) {
  const std::string line(26, stroke);
  std::printf("+%s+%s+%s+\n", line.c_str(), line.c_str(), line.c_str());
}

void PrintRow(const std::string& left, const std::string& middle, const std::string& right) {
  std::printf("| %-24s | %-24s | %-24s |\n", left.c_str(), middle.c_str(), right.c_str());
}

std::string MemoryOf(int32_t device) {
  size_t free = 0;
  size_t total = 0;
  Require(aclrtSetDevice(device) == ACL_SUCCESS);
  Require(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total) == ACL_SUCCESS);
  Require(aclrtResetDevice(device) == ACL_SUCCESS);
  return std::to_string((total - free) >> 20) + " / " + std::to_string(total >> 20);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 || std::string_view(argv[1]) != "info") {
    std::fputs("npu-smi: this is Foothill's, whose only command is `npu-smi info`\n", stderr);
    return 2;
  }
  uint32_t count = 0;
  Require(aclrtGetDeviceCount(&count) == ACL_SUCCESS);
  const char* backend = foothillGetBackendName();
  Require(backend != nullptr);
  std::string chip = aclrtGetSocName();
  if (constexpr std::string_view kBrand = "Ascend"; chip.starts_with(kBrand))
    chip.erase(0, kBrand.size());

  const std::string title = std::string("npu-smi of Foothill ") + foothillGetVersion() +
                            ". These devices are Foothill's, and no real NPUs.";
  PrintRule('-');
  std::printf("| %-78s |\n", title.c_str());
  PrintRule('-');
  PrintRow("NPU   Name", "Health", "");
  PrintRow("Chip", "Back end", "Memory-Usage(MB)");
  PrintRule('=');
  for (int32_t device = 0; device < static_cast<int32_t>(count); ++device) {
    PrintRow(std::to_string(device) + "     " + chip, "OK", "");
    PrintRow("0", backend, MemoryOf(device));
    PrintRule('=');
  }
}
