#include <algorithm>
#include <array>

#include "aclnnop/aclnn_convolution.h"
#include "aclnnop/aclnn_convolution_backward.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

struct ConvolutionSizes {
  bool transposed;
  int64_t images;
  int64_t groups;
  int64_t inputs;  // channels in a group, as are the outputs
  int64_t outputs;
  Shape from;
  Shape taps;
  Shape stride;
  Shape padding;
  Shape dilation;
  Shape extra;

  int64_t OutputLength(size_t i) const {
    const int64_t window = dilation[i] * (taps[i] - 1) + 1;
    if (transposed) return (from[i] - 1) * stride[i] + window + extra[i] - 2 * padding[i];
    const int64_t room = from[i] + 2 * padding[i] - window;
    return room < 0 ? 0 : room / stride[i] + 1;
  }
};

ConvolutionSizes DrawConvolution(Call& c) {
  const bool depthwise = c.Chance(0.4);
  ConvolutionSizes s = {
      c.Chance(0.4),
      LengthOrNone(c, 2),
      depthwise ? c.Between(3, 36) : c.Length(3),
      depthwise ? 1 : LengthOrNone(c, 6),
      depthwise || c.Chance(0.7) ? LengthOrNone(c, depthwise ? 2 : 16) : c.Between(17, 20),
      {},
      {},
      {},
      {},
      {},
      {}};
  const int64_t axes = c.Between(1, 3);
  const bool plain = c.Chance(0.3);
  const bool keeps_size = c.Chance(0.3);
  for (int64_t i = 0; i < axes; ++i) {
    s.from.push_back(c.Length(axes == 1 ? 70 : axes == 2 ? 12 : 4));
    s.taps.push_back(c.Length(axes == 3 ? 3 : 4) | (keeps_size ? 1 : 0));
    s.stride.push_back(plain || keeps_size ? 1 : c.Length(axes == 1 ? 6 : 3));
    s.dilation.push_back(plain ? 1 : c.Length(4));
    s.padding.push_back(keeps_size ? s.taps[i] / 2 * s.dilation[i] : plain ? 0 : c.Below(4));
    s.extra.push_back(c.Below(std::max(s.stride[i], s.dilation[i])));
    while (s.OutputLength(i) < 1) ++s.from[i];
  }
  return s;
}

// Enough channels for the direct method, in few enough positions for a quick reference. Mostly,
// the images and the channels can be paired.
ConvolutionSizes DrawManyChannels(Call& c) {
  ConvolutionSizes s = DrawConvolution(c);
  while (Count(s.from) * Count(s.taps) > 200) s = DrawConvolution(c);
  const int64_t multiple = c.Chance(0.8) ? 2 : 1;
  s.images = multiple * c.Length(2);
  s.groups = c.Length(2);
  s.inputs = multiple * c.Between(9, 20);
  s.outputs = multiple * c.Between(9, 20);
  return s;
}

enum class Factors { kAny, kBFloat16, kOneSubnormal };

// Triples of a position in the input, a tap and a position in the output that belong together.
// The position in the input is -1 for the zero padding of a plain convolution.
std::vector<std::array<int64_t, 3>> Connections(const ConvolutionSizes& s, const Shape& to) {
  const Shape& coarse = s.transposed ? s.from : to;
  const Shape& fine = s.transposed ? to : s.from;
  std::vector<std::array<int64_t, 3>> all;
  for (int64_t tap = 0; tap < Count(s.taps); ++tap) {
    const Shape offsets = Unravel(s.taps, tap);
    for (int64_t place = 0; place < Count(coarse); ++place) {
      Shape index = Unravel(coarse, place);
      bool inside = true;
      for (size_t i = 0; i < index.size(); ++i) {
        index[i] = index[i] * s.stride[i] + offsets[i] * s.dilation[i] - s.padding[i];
        inside &= index[i] >= 0 && index[i] < fine[i];
      }
      const int64_t other = Ravel(fine, index);
      if (!inside && !s.transposed) all.push_back({-1, tap, place});
      if (inside) all.push_back({s.transposed ? place : other, tap, s.transposed ? other : place});
    }
  }
  return all;
}

void DeclarePerAxis(Call& c, const char* name, const Shape& values, int64_t bad) {
  const bool alike = std::count(values.begin(), values.end(), values[0]) == std::ssize(values);
  c.Integers(name, alike && c.Chance(0.5) ? Shape{values[0]} : values)
      .RefusesShapes({{}, {bad}, {int64_t{1} << 31}, Shape(4, 1)});
}

// The arguments from stride to dilation.
void DeclareSteps(Call& c, const ConvolutionSizes& s) {
  DeclarePerAxis(c, "stride", s.stride, 0);
  DeclarePerAxis(c, "padding", s.padding, -1);
  DeclarePerAxis(c, "dilation", s.dilation, 0);
}

// The arguments from stride to groups.
void DeclareGeometry(Call& c, const ConvolutionSizes& s) {
  DeclareSteps(c, s);
  c.Value("transposed", s.transposed);
  s.transposed ? DeclarePerAxis(c, "outputPadding", s.extra, 99) : void(c.Null("outputPadding"));
  c.Value("groups", s.groups).Refuses({0, -1, 997});
}

void ExpectConvolution(const ConvolutionSizes& s, const ProductTypes& types, const Argument& x,
                       const Argument& weight, const Argument& bias, Argument& out) {
  const Shape to(out.shape.begin() + 2, out.shape.end());
  const int64_t channels = s.groups * s.outputs;
  const std::vector<Real> inputs = ValuesOf(x);
  const std::vector<Real> weights = ValuesOf(weight);
  const auto connections = Connections(s, to);
  for (int64_t plane = 0; plane < s.images * channels; ++plane) {
    const int64_t channel = plane % channels;
    std::vector<SumOfProducts> sums(Count(to), SumOfProducts(out));
    for (int64_t i = 0; i < s.inputs; ++i) {
      const int64_t filter =
          s.transposed ? (channel / s.outputs * s.inputs + i) * s.outputs + channel % s.outputs
                       : channel * s.inputs + i;
      const Real* image = &inputs[(plane / s.outputs * s.inputs + i) * Count(s.from)];
      const Real* taps = &weights[filter * Count(s.taps)];
      for (const auto& [from, tap, place] : connections) {
        // A product with padding is exact, so it must not widen the bound.
        if (from >= 0 || !std::isfinite(taps[tap])) {
          sums[place].Add(from < 0 ? 0 : image[from], taps[tap]);
        }
      }
    }
    for (int64_t place = 0; place < std::ssize(sums); ++place) {
      if (bias.given) sums[place].Add(bias[channel], 1);
      sums[place].Expect(plane * std::ssize(sums) + place, types.Roundoff());
    }
  }
}

ProductTypes DrawTypes(Call& c, const ConvolutionSizes& s, Factors factors) {
  if (factors == Factors::kOneSubnormal) return {ACL_BF16, ACL_BF16, ACL_FLOAT};
  if (factors == Factors::kBFloat16) return {ACL_BF16, ACL_BF16, c.Pick(kFloats)};
  if (c.large() && s.inputs == 1) return {c.Pick(kFloats), ACL_FLOAT, ACL_FLOAT};
  return ProductTypes(c);
}

void ConvolutionCall(Call& c, const ConvolutionSizes& s, Factors factors = Factors::kAny,
                     double share_not_finite = 0) {
  const ProductTypes types = DrawTypes(c, s, factors);
  Shape to;
  for (size_t i = 0; i < s.from.size(); ++i) to.push_back(s.OutputLength(i));
  const int64_t channels = s.groups * s.outputs;
  auto& x =
      c.In("input", types.a, Joined({s.images, s.groups * s.inputs}, s.from), types.Data(types.a));
  x.RefusesShapes({{1, 1}, Shape(6, 1)});
  if (!IsInteger(x.dtype)) x.WithSpecials(OneOf({kInf, kNan}));
  const Shape filters =
      s.transposed ? Shape{s.groups * s.inputs, s.outputs} : Shape{channels, s.inputs};
  auto& weight = c.In("weight", types.b, Joined(filters, s.taps), types.Data(types.b));
  if (share_not_finite > 0 && !IsInteger(weight.dtype)) {
    weight.data = Mix(weight.data, OneOf({kInf, -kInf, kNan}), share_not_finite);
  }
  weight.RefusesShapes({filters, Joined(filters, Shape(to.size(), 0)),
                        Joined({filters[0] + s.groups, filters[1] + 1}, s.taps)});
  auto& bias =
      c.In("bias", types.b, {channels}, types.Data(types.b)).Optional(c.Chance(0.5)).Tied();
  DeclareGeometry(c, s);
  auto& out = c.Out("out", types.out, Joined({s.images, channels}, to));
  for (Argument* tensor : {&x, &weight, &out})
    tensor->ChannelsFirst().WithExtremes(ExtremeFactors());
  c.Value("cubeMathType", c.Below(5)).Refuses({5});
  if (factors == Factors::kOneSubnormal) {
    PlantSubnormal(c, {&x, &weight}, 0x1p50);
    bias.data = Values({0});
  }
  if (!c.Run()) return;

  ExpectConvolution(s, types, x, weight, bias, out);
}

OP_TEST(aclnnConvolution) {
  // Several blocks of positions, of input channels, of taps and of output channels; many groups;
  // blocks that span images; boxes that cut the planes of uneven phases; blocks whose width
  // depends on the threads.
  const std::array<ConvolutionSizes, 11> large = {
      {{false, 1, 1, 4, 30, {25, 27}, {3, 3}, {1, 1}, {1, 1}, {1, 1}, {0, 0}},
       {true, 1, 2, 100, 3, {9, 10}, {4, 4}, {2, 2}, {1, 1}, {1, 1}, {0, 1}},
       {false, 1, 1, 2, 3, {900}, {401}, {2}, {3}, {1}, {0}},
       {false, 2, 1, 9, 270, {6, 7}, {1, 1}, {1, 1}, {0, 0}, {1, 1}, {0, 0}},
       {false, 2, 70, 1, 1, {19, 21}, {3, 3}, {1, 1}, {1, 1}, {1, 1}, {0, 0}},
       {true, 1, 5, 1, 2, {2300}, {5}, {2}, {1}, {3}, {1}},
       {true, 9, 1, 50, 7, {7, 7}, {3, 3}, {1, 1}, {1, 1}, {1, 1}, {0, 0}},
       {false, 2, 700, 1, 1, {9}, {4}, {1}, {0}, {1}, {0}},
       {false, 3, 1, 45, 140, {5, 6}, {3, 3}, {1, 1}, {1, 1}, {1, 1}, {0, 0}},
       {true, 1, 2, 3, 13, {35, 33}, {3, 3}, {2, 2}, {1, 1}, {1, 1}, {0, 1}},
       {false, 1, 1, 24, 8, {902}, {3}, {1}, {0}, {1}, {0}}}};
  c.Rounds(60, large.size());
  ConvolutionCall(c, c.large() ? large[c.round()] : DrawConvolution(c));
}

OP_TEST(aclnnConvolution, InfiniteWeights) {
  const std::array<ConvolutionSizes, 2> large = {
      {{true, 1, 2, 40, 30, {19, 20}, {4, 3}, {2, 1}, {1, 0}, {1, 2}, {1, 1}},
       {true, 1, 37, 1, 2, {1300}, {5}, {2}, {1}, {3}, {1}}}};
  c.Rounds(80, large.size());
  const ConvolutionSizes s = c.large() ? large[c.round()] : DrawConvolution(c);
  ConvolutionCall(c, s, Factors::kAny, 0.5 / static_cast<double>(1 + s.inputs * Count(s.taps)));
}

// Several blocks of input channels and of output channels; several ranges of positions; strides.
ConvolutionSizes DrawForPairs(Call& c) {
  const std::array<ConvolutionSizes, 3> large = {
      {{false, 2, 1, 100, 140, {4, 5}, {3, 3}, {1, 1}, {1, 1}, {1, 1}, {0, 0}},
       {false, 6, 1, 34, 36, {25, 27}, {1, 1}, {1, 1}, {0, 0}, {1, 1}, {0, 0}},
       {false, 4, 2, 50, 20, {19, 18}, {5, 5}, {2, 2}, {2, 2}, {1, 1}, {0, 0}}}};
  c.Rounds(24, large.size());
  return c.large() ? large[c.round()] : DrawManyChannels(c);
}

OP_TEST(aclnnConvolution, BFloat16) {
  const ConvolutionSizes s = DrawForPairs(c);
  const double share = c.Chance(0.3) ? 0.5 / static_cast<double>(s.inputs * Count(s.taps)) : 0;
  ConvolutionCall(c, s, Factors::kBFloat16, share);
}

OP_EXAMPLE(aclnnConvolution, BFloat16Subnormals) {
  c.Rounds(12);
  ConvolutionCall(c, DrawManyChannels(c), Factors::kOneSubnormal);
}

OP_TEST(aclnnConvDepthwise2d) {
  ConvolutionSizes s = {false, 2, 40, 1, 1, {19, 21}, {3, 3}, {1, 1}, {1, 1}, {1, 1}, {0, 0}};
  if (!c.large()) {
    do {
      s = DrawConvolution(c);
    } while (s.transposed || s.inputs != 1 || s.from.size() != 2);
  }
  const ProductTypes types(c);
  const int64_t channels = s.groups * s.outputs;
  auto& x = c.In("self", types.a, Joined({s.images, s.groups}, s.from), types.Data(types.a));
  x.RefusesShapes({{1, 1, 1}, {1, 0, 9, 9}});
  auto& weight = c.In("weight", types.b, Joined({channels, 1}, s.taps), types.Data(types.b)).Tied();
  DeclarePerAxis(c, "kernelSize", s.taps, 0);
  auto& bias = c.In("bias", types.b, {channels}, types.Data(types.b)).Optional(c.Chance(0.5));
  DeclareSteps(c, s);
  auto& out = c.Out("out", types.out, {s.images, channels, s.OutputLength(0), s.OutputLength(1)});
  for (Argument* image : {&x, &weight, &out}) image->ChannelsFirst().WithExtremes(ExtremeFactors());
  c.Choice("cubeMathType", 0, 4);
  if (c.Run()) ExpectConvolution(s, types, x, weight, bias, out);
}

OP_EXAMPLE(aclnnConvolution, TransposedWithAnInfiniteWeight) {
  c.In("input", ACL_FLOAT, {1, 1, 1}, Values({2}));
  c.In("weight", ACL_FLOAT, {1, 1, 2}, Values({kInf, 1}));
  c.Null("bias");
  c.Integers("stride", {1});
  c.Integers("padding", {0});
  c.Integers("dilation", {1});
  c.Value("transposed", true);
  c.Integers("outputPadding", {0});
  c.Value("groups", 1);
  auto& out = c.Out("out", ACL_FLOAT, {1, 1, 2});
  c.Value("cubeMathType", 0);
  if (!c.Run()) return;
  out.Expect(0, kInf);
  out.Expect(1, 2);
}

// A plain convolution leads from the fine tensor to the coarse one, and a transposed one back.
struct FilterPairs {
  FilterPairs(const ConvolutionSizes& s, const Shape& to)
      : plain(s), coarse(s.transposed ? s.from : to) {
    if (s.transposed) {
      plain.transposed = false;
      plain.from = to;
      std::swap(plain.inputs, plain.outputs);
    }
  }

  // Calls visit(fine, tap, coarse) with the numbers of elements that a product joins. The first is
  // -1 for padding.
  template <class Visit>
  void ForEach(const Visit& visit) const {
    const auto connections = Connections(plain, coarse);
    for (int64_t plane = 0; plane < plain.images * plain.groups * plain.outputs; ++plane) {
      for (int64_t i = 0; i < plain.inputs; ++i) {
        const int64_t fine = (plane / plain.outputs * plain.inputs + i) * Count(plain.from);
        const int64_t filter =
            (plane % (plain.groups * plain.outputs) * plain.inputs + i) * Count(plain.taps);
        const int64_t first = plane * Count(coarse);
        for (const auto& [from, tap, place] : connections) {
          visit(from < 0 ? -1 : fine + from, filter + tap, first + place);
        }
      }
    }
  }

  ConvolutionSizes plain;
  Shape coarse;
};

void GradientsCall(Call& c, const ConvolutionSizes& s, Factors factors) {
  Shape to;
  for (size_t i = 0; i < s.from.size(); ++i) to.push_back(s.OutputLength(i));
  const FilterPairs pairs(s, to);
  const int64_t channels = s.groups * s.outputs;
  const auto declare = [&](const char* name, const Shape& shape) -> Argument& {
    const aclDataType dtype = factors == Factors::kAny ? c.DType(kReals) : ACL_BF16;
    auto& tensor = c.In(name, dtype, shape, Uniform(-1, 1)).RefusesDTypes({ACL_INT32});
    return tensor.ChannelsFirst().WithExtremes(ExtremeFactors()).WithSpecials(OneOf({kInf, kNan}));
  };
  auto& dy = declare("gradOutput", Joined({s.images, channels}, to)).Tied();
  auto& x = declare("input", Joined({s.images, s.groups * s.inputs}, s.from));
  auto& weight =
      declare("weight", Joined({s.groups * pairs.plain.outputs, pairs.plain.inputs}, s.taps));
  c.Integers("biasSizes", {c.Pick({channels, int64_t{0}})}).Optional(c.Chance(0.7));
  DeclareGeometry(c, s);
  const std::vector<bool> wanted = c.Mask("outputMask", 3);
  c.Value("cubeMathType", c.Below(5)).Refuses({-1, 5});
  const bool has_subnormal = factors == Factors::kOneSubnormal;
  if (has_subnormal) PlantSubnormal(c, {&dy, &x, &weight}, 0x1p50);
  const auto result_type = [&] { return has_subnormal ? ACL_FLOAT : c.DType(kReals); };
  auto& dx = c.OutIf(wanted[0], "gradInput", result_type(), x.shape).ChannelsFirst();
  auto& dweight = c.OutIf(wanted[1], "gradWeight", result_type(), weight.shape).ChannelsFirst();
  auto& dbias = c.OutIf(wanted[2], "gradBias", result_type(), {channels});
  if (!c.Run()) return;

  const std::vector<Real> gradients = ValuesOf(dy), inputs = ValuesOf(x), taps = ValuesOf(weight);
  const std::vector<Real>& fine = s.transposed ? gradients : inputs;
  const std::vector<Real>& coarse = s.transposed ? inputs : gradients;
  std::vector<SumOfProducts> of_input(x.count(), SumOfProducts(dx));
  std::vector<SumOfProducts> of_weight(weight.count(), SumOfProducts(dweight));
  std::vector<SumOfProducts> of_bias(channels, SumOfProducts(dbias));
  pairs.ForEach([&](int64_t from, int64_t tap, int64_t place) {
    // A product with padding is exact, so it must not widen the bound.
    const auto add = [&](SumOfProducts& sum, Real factor) {
      if (from >= 0 || !std::isfinite(factor)) sum.Add(from < 0 ? 0 : fine[from], factor);
    };
    add(of_weight[tap], coarse[place]);
    if (s.transposed) add(of_input[place], taps[tap]);
    if (!s.transposed && from >= 0) of_input[from].Add(coarse[place], taps[tap]);
  });
  for (int64_t i = 0; i < dy.count(); ++i) of_bias[i / Count(to) % channels].Add(gradients[i], 1);
  const auto expect = [&](const std::vector<SumOfProducts>& sums, const Argument& other,
                          const Argument& out) {
    const double roundoff = ProductTypes(dy.dtype, other.dtype, out.dtype).Roundoff();
    for (int64_t i = 0; i < std::ssize(sums) && out.wanted; ++i) sums[i].Expect(i, roundoff);
  };
  expect(of_input, weight, dx);
  expect(of_weight, x, dweight);
  expect(of_bias, dy, dbias);
}

OP_TEST(aclnnConvolutionBackward) {
  // Several ranges of positions; several blocks of input channels, of taps and of output channels;
  // many groups, with few and with many channels, and with lines of several pieces.
  const std::array<ConvolutionSizes, 8> large = {
      {{false, 5, 1, 2, 20, {25, 27}, {3, 3}, {1, 1}, {1, 1}, {1, 1}, {0, 0}},
       {true, 2, 2, 3, 40, {9, 10}, {4, 4}, {2, 2}, {1, 1}, {1, 1}, {0, 1}},
       {false, 1, 1, 2, 3, {900}, {401}, {2}, {3}, {1}, {0}},
       {false, 9, 1, 9, 270, {6, 7}, {1, 1}, {1, 1}, {0, 0}, {1, 1}, {0, 0}},
       {false, 6, 70, 1, 1, {19, 21}, {3, 3}, {1, 1}, {1, 1}, {1, 1}, {0, 0}},
       {false, 1, 5, 1, 2, {4300}, {5}, {2}, {1}, {3}, {0}},
       {false, 3, 17, 2, 18, {14, 13}, {3, 2}, {2, 2}, {1, 0}, {1, 1}, {0, 0}},
       {false, 2, 1, 70, 33, {5, 6}, {3, 3}, {1, 1}, {1, 1}, {1, 1}, {0, 0}}}};
  c.Rounds(60, large.size());
  GradientsCall(c, c.large() ? large[c.round()] : DrawConvolution(c), Factors::kAny);
}

OP_TEST(aclnnConvolutionBackward, BFloat16) {
  GradientsCall(c, DrawForPairs(c), Factors::kBFloat16);
}

OP_EXAMPLE(aclnnConvolutionBackward, BFloat16Subnormals) {
  c.Rounds(18);
  GradientsCall(c, DrawManyChannels(c), Factors::kOneSubnormal);
}

}  // namespace
}  // namespace foothill::test
