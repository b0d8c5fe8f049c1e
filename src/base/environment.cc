#include "base/environment.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <locale>

namespace foothill {

std::string_view Trim(std::string_view text) noexcept {
  constexpr std::string_view kWhiteSpace = " \t\n\v\f\r";
  text.remove_prefix(std::min(text.find_first_not_of(kWhiteSpace), text.size()));
  text.remove_suffix(text.size() - (text.find_last_not_of(kWhiteSpace) + 1));
  return text;
}

std::optional<int> ParseInteger(std::string_view text) noexcept {
  int value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return {};
  return value;
}

std::optional<bool> ParseSwitch(std::string_view word) noexcept {
  if (word == "1" || word == "true" || word == "on" || word == "yes") return true;
  if (word == "0" || word == "false" || word == "off" || word == "no") return false;
  return {};
}

EnvironmentVariable::EnvironmentVariable(const char* name) noexcept : name_(name) {
  const char* text = std::getenv(name);
  is_set_ = text != nullptr;
  text_ = Trim(is_set_ ? text : "");
}

std::string EnvironmentVariable::Word(std::string_view preset) const {
  std::string word(text_.empty() ? preset : text_);
  for (char& letter : word) letter = std::tolower(letter, std::locale::classic());
  return word;
}

std::vector<std::string> EnvironmentVariable::Words() const {
  const std::string list = Word();
  std::vector<std::string> words;
  for (size_t start = 0; !list.empty() && start <= list.size();) {
    const size_t end = std::min(list.find(',', start), list.size());
    words.emplace_back(Trim(std::string_view(list).substr(start, end - start)));
    start = end + 1;
  }
  return words;
}

}  // namespace foothill
