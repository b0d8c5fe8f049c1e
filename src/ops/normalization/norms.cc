// The operators that normalise the last axes of a tensor.

#include <algorithm>
#include <array>
#include <vector>

#include "aclnnop/aclnn_add_rms_norm.h"
#include "aclnnop/aclnn_fast_layer_norm.h"
#include "aclnnop/aclnn_layer_norm.h"
#include "aclnnop/aclnn_layer_norm_backward.h"
#include "aclnnop/aclnn_rms_norm.h"
#include "aclnnop/aclnn_rms_norm_grad.h"
#include "api/operator.h"
#include "ops/normalization/output_mask.h"
#include "ops/normalization/runs.h"

namespace foothill {
namespace {

// Checks that x ends in the axes `last`, and gives its shape with those of length 1.
Status CheckLastAxes(const char* name, const Shape& last, const View& x, Shape* runs) {
  const int first = x.shape.rank - last.rank;
  if (last.rank == 0 || first < 0 ||
      !std::equal(last.sizes.begin(), last.sizes.begin() + last.rank,
                  x.shape.sizes.begin() + first)) {
    return Invalid(name, " gives the sizes ", last, "; expected one or more of the last sizes of ",
                   x.shape, ", the shape of ", x.name);
  }
  *runs = x.shape;
  std::fill_n(runs->sizes.begin() + first, last.rank, 1);
  return {};
}

// Gives normalizedShape as `last`, and `runs` as CheckLastAxes does.
Status CheckLayer(const View& input, const IntArray& sizes, const View& weight, const View& bias,
                  Shape* last, Shape* runs) {
  if (sizes.size() > kMaxRank) {
    return Invalid(sizes.name, " has ", sizes.size(), " sizes; expected at most ", input.shape.rank,
                   ", the rank of input");
  }
  *last = {static_cast<int>(sizes.size())};
  std::copy(sizes.begin(), sizes.end(), last->sizes.begin());
  FOOTHILL_TRY(CheckLastAxes(sizes.name, *last, input, runs));
  FOOTHILL_TRY(CheckShapeIfGiven(weight, *last, "which is normalizedShape"));
  return CheckShapeIfGiven(bias, *last, "which is normalizedShape");
}

Status CheckLayerStatistic(const View& view, const Shape& runs) {
  if (runs.Count() == 0 && view.shape == Shape::Of({0})) return {};
  return CheckShapeIfGiven(view, runs, "that of input with 1 for normalised axes");
}

Status AddLayer(PlanBuilder& plan, const IntArray& sizes, double eps,
                const NormOperands& operands) {
  Shape last, runs;
  FOOTHILL_TRY(CheckLayer(operands.x, sizes, operands.weight, operands.bias, &last, &runs));
  FOOTHILL_TRY(CheckLayerStatistic(operands.mean, runs));
  FOOTHILL_TRY(CheckLayerStatistic(operands.rstd, runs));
  return AddNormalize(plan, {last.Count(), true, eps}, operands, operands.x.shape);
}

// The operands are those of a NormalizeBackward step, but the weight and its like have only the
// `axes` normalised axes.
void AddLayerGradients(PlanBuilder& plan, int axes, std::vector<View> inputs,
                       std::vector<View> outputs) {
  if (inputs[1].Empty()) {
    for (const View& view : outputs) plan.Add(Fill{}, {}, {view});
    return;
  }
  const int rank = inputs[1].shape.rank;
  for (View* factor : {&inputs[4], &outputs[1], &outputs[2]}) {
    while (factor->shape.rank < rank) *factor = factor->Unsqueeze(0);
  }
  plan.Add(NormalizeBackward{rank - axes}, std::move(inputs), std::move(outputs));
}

// Gives `runs` as CheckLastAxes does.
Status CheckRms(const View& x, const View& gamma, const View& rstd, Shape* runs) {
  FOOTHILL_TRY(CheckLastAxes(gamma.name, gamma.shape, x, runs));
  if (rstd.shape.Count() == runs->Count()) return {};
  return Invalid(rstd.name, " has shape ", rstd.shape, "; expected ", *runs,
                 " or another shape of as many elements");
}

Status AddRms(PlanBuilder& plan, const View& x, const View& gamma, double eps, const View& y,
              const View& rstd) {
  Shape runs;
  FOOTHILL_TRY(CheckRms(x, gamma, rstd, &runs));
  return AddNormalize(plan, {gamma.shape.Count(), false, eps},
                      {x, gamma, kAbsent, y, kAbsent, rstd}, x.shape);
}

// ggml leaves the first stride of AddRmsNorm's otherwise dense rstd uninitialised, though never
// negative. So a stride that no valid view could have stands for the dense one.
Status RepairFirstStride(const char* /*name*/, const void* data, TensorLayout& layout) {
  const auto& sizes = layout.sizes;
  const auto& strides = layout.strides;
  if (layout.dtype != DType::kFloat || layout.rank != 4 || !layout.has_strides || strides[0] < 0 ||
      sizes[3] != 1 || (sizes[2] != 1 && strides[2] != 1) ||
      (sizes[1] != 1 && strides[1] != sizes[2])) {
    return {};
  }
  View view;
  if (!MakeView(parameters::Out::Describe("", kRealTypes), layout, 0, &view).ok() ||
      LeavesItsAllocation(data, view)) {
    layout.has_strides = false;
  }
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnLayerNorm, In(input, kRealTypes), Ints(normalizedShape),
                  In(weight, kRealTypes, kOptional), In(bias, kRealTypes, kOptional), Real(eps),
                  Out(out, kRealTypes), Out(meanOut, kRealTypes, kOptional),
                  Out(rstdOut, kRealTypes, kOptional)) {
  return AddLayer(plan, normalizedShape, eps, {input, weight, bias, out, meanOut, rstdOut});
}

FOOTHILL_OPERATOR(aclnnFastLayerNorm, In(input, kRealTypes), Ints(normalizedShape),
                  In(weight, kRealTypes, kOptional), In(bias, kRealTypes, kOptional), Real(eps),
                  Out(out, kRealTypes), Out(meanOut, kRealTypes, kOptional),
                  Out(rstdOut, kRealTypes, kOptional)) {
  return AddLayer(plan, normalizedShape, eps, {input, weight, bias, out, meanOut, rstdOut});
}

FOOTHILL_OPERATOR(aclnnLayerNormBackward, In(gradOutput, kRealTypes), In(input, kRealTypes),
                  Ints(normalizedShape), In(mean, kRealTypes), In(rstd, kRealTypes),
                  In(weight, kRealTypes, kOptional), In(bias, kRealTypes, kOptional),
                  Bools(outputMask), Out(gradInput, kRealTypes, kOptional),
                  Out(gradWeight, kRealTypes, kOptional), Out(gradBias, kRealTypes, kOptional)) {
  Shape last, runs;
  FOOTHILL_TRY(CheckSameShape(gradOutput, input));
  FOOTHILL_TRY(CheckLayer(input, normalizedShape, weight, bias, &last, &runs));
  for (const View* view : {&mean, &rstd}) FOOTHILL_TRY(CheckLayerStatistic(*view, runs));
  std::array<View, 3> gradients;
  FOOTHILL_TRY(SelectGradients(outputMask, {&gradInput, &gradWeight, &gradBias},
                               {input.shape, last, last}, &gradients));
  AddLayerGradients(plan, last.rank, {gradOutput, input, mean, rstd, weight},
                    {gradients.begin(), gradients.end()});
  return {};
}

FOOTHILL_OPERATOR(aclnnRmsNorm, In(x, kRealTypes), In(gamma, kRealTypes), Real(epsilon),
                  Out(yOut, kRealTypes), Out(rstdOut, kRealTypes)) {
  return AddRms(plan, x, gamma, epsilon, yOut, rstdOut);
}

FOOTHILL_OPERATOR(aclnnRmsNormGrad, In(dy, kRealTypes), In(x, kRealTypes), In(rstd, kRealTypes),
                  In(gamma, kRealTypes), Out(dx, kRealTypes), Out(dgamma, kRealTypes)) {
  Shape runs;
  FOOTHILL_TRY(CheckSameShape(dy, x));
  FOOTHILL_TRY(CheckRms(x, gamma, rstd, &runs));
  FOOTHILL_TRY(CheckSameShape(dx, x));
  FOOTHILL_TRY(CheckSameShape(dgamma, gamma));
  View statistic = rstd;
  if (!rstd.Reshape(runs)) FOOTHILL_TRY(plan.AddCopy(rstd, rstd.dtype, &statistic));
  AddLayerGradients(plan, gamma.shape.rank,
                    {dy, x, kAbsent, statistic.Reshape(runs).value_or(statistic), gamma},
                    {dx, dgamma, kAbsent});
  return {};
}

FOOTHILL_OPERATOR(aclnnAddRmsNorm, In(x1, kRealTypes), In(x2, kRealTypes), In(gamma, kRealTypes),
                  Real(epsilon), Out(yOut, kRealTypes), Out(rstdOut, kRealTypes, RepairFirstStride),
                  Out(xOut, kRealTypes)) {
  FOOTHILL_TRY(CheckSameShape(x2, x1));
  FOOTHILL_TRY(CheckSameShape(xOut, x1));
  Program p(PromoteTypes(PromoteTypes(x1.dtype, x2.dtype), xOut.dtype));
  FOOTHILL_TRY(plan.Map(p, p.Load(x1) + p.Load(x2), xOut));
  // ggml normalises the sum in place.
  plan.Allow({yOut.slot, xOut.slot, 0});
  return AddRms(plan, xOut, gamma, epsilon, yOut, rstdOut);
}

}  // namespace foothill
