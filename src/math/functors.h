#pragma once

// The functor of every opcode. Only the interpreters' kernels include this.
#include "math/activations.h"
#include "math/arithmetic.h"
#include "math/bitwise.h"
#include "math/comparisons.h"
#include "math/functions.h"
#include "math/gradients.h"
#include "math/logical.h"
#include "math/logit.h"
