#pragma once

#include "plan/steps/search.h"
#include "plan/steps/sort_slices.h"

// The further kinds of step of one family, each after a comma. Their headers are included here.
#define FOOTHILL_REDUCTION_STEPS , Search, SortSlices
