#include "aclnnop/aclnn_roll.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/movement/reshape.h"

namespace foothill::movement {
namespace {

// (turn + shift) mod size, for a turn in [0, size).
int64_t Turned(int64_t turn, int64_t shift, int64_t size) {
  shift %= size;
  turn += shift > 0 ? shift - size : shift;
  return turn < 0 ? turn + size : turn;
}

// Each axis from `axis` on that turns cuts the tensor in two, so there are at most 256 pieces.
void AddPieces(PlanBuilder& plan, const View& from, const View& to, const Shape& turns, int axis) {
  if (axis == from.shape.rank) return plan.Add(Copy{}, {from}, {to});
  const int64_t turn = turns[axis];
  const int64_t rest = from.shape[axis] - turn;
  if (turn > 0) {
    AddPieces(plan, from.Narrow(axis, rest, turn), to.Narrow(axis, 0, turn), turns, axis + 1);
  }
  AddPieces(plan, from.Narrow(axis, 0, rest), to.Narrow(axis, turn, rest), turns, axis + 1);
}

// Rolls the elements in row-major order.
Status AddFlatRoll(PlanBuilder& plan, const View& self, int64_t shift, const View& out) {
  const Shape line = FlatShape(self);
  View from;
  FOOTHILL_TRY(ReadReshaped(plan, self, line, &from));
  return WriteReshaped(plan, out, line, [&](const View& to) {
    AddPieces(plan, from, to, Shape::Of({Turned(0, shift, line[0])}), 0);
    return Status();
  });
}

}  // namespace

FOOTHILL_OPERATOR(aclnnRoll, In(self, kAnyType), Ints(shifts), Ints(dims), Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckValues(shifts, dims.empty() ? 1 : dims.size()));
  FOOTHILL_TRY(CheckResult(out, self, self.shape, "the shape of self"));
  if (self.Empty()) return {};
  Shape turns = {self.shape.rank, {}};
  for (size_t i = 0; i < dims.size(); ++i) {
    int axis = 0;
    FOOTHILL_TRY(ResolveListedAxis(dims[i], self, &axis));
    if (self.shape.rank > 0) turns.sizes[axis] = Turned(turns[axis], shifts[i], self.shape[axis]);
  }
  if (dims.empty()) return AddFlatRoll(plan, self, shifts[0], out);
  AddPieces(plan, self, out, turns, 0);
  return {};
}

}  // namespace foothill::movement
