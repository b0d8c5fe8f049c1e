#include "aclnnop/aclnn_rotary_position_embedding.h"
#include "aclnnop/aclnn_rotary_position_embedding_grad.h"
#include "api/operator.h"

namespace foothill {
namespace {

Status PlanRope(PlanBuilder& plan, const View& x, const View& cos, const View& sin, int64_t mode,
                bool transposed, const View& out) {
  if (mode != 0 && mode != 1) {
    return Invalid("mode is ", mode,
                   "; expected 0 (halves) or 1 (pairs), since 2 (quarter) and 3 (interleave-half) "
                   "are not supported");
  }
  if (x.shape.rank == 0 || x.shape[x.shape.rank - 1] % 2 != 0) {
    return Invalid(x.name, " has shape ", x.shape, "; expected a last axis of even length");
  }
  FOOTHILL_TRY(CheckBroadcastsTo(cos, x));
  FOOTHILL_TRY(CheckBroadcastsTo(sin, x));
  FOOTHILL_TRY(CheckSameShape(out, x));
  plan.Add(Rope{mode == 1, transposed}, {x, cos.BroadcastTo(x.shape), sin.BroadcastTo(x.shape)},
           {out});
  return {};
}

View WithRankOf(View table, const View& x) {
  while (table.shape.rank < x.shape.rank) table = table.Unsqueeze(0);
  return table;
}

// Sums the terms, which have this shape, wherever the table of that rank is broadcast.
Status SumIntoTable(PlanBuilder& plan, const Program& p, const Value& terms, const Shape& shape,
                    const View& table) {
  Axes axes = {0, true};
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (table.shape[axis] != shape[axis]) axes.bits |= 1U << axis;
  }
  return axes.bits == 0 ? plan.Map(p, terms, table)
                        : plan.Reduce(Reduction::Sum(), axes, p, terms, table);
}

Status AddSineGradient(PlanBuilder& plan, const Rope& rope, const View& dy, const View& x,
                       const View& dsin) {
  const auto gradients = rope.Partners(dy);
  const auto inputs = rope.Partners(x);
  const Shape& shape = inputs[0].shape;
  const auto term = [&](Program& p, int i) {
    const Value product = p.Load(gradients[i]) * p.Load(inputs[1 - i]);
    return i == 0 ? -product : product;
  };
  const DType result = PromoteTypes(ResultType(dy, x), dsin.dtype);
  if (dsin.shape[shape.rank - 1] == 1) {
    Program p(result);
    return SumIntoTable(plan, p, term(p, 0) + term(p, 1), shape, dsin);
  }
  for (const int i : {0, 1}) {
    Program p(result);
    FOOTHILL_TRY(SumIntoTable(plan, p, term(p, i), shape, rope.Partners(dsin)[i]));
  }
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnRotaryPositionEmbedding, In(x, kRealTypes),
                  In(cos, kRealTypes, Usage::kMayOverrun), In(sin, kRealTypes, Usage::kMayOverrun),
                  Int(mode), Out(out, kRealTypes)) {
  return PlanRope(plan, x, cos, sin, mode, false, out);
}

FOOTHILL_OPERATOR(aclnnRotaryPositionEmbeddingGrad, In(dy, kRealTypes), In(cos, kRealTypes),
                  In(sin, kRealTypes), In(x, kRealTypes, kOptional), Int(mode), Out(dx, kRealTypes),
                  Out(dcos, kRealTypes, kOptional), Out(dsin, kRealTypes, kOptional)) {
  FOOTHILL_TRY(PlanRope(plan, dy, cos, sin, mode, true, dx));
  if (!x.Given()) return {};
  FOOTHILL_TRY(CheckSameShape(x, dy));
  if (dcos.Given()) {
    FOOTHILL_TRY(CheckSameShape(dcos, cos));
    Program p(PromoteTypes(ResultType(dy, x), dcos.dtype));
    FOOTHILL_TRY(SumIntoTable(plan, p, p.Load(dy) * p.Load(x), x.shape, WithRankOf(dcos, x)));
  }
  if (!dsin.Given()) return {};
  FOOTHILL_TRY(CheckSameShape(dsin, sin));
  return AddSineGradient(plan, Rope{mode == 1}, dy, x, WithRankOf(dsin, x));
}

}  // namespace foothill
