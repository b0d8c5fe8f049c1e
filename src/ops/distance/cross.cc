#include <array>

#include "aclnnop/aclnn_linalg_cross.h"
#include "api/operator.h"
#include "plan/complex.h"

namespace foothill::distance {
namespace {

constexpr DTypeSet kCrossTypes = kArithmeticTypes | kComplexTypes;

using Components = std::array<View, 3>;

Components ComponentsOf(const View& view, int axis) {
  return {view.At(axis, 0), view.At(axis, 1), view.At(axis, 2)};
}

// A program has too few inputs for all the parts, so each component is a step.
Status AddComplexCross(PlanBuilder& plan, const Components& a, const Components& b,
                       const Components& out) {
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    ComplexProgram p({a[i], b[i]}, out[i]);
    FOOTHILL_TRY(p.Map(plan, p.Load(a[j]) * p.Load(b[k]) - p.Load(a[k]) * p.Load(b[j])));
  }
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnLinalgCross, In(self, kCrossTypes), In(other, kCrossTypes), Int(dim),
                  Out(out, kCrossTypes)) {
  FOOTHILL_TRY(CheckSameDType(other, self));
  FOOTHILL_TRY(CheckSameDType(out, self));
  FOOTHILL_TRY(CheckRank(self, 1, kMaxRank));
  FOOTHILL_TRY(CheckRank(other, self.shape.rank, self.shape.rank));
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  for (const View* view : {&self, &other}) {
    if (view->shape[axis] == 3) continue;
    return Invalid(view->name, " has shape ", view->shape, "; expected length 3 along dim ", dim);
  }
  Shape shape;
  FOOTHILL_TRY(BroadcastShape(std::array{self, other}, &shape));
  FOOTHILL_TRY(CheckShape(out, shape, "the broadcast shape of the inputs"));
  const Components a = ComponentsOf(self, axis), b = ComponentsOf(other, axis);
  const Components c = ComponentsOf(out, axis);
  if (IsComplex(self)) return AddComplexCross(plan, a, b, c);
  Program p(self.dtype);
  const Value x[] = {p.Load(a[0]), p.Load(a[1]), p.Load(a[2])};
  const Value y[] = {p.Load(b[0]), p.Load(b[1]), p.Load(b[2])};
  const auto component = [&](int j, int k) { return x[j] * y[k] - x[k] * y[j]; };
  return plan.Map(p, {component(1, 2), component(2, 0), component(0, 1)}, {c[0], c[1], c[2]});
}

}  // namespace foothill::distance
