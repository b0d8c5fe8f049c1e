#pragma once

#include "plan/bytecode.h"

namespace foothill {

// Runs a program on each element. All operands have one shape.
struct Map {
  Map() {}  // NOLINT(modernize-use-equals-default): see Bytecode

  Bytecode code;
};

}  // namespace foothill
