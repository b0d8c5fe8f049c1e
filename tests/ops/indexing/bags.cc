#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_embedding_bag.h"
#include "indexing/arrivals.h"

namespace foothill::test {
namespace {

// One element of a bag's row. The sum is taken in order, in the working precision.
struct BagElement {
  void Take(aclDataType dtype, bool takes_max, Real x, Real factor, int64_t index) {
    if (!takes_max) {
      const Complex term = Combined(dtype, Combining::kProduct, x, factor);
      value = Combined(dtype, Combining::kSum, value, term).real();
    } else if (count == 0 || x > value) {
      value = x;
      winner = index;
    }
    ++count;
  }

  Real value = 0;
  int64_t count = 0;
  int64_t winner = 0;
};

OP_TEST(aclnnEmbeddingBag) {
  c.Rounds(60, 3);
  const Shape shape = c.AnyShape(2, 2);
  const int64_t count = shape[0];
  const int64_t width = shape[1];
  const int64_t rows = c.Length(50);
  const int64_t mode = c.large() ? c.round() % 3 : c.Below(3);
  const bool has_last = c.Chance(0.5);
  const int64_t bags = c.large() ? count / 20 + 1 : c.Length(count + 2);
  Shape bounds(bags + 1);
  for (int64_t i = 1; i <= bags; ++i) bounds[i] = i < bags ? c.Between(0, count) : count;
  std::ranges::sort(bounds);
  if (has_last && c.Chance(0.2)) bounds[bags] = c.Between(bounds[bags - 1], count);

  auto& weight = c.In("weight", c.DType(kReals), {rows, width}, Uniform(-9, 9));
  weight.WithSpecials().RefusesAllBut(kReals).RefusesShapes({{width}});
  const auto index_type = [&] { return c.Pick({ACL_INT32, ACL_INT64}); };
  auto& indices = c.In("indices", index_type(), {count}, Indices(rows, false));
  indices.RefusesDTypes({ACL_FLOAT}).RefusesShapes({{1, count}});
  c.In("offsets", index_type(), {has_last ? bags + 1 : bags},
       Values({bounds.begin(), bounds.end()}))
      .AsDrawn()
      .RefusesShapes({{}});
  c.Flag("scaleGradByFreq");
  auto& mode_value = c.Value("mode", mode).Refuses({-1, 3});
  c.Flag("sparse");
  auto& factors = c.In("perSampleWeights", weight.dtype, {count}, Uniform(-2, 2)).Tied();
  factors.Optional(mode == 0 && c.Chance(0.5));
  if (factors.given) mode_value.Refuses({-1, 1, 3});
  c.Value("includeLastOffset", has_last ? 1 : 0);
  const int64_t padding = c.Chance(0.5) ? -1 : c.Below(rows);
  c.Value("paddingIdx", padding);
  auto& out = OutLike(c, weight, {bags, width});
  auto& numbers = c.Out("offset2bag", index_type(), {c.Chance(0.7) ? count : 0});
  auto& sizes = c.Out("bagSize", index_type(), {bags});
  auto& winners =
      c.Out("maxIndices", index_type(), mode == 2 ? out.shape : Shape{c.Chance(0.7) ? bags : 0});
  if (!c.Run()) return;

  const Shape places = PlacesOf(indices, rows);
  for (int64_t bag = 0; bag < bags; ++bag) {
    std::vector<BagElement> row(width);
    int64_t size = 0;
    for (int64_t i = bounds[bag]; i < bounds[bag + 1]; ++i) {
      if (places[i] == padding) continue;
      size += mode == 0 ? 0 : 1;
      const Real factor = factors.given ? factors[i] : 1;
      for (int64_t j = 0; j < width; ++j) {
        row[j].Take(out.dtype, mode == 2, weight[places[i] * width + j], factor, places[i]);
      }
    }
    for (int64_t j = 0; j < width; ++j) {
      const auto divisor = static_cast<double>(mode == 1 && size > 0 ? size : 1);
      const Real result =
          RoundedTo(Working(out.dtype), static_cast<double>(row[j].value) / divisor);
      out.Expect(bag * width + j, RoundedTo(out.dtype, result));
      if (mode == 2) winners.Expect(bag * width + j, row[j].winner);
    }
    sizes.Expect(bag, size);
    if (mode != 2 && winners.count() > 0) winners.Expect(bag, size);
  }
  for (int64_t i = 0; i < numbers.count(); ++i) {
    numbers.Expect(i,
                   std::upper_bound(bounds.begin() + 1, bounds.end() - 1, i) - bounds.begin() - 1);
  }
}

OP_EXAMPLE(aclnnEmbeddingBag, OffsetsThatDoNotRise) {
  const std::vector<std::vector<double>> offsets = {{1, 2, 3}, {0, 3, 2}, {0, 2, 5}, {0, -1, 2}};
  c.Rounds(std::ssize(offsets));
  c.In("weight", ACL_FLOAT, {3, 2}, Uniform(-9, 9));
  c.In("indices", ACL_INT64, {4}, Indices(3, false));
  c.In("offsets", ACL_INT64, {3}, Values(offsets[c.round()]));
  for (const char* name : {"scaleGradByFreq", "mode", "sparse"}) c.Value(name, 0);
  c.Null("perSampleWeights");
  c.Value("includeLastOffset", 0);
  c.Value("paddingIdx", -1);
  c.Out("out", ACL_FLOAT, {3, 2});
  c.Out("offset2bag", ACL_INT64, {4});
  for (const char* name : {"bagSize", "maxIndices"}) c.Out(name, ACL_INT64, {3});
  c.FailsAtTheWait();
  static_cast<void>(c.Run());
}

}  // namespace
}  // namespace foothill::test
