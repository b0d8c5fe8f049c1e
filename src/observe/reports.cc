#include "observe/reports.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>

namespace foothill::observe {
namespace {

constexpr std::array<const char*, kMistakeCount> kNames = {
    "out-of-bounds", "use-after-free", "uninitialized", "race", "missing-sync",
    "host-pointer",  "handle",         "leak",          "nan"};
constexpr auto kNan = static_cast<size_t>(Mistake::kNan);

// kMistakeCount if it is none.
size_t IndexOf(std::string_view name) {
  return std::find(kNames.begin(), kNames.end(), name) - kNames.begin();
}

std::string AllNames() {
  std::string names;
  for (const char* name : kNames) names += Concat(names.empty() ? "" : ", ", name);
  return names;
}

}  // namespace

Status ParseMistakes(std::string_view text, Mistakes* wanted) {
  wanted->reset();
  if (text == "0") return {};
  Mistakes on = Mistakes().set().reset(kNan);
  Mistakes off;
  for (size_t start = 0; start <= text.size();) {
    const std::string_view word = text.substr(start, text.find(',', start) - start);
    start += word.size() + 1;
    if (word == kNames[kNan]) {
      on.set(kNan);
    } else if (word.starts_with('-') && IndexOf(word.substr(1)) < kMistakeCount) {
      off.set(IndexOf(word.substr(1)));
    } else if (word != "1") {
      return Error(ACL_ERROR_INVALID_PARAM, "FOOTHILL_CHECK is \"", text,
                   "\"; expected 0, or a list such as 1,-leak of the words 1, nan and -KIND, where "
                   "KIND is one of ",
                   AllNames());
    }
  }
  *wanted = on & ~off;
  return {};
}

Status ParseMistake(std::string_view name, Mistake* mistake) {
  if (IndexOf(name) == kMistakeCount) {
    return Error(ACL_ERROR_INVALID_PARAM, "kind is \"", name, "\"; expected one of ", AllNames());
  }
  *mistake = static_cast<Mistake>(IndexOf(name));
  return {};
}

bool Reports::Summarize() const {
  bool failed = false;
  for (size_t index = 0; index < kMistakeCount; ++index) {
    if (counts_[index] == 0 || static_cast<Mistake>(index) == Mistake::kLeak) continue;
    std::fprintf(stderr, "%s %" PRIu64 " %s", failed ? "," : "Foothill's checker counted",
                 counts_[index], kNames[index]);
    failed = true;
  }
  if (failed) std::fputs(", repeats included. The exit status is 66.\n", stderr);
  return failed;
}

bool Reports::Count(Mistake mistake, const Site& site) {
  ++counts_[static_cast<size_t>(mistake)];
  return sites_.emplace(mistake, &site).second &&
         places_.emplace(mistake, site.Name() + site.Stack()).second;
}

void Reports::Print(Mistake mistake, const std::string& text) {
  std::fprintf(stderr, "foothill: %s: %s\n", kNames[static_cast<size_t>(mistake)], text.c_str());
  std::fflush(stderr);
}

}  // namespace foothill::observe
