#pragma once

#include <cstdarg>

#include "acl/acl_base.h"

// Whole lines on stderr, if ASCEND_GLOBAL_LOG_LEVEL lets the level through. Nothing here allocates.
namespace foothill {

// `origin` says whose line it is.
void LogLine(aclLogLevel level, const char* origin, const char* format, va_list arguments) noexcept;

// A line of the library's own.
[[gnu::format(printf, 2, 3)]] void Log(aclLogLevel level, const char* format, ...) noexcept;

}  // namespace foothill
