#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/view.h"
#include "plan/plan.h"

// While a plan is built, each temporary has bytes of its own, and `temporaries` lists them in
// rising order.
namespace foothill {

// The number of the last temporary that begins at or before this byte.
size_t TemporaryAt(std::span<const Extent> temporaries, int64_t byte);

// Moves the temporaries together, so that those which no step has in use at once share memory.
void ShareTemporaries(std::span<const Extent> temporaries, Plan& plan);

}  // namespace foothill
