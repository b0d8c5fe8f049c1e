// The reference multiplies probabilities, for which a long double has enough range.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "aclnnop/aclnn_ctc_loss.h"
#include "aclnnop/aclnn_ctc_loss_backward.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

struct CtcSizes {
  explicit CtcSizes(Call& c)
      : dtype(c.DType({ACL_FLOAT, ACL_DOUBLE})),
        is_batch(c.large() || c.Chance(0.9)),
        frames(c.large() ? 60 : c.Length(40)),
        samples(c.large()  ? 12
                : is_batch ? c.Between(1, 4)
                           : 1),
        classes(c.Between(1, 9)),
        blank(c.Below(classes)),
        is_padded(c.Chance(0.5)) {
    for (int64_t n = 0; n < samples; ++n) {
      frame_counts.push_back(c.Chance(0.5) ? frames : c.Between(0, frames));
      lengths.push_back(c.large() ? c.Between(15, 20) : c.Between(0, frames / 2 + 1));
    }
    const int64_t longest = *std::max_element(lengths.begin(), lengths.end());
    row = longest + c.Below(2);
    width = (2 * longest + 8) / 8 * 8;
  }

  Shape LogProbs() const {
    return is_batch ? Shape{frames, samples, classes} : Shape{frames, classes};
  }
  Shape Losses() const { return is_batch ? Shape{samples} : Shape{}; }
  Shape Alphas() const { return {samples, frames, width}; }
  int64_t FirstLabel(int64_t n) const {
    return is_padded ? n * row : std::accumulate(lengths.begin(), lengths.begin() + n, int64_t{0});
  }

  aclDataType dtype;
  bool is_batch;
  int64_t frames, samples, classes, blank;
  bool is_padded;
  Shape frame_counts, lengths;
  int64_t row = 0, width = 0;
};

// The probabilities of the paths of one sample that end, or begin, in each state of each frame.
class CtcPaths {
 public:
  CtcPaths(const CtcSizes& sizes, const Argument& log_probs, const Argument& targets, int64_t n)
      : frames(sizes.frame_counts[n]),
        states(2 * sizes.lengths[n] + 1),
        classes(states, sizes.blank) {
    for (int64_t s = 1; s < states; s += 2) {
      classes[s] = static_cast<int64_t>(targets[sizes.FirstLabel(n) + s / 2]);
    }
    emissions.assign(frames, std::vector<Real>(sizes.classes));
    for (int64_t i = 0; i < frames * sizes.classes; ++i) {
      const int64_t t = i / sizes.classes, k = i % sizes.classes;
      emissions[t][k] = std::exp(log_probs[(t * sizes.samples + n) * sizes.classes + k]);
    }
    alphas = Walk(1);
    total = frames == 0 ? Real(states == 1)
                        : alphas.back().back() + (states > 1 ? alphas.back()[states - 2] : 0);
  }

  // `direction` is 1 or -1. Each result includes the emission of its own frame.
  std::vector<std::vector<Real>> Walk(int64_t direction) const {
    std::vector<std::vector<Real>> paths(frames, std::vector<Real>(states));
    for (int64_t step = 0; step < frames; ++step) {
      const int64_t t = direction > 0 ? step : frames - 1 - step;
      for (int64_t s = 0; s < states; ++s) {
        Real sum = step == 0 && (direction > 0 ? s : states - 1 - s) < 2 ? 1 : 0;
        for (int64_t back = 0; back < 3 && step > 0; ++back) {
          const int64_t from = s - back * direction;
          if (from < 0 || from >= states || (back == 2 && classes[from] == classes[s])) continue;
          sum += paths[t - direction][from];
        }
        paths[t][s] = sum * emissions[t][classes[s]];
      }
    }
    return paths;
  }

  Real LogAlpha(int64_t t, int64_t s) const {
    return t < frames && s < states ? std::log(alphas[t][s]) : -kInf;
  }

  int64_t frames, states;
  Shape classes;
  std::vector<std::vector<Real>> emissions, alphas;
  Real total;
};

// The error of a logarithm of a probability over so many frames.
Real CtcError(aclDataType dtype, int64_t frames, Real logarithm) {
  if (!std::isfinite(logarithm)) return 0;
  return (dtype == ACL_DOUBLE ? 0x1p-53 : 0x1p-24) * (frames + 1) * (2 * std::fabs(logarithm) + 8);
}

// Declares the arguments from logProbs to targetLengths.
std::pair<Argument&, Argument&> DeclareCtcInputs(Call& c, const CtcSizes& z) {
  auto& log_probs = c.In("logProbs", z.dtype, z.LogProbs(), Uniform(-6, -1.1)).AsDrawn();
  log_probs.WithSpecials(OneOf({-kInf})).WithExtremes(OneOf({-1.1, -60}));
  log_probs.RefusesDTypes({ACL_FLOAT16}).RefusesShapes({{z.classes}, {0, z.samples, z.classes}});
  const Shape shape = z.is_padded ? Shape{z.samples, z.row} : Shape{z.FirstLabel(z.samples)};
  auto& targets =
      c.In("targets", c.Pick({ACL_INT64, ACL_INT32}), shape, Uniform(0, z.classes)).AsDrawn();
  targets.RefusesDTypes({ACL_FLOAT})
      .RefusesShapes({{}, {z.samples + 1, z.row}, {z.samples * z.row + 1}});
  c.Integers("inputLengths", z.frame_counts)
      .RefusesShapes({{}, Shape(z.samples, -1), Shape(z.samples, z.frames + 1)});
  c.Integers("targetLengths", z.lengths)
      .RefusesShapes({{}, Shape(z.samples, -1), Shape(z.samples, INT64_MAX)});
  return {log_probs, targets};
}

void DeclareBlank(Call& c, const CtcSizes& z) {
  c.Value("blank", z.blank).Refuses({-1, static_cast<Real>(z.classes)});
}

OP_TEST(aclnnCtcLoss) {
  const CtcSizes z(c);
  const auto [log_probs, targets] = DeclareCtcInputs(c, z);
  DeclareBlank(c, z);
  c.Flag("zeroInfinity");
  auto& losses = c.Out("negLogLikelihood", z.dtype, z.Losses()).RefusesAllBut({z.dtype});
  auto& alphas = c.Out("logAlpha", z.dtype, z.Alphas()).RefusesAllBut({z.dtype});
  if (!c.Run()) return;
  for (int64_t n = 0, next = 0; n < z.samples; ++n) {
    const CtcPaths paths(z, log_probs, targets, n);
    const auto expect = [&](Argument& out, int64_t i, Real right) {
      out.ExpectUlps(i, right, 0.5, static_cast<double>(CtcError(z.dtype, paths.frames, right)));
    };
    expect(losses, n, -std::log(paths.total));
    for (int64_t i = 0; i < z.frames * z.width; ++i) {
      expect(alphas, next++, paths.LogAlpha(i / z.width, i % z.width));
    }
  }
}

// What the forward pass saved: the forward variables, or else the losses.
Argument::Derivation SavedByCtc(const CtcSizes& z, bool alphas) {
  return [=](Case& call) {
    std::vector<Real> values;
    for (int64_t n = 0; n < z.samples; ++n) {
      const CtcPaths paths(z, call["logProbs"], call["targets"], n);
      if (!alphas) values.push_back(-std::log(paths.total));
      for (int64_t i = 0; alphas && i < z.frames * z.width; ++i) {
        values.push_back(paths.LogAlpha(i / z.width, i % z.width));
      }
    }
    return values;
  };
}

OP_TEST(aclnnCtcLossBackward) {
  const CtcSizes z(c);
  auto& gradient = c.In("gradOutput", z.dtype, z.Losses(), Uniform(-2, 2)).Tied();
  gradient.WithExtremes(OneOf({1e-6, -1e6}));
  const auto [log_probs, targets] = DeclareCtcInputs(c, z);
  c.In("negLogLikelihood", z.dtype, z.Losses(), {}).Derived(SavedByCtc(z, false)).Tied();
  c.In("logAlpha", z.dtype, z.Alphas(), {}).Derived(SavedByCtc(z, true)).Tied();
  DeclareBlank(c, z);
  const bool zero_infinity = c.Flag("zeroInfinity");
  auto& out = c.Out("gradInput", z.dtype, z.LogProbs()).RefusesAllBut({z.dtype});
  if (!c.Run()) return;
  for (int64_t n = 0; n < z.samples; ++n) {
    const CtcPaths paths(z, log_probs, targets, n);
    const std::vector<std::vector<Real>> betas = paths.Walk(-1);
    const Real error =
        CtcError(z.dtype, paths.frames + 2, std::log(paths.total)) * std::fabs(gradient[n]);
    for (int64_t t = 0; t < z.frames; ++t) {
      const int64_t first = (t * z.samples + n) * z.classes;
      if (t >= paths.frames || paths.total == 0) {
        for (int64_t k = 0; k < z.classes; ++k)
          out.Expect(first + k, t >= paths.frames || zero_infinity ? 0 : kNan);
        continue;
      }
      std::vector<Real> slopes = paths.emissions[t];
      for (int64_t s = 0; s < paths.states; ++s) {
        const int64_t k = paths.classes[s];
        if (betas[t][s] > 0)
          slopes[k] -= paths.alphas[t][s] / paths.total * betas[t][s] / paths.emissions[t][k];
      }
      for (int64_t k = 0; k < z.classes; ++k) {
        out.ExpectUlps(first + k, slopes[k] * gradient[n], 0.5, static_cast<double>(error));
      }
    }
  }
}

// Only the labels within a sample's length must be classes.
OP_EXAMPLE(aclnnCtcLoss, ALabelThatIsNoClass) {
  c.Rounds(3);
  c.In("logProbs", ACL_FLOAT, {1, 1, 3}, Values({-1, -2, -3}));
  c.In("targets", ACL_INT64, {1, 2},
       Values({c.round() == 0   ? 1.0
               : c.round() == 1 ? 3.0
                                : -1.0,
               99}));
  c.Integers("inputLengths", {1});
  c.Integers("targetLengths", {1});
  c.Value("blank", 0);
  c.Value("zeroInfinity", 0);
  auto& loss = c.Out("negLogLikelihood", ACL_FLOAT, {1});
  c.Out("logAlpha", ACL_FLOAT, {1, 1, 8}).Unchecked();
  if (c.round() > 0) c.FailsAtTheWait();
  if (c.Run() && c.round() == 0) loss.ExpectUlps(0, 2, 1);
}

}  // namespace
}  // namespace foothill::test
