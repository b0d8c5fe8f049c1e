#pragma once

#include "cpu/kernels.h"

// The members of this instruction set's Kernels, each defined in the file of its step kind.
namespace foothill::cpu::FOOTHILL_ISA {

CopyKernel FindCopy(int element_bytes);
ConvertKernel FindConvert(DType from, DType to);
MapKernel FindMap(const Map::Functor& functor, DType dtype);
RotateKernel FindRotate(DType dtype);
const RowwiseKernels& FindRowwise(const Rowwise::Functor& functor, DType dtype);
extern const SelectKernels<float> kSelectFloat;
extern const SelectKernels<int32_t> kSelectInt32;
extern const SelectKernels<int64_t> kSelectInt64;
RandomKernel FindRandom(DType dtype);
extern const MovementKernels kMovement;
extern const ReductionKernels kReduction;
extern const ProductKernels kProduct;

}  // namespace foothill::cpu::FOOTHILL_ISA
