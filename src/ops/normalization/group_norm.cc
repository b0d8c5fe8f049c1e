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

// The gradients of a group norm follow from two sums over each plane, which one step takes. The
// rest is work on tensors with an element for each plane, and a Map that writes dx.
class GroupGradients {
 public:
  GroupGradients(PlanBuilder& plan, const View& dy, const View& x, int64_t groups)
      : plan_(plan),
        dy_(dy),
        x_(x),
        type_(WidestArgumentType(plan)),
        grouped_(Shape::Of({x.shape[0], groups, x.shape[1] / groups})) {}

  Status Measure(const View& mean, const View& rstd) {
    FOOTHILL_TRY(plan_.AddCopy(mean.Unsqueeze(2).BroadcastTo(grouped_), type_, &mean_));
    FOOTHILL_TRY(plan_.AddCopy(rstd.Unsqueeze(2).BroadcastTo(grouped_), type_, &rstd_));
    for (View* sums : {&moments_, &sums_}) FOOTHILL_TRY(AddPerPlane(sums));
    plan_.Add(NormalizeBackward{2, true}, {dy_, x_, AsImage(mean_), AsImage(rstd_), kAbsent},
              {kAbsent, AsImage(moments_), AsImage(sums_)});
    return {};
  }

  Status WriteFactorGradients(const View& dgamma, const View& dbeta) {
    for (const auto& [terms, out] : {std::pair{&moments_, &dgamma}, {&sums_, &dbeta}}) {
      if (!out->Given()) continue;
      Program p(type_);
      FOOTHILL_TRY(
          plan_.Reduce(Reduction::Sum(), Axes::One(0, false), p, p.Load(*terms), Grouped(*out)));
    }
    return {};
  }

  Status WriteInputGradient(const View& gamma, const View& dx) {
    const View weight = gamma.Given() ? Grouped(gamma) : gamma;
    const auto weighted = [&](Program& p, const View& view) {
      return weight.Given() ? p.Load(view) * p.Load(weight) : p.Load(view);
    };
    // Minus the means of gamma dy z and of gamma dy over each group.
    const auto length = static_cast<double>(x_.shape.Without(0).Count()) / grouped_[1];
    View means[] = {moments_, sums_};
    for (View& view : means) {
      const View terms = view;
      Program p(type_);
      FOOTHILL_TRY(
          plan_.AddTemporary(dy_.name, type_, Shape::Of({grouped_[0], grouped_[1], 1}), &view));
      FOOTHILL_TRY(
          plan_.Reduce(Reduction::Sum(-length), Axes::One(2, true), p, weighted(p, terms), view));
    }
    View scale, slope, shift;
    for (View* factor : {&scale, &slope, &shift}) FOOTHILL_TRY(AddPerPlane(factor));
    Program p(type_);
    const Value rstd = p.Load(rstd_);
    FOOTHILL_TRY(
        plan_.Map(p, {weighted(p, rstd_), p.Load(means[0]) * rstd * rstd, p.Load(means[1]) * rstd},
                  {scale, slope, shift}));
    return AddInputGradient(plan_, dy_, x_,
                            {AsImage(mean_), AsImage(scale), AsImage(slope), AsImage(shift)}, dx);
  }

 private:
  Status AddPerPlane(View* view) { return plan_.AddTemporary(dy_.name, type_, grouped_, view); }

  // Splitting an axis, and merging those of a temporary, always succeeds.
  static View Reshaped(const View& view, const Shape& shape) {
    return view.Reshape(shape).value_or(view);
  }
  View Grouped(const View& per_channel) const { return Reshaped(per_channel, grouped_.Without(0)); }
  View AsImage(const View& per_plane) const {
    return Padded(Reshaped(per_plane, Shape::Of({x_.shape[0], x_.shape[1]})), x_.shape.rank);
  }

  PlanBuilder& plan_;
  const View& dy_;
  const View& x_;
  DType type_;
  Shape grouped_;  // of what has an element for each plane
  View mean_, rstd_;
  View moments_, sums_;  // of dy z and of dy
};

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
  GroupGradients gradients(plan, gradOutput, input, group);
  FOOTHILL_TRY(gradients.Measure(mean, rstd));
  FOOTHILL_TRY(gradients.WriteFactorGradients(wanted[1], wanted[2]));
  return wanted[0].Given() ? gradients.WriteInputGradient(gamma, gradInput) : Status();
}

}  // namespace foothill
