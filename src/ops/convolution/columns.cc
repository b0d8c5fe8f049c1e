// Images as matrices with a column for each window, and back.

#include <algorithm>
#include <array>
#include <utility>

#include "aclnnop/aclnn_im2col.h"
#include "aclnnop/aclnn_im2col_backward.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/movement/windows.h"
#include "plan/complex.h"

namespace foothill::movement {
namespace {

using ImageWindows = std::array<Window, 2>;

Status ReadImageWindows(const IntArray& kernel, const IntArray& dilation, const IntArray& padding,
                        const IntArray& stride, ImageWindows* windows) {
  FOOTHILL_TRY(CheckValues(kernel, 2, 1));
  FOOTHILL_TRY(CheckValues(dilation, 2, 1));
  FOOTHILL_TRY(CheckValues(padding, 2, 0));
  FOOTHILL_TRY(CheckValues(stride, 2, 1));
  for (const int i : {0, 1}) (*windows)[i] = {kernel[i], dilation[i], padding[i], stride[i]};
  return {};
}

// Checks that `columns` has the dtype of `image`, and the elements of its view from Unfold.
Status CheckColumns(const View& columns, const View& image, const Shape& parts) {
  const int channels = parts.rank - 5;
  Shape shape = image.shape.Without(channels + 2);
  shape.sizes[channels + 1] = parts[channels + 3];
  FOOTHILL_TRY(CheckedMulAdd("kernelSize", parts[channels + 1], 0, &shape.sizes[channels]));
  FOOTHILL_TRY(CheckedMulAdd("kernelSize", parts[channels + 2], 0, &shape.sizes[channels]));
  FOOTHILL_TRY(CheckedMulAdd("padding", parts[channels + 4], 0, &shape.sizes[channels + 1]));
  return CheckResult(columns, image, shape, "which has a column for each window");
}

// Cuts the taps and the places of the windows along one side into layers, within which no two meet
// in an element. A layer is either a run of taps or every so many places, whichever makes fewer.
class WindowLayers {
 public:
  // The views that it cuts come from Unfold, and have the taps on `axis`.
  WindowLayers(const Window& window, const Shape& parts, int axis) : axis_(axis) {
    const int64_t places = parts[axis + 2];
    const int64_t apart = std::min(places, (window.size - 1) * window.dilation / window.stride + 1);
    taps_ = (window.stride - 1) / window.dilation + 1;
    count_ = (window.size - 1) / taps_ + 1;
    if (apart >= count_) return;
    taps_ = 0;
    count_ = apart;
  }

  int64_t count() const { return count_; }

  View Of(const View& view, int64_t layer) const {
    if (taps_ > 0) {
      return view.Narrow(axis_, layer * taps_, std::min(taps_, view.shape[axis_] - layer * taps_));
    }
    return view.Slice(axis_ + 2, layer, (view.shape[axis_ + 2] - layer - 1) / count_ + 1, count_);
  }

 private:
  int axis_;
  int64_t taps_;  // in a layer, or 0 if the places are cut
  int64_t count_;
};

// Adds `terms` to `sums`, a view from Unfold of zeros, which has their shape.
Status AddToWindows(PlanBuilder& plan, const ImageWindows& windows, View terms, View sums) {
  const WindowLayers down(windows[0], sums.shape, sums.shape.rank - 4);
  const WindowLayers across(windows[1], sums.shape, sums.shape.rank - 3);
  const bool is_logical = sums.dtype == DType::kBool;
  if (IsComplex(sums)) {
    terms = PairsOf(terms);
    sums = PairsOf(sums);
  }
  for (int64_t i = 0; i < down.count(); ++i) {
    for (int64_t j = 0; j < across.count(); ++j) {
      const View from = across.Of(down.Of(terms, i), j);
      const View to = across.Of(down.Of(sums, i), j);
      if (i == 0 && j == 0 && !is_logical) {
        plan.Add(Copy{}, {from}, {to});
        continue;
      }
      Program p(to.dtype, is_logical ? DType::kBool : ComputeTypeOf(to.dtype));
      const Value sum = p.Load(to);
      const Value term = p.Load(from);
      FOOTHILL_TRY(plan.Map(p, is_logical ? sum | term : sum + term, to));
    }
  }
  return {};
}

// Sums in an image that has room for the padding, and float32 in place of a 16-bit float.
Status PlanCol2im(PlanBuilder& plan, const View& self, ImageWindows windows, const View& out) {
  const int down = out.shape.rank - 2;
  Shape padded = out.shape;
  for (const int i : {0, 1}) {
    padded.sizes[down + i] = std::exchange(windows[i].padding, 0);
    FOOTHILL_TRY(CheckedMulAdd("padding", 2, out.shape[down + i], &padded.sizes[down + i]));
  }
  const DType sum_type = kFloatTypes.Contains(out.dtype) ? DType::kFloat : out.dtype;
  const bool direct = padded == out.shape && sum_type == out.dtype;
  View sums = out;
  if (!direct) FOOTHILL_TRY(plan.AddTemporary(out.name, sum_type, padded, &sums));
  View unfolded;
  FOOTHILL_TRY(Unfold(plan, sums, windows, Scalar::Integer(0), &unfolded));
  FOOTHILL_TRY(CheckColumns(self, out, unfolded.shape));
  if (out.Empty()) return {};
  plan.Add(Fill{}, {}, {sums});
  FOOTHILL_TRY(AddToWindows(plan, windows, *self.Reshape(unfolded.shape), unfolded));
  if (direct) return {};
  for (const int axis : {down, down + 1}) {
    sums = sums.Narrow(axis, (padded[axis] - out.shape[axis]) / 2, out.shape[axis]);
  }
  plan.Add(Copy{}, {sums}, {out});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnIm2col, In(self, kAnyType, kChannelsFirst), Ints(kernelSize), Ints(dilation),
                  Ints(padding), Ints(stride), Out(out, kAnyType, kChannelsFirst)) {
  ImageWindows windows;
  FOOTHILL_TRY(ReadImageWindows(kernelSize, dilation, padding, stride, &windows));
  FOOTHILL_TRY(CheckRank(self, 3, 4));
  View unfolded;
  FOOTHILL_TRY(Unfold(plan, self, windows, Scalar::Integer(0), &unfolded));
  FOOTHILL_TRY(CheckColumns(out, self, unfolded.shape));
  if (!out.Empty()) plan.Add(Copy{}, {unfolded}, {*out.Reshape(unfolded.shape)});
  return {};
}

FOOTHILL_OPERATOR(aclnnIm2colBackward, In(self, kAnyType, kChannelsFirst), Ints(outputSize),
                  Ints(kernelSize), Ints(dilation), Ints(padding), Ints(stride),
                  Out(out, kAnyType, kChannelsFirst)) {
  ImageWindows windows;
  FOOTHILL_TRY(ReadImageWindows(kernelSize, dilation, padding, stride, &windows));
  FOOTHILL_TRY(CheckValues(outputSize, 2, 0));
  FOOTHILL_TRY(CheckRank(self, 2, 3));
  const int channels = self.shape.rank - 2;
  Shape shape = self.Unsqueeze(channels + 1).shape;
  shape.sizes[channels] = shape[channels] / kernelSize[0] / kernelSize[1];
  std::ranges::copy(outputSize, shape.sizes.begin() + channels + 1);
  FOOTHILL_TRY(CheckResult(out, self, shape, "an image of outputSize for the columns of self"));
  return PlanCol2im(plan, self, windows, out);
}

}  // namespace foothill::movement
