#pragma once

#include "cpu/drivers.h"

// The drivers of the step kinds in plan/steps/movement.h.
namespace foothill::cpu {

void Run(const Job& job, const Copy& copy);
void Run(const Job& job, const Fill& fill);
void Run(const Job& job, const Iota& iota);
void Run(const Job& job, const Literal& literal);
void Run(const Job& job, const Triangle& triangle);
void Run(const Job& job, const Resample& resample);
void Run(const Job& job, const Gather& gather);
void Run(const Job& job, const Scatter& scatter);

// The size of the table does not count.
inline int64_t Cost(const Step& step, const Gather& /*gather*/) {
  return step.outputs[0].shape.Count();
}
inline int64_t Cost(const Step& step, const Scatter& /*scatter*/) {
  return step.inputs[0].shape.Count();
}

}  // namespace foothill::cpu
