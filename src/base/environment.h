#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace foothill {

// Without the white space at either end.
std::string_view Trim(std::string_view text) noexcept;

// Empty unless the whole text is a decimal integer that fits.
std::optional<int> ParseInteger(std::string_view text) noexcept;

// For a lower-case word: 1, true, on and yes, or 0, false, off and no. Empty for any other.
std::optional<bool> ParseSwitch(std::string_view word) noexcept;

// The one reader of the environment. White space around a value is no part of it.
class EnvironmentVariable {
 public:
  explicit EnvironmentVariable(const char* name) noexcept;

  bool is_set() const { return is_set_; }
  // Empty if the variable is unset.
  std::string_view text() const { return text_; }

  // The text in lower case, or `preset` if it is empty.
  std::string Word(std::string_view preset = "") const;
  // The items between commas, each trimmed and in lower case. An empty text has none.
  std::vector<std::string> Words() const;

  // The refusal of this value. The parts say what was expected.
  template <class... Parts>
  Status Expected(const Parts&... parts) const {
    return Error(ACL_ERROR_INVALID_PARAM, name_, " is \"", text_, "\"; expected ", parts...);
  }

 private:
  const char* name_;
  bool is_set_ = false;
  std::string_view text_;
};

}  // namespace foothill
