#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "aclnn/aclnn_base.h"

// contestants/foothill.py has the same layout.
struct Call {
  const char* name;
  aclTensor* const* t;  // the inputs, then the outputs
  int64_t dim;
  int64_t k;
  int64_t count;
  aclrtStream stream;
  void* workspace;   // allocated by the first call that needs it
  const int64_t* n;  // the case's numbers
};

struct Phases {
  aclnnStatus (*plan)(const Call& c, uint64_t* size, aclOpExecutor** executor);
  aclnnStatus (*launch)(void*, uint64_t, aclOpExecutor*, aclrtStream);
};

// Each file defines one of these, which makes its operators known as the library loads.
struct Operators {
  Operators(std::initializer_list<std::pair<const std::string, Phases>> operators);
};

// clang-format off
#define OPERATOR(name, ...)                                                \
  {#name, {[](const Call& c, uint64_t* size, aclOpExecutor** executor) {   \
    return aclnn##name##GetWorkspaceSize(__VA_ARGS__, size, executor);     \
  }, aclnn##name}}
// clang-format on

// Descriptors that are made once for each value, and kept.
const aclScalar* Scalar(float value);
const aclIntArray* Integers(const std::vector<int64_t>& values);
