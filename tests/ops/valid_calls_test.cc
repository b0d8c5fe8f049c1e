// The valid calls that follow from a row of the table.

#include <algorithm>
#include <utility>

#include "harness/verify.h"
#include "table_fixture.h"

namespace foothill::test {
namespace {

class Valid : public RowTest {};
FOR_ROWS(Table, Valid, true);

TEST_P(Valid, EveryMixOfDTypes) {
  for (const DTypes& mix : DTypeMixes(op())) {
    Verify(Any({2, 67}, -1, mix));
    Case strided = Any({5, 19}, 0, mix);
    ArrangeAtRandom(strided, rng_);
    Verify(strided);
  }
}

TEST_P(Valid, EveryRankAndDim) {
  for (Shape shape = {2, 3, 1, 2, 5, 2, 3, 2};; shape.pop_back()) {
    const int64_t dims = std::ssize(Dims(op(), shape));
    for (int64_t dim = -dims; dim < dims; ++dim) {
      Case c = Any(shape, dim);
      Verify(c);
      ArrangeAll(c, Layout::kScrambled, rng_);
      Verify(c);
    }
    if (shape.empty()) break;
  }
}

TEST_P(Valid, OneElementOfEveryDType) {
  for (const aclDataType dtype : op().tensors[0].dtypes) {
    for (const Shape& shape : {Shape{}, Shape{1}, Shape(8, 1)}) Verify(Any(shape, -1, {dtype}));
  }
}

TEST_P(Valid, EmptyTensors) {
  for (const aclDataType dtype : op().tensors[0].dtypes) {
    if (op().rule == ShapeRule::kSelectAll && IsInteger(dtype)) continue;
    for (const Shape& shape : {Shape{0}, {10, 0}, {0, 3}, {2, 0, 4}, {0, 0}, {1 << 30, 0}}) {
      for (const int64_t dim : Dims(op(), shape)) {
        if (op().rule == ShapeRule::kSelectAxis && shape[dim] == 0) continue;
        Verify(Any(shape, dim, {dtype}));
      }
    }
  }
}

TEST_P(Valid, LengthsAroundVectorsAndBlocks) {
  Shape lengths;
  for (int64_t length = 1; length <= 70; ++length) lengths.push_back(length);
  for (int64_t edge = 128; edge <= 4096; edge *= 2) {
    lengths.insert(lengths.end(), {edge - 1, edge, edge + 1});
  }
  for (const aclDataType dtype : op().tensors[0].dtypes) {
    for (const int64_t length : lengths) {
      Case c = Any({length}, 0, DrawUnmixedDTypes(op(), dtype, rng_));
      if (rng_.Chance(0.5)) ArrangeAll(c, Layout::kMisaligned, rng_);
      Verify(c);
    }
  }
}

TEST_P(Valid, EveryLayoutOfEachTensor) {
  for (const Shape& shape : {Shape{1100}, {67, 3}, {18, 35}, {3, 9, 17}}) {
    for (const int64_t dim : Dims(op(), shape)) {
      for (size_t i = 0; i < op().tensors.size(); ++i) {
        for (const Layout layout : Layouts(op().tensors[i].Written())) {
          Case c = Any(shape, dim);
          Arrange(c.views[i], layout, rng_);
          Verify(c);
        }
      }
    }
  }
}

TEST_P(Valid, EveryLayoutOfAllTensors) {
  for (const Shape& shape : {Shape{2, 1100}, {70, 67}}) {
    for (const int64_t dim : Dims(op(), shape)) {
      for (const Layout layout : Layouts(true)) {
        Case c = Any(shape, dim);
        ArrangeAll(c, layout, rng_);
        Verify(c);
      }
    }
  }
}

TEST_P(Valid, AnyStrideOnAnAxisOfOneElement) {
  for (const int64_t stride : {0, -5, 1 << 30}) {
    Case c = Any({4, 1, 9});
    for (View& view : c.views) {
      if (view.shape.size() > 1) view.strides[1] = stride;
    }
    Verify(c);
  }
}

TEST_P(Valid, PlainFormatsMayBeMixed) {
  const std::pair<aclFormat, Shape> formats[] = {{ACL_FORMAT_NCL, {2, 3, 4}},
                                                 {ACL_FORMAT_NCHW, {2, 3, 4, 5}},
                                                 {ACL_FORMAT_NHWC, {2, 3, 4, 5}},
                                                 {ACL_FORMAT_NCDHW, {2, 3, 2, 3, 2}}};
  for (const auto& [format, shape] : formats) {
    for (size_t i = 0; i < op().tensors.size(); ++i) {
      Case c = Any(shape);
      c.views[i].format = format;
      Verify(c);
    }
  }
}

TEST_P(Valid, SpecialValues) {
  for (const aclDataType dtype : op().tensors[0].dtypes) {
    for (const double share : {1.0, 0.3, 0.01}) {
      for (const Shape& shape : {Shape{200, 3}, {3, 200}, {21, 37}}) {
        for (const int64_t dim : Dims(op(), shape)) {
          Case c = Any(shape, dim, {dtype});
          AddSpecials(c, share);
          Verify(c);
        }
      }
    }
  }
}

TEST_P(Valid, DescriptorsMayGoWhileTheCallIsQueued) {
  Case c = Any({33, 65});
  c.busy_stream = true;
  ArrangeAtRandom(c, rng_);
  Verify(c);
}

TEST_P(Valid, LargeEnoughForThreads) {
  Verify(Any({509, 521}, 1, {ACL_FLOAT}));
  Case transposed = Any({523, 503}, 0);
  Arrange(transposed.views[0], Layout::kTransposed, rng_);
  Verify(transposed);
  Case scrambled = Any({37, 113, 63}, 1);
  ArrangeAtRandom(scrambled, rng_);
  Verify(scrambled);
}

// Mostly short axes, with one or two that are longer than a vector or a block.
Shape DrawShape(Rng& rng) {
  Shape shape(rng.Chance(0.7) ? 1 + rng.Below(3) : rng.Below(9));
  int64_t room = 4000;
  for (int64_t& size : shape) {
    size = 1 + rng.Below(std::min(room, rng.Pick<int64_t>({2, 4, 8, 40, 300, 3000})));
    room /= size;
    std::swap(size, shape[rng.Below(&size - shape.data() + 1)]);
  }
  return shape;
}

// Drops leading axes and shrinks others to 1.
Shape DrawBroadcastSource(Shape shape, Rng& rng) {
  shape.erase(shape.begin(), shape.begin() + rng.Below(std::ssize(shape) + 1));
  for (int64_t& size : shape) size = rng.Chance(0.4) ? 1 : size;
  return shape;
}

TEST_P(Valid, RandomShapesStridesAndDTypes) {
  for (int round = 0; round < 300; ++round) {
    const Shape shape = DrawShape(rng_);
    Case c = Any(shape, rng_.Pick(Dims(op(), shape)));
    if (op().rule == ShapeRule::kBroadcast && rng_.Chance(0.5)) {
      c.views[op().tensors[0].Written() ? 1 : rng_.Below(2)].Reshape(
          DrawBroadcastSource(shape, rng_));
    }
    ArrangeAtRandom(c, rng_);
    if (rng_.Chance(0.3)) AddSpecials(c, rng_.Pick({0.001, 0.05, 0.5}));
    Verify(c);
  }
}

class Broadcast : public RowTest {};
FOR_ROWS(Table, Broadcast, op.rule == ShapeRule::kBroadcast);

TEST_P(Broadcast, FollowsNumPy) {
  struct Shapes {
    Shape a, b, out;
  };
  const Shapes all[] = {{{131}, {}, {131}},
                        {{1}, {}, {1}},
                        {{3, 1100}, {1}, {3, 1100}},
                        {{5, 67}, {67}, {5, 67}},
                        {{5, 67}, {5, 1}, {5, 67}},
                        {{700, 3}, {3}, {700, 3}},
                        {{700, 2}, {700, 1}, {700, 2}},
                        {{33, 1}, {1, 65}, {33, 65}},
                        {{4, 1, 19}, {5, 1}, {4, 5, 19}},
                        {{2, 1, 2, 1, 2, 1, 2, 1}, {3, 1, 3, 1, 3, 1, 3}, {2, 3, 2, 3, 2, 3, 2, 3}},
                        {{3, 0}, {1}, {3, 0}},
                        {{3, 1}, {0}, {3, 0}}};
  for (const Shapes& shapes : all) {
    for (int round = 0; round < 12; ++round) {
      Case c = Any(shapes.out);
      const bool swapped = round % 2 == 1;
      c.views[0].Reshape(swapped ? shapes.b : shapes.a);
      c.views[1].Reshape(swapped ? shapes.a : shapes.b);
      if (op().tensors[0].Written() && c.views[0].shape != shapes.out) continue;
      if (round >= 8) ArrangeAtRandom(c, rng_);
      Verify(c);
    }
  }
}

TEST_P(Broadcast, LargeEnoughForThreads) {
  for (const Shape& other : {Shape{}, {521}, {509, 1}}) {
    Case c = Any({509, 521});
    c.views[1].Reshape(other);
    Verify(c);
  }
}

// Such outputs outgrow the caches, and are written with other instructions.
class Streaming : public RowTest {};
FOR_ROWS(Table, Streaming, !op.Selects() && op.tensors[0].role == Role::kIn);

TEST_P(Streaming, OutputsAbove32MiB) {
  for (const Layout layout : {Layout::kDense, Layout::kMisaligned}) {
    const bool aligned = layout == Layout::kDense;
    const Shape shape = {7, aligned ? 1024 : 1021};
    Case c = Any(shape, -1, {aligned ? ACL_FLOAT : rng_.Pick(op().tensors[0].dtypes)});
    if (op().rule == ShapeRule::kBroadcast && !aligned) c = Any(shape, -1, {ACL_BOOL});
    ArrangeAll(c, layout, rng_);
    VerifyRepeated(c, (33 << 20) / SizeOf(c.views.back().dtype) / shape[1]);
  }
}

}  // namespace
}  // namespace foothill::test
