#pragma once

// The functor of every opcode. Only the interpreters' kernels include this.
#include "math/activations.h"
#include "math/arctangent.h"
#include "math/arithmetic.h"
#include "math/bitwise.h"
#include "math/comparisons.h"
#include "math/complex.h"
#include "math/division.h"
#include "math/error_functions.h"
#include "math/functions.h"
#include "math/gradients.h"
#include "math/hyperbolic.h"
#include "math/logical.h"
#include "math/logit.h"
#include "math/rounding.h"
#include "math/trigonometric.h"
