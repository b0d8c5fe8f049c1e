#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <set>
#include <string>
#include <tuple>

#include "observe/sites.h"
#include "runtime/mistakes.h"

namespace foothill::observe {

// Counts mistakes, and prints the first of each kind from each site.
class Reports {
 public:
  explicit Reports(Mistakes wanted) : wanted_(wanted) {}

  // While this process has reports that fail it, a file in `folder` is named for its id. That tells
  // `foothill run`, however the process ends. Call this before the first report.
  static void MarkFailuresIn(const std::string& folder);

  bool Wants(Mistake mistake) const { return wanted_.Has(mistake); }

  // `word` returns the text, and is not called for a repeat. If the mistake involves an earlier
  // call, the Python lines that made it tell reports apart too.
  template <class Word>
  void Add(Mistake mistake, const Site& site, const Word& word, const Site* earlier = nullptr) {
    if (Wants(mistake) &&
        Count(mistake, site, earlier != nullptr ? earlier->python_stack : nullptr))
      Print(mistake, word());
  }

  // How many were counted since the last call.
  uint64_t Take(Mistake mistake);

  // Prints a summary if mistakes other than warnings are still counted, and says whether any are.
  // Unlike the others it needs no lock, which a signal handler that calls exit could not take.
  bool Summarize() const;

 private:
  // True if it is the first from there.
  bool Count(Mistake mistake, const Site& site, const std::string* earlier_lines);
  // How many of this kind fail the process.
  uint64_t Failures(size_t index) const;
  void UpdateMark() const;
  static void Print(Mistake mistake, const std::string& text);

  const Mistakes wanted_;
  std::array<std::atomic<uint64_t>, kMistakeCount> counts_{};
  std::set<std::tuple<Mistake, const Site*, const std::string*>> sites_;
  // In the source, which a compiler may unroll.
  std::set<std::tuple<Mistake, std::string, const std::string*>> places_;
};

}  // namespace foothill::observe
