#pragma once

#include <optional>

#include "base/status.h"

namespace foothill {

// Reads aclInit's JSON file, which may be blank and has at most 1 MiB. Its one key that counts is
// defaultDevice.default_device, a number that may be written as a string.
Status ReadConfigFile(const char* path, std::optional<int>* default_device);

}  // namespace foothill
