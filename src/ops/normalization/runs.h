#pragma once

#include "plan/builder.h"
#include "plan/checks.h"

// What the operators share that normalise runs of neighbouring elements.
namespace foothill {

struct NormOperands {
  const View& x;
  const View& weight;
  const View& bias;
  const View& y;
  const View& mean;
  const View& rstd;
};

// The weight and the bias broadcast to `factors`: the shape of x, or its first axes.
inline Status AddNormalize(PlanBuilder& plan, const Normalize& normalize,
                           const NormOperands& operands, const Shape& factors) {
  const auto& [x, weight, bias, y, mean, rstd] = operands;
  FOOTHILL_TRY(CheckSameShape(y, x));
  if (x.Empty()) {
    for (const View& view : {mean, rstd}) plan.Add(Fill{Scalar::Real(kNaN)}, {}, {view});
    return {};
  }
  plan.Add(normalize,
           {x, weight.Given() ? weight.BroadcastTo(factors) : weight,
            bias.Given() ? bias.BroadcastTo(factors) : bias},
           {y, mean, rstd});
  return {};
}

inline Status CheckShapeIfGiven(const View& view, const Shape& expected, const char* reason) {
  return view.Given() ? CheckShape(view, expected, reason) : Status();
}

}  // namespace foothill
