#pragma once

#include <locale>
#include <sstream>
#include <string>
#include <utility>

#include "acl/acl_base.h"

namespace foothill {

// Success, or an AscendCL error code with a sentence for the user. The sentence names the argument,
// what was found and what was expected; the C entry point puts the call's name in front.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(aclError code, std::string message) : code_(code), message_(std::move(message)) {}

  bool ok() const { return code_ == ACL_SUCCESS; }
  aclError code() const { return code_; }
  const std::string& message() const { return message_; }

 private:
  aclError code_ = ACL_SUCCESS;
  std::string message_;
};

// Prints the parts one after another, whatever locale the program has chosen.
template <class... Parts>
std::string Concat(const Parts&... parts) {
  std::ostringstream text;
  text.exceptions(std::ios::badbit);
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[gnu::cold, gnu::noinline]] Status Error(aclError code, const Parts&... parts) {
  return {code, Concat(parts...)};
}

}  // namespace foothill

#define FOOTHILL_TRY(expression)                                          \
  do {                                                                    \
    if (::foothill::Status try_status = (expression); !try_status.ok()) { \
      return try_status;                                                  \
    }                                                                     \
  } while (false)
