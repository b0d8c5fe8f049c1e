#pragma once

#include "cpu/drivers.h"

// The drivers of the step kinds in plan/steps/product.h.
namespace foothill::cpu {

void Run(const Job& job, const Matmul& kind);
void Run(const Job& job, const QuantizedMatmul& kind);
void Run(const Job& job, const Attention& kind);
void Run(const Job& job, const Convolution& kind);
void Run(const Job& job, const TriangularSolve& kind);

int64_t Cost(const Step& step, const Matmul& kind);
int64_t Cost(const Step& step, const QuantizedMatmul& kind);
int64_t Cost(const Step& step, const Attention& kind);
int64_t Cost(const Step& step, const Convolution& kind);
int64_t Cost(const Step& step, const TriangularSolve& kind);

}  // namespace foothill::cpu
