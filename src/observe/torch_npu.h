#pragma once

#include <atomic>

namespace foothill::observe {

// The checker makes allowances for this client, whose users cannot change how it calls us.
inline std::atomic<bool> torch_npu_is_loaded{false};

}  // namespace foothill::observe
