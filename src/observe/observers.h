#pragma once

#include <cstdint>

#include "base/status.h"

namespace foothill {
class Runtime;
}

namespace foothill::observe {

// Attaches the observers that the runtime's settings ask for. After a success the runtime must not
// be destroyed.
Status StartObservers(Runtime& runtime);

// As foothillFinalExitStatus.
int FinalExitStatus(int status);

// As foothillTakeReports.
Status TakeReports(const char* kind, uint64_t* count);

}  // namespace foothill::observe
