#pragma once

#include "cpu/kernels.h"

// The members of this instruction set's Kernels, each defined in the file of its step kind.
namespace foothill::cpu::FOOTHILL_ISA {

CopyKernel FindCopy(int element_bytes);
ConvertKernel FindConvert(DType from, DType to);
MapKernel FindMap(const Map::Functor& functor, DType dtype);
RopeKernel FindRope(DType dtype);
const SoftmaxKernels& FindSoftmax(const Softmax::Functor& functor, DType dtype);
extern const KthValueKernels<float> kKthValueFloat;
extern const KthValueKernels<int32_t> kKthValueInt32;
extern const KthValueKernels<int64_t> kKthValueInt64;
RandomKernel FindRandom(DType dtype);
extern const MovementKernels kMovement;
extern const ReductionKernels kReduction;
extern const MatmulKernels kMatmul;

}  // namespace foothill::cpu::FOOTHILL_ISA
