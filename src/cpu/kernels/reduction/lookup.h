#pragma once

#include "cpu/reduction/kernels.h"

// The members of this instruction set's ReductionKernels.
namespace foothill::cpu::FOOTHILL_ISA {

const FoldKernels& FindReduce(const Reduce& reduce, DType elements);
const FoldKernels& FindScaledReduce(const Reduce& reduce);
bool AllFinite(const Totals& totals, int64_t lanes, double least);
const FoldKernels& FindScan(DType computed);
const NormalizeKernels& FindNormalize(bool centres, DType computed);
const CrossEntropyKernels& FindCrossEntropy(DType computed);
void RunPool(const Pool& pool, DType dtype, const PoolBlock& block);
extern const CountingSort<int32_t> kSort32;
extern const CountingSort<int64_t> kSort64;

}  // namespace foothill::cpu::FOOTHILL_ISA
