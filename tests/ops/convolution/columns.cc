#include <algorithm>

#include "aclnnop/aclnn_im2col_backward.h"
#include "movement/reference.h"
#include "padding/folding.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnIm2colBackward) {
  c.Rounds(60);
  Shape image = c.large() ? Shape{3, 90, 101} : c.FilledShape(3, 4);
  if (c.round() == 9) image[0] = 0;
  const Shape sizes(image.end() - 2, image.end());
  Shape kernel, dilation, padding, stride, places;
  for (const int64_t size : sizes) {
    const int64_t far = c.Chance(0.2) ? c.Pick({7, 1000000}) : 0;
    const int64_t room = size + 2 * padding.emplace_back(far + c.Below(3)) - 1;
    const int64_t gap = dilation.emplace_back(c.Length(3));
    // Some kernels have more taps than places.
    const int64_t most = room / gap + 1;
    const int64_t taps = kernel.emplace_back(
        most <= 12 && c.Chance(0.5) ? c.Between(1, most) : std::min(c.Between(1, 4), most));
    places.push_back((room - gap * (taps - 1)) / stride.emplace_back(far + c.Length(4)) + 1);
  }
  Shape shape(image.begin(), image.end() - 1);
  shape.end()[-2] *= Count(kernel);
  shape.back() = Count(places);
  auto& self = FoldedTerms(c, "self", AllDTypes(), shape).RefusesShapes({{5}, {1, 1, 1, 1}});
  c.Integers("outputSize", sizes).RefusesShapes({{1}, {-1, 1}});
  c.Integers("kernelSize", kernel).RefusesShapes({{1}, {0, 1}});
  c.Integers("dilation", dilation).RefusesShapes({{1, 1, 1}, {1, 0}});
  c.Integers("padding", padding).RefusesShapes({{}, {-1, 0}, {INT64_MAX, 0}});
  c.Integers("stride", stride).RefusesShapes({{1}, {0, 1}});
  auto& out = OutLike(c, self, image).ChannelsFirst();
  if (!c.Run()) return;
  Shape targets(self.count());
  const int64_t taps = Count(kernel);
  for (int64_t i = 0; i < std::ssize(targets); ++i) {
    const int64_t place = i % shape.back();
    const int64_t row = i / shape.back();
    const int64_t y =
        place / places[1] * stride[0] + row % taps / kernel[1] * dilation[0] - padding[0];
    const int64_t x = place % places[1] * stride[1] + row % kernel[1] * dilation[1] - padding[1];
    const bool inside = y >= 0 && y < sizes[0] && x >= 0 && x < sizes[1];
    targets[i] = inside ? (row / taps * sizes[0] + y) * sizes[1] + x : -1;
  }
  ExpectFolded(out, self, targets);
}

}  // namespace
}  // namespace foothill::test
