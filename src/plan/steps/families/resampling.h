#pragma once

// The further kinds of step of one family, each after a comma. Their headers are included here.
#define FOOTHILL_RESAMPLING_STEPS
