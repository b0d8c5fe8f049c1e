#pragma once

#include <cstdint>

namespace foothill::cpu {

// How this processor's memory is best used. Results do not depend on it.
struct Tuning {
  // How many bytes ahead of a sequential access its memory is requested.
  int64_t prefetch_distance;
  // Whether an output beyond the caches is written faster past them.
  bool streams_stores;
  // How many long runs a thread best reads side by side: 2 or 4.
  int read_streams;
};

extern const Tuning kTuning;

}  // namespace foothill::cpu
