#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "cpu/drivers.h"

// These run a step whose runs lie side by side and have one weight each, as the channels of a
// matrix do. For any other step they do nothing, and return false.
namespace foothill::cpu {

// rows(first, end, scratch) takes the runs whose statistics or factors are extreme.
bool TryColumns(const Job& job, const Normalize& normalize,
                const std::function<void(int64_t, int64_t, std::byte*)>& rows);
bool TryColumns(const Job& job, const NormalizeBackward& kind);

}  // namespace foothill::cpu
