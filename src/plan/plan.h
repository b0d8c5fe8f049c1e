#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/view.h"
#include "plan/step.h"

namespace foothill {

// What phase one makes of an operator's arguments. It does not change after that.
struct Plan {
  struct Output {
    int slot = 0;
    Extent bytes;
  };
  // Two outputs of one layout may overlap if the one in the later slot starts exactly `distance`
  // bytes after the other. The steps must give that a meaning, and none may write both.
  struct AllowedOverlap {
    int first_slot = 0;
    int second_slot = 0;
    int64_t distance = 0;
  };
  // An output whose length along `axis` is the launch's count. It is planned at its largest.
  struct CountedOutput {
    int slot = 0;
    int axis = 0;
  };

  const char* name = "";  // such as aclnnSoftmax
  std::vector<Step> steps;
  // Under the checker, the steps as the planner wrote them, if any was lowered. Their views are
  // those that a report should name.
  std::vector<Step> unlowered_steps;
  uint64_t workspace_bytes = 0;  // the most that one step needs; each has it all in turn
  std::vector<View> arguments;   // the tensors as the caller described them, by slot
  uint64_t temporary_bytes = 0;
  std::vector<int64_t> literals;  // from the host, for Literal steps
  std::vector<Output> written;    // the outputs with elements, if there are several
  std::optional<AllowedOverlap> allowed_overlap;
  std::vector<CountedOutput> counted_outputs;
  // Under the tracer, the arguments that are no tensors, as members of a JSON object.
  std::string traced_values;
  // In strict mode, the workspace of a plan that needs none. Nothing touches it.
  uint64_t unused_workspace_bytes = 0;

  // What phase one reports.
  uint64_t AskedWorkspaceBytes() const { return workspace_bytes + unused_workspace_bytes; }

  // Whether the view has elements in one of the caller's tensors.
  bool TouchesArgument(const View& view) const {
    return view.slot >= 0 && view.slot < std::ssize(arguments) && !view.Empty();
  }

  // A step with nothing to write is left out.
  template <class Kind>
  void Add(const Kind& kind, std::vector<View> inputs, std::vector<View> outputs) {
    if (AllEmpty(outputs)) return;
    steps.emplace_back(kind, std::move(inputs), std::move(outputs));
  }
  static bool AllEmpty(const std::vector<View>& views);

  // A dense tensor that passes from step to step. Each launch has its own, aligned to 16 bytes or
  // more, so the caller's workspace does not grow. It holds anything until a step writes it.
  Status AddTemporary(const char* role, DType dtype, const Shape& shape, View* view);
};

}  // namespace foothill
