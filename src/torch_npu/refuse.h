#pragma once

#include "api/private.h"

// Defines a C function that fails with this message. It ignores its arguments, and so need not
// declare them.
#define FOOTHILL_REFUSE(name, message) \
  extern "C" ACL_FUNC_VISIBILITY aclError name() { return FoothillRefuse(#name, message); }
