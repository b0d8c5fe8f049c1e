#include "aclnnop/aclnn_triangular_solve.h"
#include "linalg/matrices.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

// The error of a solution is checked against the recurrence that bounds it: each row is off by its
// own roundings, and by what the rows before it pass on.
OP_TEST(aclnnTriangularSolve) {
  c.Rounds(40, 2);
  const int64_t n = c.large() ? (c.round() == 0 ? 260 : 60) : LengthOrNone(c, 60);
  const int64_t k = c.large() ? (c.round() == 0 ? 70 : 150) : LengthOrNone(c, 70);
  Shape stack(c.large() ? c.round() : c.Below(3));
  for (int64_t& size : stack) size = c.large() ? 2 : LengthOrNone(c, 3);
  const auto [b_stack, a_stack] = BroadcastSources(c, stack);
  const Distribution dominant = Formula("a dominant diagonal", [](Draw& draw) {
    const double value = 2 * draw.rng.Unit() - 1;
    const bool on_diagonal = draw.slice % draw.length == draw.index;
    return on_diagonal ? value + std::copysign(1, value) : value / static_cast<double>(draw.length);
  });
  auto& b =
      c.In("b", c.DType(kReals), Joined(b_stack, {n, k}), Uniform(-1, 1)).RefusesShapes({{n}});
  auto& a = c.In("a", c.DType(kReals), Joined(a_stack, {n, n}), dominant).AsDrawn().Tied();
  b.WithExtremes(ExtremeFactors());
  a.RefusesDTypes({ACL_INT32});
  const bool upper = c.Value("upper", c.Below(2)).value != 0;
  const bool transpose = c.Value("transpose", c.Below(2)).value != 0;
  const bool unit = c.Value("unitDiagonal", c.Below(2)).value != 0;
  auto& x = c.Out("x", c.DType(kReals), Joined(stack, {n, k}));
  auto& copy = c.Out("aCopy", a.dtype, Joined(stack, {n, n}));
  if (!c.Run()) return;

  const std::vector<Real> matrices = a.BroadcastTo(copy.shape);
  for (int64_t i = 0; i < copy.count(); ++i) copy.Expect(i, matrices[i]);
  const double roundoff = ProductTypes(a.dtype, b.dtype, x.dtype).Roundoff();
  const std::vector<Real> sides = b.BroadcastTo(x.shape);
  std::vector<Real> right(n);
  std::vector<Real> errors(n);
  for (int64_t column = 0; column < Count(stack) * k; ++column) {
    const auto nth = [&](int64_t step) { return upper != transpose ? n - 1 - step : step; };
    const auto entry = [&](int64_t i, int64_t j) {
      return matrices[column / k * n * n + (transpose ? j * n + i : i * n + j)];
    };
    for (int64_t step = 0; step < n; ++step) {
      const int64_t row = nth(step);
      const int64_t number = (column / k * n + row) * k + column % k;
      Real rest = sides[number];
      Real error = (n + 4) * roundoff * std::abs(rest);
      for (int64_t before = 0; before < step; ++before) {
        const Real factor = entry(row, nth(before));
        rest -= factor * right[before];
        error += std::abs(factor) * (errors[before] + (n + 4) * roundoff * std::abs(right[before]));
      }
      const Real diagonal = unit ? 1 : entry(row, row);
      right[step] = rest / diagonal;
      errors[step] = error / std::abs(diagonal);
      x.ExpectUlps(number, right[step], 0.5, static_cast<double>(errors[step]));
    }
  }
}

// The matrices are well conditioned, so a small residual means a small error.
OP_TEST(aclnnTriangularSolve, Complex) {
  c.Rounds(20);
  const int64_t n = c.large() ? 110 : LengthOrNone(c, 30);
  const int64_t k = c.large() ? 40 : LengthOrNone(c, 9);
  const int64_t count = c.Between(1, 2);
  const aclDataType dtype = c.DType(kComplexes);
  const Distribution data = InBothParts(Uniform(-1, 1));
  auto& b = c.In("b", c.Pick({dtype, dtype, ACL_FLOAT}), {count, n, k}, data).WithExtremes(data);
  auto& a = c.In("a", dtype, {n, n}, DominantElements(0)).AsDrawn();
  a.WithExtremes(a.data);
  const bool upper = c.Flag("upper"), transpose = c.Flag("transpose");
  const bool unit = c.Flag("unitDiagonal");
  auto& x = c.Out("x", dtype, {count, n, k}).RefusesDTypes({ACL_DOUBLE});
  auto& copy = c.Out("aCopy", dtype, {count, n, n}).RefusesDTypes({ACL_DOUBLE});
  if (!c.Run()) return;

  const HostMatrix given = MatricesOf(a, 1, n, n)[0];
  for (int64_t i = 0; i < copy.count(); ++i) ExpectComplex(copy, i, given.values[i % (n * n)]);
  HostMatrix triangle = HostMatrix::Identity(n);
  for (int64_t i = 0; i < n; ++i) {
    for (int64_t j = upper ? i : 0; j < (upper ? n : i + 1); ++j) {
      if (i != j || !unit) (transpose ? triangle(j, i) : triangle(i, j)) = given(i, j);
    }
  }
  const auto sides = MatricesOf(b, count, n, k), solutions = MatricesOf(x, count, n, k);
  for (int64_t i = 0; i < count; ++i) {
    ExpectProduct("a x", triangle, solutions[i], sides[i],
                  RoundoffOf(dtype) + static_cast<double>(2 * n + 12) * 0x1p-53, 0);
  }
}

}  // namespace
}  // namespace foothill::test
