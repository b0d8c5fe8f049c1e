// The same call gives the same bits, whatever surrounds it. threads_test.cc varies the threads.

#include <cmath>
#include <cstring>
#include <string_view>

#include "foothill/foothill.h"
#include "harness/trial.h"

namespace foothill::test {
namespace {

bool DiffersOnlyInNans(const Array& a, const Array& b) {
  const int64_t size = SizeOf(a.dtype());
  for (int64_t i = 0; i < a.size(); ++i) {
    const bool same = std::memcmp(&a.bytes()[i * size], &b.bytes()[i * size], size) == 0;
    if (!same && !(std::isnan(a[i]) && std::isnan(b[i]))) return false;
  }
  return true;
}

void GivesSameBits(const Case& c, const Outputs& first) {
  // The address chooses among CUDA kernels, and the compiler of each chooses which of two NaN
  // operands is passed on.
  const bool any_nan = !c.traits.exhaustive && foothillGetBackendName() == std::string_view("cuda");
  const Outputs again = Execute(c);
  for (size_t i = 0; i < first.size(); ++i) {
    if (again[i].bytes() == first[i].bytes()) continue;
    if (!any_nan || !DiffersOnlyInNans(again[i], first[i]))
      Fail(c, "the bits differ from the first run's");
  }
}

void OfferRepeats(Sweep& s, void (*repeat)(Case c, Rng& rng)) {
  for (const Shape& shape : {Shape{5003}, {29, 67}, {211, 3}}) {
    for (const int64_t dim : s.Dims(shape)) {
      s.Try([&] { repeat(s.Any(shape, dim, {ACL_FLOAT}), s); });
      s.Try([&] {
        Case c = s.Any(shape, dim);
        AddSpecials(c, s.survey.takes_dim ? 0.002 : 0.3);
        repeat(std::move(c), s);
      });
    }
  }
}

void RepeatElsewhere(Case c, Rng& rng) {
  const Outputs first = Execute(c);
  for (int round = 0; round < 4; ++round) {
    for (Argument* tensor : Movable(c)) {
      // An INT4 tensor moves by whole bytes.
      tensor->offset = rng.Below(64) * (tensor->dtype == ACL_INT4 ? 2 : 1);
    }
    GivesSameBits(c, first);
  }
}

void RepeatInOtherModes(Case c, Rng& rng) {
  const Outputs first = Execute(c);
  for (const FloatMode mode :
       {FloatMode::kFlushAndTrap,
        rng.Pick({FloatMode::kUpward, FloatMode::kDownward, FloatMode::kTowardZero})}) {
    c.float_mode = mode;
    GivesSameBits(c, first);
  }
}

void AtAnyAddress(Sweep& s) {
  if (s.survey.movable_tensors > 0) OfferRepeats(s, RepeatElsewhere);
}

void InAnyFloatMode(Sweep& s) {
  OfferRepeats(s, RepeatInOtherModes);
  for (const aclDataType dtype : s.FirstDTypes()) {
    s.Try([&] {
      Case c = s.Any({300, 3}, -1, {dtype});
      AddSpecials(c, 0.7);
      RepeatInOtherModes(std::move(c), s);
    });
  }
}

constexpr Trial kRepeatTrials[] = {{"SameAtAnyAddress", 3, AtAnyAddress},
                                   {"SameInAnyFloatMode", 4, InAnyFloatMode}};

}  // namespace

std::span<const Trial> RepeatTrials() { return kRepeatTrials; }

}  // namespace foothill::test
