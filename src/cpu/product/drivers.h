#pragma once

#include "cpu/drivers.h"

// The drivers of the step kinds in plan/steps/product.h.
namespace foothill::cpu {

void Run(const Job& job, const Product& kind);
void Run(const Job& job, const QuantizedProduct& kind);
void Run(const Job& job, const Attention& kind);
void Run(const Job& job, const Convolution& kind);
void Run(const Job& job, const TriangularSolve& kind);

int64_t Effort(const Step& step, const Product& kind);
int64_t Effort(const Step& step, const QuantizedProduct& kind);
int64_t Effort(const Step& step, const Attention& kind);
int64_t Effort(const Step& step, const Convolution& kind);
int64_t Effort(const Step& step, const TriangularSolve& kind);

}  // namespace foothill::cpu
