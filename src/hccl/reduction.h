#pragma once

#include "cpu/execute.h"
#include "hccl/hccl_types.h"
#include "hccl/transport.h"

namespace foothill::hccl {

// For a valid data type.
bool CanReduce(HcclDataType type);

// Floating-point elements go through the CPU back end's kernels, whichever back end is in use.
Transport::Reduction FindReduction(const cpu::Kernels& kernels, HcclDataType type, HcclReduceOp op);

}  // namespace foothill::hccl
