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
  kUnjoinedStream,
  kUnwrittenCopy,
  kFrozenSeed,
  kHostAccess,
  kPendingCopy,
  kCopyKind,
  kWorkspace,
  kRefusedCall,
  kLateFree,
};
inline constexpr size_t kMistakeCount = static_cast<size_t>(Mistake::kLateFree) + 1;

struct Mistakes : std::bitset<kMistakeCount> {
  bool Has(Mistake mistake) const { return (*this)[static_cast<size_t>(mistake)]; }
};

const char* MistakeName(Mistake mistake);
// Whether its reports leave the exit status alone.
bool IsWarning(Mistake mistake);

// The kinds that FOOTHILL_CHECK asks for.
Status ParseMistakes(const EnvironmentVariable& variable, Mistakes* wanted);
Status ParseMistake(std::string_view name, Mistake* mistake);

}  // namespace foothill
