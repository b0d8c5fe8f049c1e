// The valid calls that follow from a row.

#include <algorithm>
#include <utility>

#include "harness/trial.h"

namespace foothill::test {
namespace {

void Dense(Sweep& s) {
  for (int round = 0; round < s.survey.rounds; ++round) {
    s.Try([&] {
      Case c = s.Draw({.round = round});
      Vary(c, false, s);
      s.Check(std::move(c));
    });
  }
}

void RandomLayouts(Sweep& s) {
  for (int round = 0; round < s.survey.rounds; ++round) {
    s.Try([&] {
      Case c = s.Draw({.round = round});
      Vary(c, true, s);
      c.busy_stream = round % 16 == 0;
      for (Argument* tensor : c.Tensors()) {
        if (round % 4 != 3 || tensor->format != ACL_FORMAT_ND) continue;
        tensor->format = tensor->channels_first
                             ? ACL_FORMAT_NCHW
                             : s.Pick({ACL_FORMAT_NHWC, ACL_FORMAT_NDHWC, ACL_FORMAT_HWCN});
      }
      s.Check(std::move(c));
    });
  }
}

void ManyLayouts(Sweep& s) {
  for (int round = 0; round < 300; ++round) {
    s.Try([&] {
      Case c = s.Draw({.round = round % s.survey.rounds});
      Vary(c, false, s);
      ArrangeAtRandom(c, s);
      s.Check(std::move(c));
    });
  }
}

// An exhaustive row gets its other layouts from the next trial.
void Large(Sweep& s) {
  for (int round = 0; round < s.survey.large_rounds; ++round) {
    s.Try([&] {
      Case c = s.Draw({.round = round, .large = true});
      Vary(c, round % 2 == 1 && !s.survey.exhaustive, s);
      s.Check(std::move(c));
    });
  }
}

void LargeLayouts(Sweep& s) {
  if (!s.survey.takes_shape) return;
  s.Try([&] { s.Check(s.Any({509, 521}, 1, {ACL_FLOAT})); });
  s.Try([&] {
    Case c = s.Any({523, 503}, 0);
    Assume(!Movable(c).empty());
    Arrange(*Movable(c)[0], Layout::kTransposed, s);
    s.Check(std::move(c));
  });
  s.Try([&] {
    Case c = s.Any({37, 113, 63}, 1);
    ArrangeAtRandom(c, s);
    s.Check(std::move(c));
  });
  if (!s.survey.broadcasts) return;
  const Shape shape = {509, 521};
  for (const Shape& other : {Shape{}, {521}, {509, 1}}) {
    s.Try([&] { s.Check(s.Draw({.broadcast = Broadcast(shape, other, shape)})); });
  }
}

void EveryMixOfDTypes(Sweep& s) {
  const std::vector<DTypes>& choices = s.survey.dtype_choices;
  // The later choices of a row with very many mixes all follow one digit.
  int64_t mixes = choices.empty() ? 0 : 1;
  size_t digits = 0;
  while (digits < choices.size() && mixes < 1000) mixes *= std::ssize(choices[digits++]);
  for (int64_t number = 0; number < mixes; ++number) {
    s.Try([&] {
      DTypes mix;
      for (int64_t rest = number; mix.size() < digits;
           rest /= std::ssize(choices[mix.size() - 1])) {
        mix.push_back(choices[mix.size()][rest % std::ssize(choices[mix.size()])]);
      }
      const bool dense = s.Chance(0.5);
      if (dense || s.survey.exhaustive) s.Check(s.Any({2, 67}, -1, mix));
      if (dense && !s.survey.exhaustive) return;
      Case strided = s.Any({5, 19}, 0, mix);
      ArrangeAtRandom(strided, s);
      s.Check(std::move(strided));
    });
  }
}

void EveryRankAndDim(Sweep& s) {
  for (Shape shape = {2, 3, 1, 2, 5, 2, 3, 2}; s.survey.takes_shape; shape.pop_back()) {
    const int64_t dims = std::ssize(s.Dims(shape));
    for (int64_t dim = -dims; dim < dims; ++dim) {
      for (const Layout layout : {Layout::kDense, Layout::kScrambled}) {
        s.Try([&] {
          Case c = s.Any(shape, dim);
          ArrangeAll(c, layout, s);
          s.Check(std::move(c));
        });
      }
    }
    if (shape.empty()) break;
  }
}

void OneElement(Sweep& s) {
  for (const aclDataType dtype : s.FirstDTypes()) {
    for (const Shape& shape : {Shape{}, Shape{1}, Shape(8, 1)}) {
      s.Try([&] { s.Check(s.Any(shape, -1, {dtype})); });
    }
  }
}

void EmptyTensors(Sweep& s) {
  if (!s.survey.takes_shape) return;
  std::vector<Shape> shapes = {{0}, {10, 0}, {0, 3}, {2, 0, 4}, {0, 0}};
  // Most operators can make a result of gigabytes from this.
  if (s.survey.exhaustive) shapes.push_back({1 << 30, 0});
  for (const aclDataType dtype : s.FirstDTypes()) {
    for (const Shape& shape : shapes) {
      for (const int64_t dim : s.Dims(shape)) s.Try([&] { s.Check(s.Any(shape, dim, {dtype})); });
    }
  }
}

void LengthsAroundVectorsAndBlocks(Sweep& s) {
  Shape lengths;
  for (int64_t length = 1; length <= 70; ++length) lengths.push_back(length);
  for (int64_t edge = 128; edge <= 4096; edge *= 2) {
    lengths.insert(lengths.end(), {edge - 1, edge, edge + 1});
  }
  for (const aclDataType dtype : s.FirstDTypes()) {
    for (const int64_t length : lengths) {
      s.Try([&] {
        Case c = s.Any({length}, -1, s.Unmixed(dtype));
        if (s.Chance(0.5)) ArrangeAll(c, Layout::kMisaligned, s);
        s.Check(std::move(c));
      });
    }
  }
}

void EveryLayoutOfEachTensor(Sweep& s) {
  for (const Shape& shape : {Shape{1100}, {67, 3}, {18, 35}, {3, 9, 17}}) {
    for (const int64_t dim : s.Dims(shape)) {
      for (size_t i = 0; i < s.survey.movable_tensors; ++i) {
        for (const Layout layout : Layouts(false)) {
          s.Try([&] {
            Case c = s.Any(shape, dim);
            const std::vector<Argument*> tensors = Movable(c);
            Assume(i < tensors.size() && layout <= LayoutsFor(*tensors[i]).back());
            Arrange(*tensors[i], layout, s);
            s.Check(std::move(c));
          });
        }
      }
    }
  }
}

void EveryLayoutOfAllTensors(Sweep& s) {
  if (s.survey.movable_tensors == 0) return;
  for (const Shape& shape : {Shape{2, 1100}, {70, 67}}) {
    for (const int64_t dim : s.Dims(shape)) {
      for (const Layout layout : Layouts(true)) {
        s.Try([&] {
          Case c = s.Any(shape, dim);
          ArrangeAll(c, layout, s);
          s.Check(std::move(c));
        });
      }
    }
  }
}

void AnyStrideOnAnAxisOfOneElement(Sweep& s) {
  if (s.survey.movable_tensors == 0) return;
  for (const int64_t stride : {0, -5, 1 << 30}) {
    s.Try([&] {
      Case c = s.Any({4, 1, 9});
      for (Argument* tensor : Movable(c)) {
        for (int64_t axis = 0; axis < tensor->rank(); ++axis) {
          if (tensor->shape[axis] == 1) tensor->strides[axis] = stride;
        }
      }
      s.Check(std::move(c));
    });
  }
}

void PlainFormatsMayBeMixed(Sweep& s) {
  const std::pair<aclFormat, Shape> formats[] = {{ACL_FORMAT_NCL, {2, 3, 4}},
                                                 {ACL_FORMAT_NCHW, {2, 3, 4, 5}},
                                                 {ACL_FORMAT_NHWC, {2, 3, 4, 5}},
                                                 {ACL_FORMAT_NCDHW, {2, 3, 2, 3, 2}}};
  for (const auto& entry : formats) {
    for (size_t i = 0; i < s.survey.movable_tensors; ++i) {
      s.Try([&] {
        Case c = s.Any(entry.second);
        Assume(i < c.Tensors().size());
        Assume(entry.first != ACL_FORMAT_NHWC || !c.tensor(i).channels_first);
        c.tensor(i).format = entry.first;
        s.Check(std::move(c));
      });
    }
  }
}

void BroadcastFollowsNumPy(Sweep& s) {
  if (!s.survey.broadcasts) return;
  const Broadcast all[] = {
      {{131}, {}, {131}},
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
  for (Broadcast shapes : all) {
    for (int round = 0; round < 12; ++round, shapes.first.swap(shapes.second)) {
      s.Try([&] {
        Case c = s.Draw({.broadcast = shapes});
        if (round >= 8) ArrangeAtRandom(c, s);
        s.Check(std::move(c));
      });
    }
  }
}

void SpecialValues(Sweep& s) {
  if (!s.survey.has_specials) return;
  for (const aclDataType dtype : s.FirstDTypes()) {
    for (const double share : {1.0, 0.3, 0.01}) {
      for (const Shape& shape : {Shape{200, 3}, {3, 200}, {21, 37}}) {
        for (const int64_t dim : s.Dims(shape)) {
          s.Try([&] {
            Case c = s.Any(shape, dim, {dtype});
            AddSpecials(c, share);
            s.Check(std::move(c));
          });
        }
      }
    }
  }
}

// Dense or in place, with all tensors of one dtype where they may be.
void ExtremeValues(Sweep& s) {
  if (!s.survey.reads_floats) return;
  for (const aclDataType dtype : s.FirstDTypes()) {
    for (int i = 0; Contains(kReals, dtype) && i < (SizeOf(dtype) == 2 ? 10 : 60); ++i) {
      s.Try([&] {
        Case c = s.Draw({.round = i % s.survey.rounds,
                         .shape = Shape{s.Pick({1, 2, 3, 19, 70}), s.Pick({1, 2, 3, 5, 33, 70})},
                         .dtypes = {dtype},
                         .extreme = true});
        MakeExtreme(c, s);
        const auto pairs = OverlappingPairs(c);
        if (!pairs.empty() && s.Chance(0.3)) pairs[0].second->buffer = pairs[0].first->buffer;
        s.Check(std::move(c));
      });
    }
  }
}

// The smallest shapes at which a GPU divides its work in another way: with or without 16-byte
// accesses, and among part of a warp, a block or several blocks.
void Grid(Sweep& s) {
  const bool has_output_dtype = s.survey.dtype_choices.size() > 1 && s.survey.ends_with_output;
  for (const aclDataType dtype : s.FirstDTypes()) {
    for (const bool mask : {false, true}) {
      DTypes dtypes(std::max<size_t>(s.survey.dtype_choices.size(), 1), dtype);
      if (mask && !(has_output_dtype && Contains(s.survey.dtype_choices.back(), ACL_BOOL)))
        continue;
      if (mask) dtypes.back() = ACL_BOOL;
      s.Try([&] { s.Check(s.Any({1043}, -1, dtypes)); });
      // The floats have kernels for particular values of other arguments, which are drawn.
      for (int repeat = 0; repeat < (Contains(kFloats, dtype) ? 8 : 1); ++repeat) {
        s.Try([&] {
          Case padded = s.Any({3, 48}, -1, dtypes);
          for (Argument* tensor : Movable(padded)) {
            if (tensor->shape == Shape{3, 48}) tensor->strides[0] = 64;
          }
          s.Check(std::move(padded));
        });
      }
    }
    if (s.survey.takes_dim) s.Try([&] { s.Check(s.Any({100, 35}, 0, {dtype})); });
  }
  for (const Layout layout : {Layout::kDense, Layout::kStride2}) {
    s.Try([&] {
      Case many = s.Any({12301}, -1, {ACL_FLOAT});
      ArrangeAll(many, layout, s);
      s.Check(std::move(many));
    });
  }
}

constexpr Trial kValidTrials[] = {
    {"Dense", kEveryCase, Dense},
    {"Layouts", kEveryCase, RandomLayouts},
    {"ManyLayouts", 0, ManyLayouts},
    {"Large", kEveryCase, Large},
    {"LargeLayouts", 0, LargeLayouts},
    {"DTypes", 100, EveryMixOfDTypes},
    {"Ranks", 8, EveryRankAndDim},
    {"OneElement", 6, OneElement},
    {"Empty", 6, EmptyTensors},
    {"Lengths", 30, LengthsAroundVectorsAndBlocks},
    {"LayoutOfEach", 10, EveryLayoutOfEachTensor},
    {"LayoutOfAll", 3, EveryLayoutOfAllTensors},
    {"UnitAxes", 1, AnyStrideOnAnAxisOfOneElement},
    {"Formats", 4, PlainFormatsMayBeMixed},
    {"Broadcast", 24, BroadcastFollowsNumPy},
    {"Specials", 8, SpecialValues},
    {"Extremes", 24, ExtremeValues},
};

}  // namespace

std::span<const Trial> ValidTrials() { return kValidTrials; }

const Trial& DenseTrial() { return kValidTrials[0]; }

const Trial& GridTrial() {
  static constexpr Trial kGrid = {"Grid", kEveryCase, Grid};
  return kGrid;
}

}  // namespace foothill::test
