#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "base/view.h"
#include "plan/step.h"

namespace foothill {

// What phase one makes of an operator's arguments. It does not change after that.
struct Plan {
  const char* name = "";  // such as aclnnSoftmax
  std::vector<Step> steps;
  uint64_t workspace_bytes = 0;  // the most that one step needs; each has it all in turn
  std::vector<View> arguments;   // the tensors as the caller described them, by slot

  // Whether the view has elements in one of the caller's tensors.
  bool TouchesArgument(const View& view) const {
    return view.slot >= 0 && view.slot < std::ssize(arguments) && !view.Empty();
  }

  // A step with nothing to write is left out.
  void Add(const Step::Kind& kind, std::initializer_list<View> inputs,
           std::initializer_list<View> outputs) {
    if (!outputs.begin()->Empty()) steps.push_back({kind, inputs, outputs});
  }
};

}  // namespace foothill
