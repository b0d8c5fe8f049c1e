#include <cmath>

#include "aclnnop/aclnn_nll_loss.h"
#include "aclnnop/aclnn_nll_loss2d.h"
#include "aclnnop/aclnn_nll_loss2d_backward.h"
#include "aclnnop/aclnn_nll_loss_backward.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

// The arguments that the loss and its gradient share.
struct NllCall {
  // Draws the sizes, so that the gradient can declare an argument before the others.
  NllCall(Call& c, bool of_images)
      : shape(of_images ? c.AnyShape(4, 4) : c.AnyShape(1, 2)),
        dtype(c.DType(kReals)),
        reduction(c.Between(0, 2)),
        is_batch(shape.size() > 1) {
    c.Rounds(80, 3);
    if (c.large() && c.round() == 0) shape = of_images ? Shape{3, 2, 130, 127} : Shape{50000, 3};
    shape[is_batch ? 1 : 0] = std::max<int64_t>(classes(), 1);
    batch = ReducedShape(shape, {is_batch ? 1 : 0}, false);
    area = of_images ? shape[2] * shape[3] : 1;
    ignored = c.Pick({int64_t{-100}, c.Below(classes()), classes() + 1});
    loss = is_batch && reduction == 0 ? batch : c.Pick({Shape{}, Shape{1}});
  }

  void Declare(Call& c) {
    // A product of extremes overflows, as in PyTorch.
    self = &c.In("self", dtype, shape, Uniform(-9, 1)).RefusesShapes({{}, {1, 1, classes()}});
    self->WithSpecials(OneOf({-kInf, kNan, 0})).WithExtremes(OneOf({-1e-40, -1e-7, -30}));
    if (shape.size() == 4) self->ChannelsFirst();
    const bool fits_a_byte = ignored >= 0 && classes() < 255;
    const aclDataType index = c.Pick({ACL_INT64, ACL_INT32, fits_a_byte ? ACL_UINT8 : ACL_INT64});
    const Distribution targets = Mix(Uniform(0, classes()), OneOf({static_cast<double>(ignored)}),
                                     c.Pick({0.0, 0.2, 0.2, 0.2, 1.0}));
    target = &c.In("target", index, is_batch ? batch : c.Pick({Shape{}, Shape{1}}), targets);
    target->RefusesDTypes({ACL_FLOAT}).RefusesShapes({{samples() + 1}, {samples(), 1}});
    weight = &c.In("weight", dtype, {classes()}, Uniform(0.25, 2)).Tied().RefusesAllBut({dtype});
    weight->WithExtremes(OneOf({1e-3, 1}));
    c.Value("reduction", reduction).Refuses({-1, 3});
    c.Value("ignoreIndex", ignored);
  }

  int64_t classes() const { return shape[is_batch ? 1 : 0]; }
  int64_t samples() const { return Count(batch); }
  int64_t PlaceOf(int64_t sample, int64_t its_class) const {
    return (sample / area * classes() + its_class) * area + sample % area;
  }
  int64_t TargetOf(int64_t sample) const { return static_cast<int64_t>((*target)[sample]); }

  Shape shape;
  aclDataType dtype;
  int64_t reduction;
  bool is_batch;
  Shape batch;
  int64_t area = 1;
  int64_t ignored = 0;
  Shape loss;
  Argument* self = nullptr;
  Argument* target = nullptr;
  Argument* weight = nullptr;
};

void NllLossCall(Call& c, bool of_images) {
  NllCall nll(c, of_images);
  nll.Declare(c);
  auto& out = c.Out("out", nll.dtype, nll.loss).RefusesAllBut({nll.dtype});
  auto& total = c.Out("totalWeight", nll.dtype, {}).RefusesAllBut({nll.dtype});
  if (!c.Run()) return;

  const bool reduces = !nll.is_batch || nll.reduction != 0;
  Real sum = 0, size = 0, weights = 0;
  for (int64_t n = 0; n < nll.samples(); ++n) {
    const int64_t target = nll.TargetOf(n);
    const Real weight = target == nll.ignored ? 0 : (*nll.weight)[target];
    const Real term = target == nll.ignored ? 0 : -(*nll.self)[nll.PlaceOf(n, target)] * weight;
    if (!reduces) ExpectNear(out, n, nll.dtype, term, kRounded);
    sum += term;
    size += std::fabs(term);
    weights += weight;
  }
  if (!reduces) return total.Expect(0, 0);
  const aclDataType working = Working(nll.dtype);
  const Real unit = working == ACL_DOUBLE ? 0x1p-48 : 0x1p-20;
  const Real divisor = nll.reduction == 1 ? weights : 1;
  const Real error = (3 * unit * size + nll.samples() * Ulp(working, 0)) / divisor;
  out.ExpectUlps(0, sum / divisor, 0.51, std::isfinite(error) ? static_cast<double>(error) : 0);
  total.ExpectUlps(0, weights, 0.51, static_cast<double>(unit * weights));
}
OP_TEST(aclnnNLLLoss) { NllLossCall(c, false); }
OP_TEST(aclnnNLLLoss2d) { NllLossCall(c, true); }

void NllGradientCall(Call& c, bool of_images) {
  NllCall nll(c, of_images);
  auto& grad = c.In("gradOutput", nll.dtype, nll.loss, Uniform(-9, 9)).Tied();
  grad.WithSpecials(OneOf({kInf, kNan, 0})).WithExtremes(OneOf({1e-7, 30}));
  nll.Declare(c);
  auto& total = c.In("totalWeight", nll.dtype, {}, Uniform(0.5, 99)).Tied();
  total.WithSpecials(OneOf({0})).WithExtremes(OneOf({1e-2, 6e4})).RefusesAllBut({nll.dtype});
  auto& out = c.Out("gradInput", nll.dtype, nll.shape).RefusesAllBut({nll.dtype}).ExactShape();
  if (of_images) out.ChannelsFirst();
  if (!c.Run()) return;
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    const int64_t n = i / nll.area / nll.classes() * nll.area + i % nll.area;
    const int64_t target = nll.TargetOf(n);
    if (target == nll.ignored || i != nll.PlaceOf(n, target)) {
      out.Expect(i, 0);
      continue;
    }
    const Real factor = grad[nll.reduction == 0 ? n : 0] / (nll.reduction == 1 ? total[0] : 1);
    ExpectNear(out, i, nll.dtype, -factor * (*nll.weight)[target], 1.5);
  }
}
OP_TEST(aclnnNLLLossBackward) { NllGradientCall(c, false); }
OP_TEST(aclnnNLLLoss2dBackward) { NllGradientCall(c, true); }

}  // namespace
}  // namespace foothill::test
