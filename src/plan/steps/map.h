#pragma once

#include "plan/bytecode.h"
#include "plan/steps/operands.h"

namespace foothill {

// Runs a program on each element. All operands have one shape.
struct Map {
  Map() {}  // NOLINT(modernize-use-equals-default): see Bytecode

  Bytecode code;
};

inline bool Fits(const Operands& x, const Map& map) {
  return x.out.size() == map.code.output_count && x.OneShape();
}

}  // namespace foothill
