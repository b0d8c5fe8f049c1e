#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "harness/call.h"
#include "movement/reference.h"
#include "resampling/terms.h"

namespace foothill::test {

enum class ResizeMode : uint8_t {
  kRatio,
  kNearest,
  kNearestExact,
  kLinear,
  kCubic,
  kAntialiasedLinear,
  kAntialiasedCubic
};

// An entry of the matrix that resizes one side. The error of its weight is relative to `size`.
struct ResizeTerm {
  int64_t resized;
  int64_t original;
  Real weight = 1;
  Real size = 1;
};

// A call's shapes and options, and PyTorch's rules for them.
struct ResizeCall {
  bool IsNearest() const { return mode <= ResizeMode::kNearestExact; }

  // Draws the resized shape, and the scales that may have led to it.
  void DrawSides(Call& c) {
    resized = original;
    const bool has_scales = c.Chance(0.5);
    for (size_t axis = 2; axis < original.size(); ++axis) {
      const double scale =
          c.large() ? c.Pick({0.7, 1.2})
                    : c.Pick({2.0, 2.0, 0.5, 1.0, 1.7, 0.6, 1.1, 0.07, axis == 2 ? 5.3 : 2.2});
      resized[axis] = std::max<int64_t>(static_cast<int64_t>(original[axis] * scale), 1);
      scales.push_back(has_scales ? scale : c.Pick({0.0, -1.0}));
    }
  }

  void DeclareOutputSize(Call& c) const {
    const Shape sides(resized.begin() + 2, resized.end());
    c.Integers("outputSize", sides)
        .RefusesShapes({{}, Shape(sides.size(), 0), Shape(sides.size() + 1, 1)});
  }

  void DeclareOptions(Call& c) {
    if (!IsNearest()) aligns_corners = c.Flag("alignCorners");
    for (const double scale : scales) c.Value("scales", scale);
  }

  std::vector<ResizeTerm> TermsOf(size_t axis, aclDataType dtype) const {
    const int64_t from = original[axis];
    const int64_t to = resized[axis];
    const aclDataType working = dtype == ACL_DOUBLE && !IsNearest() ? ACL_DOUBLE : ACL_FLOAT;
    const auto rounded = [&](double x) { return static_cast<double>(RoundedTo(working, x)); };
    const double scale = scales[axis - 2];
    double step = rounded(scale > 0 ? 1 / scale : static_cast<double>(from) / to);
    if (aligns_corners) step = to > 1 ? rounded((from - 1.0) / (to - 1.0)) : 0;
    const bool ignores_scale =
        mode == ResizeMode::kNearest
            ? (to == from || to == 2 * from) && (is_gradient || original.size() == 4)
            : to == from && (step == 1 || (!IsNearest() && mode != ResizeMode::kCubic));

    std::vector<ResizeTerm> terms;
    const auto add = [&](int64_t i, Real source, Real weight, Real size) {
      terms.push_back(
          {i, static_cast<int64_t>(std::clamp<Real>(source, 0, from - 1)), weight, size});
    };
    for (int64_t i = 0; i < to; ++i) {
      const double centre = rounded((i + 0.5) * step);
      if (mode == ResizeMode::kRatio || ignores_scale) {
        terms.push_back({i, i * from / to});
      } else if (IsNearest()) {
        add(i, mode == ResizeMode::kNearest ? rounded(i * step) : centre, 1, 1);
      } else if (mode >= ResizeMode::kAntialiasedLinear) {
        const bool cubic = mode == ResizeMode::kAntialiasedCubic;
        const double width = std::max(step, 1.0);
        const double radius = cubic ? 2 * width : width;
        const auto begin = static_cast<int64_t>(std::max(rounded(centre - radius) + 0.5, 0.0));
        const int64_t end = std::min<int64_t>(std::llround(rounded(centre + radius)), from);
        const size_t first = terms.size();
        Real total = 0;
        for (int64_t k = begin; k < end; ++k) {
          const Real x = (k + 0.5L - centre) / width;
          add(i, k, cubic ? CubicKernel(x, -0.5) : std::max<Real>(1 - std::fabs(x), 0), 1);
          total += terms.back().weight;
        }
        for (size_t k = first; k < terms.size() && total != 0; ++k) {
          terms[k].weight /= total;
          terms[k].size /= std::fabs(total);
        }
      } else {
        const bool cubic = mode == ResizeMode::kCubic;
        Real position = rounded(aligns_corners ? i * step : (i + 0.5) * step - 0.5);
        position = std::clamp<Real>(position, cubic ? -1 : 0, from);
        const Real base = std::min<Real>(std::floor(position), from - 1);
        for (int k = cubic ? -1 : 0; k <= (cubic ? 2 : 1); ++k) {
          const Real x = base + k - position;
          add(i, base + k, cubic ? CubicKernel(x, -0.75) : 1 - std::fabs(x), 1);
        }
      }
    }
    return terms;
  }

  void ExpectCopies(Argument& out, const Argument& self) const {
    std::vector<std::vector<ResizeTerm>> sides;
    for (size_t axis = 2; axis < original.size(); ++axis) sides.push_back(TermsOf(axis, ACL_FLOAT));
    ExpectMoved(out, self, [&](Shape& index) {
      for (size_t k = 0; k < sides.size(); ++k) index[2 + k] = sides[k][index[2 + k]].original;
      return Ravel(original, index);
    });
  }

  void ExpectSums(Argument& out, const Argument& in) const {
    if (out.count() == 0) return;
    std::vector<WeightedSum> sums(in.count());
    for (int64_t i = 0; i < in.count(); ++i) sums[i] = {in[i], std::fabs(in[i])};
    Shape shape = in.shape;
    double epsilons = 0;
    for (size_t axis = 2; axis < shape.size(); ++axis) {
      const int64_t inner = Count(Shape(shape.begin() + axis + 1, shape.end()));
      const int64_t outer = Count(shape) / inner / shape[axis];
      const int64_t before = std::exchange(shape[axis], out.shape[axis]);
      std::vector<WeightedSum> next(Count(shape));
      Shape counts(shape[axis]);
      for (const ResizeTerm& term : TermsOf(axis, in.dtype)) {
        const int64_t from = is_gradient ? term.resized : term.original;
        const int64_t to = is_gradient ? term.original : term.resized;
        ++counts[to];
        for (int64_t plane = 0; plane < outer; ++plane) {
          const WeightedSum* x = &sums[(plane * before + from) * inner];
          WeightedSum* y = &next[(plane * shape[axis] + to) * inner];
          for (const WeightedSum* const end = x + inner; x < end; ++x, ++y) {
            y->value += term.weight * x->value;
            y->size += term.size * x->size;
          }
        }
      }
      epsilons += 2 + 0.5 * static_cast<double>(std::ranges::max(counts));
      sums = std::move(next);
    }
    for (int64_t i = 0; i < out.count(); ++i) ExpectWeightedSum(out, i, sums[i], epsilons);
  }

  ResizeMode mode;
  bool is_gradient = false;
  Shape original = {};
  Shape resized = {};
  std::vector<double> scales = {};
  bool aligns_corners = false;
};

}  // namespace foothill::test
