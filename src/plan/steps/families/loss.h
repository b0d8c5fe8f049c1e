#pragma once

#include "plan/steps/ctc.h"
#include "plan/steps/distance.h"
#include "plan/steps/likelihood.h"
#include "plan/steps/multilabel_margin.h"

// The further kinds of step of one family, each after a comma. Their headers are included here.
#define FOOTHILL_LOSS_STEPS \
  , Likelihood, MultilabelMargin, Ctc, CtcBackward, Distance, DistanceBackward
