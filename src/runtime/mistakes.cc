#include "runtime/mistakes.h"

#include <algorithm>
#include <array>
#include <string>

namespace foothill {
namespace {

struct MistakeKind {
  const char* name;
  std::string_view word = "1";  // of FOOTHILL_CHECK, that turns it on
  bool is_warning = false;
};

constexpr std::array<MistakeKind, kMistakeCount> kKinds = {{
    {"out-of-bounds"},
    {"use-after-free"},
    {"uninitialized"},
    {"race"},
    {"missing-sync"},
    {"host-pointer"},
    {"handle"},
    {"leak", "1", true},
    {"nan", "nan"},
    {"unjoined-stream"},
    {"unwritten-copy", "1", true},
    {"frozen-seed", "1", true},
    {"host-access", "strict"},
    {"pending-copy", "strict"},
    {"copy-kind", "strict"},
    {"workspace", "strict"},
    {"refused-call", "strict"},
    {"late-free", "strict", true},
}};

// kMistakeCount if it is none.
size_t IndexOf(std::string_view name) {
  return std::ranges::find(kKinds, name, &MistakeKind::name) - kKinds.begin();
}

std::string AllNames() {
  std::string names;
  for (const MistakeKind& kind : kKinds) names += Concat(names.empty() ? "" : ", ", kind.name);
  return names;
}

Mistakes TurnedOnBy(std::string_view word) {
  Mistakes on;
  for (size_t index = 0; index < kMistakeCount; ++index) on[index] = kKinds[index].word == word;
  return on;
}

}  // namespace

const char* MistakeName(Mistake mistake) { return kKinds[static_cast<size_t>(mistake)].name; }

bool IsWarning(Mistake mistake) { return kKinds[static_cast<size_t>(mistake)].is_warning; }

Status ParseMistakes(const EnvironmentVariable& variable, Mistakes* wanted) {
  wanted->reset();
  if (!ParseSwitch(variable.Word("0")).value_or(true)) return {};
  Mistakes on = TurnedOnBy("1");
  Mistakes off;
  for (const std::string_view word : variable.Words()) {
    if (TurnedOnBy(word).any() || word == MistakeName(Mistake::kLeak)) {
      on |= TurnedOnBy(word);
    } else if (word.starts_with('-') && IndexOf(word.substr(1)) < kMistakeCount) {
      off.set(IndexOf(word.substr(1)));
    } else if (!ParseSwitch(word).value_or(false)) {
      return variable.Expected(
          "0, or a list such as 1,-leak of the words 1, strict, nan, leak and -KIND, where KIND is "
          "one of ",
          AllNames());
    }
  }
  *wanted = {on & ~off};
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
