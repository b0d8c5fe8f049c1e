#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "observe/sites.h"
#include "observe/symbols.h"

namespace foothill::observe {

// The checker makes allowances for this client, whose users cannot change how it calls us.
inline std::atomic<bool> torch_npu_is_loaded{false};

inline bool IsInTorchNpu(const void* code) {
  const std::string_view path = SegmentAt(reinterpret_cast<uintptr_t>(code)).path;
  return path.ends_with("/libtorch_npu.so");
}

// Whether the call comes from a place where PyTorch reads outputs before anything has written them.
// It moves them to the host to run an operator on its CPU device, and pads those of an all-gather.
bool ReadsOutputsEarly(const Site& site);

}  // namespace foothill::observe
