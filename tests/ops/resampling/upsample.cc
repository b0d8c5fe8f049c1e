#include "aclnnop/aclnn_resize.h"
#include "aclnnop/aclnn_upsample_bicubic2d_aa.h"
#include "aclnnop/aclnn_upsample_bicubic2d_aa_grad.h"
#include "aclnnop/aclnn_upsample_bicubic_2d.h"
#include "aclnnop/aclnn_upsample_bicubic_2d_backward.h"
#include "aclnnop/aclnn_upsample_bilinear2d_aa.h"
#include "aclnnop/aclnn_upsample_bilinear2d_aa_backward.h"
#include "aclnnop/aclnn_upsample_bilinear_2d.h"
#include "aclnnop/aclnn_upsample_bilinear_2d_backward.h"
#include "aclnnop/aclnn_upsample_linear_1d.h"
#include "aclnnop/aclnn_upsample_linear_1d_backward.h"
#include "aclnnop/aclnn_upsample_nearest_1d.h"
#include "aclnnop/aclnn_upsample_nearest_1d_backward.h"
#include "aclnnop/aclnn_upsample_nearest_2d.h"
#include "aclnnop/aclnn_upsample_nearest_2d_backward.h"
#include "aclnnop/aclnn_upsample_nearest_3d.h"
#include "aclnnop/aclnn_upsample_nearest_3d_backward.h"
#include "aclnnop/aclnn_upsample_nearest_exact1d.h"
#include "aclnnop/aclnn_upsample_nearest_exact1d_backward.h"
#include "aclnnop/aclnn_upsample_nearest_exact2d.h"
#include "aclnnop/aclnn_upsample_nearest_exact2d_backward.h"
#include "aclnnop/aclnn_upsample_nearest_exact3d.h"
#include "aclnnop/aclnn_upsample_nearest_exact3d_backward.h"
#include "aclnnop/aclnn_upsample_trilinear_3d.h"
#include "aclnnop/aclnn_upsample_trilinear_3d_backward.h"
#include "harness/call.h"
#include "harness/extremes.h"
#include "movement/reference.h"
#include "resampling/resize_call.h"

namespace foothill::test {
namespace {

ResizeCall DrawResize(Call& c, ResizeMode mode, int sides, bool is_gradient) {
  c.Rounds(20);
  ResizeCall call = {mode, is_gradient, c.FilledShape(2 + sides, 2 + sides)};
  if (c.round() == 9) call.original[c.Below(2)] = 0;
  call.DrawSides(c);
  return call;
}

Argument& ResizedData(Call& c, const char* name, const DTypes& dtypes, const Shape& shape) {
  const aclDataType dtype = c.DType(dtypes);
  auto& data = c.In(name, dtype, shape, dtype == ACL_UINT8 ? AnyBits() : Uniform(-9, 9));
  // Sums of the largest numbers overflow in PyTorch too.
  data.WithSpecials(OneOf({kInf, -kInf, kNan, -0.0, 1e-40}));
  return data.WithExtremes(ExtremeFactors()).RefusesAllBut(dtypes).ChannelsFirst();
}

void ExpectUpsampled(Call& c, ResizeCall call) {
  const DTypes images = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE, ACL_UINT8};
  const size_t rank = call.original.size();
  auto& self = call.IsNearest() ? AnySelf(c, call.original).ChannelsFirst()
                                : ResizedData(c, rank == 5 ? "input" : "self",
                                              rank == 4 ? images : kReals, call.original);
  Shape flat = call.original;
  flat.back() = 0;
  self.RefusesShapes({{1, 1}, Shape(rank + 1, 1), flat});
  call.DeclareOutputSize(c);
  call.DeclareOptions(c);
  auto& out = OutLike(c, self, call.resized).ChannelsFirst();
  if (!c.Run()) return;
  call.IsNearest() ? call.ExpectCopies(out, self) : call.ExpectSums(out, self);
}

void ExpectUpsampleGradient(Call& c, ResizeCall call) {
  auto& gradient = ResizedData(c, "gradOutput", kReals, call.resized).Tied();
  call.DeclareOutputSize(c);
  Shape flat = call.original;
  flat.back() = 0;
  c.Integers("inputSize", call.original).RefusesShapes({{1, 1}, Shape(flat.size(), -1), flat});
  call.DeclareOptions(c);
  auto& out = c.Out("gradInput", gradient.dtype, call.original).RefusesAllBut({gradient.dtype});
  out.ExactShape().ChannelsFirst();
  if (c.Run()) call.ExpectSums(out, gradient);
}

void UpsampleRow(Call& c, ResizeMode mode, int sides) {
  ExpectUpsampled(c, DrawResize(c, mode, sides, false));
}
void UpsampleGradientRow(Call& c, ResizeMode mode, int sides) {
  ExpectUpsampleGradient(c, DrawResize(c, mode, sides, true));
}

OP_TEST(aclnnUpsampleNearest1dV2) { UpsampleRow(c, ResizeMode::kNearest, 1); }
OP_TEST(aclnnUpsampleNearest1dBackward) { UpsampleGradientRow(c, ResizeMode::kNearest, 1); }
OP_TEST(aclnnUpsampleNearest2dV2) { UpsampleRow(c, ResizeMode::kNearest, 2); }
OP_TEST(aclnnUpsampleNearest2dBackward) { UpsampleGradientRow(c, ResizeMode::kNearest, 2); }
OP_TEST(aclnnUpsampleNearest3d) { UpsampleRow(c, ResizeMode::kNearest, 3); }
OP_TEST(aclnnUpsampleNearest3dBackward) { UpsampleGradientRow(c, ResizeMode::kNearest, 3); }
OP_TEST(aclnnUpsampleNearestExact1d) { UpsampleRow(c, ResizeMode::kNearestExact, 1); }
OP_TEST(aclnnUpsampleNearestExact1dBackward) {
  UpsampleGradientRow(c, ResizeMode::kNearestExact, 1);
}
OP_TEST(aclnnUpsampleNearestExact2d) { UpsampleRow(c, ResizeMode::kNearestExact, 2); }
OP_TEST(aclnnUpsampleNearestExact2dBackward) {
  UpsampleGradientRow(c, ResizeMode::kNearestExact, 2);
}
OP_TEST(aclnnUpsampleNearestExact3d) { UpsampleRow(c, ResizeMode::kNearestExact, 3); }
OP_TEST(aclnnUpsampleNearestExact3dBackward) {
  UpsampleGradientRow(c, ResizeMode::kNearestExact, 3);
}
OP_TEST(aclnnUpsampleLinear1d) { UpsampleRow(c, ResizeMode::kLinear, 1); }
OP_TEST(aclnnUpsampleLinear1dBackward) { UpsampleGradientRow(c, ResizeMode::kLinear, 1); }
OP_TEST(aclnnUpsampleBilinear2d) { UpsampleRow(c, ResizeMode::kLinear, 2); }
OP_TEST(aclnnUpsampleBilinear2dBackwardV2) { UpsampleGradientRow(c, ResizeMode::kLinear, 2); }
OP_TEST(aclnnUpsampleTrilinear3d) { UpsampleRow(c, ResizeMode::kLinear, 3); }
OP_TEST(aclnnUpsampleTrilinear3dBackward) { UpsampleGradientRow(c, ResizeMode::kLinear, 3); }
OP_TEST(aclnnUpsampleBicubic2d) { UpsampleRow(c, ResizeMode::kCubic, 2); }
OP_TEST(aclnnUpsampleBicubic2dBackward) { UpsampleGradientRow(c, ResizeMode::kCubic, 2); }
OP_TEST(aclnnUpsampleBilinear2dAA) { UpsampleRow(c, ResizeMode::kAntialiasedLinear, 2); }
OP_TEST(aclnnUpsampleBilinear2dAABackward) {
  UpsampleGradientRow(c, ResizeMode::kAntialiasedLinear, 2);
}
OP_TEST(aclnnUpsampleBicubic2dAA) { UpsampleRow(c, ResizeMode::kAntialiasedCubic, 2); }
OP_TEST(aclnnUpsampleBicubic2dAAGrad) { UpsampleGradientRow(c, ResizeMode::kAntialiasedCubic, 2); }

// Sums that span several tiles, long gaps between them, and scales that do not fit the sizes.
ResizeCall SteepResize(Call& c, ResizeMode mode, bool is_gradient) {
  const ResizeCall calls[] = {{mode, is_gradient, {1, 2, 20, 1500}, {1, 2, 20, 3}, {0, 0}},
                              {mode, is_gradient, {1, 2, 20, 2}, {1, 2, 20, 1300}, {0, 0}},
                              {mode, is_gradient, {1, 1, 50, 1100}, {1, 1, 2, 1100}, {0, 0}},
                              {mode, is_gradient, {1, 1, 2, 1100}, {1, 1, 50, 1100}, {0, 0}},
                              {mode, is_gradient, {2, 1, 9, 30}, {2, 1, 40, 11}, {0.5, 8}},
                              {mode, is_gradient, {2, 1, 9, 30}, {2, 1, 4, 50}, {kInf, kNan}}};
  c.Rounds(std::size(calls));
  return calls[c.round() % std::size(calls)];
}

OP_EXAMPLE(aclnnUpsampleBicubic2d, Steep) {
  ExpectUpsampled(c, SteepResize(c, ResizeMode::kCubic, false));
}
OP_EXAMPLE(aclnnUpsampleBicubic2dBackward, Steep) {
  ExpectUpsampleGradient(c, SteepResize(c, ResizeMode::kCubic, true));
}
OP_EXAMPLE(aclnnUpsampleBilinear2dAA, Steep) {
  ExpectUpsampled(c, SteepResize(c, ResizeMode::kAntialiasedLinear, false));
}
OP_EXAMPLE(aclnnUpsampleBilinear2dAABackward, Steep) {
  ExpectUpsampleGradient(c, SteepResize(c, ResizeMode::kAntialiasedLinear, true));
}

OP_TEST(aclnnResize) {
  const bool is_nearest = c.Chance(0.5);
  ResizeCall call = DrawResize(c, is_nearest ? ResizeMode::kRatio : ResizeMode::kLinear, 2, false);
  call.scales = {0, 0};
  auto& self = ResizedData(c, "self", kReals, call.original).RefusesShapes({{1, 1, 1}});
  // The last scale leads to a size that is not an integer.
  auto& scales = c.Floats("scales", {1, 1, static_cast<Real>(call.resized[2]) / call.original[2],
                                     (call.resized[3] + c.Pick({0.3L, -0.3L})) / call.original[3]});
  auto& mode = c.Text("mode", is_nearest ? "nearest" : "bilinear");
  c.Refuses("scales", [&] { scales.scalars.pop_back(); });
  c.Refuses("scales", [&] { scales.scalars[1] = 2; });
  c.Refuses("scales", [&] { scales.scalars[2] = kNan; });
  c.Refuses("mode", [&] { mode.text = "bicubic"; });
  auto& out = c.Out("out", self.dtype, call.resized).RefusesAllBut({self.dtype}).ChannelsFirst();
  if (!c.Run()) return;
  is_nearest ? call.ExpectCopies(out, self) : call.ExpectSums(out, self);
}

}  // namespace
}  // namespace foothill::test
