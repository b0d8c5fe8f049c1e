// The operators that normalise runs of elements.

#include <algorithm>
#include <vector>

#include "aclnnop/aclnn_add_rms_norm.h"
#include "aclnnop/aclnn_group_norm.h"
#include "aclnnop/aclnn_layer_norm.h"
#include "aclnnop/aclnn_rms_norm.h"
#include "api/arguments.h"
#include "api/catalog.h"
#include "plan/checks.h"

namespace foothill {
namespace {

constexpr View kAbsent = {.slot = View::kNoSlot, .shape = {1, {}}};

struct NormOperands {
  const View& x;
  const View& weight;
  const View& bias;
  const View& y;
  const View& mean;
  const View& rstd;
};

// The weight and the bias broadcast to `factors`: the shape of x, or its first axes.
Status AddNormalize(Plan& plan, const Normalize& normalize, const NormOperands& operands,
                    const Shape& factors) {
  const auto& [x, weight, bias, y, mean, rstd] = operands;
  FOOTHILL_TRY(CheckSameShape(y, x));
  if (x.Empty()) {
    for (const View& view : {mean, rstd}) plan.Add(Fill{Scalar::Real(math::kNaN)}, {}, {view});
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

Status AddRms(Plan& plan, const View& x, const View& gamma, double eps, const View& y,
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
  if (!MakeView(Out("", nullptr, kRealTypes), layout, 0, &view).ok() ||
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
}  // namespace foothill

using namespace foothill;

aclnnStatus aclnnLayerNormGetWorkspaceSize(const aclTensor* input,
                                           const aclIntArray* normalizedShape,
                                           const aclTensor* weight, const aclTensor* bias,
                                           double eps, aclTensor* out, aclTensor* meanOut,
                                           aclTensor* rstdOut, uint64_t* workspaceSize,
                                           aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnLayerNorm",
      {In("input", input, kRealTypes), In("weight", weight, kRealTypes).Optional(),
       In("bias", bias, kRealTypes).Optional(), Out("out", out, kRealTypes),
       Out("meanOut", meanOut, kRealTypes).Optional(),
       Out("rstdOut", rstdOut, kRealTypes).Optional()},
      workspaceSize, executor,
      [&](Plan& plan, const View& x, const View& w, const View& b, const View& y, const View& mean,
          const View& rstd) {
        std::vector<int64_t> sizes;
        FOOTHILL_TRY(ReadIntegers("normalizedShape", normalizedShape, &sizes));
        if (sizes.size() > kMaxRank) {
          return Invalid("normalizedShape has ", sizes.size(), " sizes; expected at most ",
                         x.shape.rank, ", the rank of input");
        }
        Shape last = {static_cast<int>(sizes.size())};
        std::copy(sizes.begin(), sizes.end(), last.sizes.begin());
        Shape runs;
        FOOTHILL_TRY(CheckLastAxes("normalizedShape", last, x, &runs));
        for (const View* view : {&w, &b}) {
          FOOTHILL_TRY(CheckShapeIfGiven(*view, last, "which is normalizedShape"));
        }
        for (const View* view : {&mean, &rstd}) {
          FOOTHILL_TRY(CheckShapeIfGiven(*view, runs, "that of input with 1 for normalised axes"));
        }
        return AddNormalize(plan, {last.Count(), true, eps}, {x, w, b, y, mean, rstd}, x.shape);
      });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnLayerNorm, kRealTypes)

aclnnStatus aclnnRmsNormGetWorkspaceSize(const aclTensor* x, const aclTensor* gamma, double epsilon,
                                         aclTensor* yOut, aclTensor* rstdOut,
                                         uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnRmsNorm",
                  {In("x", x, kRealTypes), In("gamma", gamma, kRealTypes),
                   Out("yOut", yOut, kRealTypes), Out("rstdOut", rstdOut, kRealTypes)},
                  workspaceSize, executor,
                  [&](Plan& plan, const View& input, const View& w, const View& y,
                      const View& rstd) { return AddRms(plan, input, w, epsilon, y, rstd); });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnRmsNorm, kRealTypes)

aclnnStatus aclnnAddRmsNormGetWorkspaceSize(const aclTensor* x1, const aclTensor* x2,
                                            const aclTensor* gamma, double epsilon, aclTensor* yOut,
                                            aclTensor* rstdOut, aclTensor* xOut,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnAddRmsNorm",
      {In("x1", x1, kRealTypes), In("x2", x2, kRealTypes), In("gamma", gamma, kRealTypes),
       Out("yOut", yOut, kRealTypes),
       Out("rstdOut", rstdOut, kRealTypes).Adapted(RepairFirstStride),
       Out("xOut", xOut, kRealTypes)},
      workspaceSize, executor,
      [&](Plan& plan, const View& a, const View& b, const View& w, const View& y, const View& rstd,
          const View& sum) {
        FOOTHILL_TRY(CheckSameShape(b, a));
        FOOTHILL_TRY(CheckSameShape(sum, a));
        const bool wide =
            a.dtype == DType::kDouble || b.dtype == DType::kDouble || sum.dtype == DType::kDouble;
        plan.Add(Map{math::Plus{{}, Scalar::Integer(1)}, wide ? DType::kDouble : DType::kFloat},
                 {a, b}, {sum});
        // ggml normalises the sum in place.
        plan.allowed_overlap = {y.slot, sum.slot, 0};
        return AddRms(plan, sum, w, epsilon, y, rstd);
      });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnAddRmsNorm, kRealTypes)

aclnnStatus aclnnGroupNormGetWorkspaceSize(const aclTensor* self, const aclTensor* gamma,
                                           const aclTensor* beta, int64_t N, int64_t C, int64_t HxW,
                                           int64_t group, double eps, aclTensor* out,
                                           aclTensor* meanOut, aclTensor* rstdOut,
                                           uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnGroupNorm",
      {In("self", self, kRealTypes).ChannelsFirst(), In("gamma", gamma, kRealTypes).Optional(),
       In("beta", beta, kRealTypes).Optional(), Out("out", out, kRealTypes).ChannelsFirst(),
       Out("meanOut", meanOut, kRealTypes).Optional().With(Usage::kMayOverrun),
       Out("rstdOut", rstdOut, kRealTypes).Optional().With(Usage::kMayOverrun)},
      workspaceSize, executor,
      [&](Plan& plan, const View& x, const View& w, const View& b, const View& y, const View& mean,
          const View& rstd) {
        FOOTHILL_TRY(CheckGroups(x, N, C, HxW, group));
        for (const View* view : {&w, &b}) {
          FOOTHILL_TRY(CheckShapeIfGiven(*view, Shape::Of({C}), "one element for each channel"));
        }
        // ggml allows one byte for each mean, so its rstd is misaligned and overlaps them. The
        // statistics are therefore copied there as bytes.
        plan.allowed_overlap = {mean.slot, rstd.slot, mean.shape.Count()};
        View staged[] = {mean, rstd};
        for (View& view : staged) {
          const Shape shape = Shape::Of({N, group});
          FOOTHILL_TRY(CheckShapeIfGiven(view, shape, "which is (N, group)"));
          if (view.Given()) FOOTHILL_TRY(plan.AddTemporary(view.name, view.dtype, shape, &view));
        }
        const int64_t length = x.Empty() ? 0 : C / group * HxW;
        FOOTHILL_TRY(AddNormalize(plan, {length, true, eps}, {x, w, b, y, staged[0], staged[1]},
                                  Shape::Of({N, C})));
        plan.Add(Copy{}, {BytesOf(staged[0])}, {BytesOf(mean)});
        plan.Add(Copy{}, {BytesOf(staged[1])}, {BytesOf(rstd)});
        return Status();
      });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnGroupNorm, kRealTypes)
