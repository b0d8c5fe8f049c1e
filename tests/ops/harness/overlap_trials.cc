// However tensors share memory, the result is that of reading all inputs before writing anything.

#include <cstdlib>

#include "harness/trial.h"

namespace foothill::test {
namespace {

using Placement = std::function<void(Argument& in, Argument& out)>;

const Shape kOverlapShapes[] = {{5}, {2100}, {37, 37}, {3, 1030}, {300, 3}};

// For each input and each output, offers a case in which the two share a buffer.
void OfferPairs(Sweep& s, const Shape& shape, const Placement& place,
                const std::optional<Broadcast>& broadcast = {}) {
  for (size_t i = 0; i < s.survey.overlapping_pairs; ++i) {
    s.Try([&] {
      Case c = s.Draw({.round = static_cast<int>(s.Below(s.survey.rounds)),
                       .shape = shape,
                       .dtypes = {s.Pick(s.FirstDTypes())},
                       .broadcast = broadcast});
      const auto pairs = OverlappingPairs(c);
      Assume(i < pairs.size());
      const auto [in, out] = pairs[i];
      out->buffer = in->buffer;
      place(*in, *out);
      s.Check(std::move(c));
    });
  }
}

// Puts an output in the memory of an input: as the same view, or anywhere near its start.
void RandomOverlap(Sweep& s) {
  for (int round = 0; round < s.survey.rounds && s.survey.overlapping_pairs > 0; ++round) {
    s.Try([&] {
      Case c = s.Draw({.round = round});
      Vary(c, s.Chance(0.4), s);
      const auto pairs = OverlappingPairs(c);
      Assume(!pairs.empty());
      const auto [in, out] = s.Pick(pairs);
      out->buffer = in->buffer;
      if (in->shape == out->shape && s.Chance(0.7)) {
        in->strides = out->strides;
        in->offset = out->offset;
      }
      if (s.Chance(0.4)) s.Pick({in, out})->offset += s.Pick({1, 2, 64});
      s.Check(std::move(c));
    });
  }
}

void SameView(Sweep& s) {
  for (const Shape& shape : kOverlapShapes) {
    for (const Layout layout : Layouts(true)) {
      OfferPairs(s, shape, [&](Argument& in, Argument& out) {
        Rng twin(s.Bits());
        Rng other_twin = twin;
        Arrange(in, layout, twin);
        Arrange(out, layout, other_twin);
      });
    }
  }
}

void Shifted(Sweep& s) {
  for (const Shape& shape : kOverlapShapes) {
    for (const Layout layout : {Layout::kDense, Layout::kStride2}) {
      for (const int64_t shift : {1, 2, 64, -1, -2, -64}) {
        OfferPairs(s, shape, [&](Argument& in, Argument& out) {
          Arrange(in, layout, s);
          Arrange(out, layout, s);
          (shift > 0 ? out : in).offset = std::abs(shift);
        });
      }
    }
  }
}

void OnlyTheLastElement(Sweep& s) {
  const auto follow = [](Argument& later, const Argument& earlier) {
    Assume(earlier.count() > 0);
    later.offset = (earlier.Reach() - 1) / SizeOf(later.dtype);
  };
  for (const Shape& shape : kOverlapShapes) {
    OfferPairs(s, shape, [&](Argument& in, Argument& out) { follow(out, in); });
    OfferPairs(s, shape, [&](Argument& in, Argument& out) { follow(in, out); });
  }
}

void DifferentLayouts(Sweep& s) {
  for (const Shape& shape : kOverlapShapes) {
    for (const Layout layout : Layouts(false)) {
      OfferPairs(s, shape, [&](Argument& in, Argument&) {
        Assume(layout <= LayoutsFor(in).back());
        Arrange(in, layout, s);
      });
    }
    OfferPairs(s, shape, [&](Argument&, Argument& out) { Arrange(out, Layout::kScrambled, s); });
  }
}

// The first tensor and the last one are of two dtypes where they may be.
void AnotherDType(Sweep& s) {
  const std::vector<DTypes>& choices = s.survey.dtype_choices;
  if (choices.empty() || s.survey.overlapping_pairs == 0) return;
  for (const aclDataType from : choices.front()) {
    for (const aclDataType to : choices.size() > 1 ? choices.back() : DTypes{from}) {
      s.Try([&] {
        DTypes dtypes(choices.size(), from);
        dtypes.back() = to;
        Case c = s.Any({3, 700}, s.Below(2), dtypes);
        Argument &first = c.tensor(0), &last = c.last_tensor();
        Assume(!first.fixed && !last.fixed && first.IsWritten() != last.IsWritten());
        last.buffer = first.buffer;
        s.Check(std::move(c));
      });
    }
  }
}

void InputIsARowOrAnElementOfTheOutput(Sweep& s) {
  for (int round = 0; round < 8 && s.survey.broadcasts; ++round) {
    for (Broadcast shapes : {Broadcast({40, 67}, {67}, {40, 67}), Broadcast({2100}, {}, {2100})}) {
      for (int side = 0; side < 2; ++side, shapes.first.swap(shapes.second)) {
        const auto is_smaller = [](Argument& in, Argument& out) { Assume(in.shape != out.shape); };
        OfferPairs(s, shapes.result, is_smaller, shapes);
      }
    }
  }
}

void LargeOverlap(Sweep& s) {
  if (s.survey.overlapping_pairs == 0) return;
  for (const int64_t offset : {0, 1}) {
    s.Try([&] {
      Case c = s.survey.exhaustive ? s.Any({401, 523}, s.Below(2), {ACL_FLOAT})
                                   : s.Draw({.dtypes = {ACL_FLOAT}, .large = true});
      const auto pairs = OverlappingPairs(c);
      Assume(!pairs.empty());
      const auto [in, out] = pairs[0];
      out->buffer = in->buffer;
      out->offset = offset;
      s.Check(std::move(c));
    });
  }
}

constexpr Trial kOverlapTrials[] = {
    {"Overlap", kEveryCase, RandomOverlap},
    {"OverlapSameView", 3, SameView},
    {"OverlapShifted", 3, Shifted},
    {"OverlapLastElement", 3, OnlyTheLastElement},
    {"OverlapLayouts", 3, DifferentLayouts},
    {"OverlapDTypes", 3, AnotherDType},
    {"OverlapBroadcast", 4, InputIsARowOrAnElementOfTheOutput},
    {"LargeOverlap", 1, LargeOverlap},
};

}  // namespace

std::span<const Trial> OverlapTrials() { return kOverlapTrials; }

std::vector<std::pair<Argument*, Argument*>> OverlappingPairs(Case& c) {
  std::vector<std::pair<Argument*, Argument*>> pairs;
  const std::vector<Argument*> tensors = Movable(c);
  for (Argument* out : tensors) {
    for (Argument* in : tensors) {
      if (!out->IsWritten() || in->IsWritten() || in->dtype == ACL_INT4) continue;
      if (out->IsRead() && (out->dtype != in->dtype || out->as_drawn || in->derivation)) continue;
      pairs.emplace_back(in, out);
    }
  }
  return pairs;
}

}  // namespace foothill::test
