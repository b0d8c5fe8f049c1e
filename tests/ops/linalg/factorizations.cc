#include <algorithm>
#include <array>

#include "aclnnop/aclnn_inverse.h"
#include "aclnnop/aclnn_linalg_cholesky.h"
#include "aclnnop/aclnn_linalg_qr.h"
#include "aclnnop/aclnn_slogdet.h"
#include "aclnnop/aclnn_svd.h"
#include "linalg/matrices.h"

namespace foothill::test {
namespace {

// A stack of matrices (m, n). The large calls are a real and a complex matrix that the blocked
// methods take, and many small ones.
struct FactorizedStack {
  FactorizedStack(Call& call, bool is_square) : c(call), dtype(c.DType(kInexact)) {
    c.Rounds(24, 3);
    n = LengthOrNone(c, 20);
    m = is_square ? n : LengthOrNone(c, 20);
    stack = Shape(c.Below(3));
    for (int64_t& size : stack) size = LengthOrNone(c, 2);
    if (!c.large()) return;
    const bool is_many = c.round() == 2;
    if (!is_many) dtype = c.round() == 0 ? ACL_DOUBLE : ACL_COMPLEX128;
    n = is_many ? 3 : c.round() == 0 ? 110 : 70;
    m = is_square ? n : n + (is_many ? 1 : c.Pick({-9, 9}));
    stack = is_many ? Shape{300} : Shape{};
  }

  Argument& Self(const Distribution& data) const {
    Argument& self = c.In("self", dtype, With({m, n}), data).WithExtremes(data);
    return self.RefusesDTypes({ACL_INT32, ACL_BOOL}).RefusesShapes({{n}, {}});
  }
  Argument& Square(int64_t shift) const { return Self(DominantElements(shift)).AsDrawn().Tied(); }
  // Of any rank. In extreme calls, the squares of its elements would overflow or underflow.
  Argument& Any() const {
    const Distribution data = c.Chance(0.2) ? OneOf({0, 0, 0, 1}) : Uniform(-1, 1);
    const int reach = std::max(Info(PartOf(dtype)).max_exponent - 15, 0);
    const double scale = std::ldexp(1, c.Pick({-reach / 4 * 3, reach}));
    return Self(InBothParts(data)).WithExtremes(InBothParts(Uniform(-scale, scale)));
  }
  Argument& Out(const char* name, const Shape& last, bool is_real = false) const {
    Argument& out = c.Out(name, is_real ? PartOf(dtype) : dtype, With(last));
    return out.RefusesDTypes({PartOf(dtype) == ACL_DOUBLE ? ACL_FLOAT : ACL_DOUBLE});
  }

  Shape With(const Shape& last) const { return Joined(stack, last); }
  std::vector<HostMatrix> Matrices(Argument& tensor, int64_t rows, int64_t columns) const {
    return MatricesOf(tensor, Count(stack), rows, columns);
  }

  // The relative error of a product of so many factors that have been rounded to the dtype.
  double Rounding(int factors) const { return 1.01 * factors * RoundoffOf(dtype); }
  // The error for a matrix of this norm, from computing in double and from subnormal results.
  Real Slack(Real norm) const {
    const auto length = static_cast<Real>(std::max(m, n));
    return 8 * (length + 4) * 0x1p-53 * norm +
           (dtype == ACL_FLOAT16 ? 0x1p-24 * length * std::max<Real>(norm, 1) : 0);
  }
  void ExpectOrthonormal(const char* what, const HostMatrix& q) const {
    ExpectProduct(what, q.Adjoint(), q, HostMatrix::Identity(q.columns), Rounding(2), Slack(1));
  }

  Call& c;
  aclDataType dtype;
  Shape stack;
  int64_t m, n;
};

void ExpectUpperTriangle(const HostMatrix& r) {
  for (int64_t i = 0; i < r.rows; ++i) {
    for (int64_t j = 0; j <= i && j < r.columns; ++j) {
      ExpectThat(r(i, j).imag() == 0 && (i == j || r(i, j).real() == 0),
                 "the factor is triangular, with a real diagonal");
    }
  }
}

// These matrices are well conditioned, so a small residual means a small error.
OP_TEST(aclnnInverse) {
  const FactorizedStack f(c, true);
  Argument& self = f.Square(c.Below(3));
  Argument& out = f.Out("out", {f.n, f.n});
  if (!c.Run()) return;
  const auto a = f.Matrices(self, f.n, f.n), x = f.Matrices(out, f.n, f.n);
  for (size_t i = 0; i < a.size(); ++i) {
    ExpectProduct("self times out", a[i], x[i], HostMatrix::Identity(f.n), f.Rounding(1),
                  f.Slack(2));
  }
}

OP_TEST(aclnnLinalgCholesky) {
  const FactorizedStack f(c, true);
  Argument& self = f.Square(0);
  const bool upper = c.Flag("upper");
  Argument& out = f.Out("out", {f.n, f.n});
  if (!c.Run()) return;
  const auto given = f.Matrices(self, f.n, f.n), factors = f.Matrices(out, f.n, f.n);
  for (size_t place = 0; place < given.size(); ++place) {
    HostMatrix a = upper ? given[place] : given[place].Adjoint();
    const HostMatrix r = upper ? factors[place] : factors[place].Adjoint();
    for (int64_t i = 0; i < f.n; ++i) {
      for (int64_t j = 0; j < i; ++j) a(i, j) = std::conj(a(j, i));
      a(i, i) = a(i, i).real();
      ExpectThat(r(i, i).real() > 0, "the diagonal is positive");
    }
    ExpectUpperTriangle(r);
    ExpectProduct("the product of the factors", r.Adjoint(), r, a, f.Rounding(2), f.Slack(4));
  }
}

Complex DeterminantOf(HostMatrix a) {
  Complex product = 1;
  for (int64_t k = 0; k < a.rows; ++k) {
    int64_t best = k;
    for (int64_t i = k; i < a.rows; ++i) best = std::abs(a(i, k)) > std::abs(a(best, k)) ? i : best;
    for (int64_t j = k; j < a.rows; ++j) std::swap(a(k, j), a(best, j));
    product *= best == k ? a(k, k) : -a(k, k);
    for (int64_t i = k + 1; i < a.rows; ++i) {
      const Complex factor = a(i, k) / a(k, k);
      for (int64_t j = k + 1; j < a.rows; ++j) a(i, j) -= factor * a(k, j);
    }
  }
  return product;
}

OP_TEST(aclnnSlogdet) {
  const FactorizedStack f(c, true);
  Argument& self = f.Square(c.Below(3));
  Argument& sign = f.Out("sign", {});
  Argument& logarithm = f.Out("logAbsDet", {}, c.Chance(0.5));
  if (!c.Run()) return;
  const auto a = f.Matrices(self, f.n, f.n);
  for (int64_t i = 0; i < std::ssize(a); ++i) {
    const Complex determinant = DeterminantOf(a[i]);
    const Real right = std::log(std::abs(determinant));
    const auto bound = [&](Real size) {
      return static_cast<double>(f.Rounding(1) * size + f.Slack(size + 1));
    };
    ExpectComplex(sign, i, determinant / std::abs(determinant), IsComplex(f.dtype) ? bound(1) : 0);
    ExpectComplex(logarithm, i, right, bound(right));
  }
}

OP_TEST(aclnnLinalgQr) {
  const FactorizedStack f(c, false);
  Argument& self = f.Any();
  const int64_t mode = c.Choice("mode", 0, 2);
  const int64_t inner = mode == 1 ? f.m : std::min(f.m, f.n);
  Argument& q = c.OutIf(mode != 2, "q", f.dtype, f.With({f.m, inner}));
  Argument& r = f.Out("r", {inner, f.n});
  if (!c.Run()) return;
  const auto a = f.Matrices(self, f.m, f.n), triangles = f.Matrices(r, inner, f.n);
  const auto bases = mode == 2 ? a : f.Matrices(q, f.m, inner);
  for (size_t i = 0; i < a.size(); ++i) {
    ExpectUpperTriangle(triangles[i]);
    const Real norm = a[i].Norm();
    if (mode != 2) {
      f.ExpectOrthonormal("q's products with itself", bases[i]);
      ExpectProduct("q r", bases[i], triangles[i], a[i], f.Rounding(2), f.Slack(norm));
      continue;
    }
    // The columns of r have the same products with each other as those of self.
    HostMatrix right = triangles[i];
    for (const Complex& z : a[i].values) right.values.push_back(z);
    right.rows += f.m;
    const HostMatrix left = right.Adjoint();
    for (size_t k = triangles[i].values.size(); k < right.values.size(); ++k) right.values[k] *= -1;
    ExpectProduct("r's products with itself, less self's", left, right,
                  {f.n, f.n, std::vector<Complex>(f.n * f.n)}, f.Rounding(2),
                  2 * f.Slack(norm) * norm);
  }
}

// Without the vectors, the sums of the values' second and fourth powers stand for them.
void ExpectSingularValues(const FactorizedStack& f, const HostMatrix& a, const HostMatrix& s) {
  const HostMatrix adjoint = a.Adjoint();
  HostMatrix gram = {f.m, f.m, std::vector<Complex>(f.m * f.m)};
  for (int64_t i = 0; i < f.m * f.m; ++i) {
    for (int64_t k = 0; k < f.n; ++k) gram.values[i] += a(i / f.m, k) * adjoint(k, i % f.m);
  }
  HostMatrix squares = s;
  for (Complex& z : squares.values) z *= z;
  const Real norm = a.Norm();
  const Real bound = f.Rounding(1) * norm + f.Slack(norm);
  ExpectThat(std::fabs(s.Norm() - norm) <= bound, "s has the norm of self");
  ExpectThat(std::fabs(squares.Norm() - gram.Norm()) <= 2 * bound * norm,
             "the squares of s have the norm of self times its adjoint");
}

OP_TEST(aclnnSvd) {
  const FactorizedStack f(c, false);
  Argument& self = f.Any();
  const bool is_full = c.Flag("fullMatrices");
  const bool has_vectors = c.Value("computeUv", c.large() || c.Chance(0.7)).value != 0;
  const int64_t count = std::min(f.m, f.n);
  const int64_t in_u = is_full ? f.m : count, in_v = is_full ? f.n : count;
  Argument& s = f.Out("s", {count}, true);
  Argument& u = c.OutIf(has_vectors, "u", f.dtype, f.With({f.m, in_u}));
  Argument& v = c.OutIf(has_vectors, "v", f.dtype, f.With({f.n, in_v}));
  if (!c.Run()) return;
  const auto a = f.Matrices(self, f.m, f.n), values = f.Matrices(s, 1, count);
  const auto left = has_vectors ? f.Matrices(u, f.m, in_u) : a;
  const auto right = has_vectors ? f.Matrices(v, f.n, in_v) : a;
  for (size_t i = 0; i < a.size(); ++i) {
    HostMatrix scaled = {f.m, in_v, std::vector<Complex>(f.m * in_v)};
    for (int64_t k = 0; k < count; ++k) {
      const Real value = values[i](0, k).real();
      ExpectThat(value >= (k + 1 < count ? values[i](0, k + 1).real() : 0), "s descends to 0");
      for (int64_t row = 0; row < f.m; ++row) scaled(row, k) = left[i](row, k) * value;
    }
    if (!has_vectors) {
      ExpectSingularValues(f, a[i], values[i]);
      continue;
    }
    f.ExpectOrthonormal("u's products with itself", left[i]);
    f.ExpectOrthonormal("v's products with itself", right[i]);
    ExpectProduct("u s v", scaled, right[i].Adjoint(), a[i], f.Rounding(3), f.Slack(a[i].Norm()));
  }
}

// Two matrices, of which the first is the identity and the second has `odd` as its last element.
Argument& AlmostIdentities(Call& c, int64_t order, double odd) {
  std::vector<double> values(2 * order * order);
  for (int64_t row = 0; row < 2 * order; ++row) values[row * order + row % order] = 1;
  values.back() = odd;
  return c.In("self", c.Pick({ACL_FLOAT, ACL_DOUBLE}), {2, order, order}, Values(values));
}

OP_EXAMPLE(aclnnInverse, Singular) {
  c.Rounds(2);
  const Argument& self = AlmostIdentities(c, c.round() == 0 ? 2 : 40, 0);
  c.Out("out", self.dtype, self.shape);
  c.FailsAtTheWait();
  (void)c.Run();
}

OP_EXAMPLE(aclnnInverse, NotANumber) {
  c.In("self", ACL_FLOAT, {30, 30}, Values({kNan}));
  Argument& out = c.Out("out", ACL_FLOAT, {30, 30});
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) out.Expect(i, kNan);
}

OP_EXAMPLE(aclnnLinalgCholesky, NotPositiveDefinite) {
  c.Rounds(6);
  const double odd = std::array{0.0, -1.0, kNan}[c.round() % 3];
  const Argument& self = AlmostIdentities(c, c.round() < 3 ? 2 : 40, odd);
  c.Flag("upper");
  c.Out("out", self.dtype, self.shape);
  c.FailsAtTheWait();
  (void)c.Run();
}

OP_EXAMPLE(aclnnSlogdet, Singular) {
  const Argument& self = AlmostIdentities(c, 20, 0);
  Argument& sign = c.Out("sign", self.dtype, {2});
  Argument& logarithm = c.Out("logAbsDet", self.dtype, {2});
  if (!c.Run()) return;
  for (const int i : {0, 1}) {
    sign.Expect(i, 1 - i);
    logarithm.Expect(i, i == 0 ? 0 : -kInf);
  }
}

OP_EXAMPLE(aclnnSvd, NotFinite) {
  c.Rounds(4);
  const int64_t order = c.round() < 2 ? 2 : 40;
  const Argument& self = AlmostIdentities(c, order, c.round() % 2 == 0 ? kNan : -kInf);
  c.Flag("fullMatrices");
  c.Value("computeUv", 0);
  c.Out("s", self.dtype, {2, order});
  c.Null("u");
  c.Null("v");
  c.FailsAtTheWait();
  (void)c.Run();
}

}  // namespace
}  // namespace foothill::test
