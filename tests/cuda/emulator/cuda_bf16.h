// Stands in for the toolkit's header of this name.
#pragma once

#include "cuda_fp16.h"

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's spelling
using __nv_bfloat16 = foothill::emulator::ShortFloat<7>;
inline uint16_t __bfloat16_as_ushort(__nv_bfloat16 value) { return value.bits; }
inline __nv_bfloat16 __float2bfloat16_rn(float value) { return __nv_bfloat16::Nearest(value); }
inline __nv_bfloat16 __double2bfloat16(double value) { return __nv_bfloat16::Nearest(value); }
// NOLINTEND(bugprone-reserved-identifier)
