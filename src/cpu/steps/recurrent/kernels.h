#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "plan/steps/recurrent.h"

namespace foothill::cpu {
namespace recurrent {

// One time step of one sequence. Its record is a row of slots, each of `size` elements. The first
// ones hold what SavedCount lists.
struct Moment {
  int64_t size = 0;
  std::byte* record = nullptr;
  std::byte* terms = nullptr;        // the input's terms in the gates, or their gradients
  std::byte* state_terms = nullptr;  // for the gradients of a GRU, and otherwise the same
};

// The further slots of the gradients.
enum Slot : uint8_t { kPrevious = 5, kGradResult, kGradHidden, kGradCell, kGradientSlots };

using Kernel = void (*)(const Moment& moment);

}  // namespace recurrent

// For FLOAT and DOUBLE.
struct RecurrentKernels {
  // The record starts with the state's terms in the gates, and ends with the state. All of it is
  // replaced.
  recurrent::Kernel (*forward)(RecurrentCell cell, DType dtype);
  // The record starts with what was saved, up to kPrevious, which is c or h before the step. The
  // gradients of the state become those before the step, except for what passes through the gates.
  recurrent::Kernel (*backward)(RecurrentCell cell, DType dtype);
};

}  // namespace foothill::cpu
