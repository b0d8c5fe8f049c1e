// The operators that normalise runs of elements.

#include <algorithm>
#include <array>
#include <vector>

#include "aclnnop/aclnn_add_rms_norm.h"
#include "aclnnop/aclnn_group_norm.h"
#include "aclnnop/aclnn_layer_norm.h"
#include "aclnnop/aclnn_layer_norm_backward.h"
#include "aclnnop/aclnn_rms_norm.h"
#include "api/operator.h"
#include "ops/normalization/output_mask.h"

namespace foothill {
namespace {

struct NormOperands {
  const View& x;
  const View& weight;
  const View& bias;
  const View& y;
  const View& mean;
  const View& rstd;
};

// The weight and the bias broadcast to `factors`: the shape of x, or its first axes.
Status AddNormalize(PlanBuilder& plan, const Normalize& normalize, const NormOperands& operands,
                    const Shape& factors) {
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

Status CheckShapeIfGiven(const View& view, const Shape& expected, const char* reason) {
  return view.Given() ? CheckShape(view, expected, reason) : Status();
}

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

Status AddRms(PlanBuilder& plan, const View& x, const View& gamma, double eps, const View& y,
              const View& rstd) {
  Shape runs;
  FOOTHILL_TRY(CheckLastAxes(gamma.name, gamma.shape, x, &runs));
  if (rstd.shape.Count() != runs.Count()) {
    return Invalid(rstd.name, " has shape ", rstd.shape, "; expected ", runs,
                   " or another shape of as many elements");
  }
  return AddNormalize(plan, {gamma.shape.Count(), false, eps},
                      {x, gamma, kAbsent, y, kAbsent, rstd}, x.shape);
}

// ggml leaves the first stride of AddRmsNorm's otherwise dense rstd uninitialised, though never
// negative. So a stride that no valid view could have stands for the dense one.
Status RepairFirstStride(const char* /*name*/, const void* data, TensorLayout& layout) {
  const std::vector<int64_t>& sizes = layout.sizes;
  const std::vector<int64_t>& strides = layout.strides;
  if (layout.dtype != DType::kFloat || strides.size() != 4 || strides[0] < 0 || sizes[3] != 1 ||
      (sizes[2] != 1 && strides[2] != 1) || (sizes[1] != 1 && strides[1] != sizes[2])) {
    return {};
  }
  View view;
  if (!MakeView(parameters::Out::Describe("", kRealTypes), layout, 0, &view).ok() ||
      LeavesItsAllocation(data, view)) {
    layout.strides.clear();
  }
  return {};
}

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
  if (x.shape.rank < 2) return Invalid("self has shape ", x.shape, "; expected rank 2 or more");
  const auto check = [&](const char* name, int64_t found, int64_t expected) {
    if (found == expected) return Status();
    return Invalid(name, " is ", found, "; expected ", expected, ", since self has shape ",
                   x.shape);
  };
  FOOTHILL_TRY(check("N", batch, x.shape[0]));
  FOOTHILL_TRY(check("C", channels, x.shape[1]));
  FOOTHILL_TRY(check("HxW", area, x.shape.Without(0).Without(0).Count()));
  if (groups > 0 && channels % groups == 0) return {};
  return Invalid("group is ", groups, "; expected a positive divisor of C, which is ", channels);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnLayerNorm, In(input, kRealTypes), Ints(normalizedShape),
                  In(weight, kRealTypes, kOptional), In(bias, kRealTypes, kOptional), Real(eps),
                  Out(out, kRealTypes), Out(meanOut, kRealTypes, kOptional),
                  Out(rstdOut, kRealTypes, kOptional)) {
  Shape last, runs;
  FOOTHILL_TRY(CheckLayer(input, normalizedShape, weight, bias, &last, &runs));
  for (const View* view : {&meanOut, &rstdOut}) FOOTHILL_TRY(CheckLayerStatistic(*view, runs));
  return AddNormalize(plan, {last.Count(), true, eps}, {input, weight, bias, out, meanOut, rstdOut},
                      input.shape);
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

FOOTHILL_OPERATOR(aclnnGroupNorm, In(self, kRealTypes, kChannelsFirst),
                  In(gamma, kRealTypes, kOptional), In(beta, kRealTypes, kOptional), Int(N), Int(C),
                  Int(HxW), Int(group), Real(eps), Out(out, kRealTypes, kChannelsFirst),
                  Out(meanOut, kRealTypes, kOptional, Usage::kMayOverrun),
                  Out(rstdOut, kRealTypes, kOptional, Usage::kMayOverrun)) {
  FOOTHILL_TRY(CheckGroups(self, N, C, HxW, group));
  for (const View* view : {&gamma, &beta}) {
    FOOTHILL_TRY(CheckShapeIfGiven(*view, Shape::Of({C}), "one element for each channel"));
  }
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

}  // namespace foothill
