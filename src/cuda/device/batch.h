#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/address_range.h"
#include "cuda/job.h"

namespace foothill::cuda {

// Finds out whether neighbouring steps may run in any order, and so in one kernel.
class IndependentSteps {
 public:
  explicit IndependentSteps(const Job& job) : job_(job) {}

  // False if the step writes what an earlier one uses, or uses what an earlier one writes.
  bool Add(const Step& step) {
    const size_t earlier = uses_.size();
    for (const View& view : step.outputs) uses_.push_back(UseOf(view, true));
    for (const View& view : step.inputs) uses_.push_back(UseOf(view, false));
    return std::ranges::none_of(std::span(uses_).subspan(earlier), [&](const Use& use) {
      return std::ranges::any_of(std::span(uses_).first(earlier),
                                 [&](const Use& other) { return Conflict(use, other); });
    });
  }

 private:
  // Rows of `width` bytes that are multiples of `pitch` apart.
  struct Use {
    AddressRange range;
    bool writes;
    int64_t width;
    int64_t pitch;
  };

  Use UseOf(const View& view, bool writes) const {
    const int64_t size = SizeOf(view.dtype);
    Use use = {AddressRange::Of(job_.Address(view) - view.offset * size, view), writes, 0, 0};
    const IterationSpace space = IterationSpace::Of(view);
    if (space.rank() == 2 && space[0].strides[0] == size) {
      use.width = space[0].size * size;
      use.pitch = space[1].strides[0];
    } else if (space.rank() == 1) {
      use.width = size;
      use.pitch = space[0].strides[0];
    }
    return use;
  }

  // The parts of a concatenation interleave, but share no byte.
  static bool Conflict(const Use& a, const Use& b) {
    if (!(a.writes || b.writes) || !a.range.Overlaps(b.range)) return false;
    if (a.pitch <= 0 || a.pitch != b.pitch) return true;
    const auto apart = static_cast<int64_t>(b.range.begin - a.range.begin) % a.pitch;
    const int64_t ahead = apart < 0 ? apart + a.pitch : apart;
    return ahead < a.width || ahead + b.width > a.pitch;
  }

  const Job& job_;
  std::vector<Use> uses_;
};

}  // namespace foothill::cuda
