#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_embedding.h"
#include "aclnnop/aclnn_embedding_dense_backward.h"
#include "aclnnop/aclnn_embedding_renorm.h"
#include "indexing/arrivals.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnEmbedding) {
  c.Rounds(60, 2);
  const Shape shape = c.AnyShape(1, 8);
  const Shape leading(shape.begin(), shape.end() - 1);
  const int64_t rows = c.Length(50);
  const int64_t width = shape.back();
  auto& weight = c.In("weight", c.Pick(AllDTypes()), {rows, width}, AnyBits());
  weight.RefusesShapes({{width}, {1, rows, width}});
  auto& indices = c.In("indices", c.Pick({ACL_INT32, ACL_INT64}), leading, Uniform(0, rows));
  indices.RefusesDTypes({ACL_FLOAT, ACL_INT16});
  auto& out = OutLike(c, weight, shape);
  if (indices.count() > 0) c.Refuses("indices", [&] { weight.shape[0] = 0; });
  if (!c.Run()) return;
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    out.ExpectBits(i, weight.Bits(static_cast<int64_t>(indices[i / width]) * width + i % width));
  }
}

OP_TEST(aclnnEmbeddingDenseBackward) {
  c.Rounds(100, 6);
  const Shape shape = c.AnyShape(1, 8);
  Shape leading(shape.begin(), shape.end() - 1);
  if (c.Chance(0.1)) leading = {Count(leading)};
  // The table is much shorter or longer than the list, and the indices may use few of its rows.
  const int64_t rows = c.Chance(0.5) ? c.Length(20) : 2 * Count(leading) + c.Length(9);
  const int64_t used = c.Chance(0.5) ? rows : c.Between(1, std::min<int64_t>(rows, 5));
  const int64_t width = shape.back();
  auto& grad = c.In("gradOutput", c.DType(kReals), shape, Uniform(-9, 9)).RefusesAllBut(kReals);
  // A sum of numbers near the largest overflows, as in PyTorch.
  grad.WithSpecials(OneOf({kInf, -kInf, kNan, -0.0})).WithExtremes(OneOf({1e-40, -1e-7, 0.25, 30}));
  auto& indices = c.In("indices", c.Pick({ACL_INT32, ACL_INT64}), leading, Uniform(0, used));
  indices.RefusesDTypes({ACL_FLOAT}).RefusesShapes({{Count(leading) + 1}});
  c.Value("numWeights", rows).Refuses({-1, rows + 1.0L});
  const int64_t padding = c.Chance(0.5) ? -1 : c.Below(used);
  c.Value("paddingIdx", padding);
  const bool averages = c.Flag("scaleGradByFreq");
  auto& out = c.Out("gradWeight", grad.dtype, {rows, width}).RefusesAllBut({grad.dtype});
  if (!c.Run()) return;

  Shape counts(rows);
  std::vector<Real> sums(out.count());
  std::vector<Real> sizes(out.count());
  for (int64_t i = 0, count = indices.count(); i < count; ++i) {
    const auto row = static_cast<int64_t>(indices[i]);
    if (row == padding) continue;
    ++counts[row];
    for (int64_t j = 0; j < width; ++j) {
      sums[row * width + j] += grad[i * width + j];
      sizes[row * width + j] += std::fabs(grad[i * width + j]);
    }
  }
  const aclDataType working = Working(out.dtype);
  const Real unit = working == ACL_DOUBLE ? 0x1p-53 : 0x1p-24;
  for (int64_t i = 0; i < std::ssize(sums); ++i) {
    const Real count = counts[i / width];
    const Real divisor = averages && count > 0 ? count : 1;
    const Real error = count * (unit * sizes[i] / divisor + Ulp(working, 0));
    out.ExpectUlps(i, sums[i] / divisor, 0.51,
                   std::isfinite(error) ? static_cast<double>(error) : 0);
  }
}

OP_TEST(aclnnEmbeddingRenorm) {
  auto& self = c.InOut("selfRef", c.DType(kReals), c.AnyShape(2, 2), Uniform(-9, 9));
  // A norm beyond the largest number is infinite, as in PyTorch.
  self.WithExtremes(OneOf({1e-40, -1e-7, 0.25, 30})).RefusesAllBut(kReals).RefusesShapes({{5}});
  const int64_t rows = self.shape[0];
  const int64_t width = self.shape[1];
  Shape shape(c.Between(1, 2), c.Between(1, 2));
  shape[0] = rows == 0 ? 0 : c.large() ? rows / 5 + 1 : c.Length(rows);
  auto& indices = c.In("indices", c.Pick({ACL_INT32, ACL_INT64}), shape, Indices(rows, true));
  indices.RefusesDTypes({ACL_FLOAT});
  const Real limit = c.Value("maxNorm", c.Pick({0.5, 8.3, 40.1})).value;
  const double power = c.Pick({2.0, 2.0, 1.0, c.large() ? 2 : 3.5, kInf});
  c.Value("normType", power);
  if (!c.Run()) return;
  Bytes named(rows);
  for (const int64_t row : PlacesOf(indices, rows)) named[row] = 1;
  const Real unit = self.dtype == ACL_DOUBLE ? 0x1p-53 : 0x1p-24;
  for (int64_t row = 0; row < rows; ++row) {
    Real norm = 0;
    for (int64_t i = row * width; named[row] != 0 && i < (row + 1) * width; ++i) {
      const Real size = std::fabs(self[i]);
      norm = power == kInf ? std::max(norm, size)
                           : norm + (power == 2 ? size * size : std::pow(size, power));
    }
    if (power != kInf) norm = std::pow(norm, 1.0L / power);
    for (int64_t i = row * width; i < (row + 1) * width; ++i) {
      const Real scaled = self[i] * limit / (norm + 1e-7);
      if (norm <= limit) {
        self.Expect(i, self[i]);
      } else {
        self.ExpectUlps(i, scaled, 0.51, static_cast<double>(20 * unit * std::fabs(scaled)));
      }
    }
  }
}

}  // namespace
}  // namespace foothill::test
