#pragma once

#include "cpu/drivers.h"

// The drivers of the step kinds in plan/steps/reduction.h.
namespace foothill::cpu {

void Run(const Job& job, const Reduce& reduce);
void Run(const Job& job, const Scan& scan);
void Run(const Job& job, const Sort& sort);
void Run(const Job& job, const Normalize& normalize);
void Run(const Job& job, const CrossEntropy& cross_entropy);
void Run(const Job& job, const Pool& pool);

int64_t Cost(const Step& step, const Reduce& reduce);
int64_t Cost(const Step& step, const Sort& sort);
int64_t Cost(const Step& step, const Pool& pool);

}  // namespace foothill::cpu
