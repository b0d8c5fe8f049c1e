#pragma once

#include "runtime/runtime.h"

namespace foothill {

// Opens the back end that the settings name, and attaches the checker and the tracer.
extern const Runtime::Startup kStartup;

}  // namespace foothill
