#pragma once

#include <locale>
#include <memory>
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
  [[gnu::cold, gnu::noinline]] Status(aclError code, std::string message)
      : failure_(code != ACL_SUCCESS
                     ? std::make_shared<const Failure>(Failure{code, std::move(message)})
                     : nullptr) {}

  bool ok() const { return failure_ == nullptr; }
  aclError code() const { return ok() ? ACL_SUCCESS : failure_->code; }
  const char* message() const { return ok() ? "" : failure_->message.c_str(); }

 private:
  struct Failure {
    aclError code;
    std::string message;
  };

  // A small call passes on some hundred successes, so each is no more than a null pointer.
  std::shared_ptr<const Failure> failure_;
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
