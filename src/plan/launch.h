#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/status.h"
#include "plan/plan.h"

namespace foothill {

// One run of a plan. It owns everything but the tensors' data, so it can wait in a queue.
struct Launch {
  std::shared_ptr<const Plan> plan;
  std::vector<std::byte*> addresses;  // by slot
  std::byte* workspace = nullptr;     // plan->workspace_bytes long, of any alignment

  // If this is above 0 and `temporary` is null, the back end points that at so much device memory,
  // aligned to 16 bytes or more, for as long as the launch runs.
  uint64_t temporary_bytes = 0;
  std::shared_ptr<std::byte> temporary = nullptr;
  // Where a Compact step leaves its count on the host, if the plan has a counted output.
  std::shared_ptr<int64_t> count = nullptr;

  // Where the view's element (0, ..., 0) is.
  std::byte* Address(const View& view) const {
    std::byte* base = view.slot < 0 ? temporary.get() : addresses[view.slot];
    return base + view.offset * SizeOf(view.dtype);
  }
};

// Phase two's checks: the workspace, that each tensor with elements has an aligned address, and
// that the outputs are disjoint. Where an output overlaps an input, the launch gets a plan of its
// own that writes to the temporary and copies from there. So every step reads the inputs as they
// were before the launch.
Status MakeLaunch(std::shared_ptr<const Plan> plan, std::vector<std::byte*> addresses,
                  void* workspace, uint64_t workspace_bytes, Launch* launch);

}  // namespace foothill
