// Images as matrices with a column for each window, and back.

#include <algorithm>
#include <array>
#include <vector>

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

// An image with room for the windows' padding.
struct PaddedImage {
  PaddedImage(const Shape& image, const ImageWindows& windows) : shape(image) {
    corner.rank = image.rank;
    for (const int i : {0, 1}) {
      corner.sizes[image.rank - 2 + i] = windows[i].padding;
      shape.sizes[image.rank - 2 + i] += 2 * windows[i].padding;
    }
  }

  // Whether it has padding, and the windows leave most of it unread.
  bool IsWasteful(const Shape& parts) const {
    const auto product = [](const Shape& its, int axes) {
      double count = 1;
      for (int axis = its.rank - axes; axis < its.rank; ++axis)
        count *= static_cast<double>(its[axis]);
      return count;
    };
    return corner != Shape{corner.rank} && product(shape, 2) > 4 * product(parts, 4);
  }

  Shape shape;
  Shape corner;
};

// One tap at a run of places, or a run of taps at one place, none of which lies in the padding.
struct Crossing {
  std::array<int64_t, 2> firsts;  // the tap and the place
  std::array<int64_t, 2> counts;
  int64_t element;
  int64_t step;
};

std::vector<Crossing> FindCrossings(const Window& window, int64_t places, int64_t length) {
  const std::array sizes = {window.size, places};
  const std::array steps = {window.dilation, window.stride};
  const int fixed = window.size <= places ? 0 : 1;
  const int64_t step = steps[1 - fixed];
  std::vector<Crossing> crossings;
  for (int64_t i = 0; i < sizes[fixed]; ++i) {
    const int64_t start = i * steps[fixed] - window.padding;
    const auto before = [&](int64_t bound) {
      return CountBefore(bound, start, step, sizes[1 - fixed]);
    };
    const int64_t first = before(0);
    if (first == before(length)) continue;
    Crossing crossing = {{i, i}, {1, 1}, start + first * step, step};
    crossing.firsts[1 - fixed] = first;
    crossing.counts[1 - fixed] = before(length) - first;
    crossings.push_back(crossing);
  }
  return crossings;
}

// Calls join(part of the windows, the elements of the image under it) for all that is no padding.
template <class Join>
Status ForEachCrossing(const View& parts, const View& image, const ImageWindows& windows,
                       const Join& join) {
  const int down = image.shape.rank - 2;
  const auto find = [&](int i) {
    return FindCrossings(windows[i], parts.shape[down + 2 + i], image.shape[down + i]);
  };
  const std::vector<Crossing> columns = find(1);
  for (const Crossing& row : find(0)) {
    for (const Crossing& column : columns) {
      View part = parts;
      View under = image;
      for (const int i : {0, 1}) {
        const Crossing& its = i == 0 ? row : column;
        part = part.Narrow(down + i, its.firsts[0], its.counts[0])
                   .Narrow(down + 2 + i, its.firsts[1], its.counts[1]);
        under = under.Slice(down + i, its.element, its.counts[0] * its.counts[1], its.step);
      }
      FOOTHILL_TRY(join(*part.Transpose(down + 1, down + 2).Reshape(under.shape), under));
    }
  }
  return {};
}

Status AddTo(PlanBuilder& plan, View terms, View sums) {
  const bool is_logical = sums.dtype == DType::kBool;
  if (IsComplex(sums)) {
    terms = PairsOf(terms);
    sums = PairsOf(sums);
  }
  Program p(sums.dtype, is_logical ? DType::kBool : ComputeTypeOf(sums.dtype));
  const Value sum = p.Load(sums);
  const Value term = p.Load(terms);
  return plan.Map(p, is_logical ? sum | term : sum + term, sums);
}

// Adds `terms` to `sums`, a view from Unfold of zeros, which has their shape.
Status AddToWindows(PlanBuilder& plan, const ImageWindows& windows, const View& terms,
                    const View& sums) {
  const WindowLayers down(windows[0], sums.shape, sums.shape.rank - 4);
  const WindowLayers across(windows[1], sums.shape, sums.shape.rank - 3);
  for (int64_t i = 0; i < down.count(); ++i) {
    for (int64_t j = 0; j < across.count(); ++j) {
      const View from = across.Of(down.Of(terms, i), j);
      const View to = across.Of(down.Of(sums, i), j);
      if (i == 0 && j == 0 && sums.dtype != DType::kBool) {
        plan.Add(Copy{}, {from}, {to});
      } else {
        FOOTHILL_TRY(AddTo(plan, from, to));
      }
    }
  }
  return {};
}

// As a rule, it sums in an image that has room for the padding. That has float32 in place of a
// 16-bit float.
Status PlanCol2im(PlanBuilder& plan, const View& self, const ImageWindows& windows,
                  const View& out) {
  Shape parts;
  FOOTHILL_TRY(MeasureWindows(out, windows, &parts));
  FOOTHILL_TRY(CheckColumns(self, out, parts));
  if (out.Empty()) return {};
  const View terms = *self.Reshape(parts);
  const PaddedImage padded(out.shape, windows);
  const bool skips_padding = padded.IsWasteful(parts);
  const Shape& shape = skips_padding ? out.shape : padded.shape;
  const DType sum_type = kFloatTypes.Contains(out.dtype) ? DType::kFloat : out.dtype;
  const bool direct = shape == out.shape && sum_type == out.dtype;
  View sums = out;
  if (!direct) FOOTHILL_TRY(plan.AddTemporary(out.name, sum_type, shape, &sums));
  plan.Add(Fill{}, {}, {sums});
  const auto add = [&](const View& from, const View& to) { return AddTo(plan, from, to); };
  FOOTHILL_TRY(skips_padding ? ForEachCrossing(terms, sums, windows, add)
                             : AddToWindows(plan, windows, terms, Unfold(sums, windows, parts)));
  if (direct) return {};
  for (const int axis : {shape.rank - 2, shape.rank - 1}) {
    sums = sums.Narrow(axis, (shape[axis] - out.shape[axis]) / 2, out.shape[axis]);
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
  Shape parts;
  FOOTHILL_TRY(MeasureWindows(self, windows, &parts));
  FOOTHILL_TRY(CheckColumns(out, self, parts));
  if (out.Empty()) return {};
  const View columns = *out.Reshape(parts);
  const PaddedImage padded(self.shape, windows);
  if (padded.IsWasteful(parts)) {
    plan.Add(Fill{}, {}, {out});
    return ForEachCrossing(columns, self, windows, [&](const View& to, const View& from) {
      plan.Add(Copy{}, {from}, {to});
      return Status();
    });
  }
  View image = self;
  if (padded.shape != self.shape) {
    FOOTHILL_TRY(plan.AddTemporary(self.name, self.dtype, padded.shape, &image));
    AddPadded(plan, self, padded.corner, Scalar::Integer(0), image);
  }
  plan.Add(Copy{}, {Unfold(image, windows, parts)}, {columns});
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
