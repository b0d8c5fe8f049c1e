#pragma once

#include <cstdint>

#include "base/status.h"

namespace foothill {

// What a launch finds out while it runs: the first index or value that is out of range. The step
// that finds a bad index writes nothing, and the launch's later steps do not run. The next
// synchronisation reports it. The record is plain data, so a kernel can fill it in without
// allocating.
struct ResultBlock {
  bool failed() const { return argument != nullptr; }

  Status ToStatus() const {
    if (!failed()) return {};
    if (expected != nullptr) {
      return Error(ACL_ERROR_RT_AICORE_EXCEPTION, argument, " holds ", real, "; expected ",
                   expected);
    }
    return Error(ACL_ERROR_RT_AICORE_EXCEPTION, argument, " holds ", value,
                 "; expected an index in the range ", least, "..", limit - 1);
  }

  const char* argument = nullptr;  // the name of the operator's parameter
  int64_t value = 0;
  int64_t limit = 0;
  int64_t least = 0;
  // For a value that is no index: the value, and the words that follow "expected".
  double real = 0;
  const char* expected = nullptr;
};

}  // namespace foothill
