#pragma once

#include <array>
#include <cstdint>

#include "plan/builder.h"

// The steps of a convolution whose operands have been checked, and have aclnnConvolution's layout.
namespace foothill {

void AddConvolution(PlanBuilder& plan, const Convolution& kind, const View& input,
                    const View& weight, const View& bias, int64_t groups, const View& out);

// `outputs` are the gradients of the input, the weight and the bias. Any may be absent.
Status AddConvolutionGradients(PlanBuilder& plan, const Convolution& kind, const View& gradient,
                               const View& input, const View& weight, int64_t groups,
                               const std::array<View, 3>& outputs);

}  // namespace foothill
