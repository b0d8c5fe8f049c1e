// The operators whose results follow from shapes and plain values alone.

#include <algorithm>
#include <numeric>

#include "aclnnop/aclnn_channel_shuffle.h"
#include "aclnnop/aclnn_constant_pad_nd.h"
#include "aclnnop/aclnn_flip.h"
#include "aclnnop/aclnn_im2col.h"
#include "aclnnop/aclnn_permute.h"
#include "aclnnop/aclnn_reflection_pad1d.h"
#include "aclnnop/aclnn_repeat.h"
#include "aclnnop/aclnn_repeat_interleave.h"
#include "aclnnop/aclnn_roll.h"
#include "aclnnop/aclnn_slice.h"
#include "aclnnop/aclnn_slice_v2.h"
#include "aclnnop/aclnn_stack.h"
#include "aclnnop/aclnn_tril.h"
#include "aclnnop/aclnn_triu.h"
#include "aclnnop/aclnn_upsample_nearest_2d.h"
#include "movement/reference.h"

namespace foothill::test {
namespace {

// Sometimes of rank 8 with no axis of length 1, which leaves no room for a further axis.
Shape OftenFull(Call& c) { return !c.large() && c.round() % 5 == 4 ? Shape(8, 2) : c.AnyShape(); }

// For an operator that makes its input several times larger.
Shape Shrunk(const Call& c, Shape shape) {
  if (c.large()) shape[0] = shape[0] / 4 + 1;
  return shape;
}

OP_TEST(aclnnPermute) {
  auto& self = AnySelf(c, OftenFull(c));
  const int64_t rank = self.rank();
  Shape axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  for (int64_t i = 1; i < rank; ++i) std::swap(axes[i], axes[c.Below(i + 1)]);
  auto& dims = c.Integers("dims", axes).RefusesShapes({Shape(rank + 1)});
  if (rank > 1) dims.RefusesShapes({Shape(rank + 1), Shape(rank), Shape(rank, rank)});
  Shape shape;
  for (const int64_t axis : axes) shape.push_back(self.shape[axis]);
  for (int64_t& dim : dims.shape) dim -= c.Pick({int64_t{0}, rank});
  auto& out = OutLike(c, self, shape);
  if (!c.Run()) return;
  Shape from(rank);
  ExpectMoved(out, self, [&](Shape& index) {
    for (int64_t i = 0; i < rank; ++i) from[axes[i]] = index[i];
    return Ravel(self.shape, from);
  });
}

OP_TEST(aclnnSlice) {
  auto& self = AnySelf(c, c.AnyShape(1)).RefusesShapes({{}});
  const int64_t axis = c.Dim("dim", self.rank());
  const int64_t length = self.shape[axis];
  const auto bound = [&](int64_t far) {
    return c.large() || c.Chance(0.4) ? far : c.Between(-length - 2, length + 2);
  };
  const int64_t start = bound(INT64_MIN);
  const int64_t end = bound(INT64_MAX);
  const int64_t step = c.large() ? 2 : c.Pick<int64_t>({1, 1, 2, 3, INT64_MAX});
  c.Value("start", start);
  c.Value("end", end);
  c.Value("step", step).Refuses({0, -1});
  Shape taken;
  for (int64_t i = 0; i < length; ++i) {
    const bool inside = (start < 0 ? i - length : i) >= start && (end < 0 ? i - length : i) < end;
    if (inside && (taken.empty() || i - taken.back() == step)) taken.push_back(i);
  }
  Shape shape = self.shape;
  shape[axis] = std::ssize(taken);
  auto& out = OutLike(c, self, shape);
  if (shape[axis] == 0) out.Lenient();
  if (!c.Run()) return;
  ExpectMoved(out, self, [&](Shape& index) {
    index[axis] = taken[index[axis]];
    return Ravel(self.shape, index);
  });
}

OP_TEST(aclnnSliceV2) {
  auto& self = AnySelf(c, c.AnyShape());
  Shape shape = self.shape;
  Shape strides = DenseStrides(shape);
  Shape starts, ends, axes, steps;
  int64_t first = 0;
  for (int64_t axis = self.rank() - 1; axis >= 0; --axis) {
    if (c.Chance(0.3)) continue;
    const int64_t length = shape[axis];
    const int64_t start = c.Below(length / 2 + 1);
    const int64_t end = c.Between(length / 2, length);
    starts.push_back(c.Chance(0.5) ? start : start - length);
    ends.push_back(end == length ? INT64_MAX : c.Pick({end, end - length}));
    axes.push_back(c.Pick({axis, axis - self.rank()}));
    steps.push_back(c.Between(1, 3));
    shape[axis] = (end - start + steps.back() - 1) / steps.back();
    first += start * strides[axis];
    strides[axis] *= steps.back();
  }
  const Shape longer(axes.size() + 1, 1);
  c.Integers("starts", starts).RefusesShapes({longer});
  c.Integers("ends", ends).RefusesShapes({longer});
  auto& axes_array = c.Integers("axes", axes);
  if (axes.size() > 1) axes_array.RefusesShapes({Shape(axes.size()), Shape(axes.size(), 8)});
  auto& steps_array = c.Integers("steps", steps);
  if (!axes.empty()) steps_array.RefusesShapes({longer, Shape(axes.size())});
  auto& out = OutLike(c, self, shape);
  if (!c.Run()) return;
  int64_t i = 0;
  for (const int64_t offset : OffsetsOf(shape, strides))
    out.ExpectBits(i++, self.Bits(first + offset));
}

OP_TEST(aclnnFlip) {
  auto& self = AnySelf(c, OftenFull(c));
  const Shape shape = AtLeast1D(self.shape);
  const int64_t rank = std::ssize(shape);
  const Shape axes = c.round() == 7 ? Shape{} : c.Axes(rank);
  auto& dims = c.Integers("dims", axes).RefusesShapes({{rank}, {-rank - 1}, {0, -rank}});
  for (int64_t& dim : dims.shape) dim -= c.Pick({int64_t{0}, rank});
  auto& out = OutLike(c, self, self.shape);
  if (!c.Run()) return;
  ExpectMoved(out, self, [&](Shape& index) {
    for (const int64_t axis : axes) index[axis] = shape[axis] - 1 - index[axis];
    return Ravel(shape, index);
  });
}

OP_TEST(aclnnChannelShuffle) {
  const int64_t groups = c.Between(1, 3);
  Shape shape = c.round() % 5 == 4 ? Shape(8, 2) : Shrunk(c, c.AnyShape(3));
  shape[1] *= groups;
  auto& self = AnySelf(c, shape).ChannelsFirst().RefusesShapes({{2, groups}});
  auto& count = c.Value("groups", groups).Refuses({0, -1});
  if (shape[1] > 0) count.Refuses({0, -1, shape[1] + 1.0L});
  auto& out = OutLike(c, self, shape).ChannelsFirst();
  if (!c.Run()) return;
  ExpectMoved(out, self, [&](Shape& index) {
    index[1] = index[1] % groups * (shape[1] / groups) + index[1] / groups;
    return Ravel(shape, index);
  });
}

OP_TEST(aclnnStack) {
  Shape shape = Shrunk(c, c.AnyShape(0, 7));
  const aclDataType dtype = c.DType(kWithBool);
  std::vector<Argument*> items;
  c.List("tensors");
  for (int64_t count = c.large() ? 4 : c.Between(1, 5); count > 0; --count) {
    const aclDataType any = c.Rng::Pick(kWithBool);
    const bool converts = c.Chance(0.3) && Category(any) <= Category(dtype);
    items.push_back(
        &c.Item(converts ? any : dtype, shape, dtype == ACL_BOOL ? OneOf({0, 1}) : NearTies()));
    if (items.size() > 1) items.back()->ExactShape();
  }
  const int64_t axis = c.Dim("dim", std::ssize(shape) + 1);
  const int64_t run = Count({shape.begin() + axis, shape.end()});
  shape.insert(shape.begin() + axis, std::ssize(items));
  auto& out = c.Out("out", dtype, shape).ExactShape();
  if (IsInteger(dtype)) c.Refuses("out", [&] { items[0]->dtype = ACL_FLOAT; });
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    const Argument& item = *items[i / run % shape[axis]];
    out.Expect(i, Converted(item[i / run / shape[axis] * run + i % run], item.dtype, dtype));
  }
}

OP_TEST(aclnnRoll) {
  auto& self = AnySelf(c, OftenFull(c));
  const Shape shape = AtLeast1D(self.shape);
  const int64_t rank = std::ssize(shape);
  Shape dims(c.Pick({0, 1, 1, 2, 12}));
  Shape shifts(std::max<size_t>(dims.size(), 1));
  for (int64_t& dim : dims) dim = self.count() == 0 ? 99 : c.Between(-rank, rank - 1);
  for (int64_t& shift : shifts) shift = c.Pick({c.Between(-999, 999), INT64_MIN, INT64_MAX});
  c.Integers("shifts", shifts).RefusesShapes({{}, Shape(shifts.size() + 1)});
  c.Integers("dims", dims).RefusesShapes({Shape(shifts.size(), rank)});
  auto& out = OutLike(c, self, self.shape);
  if (!c.Run()) return;
  const auto back = [](int64_t i, int64_t shift, int64_t n) { return (i - shift % n + n) % n; };
  ExpectMoved(out, self, [&](Shape& index) {
    if (dims.empty()) return back(Ravel(shape, index), shifts[0], Count(shape));
    for (size_t i = 0; i < dims.size(); ++i) {
      const int64_t axis = dims[i] < 0 ? dims[i] + rank : dims[i];
      index[axis] = back(index[axis], shifts[i], shape[axis]);
    }
    return Ravel(shape, index);
  });
}

OP_TEST(aclnnRepeat) {
  auto& self = AnySelf(c, Shrunk(c, OftenFull(c)));
  Shape padded = self.shape;
  padded.insert(padded.begin(), std::min(c.Below(3), 8 - self.rank()), 1);
  Shape repeats(padded.size(), 1);
  for (int i = 0; i < 2 && !repeats.empty(); ++i)
    repeats[c.Below(std::ssize(repeats))] += c.Between(1, 2);
  if (c.round() == 9 && !repeats.empty()) repeats[0] = 0;
  Shape shape = padded;
  for (size_t axis = 0; axis < shape.size(); ++axis) shape[axis] *= repeats[axis];
  auto& array = c.Integers("repeats", repeats).RefusesShapes({Shape(9, 1), Shape(8, -1)});
  if (self.count() > 1) array.RefusesShapes({Shape(9, 1), Shape(8, -1), {}, Shape(8, INT64_MAX)});
  auto& out = OutLike(c, self, shape);
  if (!c.Run()) return;
  ExpectMoved(out, self, [&](Shape& index) {
    for (size_t axis = 0; axis < padded.size(); ++axis) index[axis] %= padded[axis];
    return Ravel(padded, index);
  });
}

void RepeatEachCall(Call& c, bool flattens) {
  auto& self = AnySelf(c, Shrunk(c, OftenFull(c)));
  const int64_t repeats = c.round() == 8 ? 0 : c.Pick({1, 2, 2, 3, 4, c.large() ? 4 : 9});
  c.Value("repeats", repeats).Refuses({-1});
  const int64_t axis = flattens ? 0 : c.Dim("dim", self.rank());
  const Shape source = flattens ? Shape{self.count()} : AtLeast1D(self.shape);
  Shape shape = source;
  shape[axis] *= repeats;
  c.Value("outputSize", shape[axis]).Refuses({shape[axis] + 1.0L, -1});
  auto& out = OutLike(c, self, shape);
  if (!c.Run()) return;
  ExpectMoved(out, self, [&](Shape& index) {
    index[axis] /= repeats;
    return Ravel(source, index);
  });
}

OP_TEST(aclnnRepeatInterleaveInt) { RepeatEachCall(c, true); }
OP_TEST(aclnnRepeatInterleaveIntWithDim) { RepeatEachCall(c, false); }

OP_TEST(aclnnUpsampleNearest2d) {
  c.Rounds(40, 2);
  auto& self = AnySelf(c, Shrunk(c, c.FilledShape(4, 4))).ChannelsFirst();
  self.RefusesShapes({{1, 1, 1}, {self.shape[0], self.shape[1], 0, 1}});
  if (c.round() == 9) self.shape[0] = 0;
  if (c.round() == 10) self.shape = {1, 2, 3, 2500};
  if (c.round() > 30) self.shape = {2, 9, c.Pick({3, 450}), c.Between(1, 5)};  // short rows
  Shape shape = self.shape;
  for (const int axis : {2, 3}) {
    shape[axis] =
        c.round() % 2 == 0 ? shape[axis] * c.Between(1, 3) : c.Between(1, 3 * shape[axis]);
  }
  c.Integers("outputSize", {shape[2], shape[3]}).RefusesShapes({{1}, {1, 0}, {1, 1, 1}});
  auto& out = OutLike(c, self, shape).ChannelsFirst();
  if (!c.Run()) return;
  ExpectMoved(out, self, [&](Shape& index) {
    for (const int axis : {2, 3}) index[axis] = index[axis] * self.shape[axis] / shape[axis];
    return Ravel(self.shape, index);
  });
}

void TriangleCall(Call& c, bool upper, bool in_place) {
  const Shape shape = c.large() && c.round() == 1 ? Shape{3, 5000, 4, 5} : c.AnyShape(2);
  c.Rounds(40, 2);
  auto& self = (in_place ? AnySelfRef(c, shape) : AnySelf(c, shape)).RefusesShapes({{}, {5}});
  const int64_t near = c.Between(-shape.end()[-2] - 1, shape.back() + 1);
  const int64_t diagonal =
      c.Chance(0.1) ? c.Pick({INT64_MIN, INT64_MAX}) : c.Pick({near, c.Between(-1, 1)});
  c.Value("diagonal", diagonal);
  auto& out = in_place ? self : OutLike(c, self, shape);
  if (!c.Run()) return;
  ExpectMoved(out, self, [&](Shape& index) {
    const int64_t above = index.back() - index.end()[-2];
    return (upper ? above >= diagonal : above <= diagonal) ? Ravel(shape, index) : -1;
  });
}

OP_TEST(aclnnTril) { TriangleCall(c, false, false); }
OP_TEST(aclnnInplaceTril) { TriangleCall(c, false, true); }
OP_TEST(aclnnTriu) { TriangleCall(c, true, false); }
OP_TEST(aclnnInplaceTriu) { TriangleCall(c, true, true); }

OP_TEST(aclnnConstantPadNd) {
  auto& self = AnySelf(c, OftenFull(c));
  Shape shape = self.shape;
  Shape corner(shape.size());
  Shape pad;
  const int64_t most = self.rank() > 3 ? 1 : 9;
  for (int64_t axis = self.rank() - 1; axis >= 0 && c.Chance(0.85); --axis) {
    corner[axis] = c.Between(-std::min<int64_t>(shape[axis], 2), most);
    const int64_t left = shape[axis] + std::min<int64_t>(corner[axis], 0);
    pad.insert(pad.end(), {corner[axis], c.Between(-std::min<int64_t>(left, 1), most)});
    shape[axis] += corner[axis] + pad.back();
  }
  c.Integers("pad", pad)
      .RefusesShapes(
          {{1}, Shape(2 * self.rank() + 2), {9999, -9999}, {INT64_MAX, 1}, {INT64_MIN, 0}});
  const bool adds = std::ranges::any_of(pad, [](int64_t width) { return width > 0; });
  if (!adds) c.Scalar("value", 1e300, ACL_DOUBLE);  // An unused value need not fit the dtype.
  const Element value = adds ? AnyValue(c, self.dtype) : Element();
  auto& out = OutLike(c, self, shape);
  if (!c.Run()) return;
  const auto source = [&](Shape& index) -> int64_t {
    for (int64_t axis = 0; axis < self.rank(); ++axis) {
      index[axis] -= corner[axis];
      if (index[axis] < 0 || index[axis] >= self.shape[axis]) return -1;
    }
    return Ravel(self.shape, index);
  };
  ExpectMoved(out, self, source, value);
}

OP_TEST(aclnnReflectionPad1d) {
  auto& self =
      AnySelf(c, Shrunk(c, c.FilledShape(2, 3))).ChannelsFirst().RefusesShapes({{5}, {1, 1, 1, 5}});
  if (c.round() == 9) self.shape[0] = 0;
  const int64_t width = self.shape.back();
  const int64_t left = c.Between(c.Chance(0.3) ? 2 - 2 * width : 0, width - 1);
  const int64_t right = c.Between(left < 0 || c.Chance(0.3) ? 1 - width - left : 0, width - 1);
  c.Integers("padding", {left, right})
      .RefusesShapes({{0}, {width, 0}, {0, width}, {-width, 0}, {INT64_MIN, INT64_MIN}});
  Shape shape = self.shape;
  shape.back() += left + right;
  auto& out = OutLike(c, self, shape).ChannelsFirst();
  if (!c.Run()) return;
  ExpectMoved(out, self, [&](Shape& index) {
    const int64_t place = std::abs(index.back() - left);
    index.back() = place < width ? place : 2 * (width - 1) - place;
    return Ravel(self.shape, index);
  });
}

OP_EXAMPLE(aclnnIm2col, FarPadding) {
  c.In("self", ACL_FLOAT, {1, 1, 1}, Values({5}));
  c.Integers("kernelSize", {1, 1});
  c.Integers("dilation", {1, 1});
  c.Integers("padding", {1000000, 1000000});
  c.Integers("stride", {1000000, 1000000});
  auto& out = c.Out("out", ACL_FLOAT, {1, 9});
  if (!c.Run()) return;
  for (int64_t i = 0; i < 9; ++i) out.Expect(i, i == 4 ? 5 : 0);
}

OP_TEST(aclnnIm2col) {
  auto& self = AnySelf(c, Shrunk(c, c.FilledShape(3, 4))).ChannelsFirst().RefusesShapes({{5, 5}});
  if (c.round() == 9) self.shape[0] = 0;
  const int64_t channel = self.rank() - 3;
  Shape kernel, dilation, padding, stride, places;
  for (const int64_t length : {self.shape[channel + 1], self.shape[channel + 2]}) {
    const int64_t far = c.Chance(0.2) ? c.Pick({7, 1000000}) : 0;
    padding.push_back(far + c.Pick({0, 0, 1, 3}));
    dilation.push_back(c.Pick<int64_t>({1, 1, 2, far + 1}));
    stride.push_back(far + c.Pick({1, 1, 2, 3}));
    const int64_t room = length + 2 * padding.back() - 1;
    kernel.push_back(std::min(c.Between(1, 3), room / dilation.back() + 1));
    places.push_back((room - dilation.back() * (kernel.back() - 1)) / stride.back() + 1);
  }
  auto& kernel_size = c.Integers("kernelSize", kernel).RefusesShapes({{1}, {0, 1}});
  c.Integers("dilation", dilation).RefusesShapes({{1, 1, 1}, {1, 0}});
  c.Integers("padding", padding).RefusesShapes({{}, {-1, 0}, {INT64_MAX, 0}});
  c.Integers("stride", stride).RefusesShapes({{1}, {0, 1}});
  c.Refuses("kernel", [&] { kernel_size.shape[1] = 9999999; });
  Shape shape(self.shape.begin(), self.shape.end() - 1);
  shape[channel] *= Count(kernel);
  shape.back() = Count(places);
  auto& out = OutLike(c, self, shape).ChannelsFirst();
  if (!c.Run()) return;
  ExpectMoved(out, self, [&](Shape& index) -> int64_t {
    const int64_t row = index[channel];
    const int64_t column = index.back();
    const int64_t y = column / places[1] * stride[0] + row / kernel[1] % kernel[0] * dilation[0];
    const int64_t x = column % places[1] * stride[1] + row % kernel[1] * dilation[1];
    index.resize(channel);
    index.insert(index.end(), {row / (kernel[0] * kernel[1]), y - padding[0], x - padding[1]});
    for (const int64_t axis : {channel + 1, channel + 2}) {
      if (index[axis] < 0 || index[axis] >= self.shape[axis]) return -1;
    }
    return Ravel(self.shape, index);
  });
}

}  // namespace
}  // namespace foothill::test
