#pragma once

#include "plan/steps/bag.h"
#include "plan/steps/nonzero.h"
#include "plan/steps/number_runs.h"
#include "plan/steps/uncompact.h"

// The further kinds of step of one family, each after a comma. Their headers are included here.
#define FOOTHILL_INDEXING_STEPS , Bag, Nonzero, NumberRuns, Uncompact
