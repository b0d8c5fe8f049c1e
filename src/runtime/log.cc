#include "runtime/log.h"

#include <array>
#include <cstdio>

#include "runtime/settings.h"

namespace foothill {

void LogLine(aclLogLevel level, const char* origin, const char* format,
             va_list arguments) noexcept {
  constexpr std::array kNames = {"DEBUG", "INFO", "WARNING", "ERROR"};
  if (!IsLogged(level) || level > ACL_ERROR) return;
  flockfile(stderr);
  std::fprintf(stderr, "[%s] %s: ", kNames[level], origin);
  std::vfprintf(stderr, format, arguments);
  std::fputc('\n', stderr);
  funlockfile(stderr);
}

void Log(aclLogLevel level, const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  LogLine(level, "foothill", format, arguments);
  va_end(arguments);
}

}  // namespace foothill
