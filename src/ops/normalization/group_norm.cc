#include <array>

#include "aclnnop/aclnn_group_norm.h"
#include "aclnnop/aclnn_group_norm_backward.h"
#include "api/operator.h"
#include "ops/normalization/channels.h"
#include "ops/normalization/output_mask.h"
#include "ops/normalization/runs.h"
#include "plan/widest_argument_type.h"

namespace foothill {
namespace {

// The bytes of a matrix's elements, along a third axis. They need no alignment.
View BytesOf(const View& matrix) {
  const int size = SizeOf(matrix.dtype);
  return {matrix.name,
          matrix.slot,
          DType::kUint8,
          matrix.offset * size,
          Shape::Of({matrix.shape[0], matrix.shape[1], size}),
          {matrix.strides[0] * size, matrix.strides[1] * size, 1}};
}

Status CheckGroups(const View& x, int64_t batch, int64_t channels, int64_t area, int64_t groups) {
  if (x.shape.rank < 2) return Invalid(x.name, " has shape ", x.shape, "; expected rank 2 or more");
  const auto check = [&](const char* name, int64_t found, int64_t expected) {
    if (found == expected) return Status();
    return Invalid(name, " is ", found, "; expected ", expected, ", since ", x.name, " has shape ",
                   x.shape);
  };
  FOOTHILL_TRY(check("N", batch, x.shape[0]));
  FOOTHILL_TRY(check("C", channels, x.shape[1]));
  FOOTHILL_TRY(check("HxW", area, x.shape.Without(0).Without(0).Count()));
  if (groups > 0 && channels % groups == 0) return {};
  return Invalid("group is ", groups, "; expected a positive divisor of C, which is ", channels);
}

// Each plane is a run, and those of a group are coupled. The gradients of the factors are then
// summed over the batch.
Status AddGroupGradients(PlanBuilder& plan, const View& dy, const View& x,
                         std::array<View, 2> statistics, const View& gamma,
                         const std::array<View, 3>& gradients) {
  const int64_t groups = statistics[0].shape[1];
  const int64_t coupled = x.shape[1] / groups;
  const Shape planes = Shape::Of({x.shape[0], x.shape[1]});
  const int rank = x.shape.rank;
  for (View& view : statistics) {
    const View repeated = view.Unsqueeze(2).BroadcastTo(Shape::Of({x.shape[0], groups, coupled}));
    FOOTHILL_TRY(plan.AddCopy(repeated, view.dtype, &view));
    view = Padded(view.Reshape(planes).value_or(view), rank);
  }
  const DType type = WidestArgumentType(plan);
  std::array<View, 2> terms = {kAbsent, kAbsent};
  for (size_t i = 0; i < terms.size(); ++i) {
    if (gradients[i + 1].Given()) FOOTHILL_TRY(plan.AddTemporary(dy.name, type, planes, &terms[i]));
  }
  const View weight = gamma.Given() ? Padded(gamma.BroadcastTo(planes), rank) : gamma;
  plan.Add(NormalizeBackward{2, true, coupled}, {dy, x, statistics[0], statistics[1], weight},
           {gradients[0], Padded(terms[0], rank), Padded(terms[1], rank)});
  for (size_t i = 0; i < terms.size(); ++i) {
    if (!terms[i].Given()) continue;
    Program p(type);
    FOOTHILL_TRY(
        plan.Reduce(Reduction::Sum(), Axes::One(0, false), p, p.Load(terms[i]), gradients[i + 1]));
  }
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnGroupNorm, In(self, kRealTypes, kChannelsFirst),
                  In(gamma, kRealTypes, kOptional), In(beta, kRealTypes, kOptional), Int(N), Int(C),
                  Int(HxW), Int(group), Real(eps), Out(out, kRealTypes, kChannelsFirst),
                  Out(meanOut, kRealTypes, kOptional, Usage::kMayOverrun),
                  Out(rstdOut, kRealTypes, kOptional, Usage::kMayOverrun)) {
  FOOTHILL_TRY(CheckGroups(self, N, C, HxW, group));
  FOOTHILL_TRY(CheckPerChannel(self, {&gamma, &beta}));
  // ggml allows one byte for each mean, so its rstd is misaligned and overlaps them. The
  // statistics are therefore copied there as bytes.
  plan.Allow({meanOut.slot, rstdOut.slot, meanOut.shape.Count()});
  View staged[] = {meanOut, rstdOut};
  for (View& view : staged) {
    const Shape shape = Shape::Of({N, group});
    FOOTHILL_TRY(CheckShapeIfGiven(view, shape, "which is (N, group)"));
    if (view.Given()) FOOTHILL_TRY(plan.AddTemporary(view.name, view.dtype, shape, &view));
  }
  const int64_t length = self.Empty() ? 0 : C / group * HxW;
  FOOTHILL_TRY(AddNormalize(plan, {length, true, eps},
                            {self, gamma, beta, out, staged[0], staged[1]}, Shape::Of({N, C})));
  plan.Add(Copy{}, {BytesOf(staged[0])}, {BytesOf(meanOut)});
  plan.Add(Copy{}, {BytesOf(staged[1])}, {BytesOf(rstdOut)});
  return {};
}

FOOTHILL_OPERATOR(aclnnGroupNormBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(input, kRealTypes, kChannelsFirst), In(mean, kRealTypes), In(rstd, kRealTypes),
                  In(gamma, kRealTypes, kOptional), Int(N), Int(C), Int(HxW), Int(group),
                  Bools(outputMask), Out(gradInput, kRealTypes, kOptional, kChannelsFirst),
                  Out(gradGamma, kRealTypes, kOptional), Out(gradBeta, kRealTypes, kOptional)) {
  FOOTHILL_TRY(CheckGroups(input, N, C, HxW, group));
  FOOTHILL_TRY(CheckSameShape(gradOutput, input));
  FOOTHILL_TRY(CheckPerChannel(input, {&gamma}));
  for (const View* view : {&mean, &rstd}) {
    FOOTHILL_TRY(CheckShape(*view, Shape::Of({N, group}), "which is (N, group)"));
  }
  std::array<View, 3> wanted;
  FOOTHILL_TRY(SelectGradients(outputMask, {&gradInput, &gradGamma, &gradBeta},
                               {input.shape, Shape::Of({C}), Shape::Of({C})}, &wanted));
  if (input.Empty()) {
    for (const View& view : wanted) plan.Add(Fill{}, {}, {view});
    return {};
  }
  return AddGroupGradients(plan, gradOutput, input, {mean, rstd}, gamma, wanted);
}

}  // namespace foothill
