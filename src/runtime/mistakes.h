#pragma once

#include <bitset>
#include <cstddef>
#include <string_view>

#include "base/environment.h"
#include "base/status.h"

// The kinds of mistake that the checker knows, and their names.
namespace foothill {

enum class Mistake {
  kOutOfBounds,
  kUseAfterFree,
  kUninitialized,
  kRace,
  kMissingSync,
  kHostPointer,
  kHandle,
  kLeak,
  kNan,
};
inline constexpr size_t kMistakeCount = static_cast<size_t>(Mistake::kNan) + 1;

using Mistakes = std::bitset<kMistakeCount>;

const char* MistakeName(Mistake mistake);

// The kinds that FOOTHILL_CHECK asks for.
Status ParseMistakes(const EnvironmentVariable& variable, Mistakes* wanted);
Status ParseMistake(std::string_view name, Mistake* mistake);

}  // namespace foothill
