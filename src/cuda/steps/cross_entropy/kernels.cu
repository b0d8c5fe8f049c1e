// A team takes a row, and computes in double. With m as the row's maximum, and `rest` as the sum of
// exp(x - m) over all elements but one greatest, the loss is Σ label ((m - x) + ln(1 + rest)).

#include <cmath>

#include "cuda/device/each.h"
#include "cuda/device/tensor.h"
#include "cuda/device/wide_sum.h"

namespace foothill::cuda {

void Run(const Job& job, const CrossEntropy& /*cross_entropy*/) {
  const Shape& shape = job.step.inputs[0].shape;
  const Tensor<2> logits(job, job.step.inputs[0]), labels(job, job.step.inputs[1]);
  const Tensor<2> gradient(job, job.step.outputs[0]);
  const Tensor<1> losses(job, job.step.outputs[1]);
  const int64_t classes = shape[1];
  const auto find = FOOTHILL_KERNEL_LAMBDA(const Team& team) {
    // The terms of `rest` are e^kLift times as large, since a label can magnify one that
    // underflows.
    constexpr double kLift = 660;
    const int64_t row = team.line;
    double most = -HUGE_VAL;
    team.Share(classes, [&](int64_t i) { most = std::fmax(most, logits.Get<double>(row, i)); });
    most = team.Reduce(most, -HUGE_VAL, [](double a, double b) { return std::fmax(a, b); });

    WideSum others, lifted;
    double peaks = 0;
    team.Share(classes, [&](int64_t i) {
      const double shifted = logits.Get<double>(row, i) - most;
      if (shifted == 0) {
        ++peaks;
      } else if (shifted < -kLift) {
        lifted = lifted + WideSum::Of(std::exp(shifted + kLift));
      } else {
        others = others + WideSum::Of(std::exp(shifted));
      }
    });
    const double near = team.Sum(others).Value() + (team.Sum(peaks) - 1);
    const double far = team.Sum(lifted).Value();
    const double drop = std::exp(-kLift);
    const double rest = near + far * drop;
    const double logarithm = std::log1p(rest);

    // A label times a distance can be too large even for the scaled sum, so both are scaled here.
    constexpr double kCoarse = 0x1p-550;
    double coarse = 0;
    WideSum loss;
    team.Share(classes, [&](int64_t i) {
      const auto logit = logits.Get<double>(row, i);
      const auto label = labels.Get<double>(row, i);
      const double distance = most - logit;
      WideSum term = WideSum::Of(label * (distance + logarithm));
      if (distance == 0 && near == 0) term = WideSum::Of(label * drop * far);
      if (term.Overflows()) {
        term.scaled =
            label * ((most * kOverflowScale - logit * kOverflowScale) + logarithm * kOverflowScale);
      }
      loss = loss + term;
      coarse += label * kCoarse * ((most * kCoarse - logit * kCoarse) + logarithm * kCoarse);
      // A probability above 1/2 would cancel against a label of 1.
      const bool cancels = distance == 0 && rest < 1 && label == 1;
      gradient.Set(cancels ? 0 - rest / (rest + 1) : std::exp(-distance) / (rest + 1) - label, row,
                   i);
    });
    loss = team.Sum(loss);
    coarse = team.Sum(coarse);
    const bool is_coarse = !std::isfinite(loss.scaled) && std::isfinite(coarse);
    if (team.Leads()) losses.Set(is_coarse ? coarse / kCoarse / kCoarse : loss.Value(), row);
  };
  ForEachLine(job, shape[0], DivideUp(classes, 4), find);
}

}  // namespace foothill::cuda
