#pragma once

// Further rows of FOOTHILL_OPCODES.
#define FOOTHILL_ARITHMETIC_OPCODES(X)
