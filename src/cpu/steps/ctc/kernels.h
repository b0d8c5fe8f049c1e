#pragma once

#include <cstdint>

namespace foothill::cpu {

// The loops over the states of one frame. They take whole vectors, so each row must have room for
// a multiple of kPadding elements.
template <class T>
struct StateKernels {
  static constexpr int64_t kPadding = 16;

  // merged[s] is the logarithm of the sum of the exponentials of previous[s], previous[s - 1] and,
  // unless skips[s] is 0, previous[s - 2].
  void (*merge)(const T* previous, const T* skips, T* merged, int64_t states);
  void (*exponentiate)(T* values, int64_t states);
};

struct CtcKernels {
  StateKernels<float> floats;
  StateKernels<double> doubles;
};

}  // namespace foothill::cpu
