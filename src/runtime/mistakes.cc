#include "runtime/mistakes.h"

#include <algorithm>
#include <array>
#include <string>

namespace foothill {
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

const char* MistakeName(Mistake mistake) { return kNames[static_cast<size_t>(mistake)]; }

Status ParseMistakes(const EnvironmentVariable& variable, Mistakes* wanted) {
  wanted->reset();
  if (!ParseSwitch(variable.Word("0")).value_or(true)) return {};
  Mistakes on = Mistakes().set().reset(kNan);
  Mistakes off;
  for (const std::string_view word : variable.Words()) {
    if (word == kNames[kNan] || word == MistakeName(Mistake::kLeak)) {
      on.set(IndexOf(word));
    } else if (word.starts_with('-') && IndexOf(word.substr(1)) < kMistakeCount) {
      off.set(IndexOf(word.substr(1)));
    } else if (!ParseSwitch(word).value_or(false)) {
      return variable.Expected(
          "0, or a list such as 1,-leak of the words 1, nan, leak and -KIND, where KIND is one of ",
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

}  // namespace foothill
