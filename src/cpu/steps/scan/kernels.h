#pragma once

#include <cstdint>

#include "cpu/accumulators.h"
#include "plan/steps/scan.h"

namespace foothill::cpu {

struct ScanBlock : ReduceBlock {
  Rows positions;  // of extremes, as INT64
  // Whether the output has one element for each slice, side by side, which gets its total so far.
  bool keeps_last = false;
};

struct ScanLoops {
  void (*clear)(Accumulators& totals, int64_t slices);
  void (*rows)(const ScanBlock& block, Accumulators& totals);
  void (*columns)(const ScanBlock& block, Accumulators& totals);
};

struct ScanKernels {
  const ScanLoops& (*find)(const Scan& scan);
};

}  // namespace foothill::cpu
