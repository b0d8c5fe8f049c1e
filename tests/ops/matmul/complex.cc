// Products of complex matrices.

#include "harness/complex.h"

#include "aclnnop/aclnn_addmm.h"
#include "aclnnop/aclnn_batch_matmul.h"
#include "aclnnop/aclnn_matmul.h"
#include "aclnnop/aclnn_mm.h"
#include "aclnnop/aclnn_mv.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

// A stack of products of (m, k) by (k, n), in which a factor is now and then real.
struct ComplexFactors {
  explicit ComplexFactors(Call& call)
      : c(call),
        dtype(c.DType(kComplexes)),
        m(LengthOrNone(c, c.large() ? 150 : 30)),
        k(LengthOrNone(c, c.large() ? 150 : 30)),
        n(LengthOrNone(c, c.large() ? 150 : 30)) {}

  Argument& Operand(const char* name, const Shape& shape) const {
    return c.In(name, c.Chance(0.8) ? dtype : c.Pick({ACL_COMPLEX64, ACL_FLOAT, ACL_INT8}), shape,
                InBothParts(Uniform(-3, 3)));
  }

  Argument& Out(const Shape& shape, const Argument& factor) const {
    Argument& out = c.Out("out", dtype, shape);
    if (IsComplex(factor.dtype)) out.RefusesDTypes({ACL_DOUBLE});
    c.Value("cubeMathType", 0);
    return out;
  }

  // out = addend + alpha a b, with `roundings` beyond those of the sum.
  void Expect(Argument& out, const Shape& stack, const Argument& a, Argument b, int roundings = 4,
              Complex alpha = 1, const std::vector<Complex>& addends = {}) const {
    if (b.rank() == 1) b.shape.push_back(1);
    const std::vector<Complex> x = ComplexValues(a, Joined(stack, {m, k}));
    const std::vector<Complex> y = ComplexValues(b, Joined(stack, {k, n}));
    for (int64_t i = 0; i < out.count(); ++i) {
      Complex sum = addends.empty() ? 0 : addends[i];
      Real size = std::abs(sum);
      for (int64_t j = 0; j < k; ++j) {
        const Complex term = alpha * x[i / n * k + j] * y[(i / (m * n) * k + j) * n + i % n];
        sum += term;
        size += std::sqrt(std::norm(term));
      }
      const double roundoff = dtype == ACL_COMPLEX64 ? 0x1p-24 : 0x1p-53;
      ExpectComplex(out, i, sum,
                    static_cast<double>((2 * k + roundings) * size) * roundoff + 1e-300);
    }
  }

  void Check(const Shape& stack, const Shape& left, const char* right_name, const Shape& right,
             const Shape& result) const {
    const Argument& a = Operand("self", left);
    const Argument& b = Operand(right_name, right);
    Argument& out = Out(result, b);
    if (c.Run()) Expect(out, stack, a, b);
  }

  Call& c;
  aclDataType dtype;
  int64_t m, k, n;
};

OP_TEST(aclnnMm, Complex) {
  const ComplexFactors f(c);
  f.Check({}, {f.m, f.k}, "mat2", {f.k, f.n}, {f.m, f.n});
}

OP_TEST(aclnnMv, Complex) {
  ComplexFactors f(c);
  f.n = 1;
  f.Check({}, {f.m, f.k}, "vec", {f.k}, {f.m});
}

OP_TEST(aclnnBatchMatMul, Complex) {
  const ComplexFactors f(c);
  const int64_t batch = c.Between(1, 3);
  f.Check({batch}, {batch, f.m, f.k}, "mat2", {batch, f.k, f.n}, {batch, f.m, f.n});
}

OP_TEST(aclnnMatmul, Complex) {
  const ComplexFactors f(c);
  const Shape stack = c.Chance(0.2) ? Shape{2, 1, 1, 1, 1, 2} : Shape{c.Between(1, 2), 2};
  Shape left = stack, right = c.BroadcastSource(stack);
  if (c.Chance(0.5)) left.swap(right);
  f.Check(stack, Joined(left, {f.m, f.k}), "mat2", Joined(right, {f.k, f.n}),
          Joined(stack, {f.m, f.n}));
}

OP_TEST(aclnnAddmm, Complex) {
  const ComplexFactors f(c);
  Argument& self = f.Operand("self", c.BroadcastSource({f.m, f.n}));
  const Argument& a = f.Operand("mat1", {f.m, f.k});
  const Argument& b = f.Operand("mat2", {f.k, f.n});
  const bool adds = c.Chance(0.8);
  if (!adds) self.data = Specials();
  const Argument& beta = adds ? ComplexScalar(c, "beta") : c.Scalar("beta", 0, ACL_COMPLEX128);
  const bool multiplies = c.large() || c.Chance(0.9);
  const Argument& alpha = multiplies ? ComplexScalar(c, "alpha") : c.Scalar("alpha", 0);
  Argument& out = f.Out({f.m, f.n}, b);
  if (!c.Run()) return;
  std::vector<Complex> addends = ComplexValues(self, out.shape);
  for (Complex& z : addends) z = adds ? z * Complex(beta.value, beta.imaginary) : 0;
  f.Expect(out, {}, a, b, 12, {alpha.value, alpha.imaginary}, addends);
}

}  // namespace
}  // namespace foothill::test
