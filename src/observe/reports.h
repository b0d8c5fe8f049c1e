#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "base/status.h"
#include "observe/sites.h"

namespace foothill::observe {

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

// The kinds that the text of FOOTHILL_CHECK asks for.
Status ParseMistakes(std::string_view text, Mistakes* wanted);
Status ParseMistake(std::string_view name, Mistake* mistake);

// Counts mistakes, and prints the first of each kind from each site.
class Reports {
 public:
  explicit Reports(Mistakes wanted) : wanted_(wanted) {}

  bool Wants(Mistake mistake) const { return wanted_[static_cast<size_t>(mistake)]; }

  // `word` returns the text, and is not called for a repeat.
  template <class Word>
  void Add(Mistake mistake, const Site& site, const Word& word) {
    if (Wants(mistake) && Count(mistake, site)) Print(mistake, word());
  }

  // How many were counted since the last call.
  uint64_t Take(Mistake mistake) { return std::exchange(counts_[static_cast<size_t>(mistake)], 0); }

  // Prints a summary if mistakes other than leaks are still counted, and says whether any are.
  bool Summarize() const;

 private:
  // True if it is the first from there.
  bool Count(Mistake mistake, const Site& site);
  static void Print(Mistake mistake, const std::string& text);

  const Mistakes wanted_;
  std::array<uint64_t, kMistakeCount> counts_{};
  std::set<std::pair<Mistake, const Site*>> sites_;
  std::set<std::pair<Mistake, std::string>> places_;  // in the source, which a compiler may unroll
};

}  // namespace foothill::observe
