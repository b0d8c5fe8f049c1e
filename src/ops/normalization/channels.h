#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "plan/builder.h"

// What the norms share that have factors for each channel. Their images have shape (N, C, ...).
namespace foothill {

// Those that are given must have one element for each channel.
Status CheckPerChannel(const View& input, std::initializer_list<const View*> views);

// Appends axes of length 1, unless the view is absent.
View Padded(View view, int rank);

// The statistics of each channel of an input that is not empty.
struct ChannelStatistics {
  View mean = kAbsent;
  View rstd = kAbsent;
  View variance = kAbsent;
};

// Measures each channel, and normalises it into `out` unless that is absent.
Status AddBatchTraining(PlanBuilder& plan, const View& input, const View& weight, const View& bias,
                        double eps, const View& out, const ChannelStatistics& statistics);

// out = (input - mean) scale + bias, where the bias may be absent. The scale is a temporary of the
// WidestArgumentType.
Status AddChannelScaling(PlanBuilder& plan, const View& input, const View& mean, const View& scale,
                         const View& bias, const View& out);

// The gradients are those of the input, the weight and the bias. Any may be absent.
Status AddBatchGradients(PlanBuilder& plan, const View& gradient, const View& input,
                         const View& mean, const View& rstd, const View& weight,
                         const std::array<View, 3>& gradients);

// running = (1 - momentum) running + momentum statistic, unless it is absent.
Status UpdateRunning(PlanBuilder& plan, const View& running, double momentum, Program& p,
                     const Value& statistic);

}  // namespace foothill
