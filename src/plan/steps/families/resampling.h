#pragma once

#include "plan/steps/apply_mask.h"
#include "plan/steps/grid_sample.h"
#include "plan/steps/interpolate.h"
#include "plan/steps/permutation.h"
#include "plan/steps/token_filter.h"

// The further kinds of step of one family, each after a comma. Their headers are included here.
#define FOOTHILL_RESAMPLING_STEPS , Interpolate, GridSample, ApplyMask, Permutation, TokenFilter
