#include "ops/resampling/resizer.h"

#include <algorithm>
#include <vector>

#include "ops/movement/checks.h"

namespace foothill {
namespace {

Status CheckSidesFilled(const char* name, const char* verb, const Shape& shape) {
  for (int axis = 2; axis < shape.rank; ++axis) {
    if (shape[axis] > 0) continue;
    return Invalid(name, verb, shape, "; expected sizes of at least 1 after the first two");
  }
  return {};
}

Shape WithSides(Shape shape, const IntArray& sides) {
  std::ranges::copy(sides, shape.sizes.begin() + 2);
  return shape;
}

}  // namespace

Resizer::Resizer(Resizing::Filter filter, bool aligns_corners, std::initializer_list<double> scales)
    : filter_(filter), aligns_corners_(aligns_corners), sides_(static_cast<int>(scales.size())) {
  std::ranges::copy(scales, scales_.begin());
}

Resizing Resizer::ResizingOf(int side, int64_t original, int64_t resized, DType compute_type,
                             bool is_gradient) const {
  using Filter = Resizing::Filter;
  Resizing resizing = {filter_, aligns_corners_};
  // In these cases PyTorch takes no notice of the scale.
  if (filter_ == Filter::kNearest && (is_gradient || sides_ == 2) &&
      (resized == original || resized - original == original)) {
    return {};
  }
  if (resized == original && !resizing.IsNearest() && filter_ != Filter::kCubic) return {};

  if (aligns_corners_) {
    resizing.step =
        resized > 1 ? static_cast<double>(original - 1) / static_cast<double>(resized - 1) : 0;
  } else if (scales_[side] > 0) {
    resizing.step = std::min(1 / scales_[side], 0x1p62);
  } else {
    resizing.step = static_cast<double>(original) / static_cast<double>(resized);
  }
  if (resizing.IsNearest() || compute_type == DType::kFloat) {
    resizing.step = static_cast<float>(resizing.step);
  }
  return resized == original && resizing.step == 1 ? Resizing() : resizing;
}

// Each side is a step of its own. Those that shrink come first, so no temporary has more elements
// than the larger tensor. The last side is the slowest, so its turn comes when the data is least.
Status Resizer::AddInterpolation(PlanBuilder& plan, View from, const View& to,
                                 bool is_gradient) const {
  const DType compute_type = from.dtype == DType::kDouble ? DType::kDouble : DType::kFloat;
  std::vector<Interpolate> steps;
  auto middle = steps.begin();
  for (int axis = 2; axis < 2 + sides_; ++axis) {
    const int64_t before = from.shape[axis];
    const int64_t after = to.shape[axis];
    const Resizing resizing = ResizingOf(axis - 2, is_gradient ? after : before,
                                         is_gradient ? before : after, compute_type, is_gradient);
    if (before == after && resizing.filter == Resizing::Filter::kRatio) continue;
    middle = steps.insert(middle, {axis, resizing, is_gradient, compute_type}) +
             (after < before ? 1 : 0);
  }
  if (steps.empty()) plan.Add(Copy{}, {from}, {to});
  for (const Interpolate& step : steps) {
    View result = to;
    if (&step != &steps.back()) {
      Shape shape = from.shape;
      shape.sizes[step.axis] = to.shape[step.axis];
      FOOTHILL_TRY(plan.AddTemporary(to.name, compute_type, shape, &result));
    }
    plan.Add(step, {from}, {result});
    from = result;
  }
  return {};
}

Status Resizer::Forward(PlanBuilder& plan, const View& self, const IntArray& output_size,
                        const View& out) const {
  FOOTHILL_TRY(movement::CheckValues(output_size, sides_, 1));
  FOOTHILL_TRY(CheckRank(self, 2 + sides_, 2 + sides_));
  FOOTHILL_TRY(CheckSidesFilled(self.name, " has shape ", self.shape));
  FOOTHILL_TRY(movement::CheckResult(out, self, WithSides(self.shape, output_size),
                                     "the shape of the input with outputSize last"));
  if (Resizing{filter_}.IsNearest()) {
    Resample resample;
    View from = self;
    View to = out;
    for (int side = 0; side < sides_; ++side) {
      resample.sides[3 - sides_ + side] =
          ResizingOf(side, self.shape[2 + side], out.shape[2 + side], DType::kFloat, false);
    }
    while (from.shape.rank < 5) {
      from = from.Unsqueeze(2);
      to = to.Unsqueeze(2);
    }
    plan.Add(resample, {from}, {to});
    return {};
  }
  if (self.dtype != DType::kUint8) return AddInterpolation(plan, self, out, false);
  View exact;
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kFloat, out.shape, &exact));
  FOOTHILL_TRY(AddInterpolation(plan, self, exact, false));
  Program p(DType::kUint8, DType::kFloat);
  const Value level = Apply(Opcode::kClamp, {p.Load(exact)}, {Scalar::Real(0), Scalar::Real(255)});
  return plan.Map(p, Convert(level + 0.5, DType::kInt32), out);
}

Status Resizer::Backward(PlanBuilder& plan, const View& grad_output, const IntArray& output_size,
                         const IntArray& input_size, const View& grad_input) const {
  FOOTHILL_TRY(movement::CheckValues(output_size, sides_, 1));
  FOOTHILL_TRY(movement::CheckValues(input_size, 2 + sides_, 0));
  Shape shape = {2 + sides_, {}};
  std::ranges::copy(input_size, shape.sizes.begin());
  FOOTHILL_TRY(CheckSidesFilled(input_size.name, " is ", shape));
  FOOTHILL_TRY(
      CheckShape(grad_output, WithSides(shape, output_size), "inputSize with outputSize last"));
  FOOTHILL_TRY(movement::CheckResult(grad_input, grad_output, shape, "which is inputSize"));
  return AddInterpolation(plan, grad_output, grad_input, true);
}

}  // namespace foothill
