#pragma once

#include <span>

#include "base/status.h"
#include "cuda/commands.h"
#include "plan/step.h"

// Chooses the driver of each step.
namespace foothill::cuda {

// Refuses a step that has no kernels, or whose lowering is better.
Status CheckSupported(const Step& step);
bool IsSupported(const Step& step);

void RecordSteps(Commands& commands, std::span<const Step> steps);

}  // namespace foothill::cuda
