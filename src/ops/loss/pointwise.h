#pragma once

#include <cstdint>
#include <initializer_list>

#include "ops/loss/reduction.h"
#include "plan/builder.h"
#include "plan/functions.h"

// The losses that compare each element of self with one of target, and their gradients.
namespace foothill::loss {

// Checks that self and target broadcast, and that the weights that are given broadcast to that
// shape.
Status CheckPair(const View& self, const View& target, std::initializer_list<const View*> weights,
                 Shape* shape);

// The value times a weight that may be absent.
inline Value Weighted(Program& p, const Value& value, const View& weight) {
  return weight.Given() ? value * p.Load(weight) : value;
}

// Turns the slope of each loss into a gradient.
class PointwiseGradient {
 public:
  Status Check(const View& grad_output, const View& self, const View& target,
               std::initializer_list<const View*> weights, int64_t reduction);

  // The gradient of each loss. It has their shape.
  const View& gradient() const { return gradient_; }
  // What the reduction multiplies that by.
  double share() const { return share_; }

  // Stores the gradients. `out` has the shape of the losses, or else that of `input`, and is then
  // summed over the axes along which that was broadcast.
  Status Store(PlanBuilder& plan, const Program& p, const Value& result, const View& input,
               const View& out) const;
  // The same for the results gradient share factor slope.
  Status StoreSlope(PlanBuilder& plan, Program& p, const Value& slope, const View& input,
                    const View& out, double factor = 1) const {
    return Store(plan, p, slope * ScaledBy(share_ * factor, p.Load(gradient_)), input, out);
  }

 private:
  View gradient_;
  double share_ = 1;
};

}  // namespace foothill::loss
