#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "attention/sizes.h"
#include "harness/argument.h"

// What aclnnFlashAttentionScore and its gradient compute, in double and with error bounds.
namespace foothill::test {

// Numbers of shape (batches, heads, positions, elements). An axis of length 1 broadcasts, and a
// head stands for a run of heads if there are fewer.
struct HeadArray {
  HeadArray() = default;
  HeadArray(int64_t its_batches, int64_t its_heads, int64_t its_length, int64_t its_width)
      : batches(its_batches),
        heads(its_heads),
        length(its_length),
        width(its_width),
        values(batches * heads * length * width),
        errors(values.size()) {}

  // The number of the first element of a row.
  int64_t Row(int64_t batch, int64_t head, int64_t all_heads, int64_t position) const {
    return ((batch % batches * heads + head / (all_heads / heads)) * length + position % length) *
           width;
  }

  int64_t batches = 0;
  int64_t heads = 0;
  int64_t length = 0;
  int64_t width = 0;
  std::vector<double> values;
  std::vector<double> errors;  // the bounds of a result
};

// Element `place` of the tensor is element i of the array.
inline void ExpectElement(Argument& tensor, int64_t place, const HeadArray& array, int64_t i) {
  constexpr double kUnderflow = 1e-32;
  if (std::isinf(array.values[i])) return tensor.Expect(place, array.values[i]);
  tensor.ExpectUlps(place, array.values[i], 0.5, array.errors[i] + kUnderflow);
}

struct FlashReference {
  static constexpr double kEpsilon = 0x1p-23;

  // One query's softmax.
  struct Softmax {
    std::vector<double> weights;
    std::vector<double> factors;  // of dropout
    double maximum = -std::numeric_limits<double>::infinity();
    double total = 0;
    double score_error = 0;
  };

  int64_t Heads() const { return s.key_heads * s.group; }

  bool Masks(int64_t batch, int64_t head, int64_t i, int64_t j) const {
    if (!has_mask) return false;
    if (mode < 2) return mask.values[mask.Row(batch, head, Heads(), i) + j % mask.width] != 0;
    const int64_t ahead = j - i - (mode == 2 ? 0 : s.keys - s.queries);
    return mode == 4 ? -ahead > before || ahead > after : ahead > 0;
  }

  Softmax Weigh(int64_t batch, int64_t head, int64_t i) const {
    Softmax row = {std::vector<double>(s.keys, -HUGE_VAL), std::vector<double>(s.keys, 1)};
    const double* query = q.values.data() + q.Row(batch, head, Heads(), i);
    for (int64_t j = 0; j < s.keys; ++j) {
      if (Masks(batch, head, i, j)) continue;
      const double* key = k.values.data() + k.Row(batch, head, Heads(), j);
      double sum = pse.values.empty() ? 0 : pse.values[pse.Row(batch, head, Heads(), i) + j];
      if (std::isinf(sum)) continue;
      double size = std::abs(sum);
      for (int64_t e = 0; e < s.depth; ++e) {
        sum += query[e] * key[e];
        size += std::abs(query[e] * key[e]);
      }
      row.weights[j] = scale * sum;
      row.maximum = std::max(row.maximum, row.weights[j]);
      row.score_error =
          std::max(row.score_error, kEpsilon * (s.depth + 5) * std::abs(scale) * size);
    }
    for (double& weight : row.weights) {
      weight = weight == -HUGE_VAL ? 0 : std::exp(weight - row.maximum);
      row.total += weight;
    }
    for (int64_t j = 0; j < s.keys; ++j) {
      if (row.total > 0) row.weights[j] /= row.total;
      if (keep == 1) continue;
      const int64_t bit = first_bit + ((batch * Heads() + head) * s.queries + i) * s.keys + j;
      row.factors[j] =
          (static_cast<int>(kept[bit / 8]) >> bit % 8 & 1) != 0 && keep > 0 ? 1 / keep : 0;
    }
    return row;
  }

  template <class Body>
  void ForEachQuery(const Body& body) const {
    for (int64_t batch = 0; batch < s.batches; ++batch) {
      for (int64_t head = 0; head < Heads(); ++head) {
        for (int64_t i = 0; i < s.queries; ++i) {
          body(Weigh(batch, head, i), i, [&](const HeadArray& array, int64_t position) {
            return array.Row(batch, head, Heads(), position);
          });
        }
      }
    }
  }

  // Adds a multiple of a row of `from` to one of `to`, whose factor is known within `error`.
  static void AddRow(double factor, double error, const HeadArray& from, int64_t first,
                     HeadArray& to, int64_t target) {
    const double* terms = from.values.data() + first;
    double* values = to.values.data() + target;
    double* errors = to.errors.data() + target;
    for (int64_t e = 0; e < to.width; ++e) {
      values[e] += factor * terms[e];
      errors[e] += error * std::abs(terms[e]);
    }
  }

  void Forward() {
    out = {s.batches, Heads(), s.queries, s.width};
    maxima = totals = {s.batches, Heads(), s.queries, 8};
    ForEachQuery([&](const Softmax& row, int64_t i, const auto& at) {
      const double error = kEpsilon * (16 + s.keys) + row.score_error;
      for (int64_t j = 0; j < s.keys; ++j) {
        const double weight = row.weights[j] * row.factors[j];
        if (weight != 0) AddRow(weight, error * weight, v, at(v, j), out, at(out, i));
      }
      std::fill_n(&maxima.values[at(maxima, i)], 8, row.maximum);
      std::fill_n(&maxima.errors[at(maxima, i)], 8, row.score_error);
      std::fill_n(&totals.values[at(totals, i)], 8, row.total);
      std::fill_n(&totals.errors[at(totals, i)], 8, error * row.total);
    });
  }

  // `out` must hold the result as the operator is given it.
  void Backward() {
    const auto zeros_like = [](const HeadArray& x) {
      return HeadArray(x.batches, x.heads, x.length, x.width);
    };
    dq = zeros_like(q);
    dk = zeros_like(k);
    dv = zeros_like(v);
    dpse = zeros_like(pse);
    ForEachQuery([&](const Softmax& row, int64_t i, const auto& at) {
      const auto error = [&](const HeadArray& sums, int64_t terms) {
        const int64_t sharers = s.batches * Heads() / (sums.batches * sums.heads);
        return kEpsilon * (16 + s.width + sharers * terms) + row.score_error;
      };
      const double* gradient = dy.values.data() + at(dy, i);
      const double* result = out.values.data() + at(out, i);
      for (int64_t j = 0; j < s.keys; ++j) {
        if (row.weights[j] == 0) continue;
        const double* value = v.values.data() + at(v, j);
        double sum = 0;
        double size = 0;
        for (int64_t e = 0; e < s.width; ++e) {
          sum += gradient[e] * (row.factors[j] * value[e] - result[e]);
          size +=
              std::abs(gradient[e]) * (row.factors[j] * std::abs(value[e]) + std::abs(result[e]));
        }
        sum *= scale * row.weights[j];
        size *= std::abs(scale) * row.weights[j];
        const double weight = row.weights[j] * row.factors[j];
        AddRow(weight, error(dv, s.queries) * weight, dy, at(dy, i), dv, at(dv, j));
        AddRow(sum, error(dq, s.keys) * size, k, at(k, j), dq, at(dq, i));
        AddRow(sum, error(dk, s.queries) * size, q, at(q, i), dk, at(dk, j));
        if (pse.values.empty()) continue;
        dpse.values[at(dpse, i) + j] += sum;
        dpse.errors[at(dpse, i) + j] += error(dpse, s.queries / pse.length) * size;
      }
    });
  }

  AttentionSizes s = {};
  HeadArray q, k, v, pse, mask, dy;
  std::vector<double> kept;  // bytes
  int64_t first_bit = 0;
  bool has_mask = false;
  int64_t mode = 0;
  int64_t before = 0;
  int64_t after = 0;
  double scale = 1;
  double keep = 1;

  HeadArray out, maxima, totals, dq, dk, dv, dpse;
};

}  // namespace foothill::test
