#pragma once

#include "plan/steps/factorize.h"
#include "plan/steps/fourier.h"
#include "plan/steps/recurrent.h"

// The further kinds of step of one family, each after a comma. Their headers are included here.
#define FOOTHILL_LINALG_STEPS , Factorize, Fourier, Recurrent, RecurrentBackward
