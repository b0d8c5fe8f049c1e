#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "plan/backend.h"
#include "plan/launch.h"
#include "runtime/command.h"

namespace foothill::observe {

// A NaN in an output of a launch whose inputs hold none.
struct NewNan {
  struct Cause {
    const char* name;
    double value;
  };

  View output;  // as the caller described it
  Shape index;  // of the first
  int64_t count = 0;
  std::vector<Cause> causes;  // the inputs of the output's shape, at that index
  const char* infinite_input = nullptr;
};

// Host copies of a launch's floating-point operands, which the stream itself makes.
class NanSearch {
 public:
  // Adds those copies to the instrumentation. Throws if there is no room for them.
  NanSearch(Backend& backend, const Launch& launch, Instrumentation& instrumentation);

  // Once the instrumentation has run.
  std::optional<NewNan> Run() const;

 private:
  struct Operand {
    View view;
    Memory bytes;  // those of the view's extent
  };

  std::shared_ptr<const Plan> plan_;
  std::vector<Operand> inputs_;
  std::vector<Operand> outputs_;
};

}  // namespace foothill::observe
