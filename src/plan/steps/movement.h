#pragma once

#include <cstdint>

#include "base/scalar.h"
#include "plan/steps/kinds.h"

namespace foothill {

// Moves the input to the output, which has its shape. Within one dtype the bits stay as they are.
// Between any two of the float, integer and BOOL types, numbers round once to nearest even,
// integers wrap, and all but zero is true. A float becomes an integer by truncation: NaN gives 0,
// and a value beyond INT32 (for INT64, beyond that) saturates.
struct Copy {};

// Sets every element of the output, converting the value as Copy does. It has no input.
struct Fill {
  Scalar value;
};

// Sets element i of a 1-D output to start + i step: in integers if `start` is one, else in double.
struct Iota {
  Scalar start;
  Scalar step;
};

// Sets a dense 1-D INT64 output to the plan's literals, from number `first` on.
struct Literal {
  int64_t first = 0;
};

// Copies the elements (i, j) of the last two axes for which j - i is at least `diagonal` (upper)
// or at most that (lower), and sets the rest to zero. The diagonal lies in [-rows, columns].
struct Triangle {
  bool upper = false;
  int64_t diagonal = 0;
};

// Stretches or shrinks the last two axes: element i of one comes from element floor(i in / out).
struct Resample {
  static constexpr Traits kTraits = {.in_place = false};
};

// Slice i of the output along `axis` is slice index[i] of a table. The inputs are the table and an
// INT32 or INT64 index, which has the output's shape, with stride 0 on every other axis. The
// table's axis is not empty. If an index lies outside it, the step writes nothing and the launch
// fails.
struct Gather {
  static constexpr Traits kTraits = {.in_place = false, .reads_part = true};
  int axis = 0;
};

// The reverse of Gather: the output is the table, and the inputs are the values and the index. Of
// equal indices along the axis, the last counts.
struct Scatter {
  static constexpr Traits kTraits = {.in_place = false, .writes_part = true};
  int axis = 0;
};

inline constexpr Kinds<Copy, Fill, Iota, Literal, Triangle, Resample, Gather, Scatter>
    kMovementKinds;

}  // namespace foothill
