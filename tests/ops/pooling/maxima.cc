#include <cmath>

#include "aclnnop/aclnn_adaptive_max_pool2d.h"
#include "aclnnop/aclnn_adaptive_max_pool2d_backward.h"
#include "aclnnop/aclnn_adaptive_max_pool3d.h"
#include "aclnnop/aclnn_adaptive_max_pool3d_backward.h"
#include "aclnnop/aclnn_max_pool.h"
#include "aclnnop/aclnn_max_pool2d_with_indices.h"
#include "aclnnop/aclnn_max_pool2d_with_indices_backward.h"
#include "aclnnop/aclnn_max_pool3d_with_argmax.h"
#include "aclnnop/aclnn_max_pool3d_with_argmax_backward.h"
#include "aclnnop/aclnn_max_unpool2d.h"
#include "aclnnop/aclnn_max_unpool3d.h"
#include "harness/extremes.h"
#include "matmul/sums.h"
#include "pooling/windows.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnMaxPool) {
  c.Rounds(60, 2);
  const Windows w(c, Windows::kDilated);
  auto& x = w.Planes(c, c.Pick(kReals), Uniform(-9, 5));
  x.WithSpecials(OneOf({kInf, -kInf, kNan})).RefusesDTypes({ACL_INT32});
  Windows::Declare(c, "kernelShape", w.kernel, {});
  Windows::Declare(c, "strides", w.stride, w.kernel);
  c.Value("autoPad", 0).Refuses({1});
  auto& pads = Windows::Declare(c, "pads", w.padding, {0, 0});
  if (w.padding[0] == w.padding[1] && c.Chance(0.5)) pads.shape.assign(4, w.padding[0]);
  Windows::Declare(c, "dilations", w.dilation, {1, 1});
  c.Value("ceilMode", (w.ceil_mode ? 1 : 0) + c.Pick({0, 0x7F00}));
  auto& out = c.Out("out", x.dtype, w.output).ChannelsFirst();
  c.Refuses("pads", [&] { pads.shape = {0, 1, 0, 0}; });
  if (!c.Run()) return;
  w.ForEach([&](int64_t number, const Shape& positions, int64_t) {
    Real peak = -kInf;
    for (const int64_t position : positions) {
      const Real element = x[w.ElementAt(number, position)];
      peak = element > peak || std::isnan(element) ? element : peak;
    }
    out.Expect(number, peak);
  });
}

// For each window, the position of its last NaN or else its first maximum, or -1 if it is empty.
Shape Winners(const Windows& w, const Argument& x) {
  Shape winners(Count(w.output), -1);
  w.ForEach([&](int64_t number, const Shape& positions, int64_t) {
    Real peak = 0;
    for (const int64_t position : positions) {
      const Real element = x[w.ElementAt(number, position)];
      if (winners[number] >= 0 && !std::isnan(element) && !(element > peak)) continue;
      winners[number] = position;
      peak = element;
    }
  });
  return winners;
}

// How an operator records its winners: as indices, or in a mask of bytes.
struct Record {
  Record(Call& c, const Windows& w, bool its_is_mask)
      : is_mask(its_is_mask),
        dtype(is_mask ? ACL_INT8 : c.Pick({ACL_INT32, ACL_INT64})),
        shape(w.output),
        per_plane(w.PerPlane()) {
    if (!is_mask) return;
    shape.end()[-2] = Count(w.kernel);
    shape.back() = 32 * ((per_plane + 15) / 16 + 1);
  }

  // Each plane of a mask begins with its winners, as INT32, unless the kernel has only one tap.
  std::vector<Real> Of(const Shape& winners) const {
    if (!is_mask) return {winners.begin(), winners.end()};
    const int64_t taps = shape.end()[-2];
    std::vector<Real> mask(Count(shape));
    for (int64_t i = 0; i < std::ssize(winners) && taps > 1; ++i) {
      const int64_t first = i / per_plane * taps * shape.back() + i % per_plane * 4;
      for (int byte = 0; byte < 4; ++byte) {
        mask[first + byte] = static_cast<int8_t>(winners[i] >> 8 * byte);
      }
    }
    return mask;
  }

  bool is_mask;
  aclDataType dtype;
  Shape shape;
  int64_t per_plane;
};

// Few values make many ties.
Argument& PlanesWithTies(Call& c, const Windows& w, aclDataType dtype) {
  auto& x = w.Planes(c, dtype, c.Chance(0.5) ? Uniform(-9, 99) : OneOf({-kInf, 0, 1}));
  x.RefusesDTypes({ACL_BOOL});
  return x.WithSpecials(IsInteger(dtype) ? AnyBits() : OneOf({kInf, -kInf, kNan, -0.0}));
}

void MaximaCall(Call& c, Windows::Kind kind, int axes, bool has_mask = false) {
  c.Rounds(80, 2);
  const Windows w(c, kind, axes);
  const Record record(c, w, has_mask);
  auto& x = PlanesWithTies(c, w, c.DType(kNumbers));
  w.DeclareCounts(c);
  w.DeclareArrays(c);
  auto& out = c.Out("out", x.dtype, w.output).ChannelsFirst().RefusesAllBut({x.dtype});
  auto& indices = c.Out("indices", record.dtype, record.shape);
  indices.RefusesDTypes({has_mask ? ACL_INT32 : ACL_INT8});
  if (!c.Run()) return;
  const Shape winners = Winners(w, x);
  const Element lowest = Encode(x.dtype, -kInf);
  const Real least = Decode(x.dtype, &lowest);
  for (int64_t i = 0; i < std::ssize(winners); ++i) {
    out.Expect(i, winners[i] < 0 ? least : x[w.ElementAt(i, winners[i])]);
  }
  const std::vector<Real> recorded = record.Of(winners);
  for (int64_t i = 0; i < std::ssize(recorded); ++i) indices.Expect(i, recorded[i]);
}
OP_TEST(aclnnMaxPool2dWithMask) { MaximaCall(c, Windows::kDilated, 2, true); }
OP_TEST(aclnnMaxPool2dWithIndices) { MaximaCall(c, Windows::kDilated, 2); }
OP_TEST(aclnnMaxPool3dWithArgmax) { MaximaCall(c, Windows::kDilated, 3); }
OP_TEST(aclnnAdaptiveMaxPool2d) { MaximaCall(c, Windows::kAdaptive, 2); }
OP_TEST(aclnnAdaptiveMaxPool3d) { MaximaCall(c, Windows::kAdaptive, 3); }

// Such an input is converted and pooled in several parts, of which the last is shorter.
OP_EXAMPLE(aclnnMaxPool2dWithIndices, ALargeInputOfSixteenBits) {
  constexpr int64_t kSide = 512;
  c.Rounds(2);
  const int64_t images = c.round() == 0 ? 1 : 5;
  auto& x = c.In("self", ACL_BF16, {images, 5 / images, kSide, kSide}, Uniform(-9, 9));
  c.Integers("kernelSize", {1, 2});
  for (const char* name : {"stride", "padding", "dilation"}) c.Integers(name, {});
  c.Value("ceilMode", 0);
  const Shape pooled = {images, 5 / images, kSide, kSide / 2};
  auto& out = c.Out("out", ACL_BF16, pooled);
  auto& indices = c.Out("indices", ACL_INT32, pooled);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    const int64_t winner = 2 * i + (x[2 * i + 1] > x[2 * i] ? 1 : 0);
    out.Expect(i, x[winner]);
    indices.Expect(i, winner % (kSide * kSide));
  }
}

void MaximaGradientCall(Call& c, Windows::Kind kind, int axes, bool has_mask = false) {
  c.Rounds(40, has_mask ? 3 : 1);
  const Windows w(c, kind, axes);
  const Record record(c, w, has_mask);
  auto& dy = c.In("gradOutput", c.DType(kReals), w.output, Uniform(-2, 2)).ChannelsFirst().Tied();
  dy.WithSpecials(OneOf({kInf, kNan})).WithExtremes(ExtremeFactors());
  auto& x = PlanesWithTies(c, w, c.DType(kReals));
  c.In("indices", record.dtype, record.shape, Values({0})).Tied().Derived([w, record](Case& call) {
    return record.Of(Winners(w, call["self"]));
  });
  w.DeclareArrays(c);
  auto& dx = c.Out("gradInput", c.DType(kReals), w.input).ChannelsFirst();
  if (!c.Run()) return;
  const Shape winners = Winners(w, x);
  std::vector<SumOfProducts> sums(dx.count(), SumOfProducts(dx));
  for (int64_t i = 0; i < std::ssize(winners); ++i) {
    if (winners[i] >= 0) sums[w.ElementAt(i, winners[i])].Add(dy[i], 1);
  }
  const double roundoff = ProductTypes(dy.dtype, dy.dtype, dx.dtype).Roundoff();
  for (int64_t i = 0; i < std::ssize(sums); ++i) sums[i].Expect(i, roundoff);
}
OP_TEST(aclnnMaxPool2dWithMaskBackward) { MaximaGradientCall(c, Windows::kDilated, 2, true); }
OP_TEST(aclnnMaxPool2dWithIndicesBackward) { MaximaGradientCall(c, Windows::kDilated, 2); }
OP_TEST(aclnnMaxPool3dWithArgmaxBackward) { MaximaGradientCall(c, Windows::kDilated, 3); }
OP_TEST(aclnnAdaptiveMaxPool2dBackward) { MaximaGradientCall(c, Windows::kAdaptive, 2); }
OP_TEST(aclnnAdaptiveMaxPool3dBackward) { MaximaGradientCall(c, Windows::kAdaptive, 3); }

OP_EXAMPLE(aclnnMaxPool2dWithMaskBackward, APositionOutsideThePlane) {
  c.Rounds(2);
  c.In("gradOutput", ACL_FLOAT, {1, 1, 1}, Values({1}));
  c.In("self", ACL_FLOAT, {1, 2, 2}, Values({1}));
  c.In("indices", ACL_INT8, {1, 4, 64},
       c.round() == 0 ? Values({4, 0, 0, 0}) : Values({-2, -1, -1, -1}));
  c.Integers("kernelSize", {2});
  for (const char* name : {"stride", "padding", "dilation"}) c.Integers(name, {});
  c.Value("ceilMode", 0);
  c.Out("gradInput", ACL_FLOAT, {1, 2, 2});
  c.FailsAtTheWait();
  static_cast<void>(c.Run());
}

OP_EXAMPLE(aclnnAdaptiveMaxPool2dBackward, APositionBeyond32Bits) {
  c.In("gradOutput", ACL_FLOAT, {1, 1, 1}, Values({1}));
  c.In("self", ACL_FLOAT, {1, 2, 2}, Values({1}));
  c.In("indices", ACL_INT64, {1, 1, 1}, Values({0x1p32 + 1}));
  c.Out("gradInput", ACL_FLOAT, {1, 2, 2});
  c.FailsAtTheWait();
  static_cast<void>(c.Run());
}

void UnpoolCall(Call& c, int axes) {
  const Shape pooled = c.AnyShape(axes + 1, axes + 2);
  Shape shape = pooled;
  for (int back = 1; back <= axes; ++back) shape.end()[-back] += c.Below(3);
  const Shape sizes(shape.end() - axes, shape.end());
  const int64_t plane = Count(sizes);
  auto& x = c.In("self", c.DType(kNumbers), pooled, AnyBits()).ChannelsFirst();
  x.RefusesShapes({Shape(axes, 1), Shape(axes + 3, 1)});
  const Distribution anywhere = Formula(
      "positions", [plane](Draw& draw) { return static_cast<double>(draw.rng.Below(plane)); });
  auto& indices = c.In("indices", c.Pick({ACL_INT64, ACL_INT32}), pooled, anywhere).Tied();
  c.Integers("outputSize", sizes).RefusesShapes({{1}, Shape(axes, -1)});
  if (axes == 3) {
    c.Integers("stride", {2, 1, 2}).RefusesShapes({{2}, {1, 0, 1}});
    c.Integers("padding", {0, 1, 0}).RefusesShapes({{}});
  }
  auto& out = c.Out("out", x.dtype, shape).ChannelsFirst().RefusesAllBut({x.dtype});
  if (!c.Run()) return;
  const int64_t per_plane = Count({pooled.end() - axes, pooled.end()});
  std::vector<Element> right(out.count());
  for (int64_t i = 0, count = x.count(); i < count; ++i) {
    right[i / per_plane * plane + static_cast<int64_t>(indices[i])] = x.Bits(i);
  }
  for (int64_t i = 0; i < std::ssize(right); ++i) out.ExpectBits(i, right[i]);
}
OP_TEST(aclnnMaxUnpool2d) { UnpoolCall(c, 2); }
OP_TEST(aclnnMaxUnpool3d) { UnpoolCall(c, 3); }

OP_EXAMPLE(aclnnMaxUnpool2d, APositionOutsideThePlane) {
  c.Rounds(2);
  c.In("self", ACL_FLOAT, {1, 1, 1}, Values({1}));
  c.In("indices", ACL_INT64, {1, 1, 1}, Values({c.round() == 0 ? 4.0 : -1.0}));
  c.Integers("outputSize", {2, 2});
  c.Out("out", ACL_FLOAT, {1, 2, 2});
  c.FailsAtTheWait();
  static_cast<void>(c.Run());
}

}  // namespace
}  // namespace foothill::test
