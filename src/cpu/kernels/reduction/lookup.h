#pragma once

#include "cpu/reduction/kernels.h"

// The members of this instruction set's ReductionKernels.
namespace foothill::cpu::FOOTHILL_ISA {

const AccumulatorKernels& FindReduce(const Reduce& reduce, DType elements);
const AccumulatorKernels& FindScaledReduce(const Reduce& reduce);
bool AllFinite(const Accumulators& totals, int64_t lanes, double least);
const AccumulatorKernels& FindScan(DType compute_type);
const NormalizeKernels& FindNormalize(bool centres, DType compute_type);
const CrossEntropyKernels& FindCrossEntropy(DType compute_type);
void RunPool(const Pool& pool, DType dtype, const PoolBlock& block);
extern const CountingSort<int32_t> kSort32;
extern const CountingSort<int64_t> kSort64;

}  // namespace foothill::cpu::FOOTHILL_ISA
