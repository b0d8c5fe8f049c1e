#include "ops/loss/pointwise.h"

#include <array>

namespace foothill::loss {
namespace {

View LossesOfShape(const Shape& shape) { return {.name = "the losses", .shape = shape}; }

}  // namespace

Status CheckPair(const View& self, const View& target, std::initializer_list<const View*> weights,
                 Shape* shape) {
  FOOTHILL_TRY(BroadcastShape(std::array{self, target}, shape));
  for (const View* weight : weights) {
    if (weight->Given()) FOOTHILL_TRY(CheckBroadcastsTo(*weight, LossesOfShape(*shape)));
  }
  return {};
}

Status PointwiseGradient::Check(const View& grad_output, const View& self, const View& target,
                                std::initializer_list<const View*> weights, int64_t reduction) {
  Shape shape;
  FOOTHILL_TRY(CheckPair(self, target, weights, &shape));
  // A reduced loss may have the shape (1).
  const bool drops_axis = reduction != kNone && grad_output.shape == Shape::Of({1});
  gradient_ = drops_axis ? grad_output.At(0, 0) : grad_output;
  FOOTHILL_TRY(CheckBroadcastsTo(gradient_, LossesOfShape(shape)));
  gradient_ = gradient_.BroadcastTo(shape);
  if (reduction == kMean && !gradient_.Empty()) share_ = 1 / static_cast<double>(shape.Count());
  return {};
}

Status PointwiseGradient::Store(PlanBuilder& plan, const Program& p, const Value& result,
                                const View& input, const View& out) const {
  const Shape& shape = gradient_.shape;
  if (out.shape == shape || out.shape != input.shape) return plan.Map(p, result, out);
  View sums = out;
  while (sums.shape.rank < shape.rank) sums = sums.Unsqueeze(0);
  Axes axes = {.keep = true};
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (sums.shape[axis] != shape[axis]) axes.bits |= 1U << axis;
  }
  return plan.Reduce(Reduction::Sum(), axes, p, result, sums);
}

}  // namespace foothill::loss
