#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "harness/call.h"

// For the rows whose input is numbered slice by slice, through Argument::Along.
namespace foothill::test {

inline Shape EveryAxisOf(const Argument& x) {
  Shape axes(x.rank());
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

inline std::vector<Real> SliceOf(const Argument& x, int64_t number) {
  std::vector<Real> slice(x.SliceLength());
  int64_t next = number * std::ssize(slice);
  for (Real& value : slice) value = x[next++];
  return slice;
}

}  // namespace foothill::test
