// Reductions and scans of complex numbers.

#include "harness/complex.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "aclnnop/aclnn_cumprod.h"
#include "aclnnop/aclnn_cumsum.h"
#include "aclnnop/aclnn_linalg_vector_norm.h"
#include "aclnnop/aclnn_logsumexp.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_norm.h"
#include "aclnnop/aclnn_prod.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "aclnnop/aclnn_trace.h"
#include "aclnnop/aclnn_var_mean.h"
#include "reduction/slices.h"

namespace foothill::test {
namespace {

// The elements in the order in which Along numbers them.
std::vector<Complex> ComplexSlices(Argument x) {
  x.shape = {x.count()};
  return ComplexValues(x, x.shape);
}

// Declares self and gives the result's dtype. Either may be real, but not both.
aclDataType DeclareComplexTerms(Call& c, Argument** self) {
  const aclDataType complex = c.DType(kComplexes);
  const aclDataType other = c.Chance(0.7) ? complex : PartOf(complex);
  const bool reads_other = c.Chance(0.5);
  *self = &c.In("self", reads_other ? other : complex, c.FilledShape(), ComplexData(c));
  return reads_other ? complex : other;
}

void ExpectComplexSum(Argument& out, int64_t i, Complex sum, Real size) {
  const bool is_float = PartOf(out.dtype) == ACL_FLOAT;
  ExpectComplex(out, i, sum,
                static_cast<double>(size) * (is_float ? 0x1p-20 : 0x1p-48) +
                    0.51 * Ulp(PartOf(out.dtype), static_cast<double>(std::abs(sum))));
}

void ComplexSums(Call& c, bool averages) {
  Argument* self = nullptr;
  const aclDataType dtype = DeclareComplexTerms(c, &self);
  const Shape axes = c.Dims("dims", self->rank());
  const bool keep = c.Flag(averages ? "keepDim" : "keepDims");
  c.Value("dtype", dtype).Refuses({ACL_FLOAT16});
  Argument& out = c.Out("out", dtype, ReducedShape(self->Along(axes).shape, axes, keep));
  if (!c.Run()) return;
  const std::vector<Complex> terms = ComplexSlices(*self);
  const int64_t length = self->SliceLength();
  const Real divisor = averages ? length : 1;
  for (int64_t i = 0; i < out.count(); ++i) {
    Complex sum;
    Real size = 0;
    for (int64_t j = i * length; j < (i + 1) * length; ++j) {
      sum += terms[j];
      size += std::abs(terms[j]);
    }
    ExpectComplexSum(out, i, sum / divisor, size / divisor);
  }
}
OP_TEST(aclnnReduceSum, Complex) { ComplexSums(c, false); }
OP_TEST(aclnnMean, Complex) { ComplexSums(c, true); }

OP_EXAMPLE(aclnnReduceSum, AnImaginaryPartIsTrue) {
  c.In("self", ACL_COMPLEX64, {2, 1}, BitPatterns({0, uint64_t{1} << 62}));
  c.Integers("dims", {1});
  c.Value("keepDims", 0);
  c.Value("dtype", ACL_BOOL);
  Argument& out = c.Out("out", ACL_BOOL, {2});
  if (!c.Run()) return;
  out.Expect(0, 0);
  out.Expect(1, 1);
}

OP_TEST(aclnnCumsum, Complex) {
  Argument* self = nullptr;
  const aclDataType dtype = DeclareComplexTerms(c, &self);
  const int64_t axis = c.Dim("dim", self->rank());
  c.Value("dtype", dtype);
  Argument& out = c.Out("out", dtype, self->Along({axis}).shape).Along({axis});
  if (!c.Run()) return;
  const std::vector<Complex> terms = ComplexSlices(*self);
  Complex sum;
  Real size = 0;
  for (int64_t i = 0; i < out.count(); ++i) {
    if (i % self->SliceLength() == 0) sum = size = 0;
    ExpectComplexSum(out, i, sum += terms[i], size += std::abs(terms[i]));
  }
}

void ComplexNorm(Call& c, bool has_dtype) {
  Argument& self = c.In("self", c.DType(kComplexes), c.FilledShape(), ComplexData(c));
  const Real p = c.Scalar(has_dtype ? "ord" : "p", c.Pick({2.0, 2.0, 1.0, 3.0, kInf})).value;
  const Shape axes = c.Dims(has_dtype ? "dim" : "dims", self.rank());
  const bool keep = c.Flag("keepDim");
  const aclDataType dtype = c.Pick({PartOf(self.dtype), self.dtype, ACL_DOUBLE});
  if (has_dtype) c.Value("dtype", dtype);
  Argument& out = c.Out("out", dtype, ReducedShape(self.Along(axes).shape, axes, keep));
  if (!c.Run()) return;
  const std::vector<Complex> terms = ComplexSlices(self);
  const int64_t length = self.SliceLength();
  for (int64_t i = 0; i < out.count(); ++i) {
    Real sum = 0;
    for (int64_t j = i * length; j < (i + 1) * length; ++j) {
      const Real size = std::abs(terms[j]);
      sum = std::isinf(p) ? std::max(sum, size) : sum + std::pow(size, p);
    }
    const auto right = static_cast<double>(std::isinf(p) ? sum : std::pow(sum, 1 / p));
    // A magnitude has a relative error of 0.51 or 1.5 units, to which the norm adds its own.
    const double relative =
        PartOf(dtype) == ACL_FLOAT
            ? 0.51 * 0x1p-23 + 0x1p-52 * (length + 1000)
            : 0x1p-52 * (1.5 + 20 + std::fabs(std::log(std::max(right, 1e-300))));
    ExpectComplex(out, i, right, 0.51 * Ulp(PartOf(dtype), right) + right * relative);
  }
}
OP_TEST(aclnnNorm, Complex) { ComplexNorm(c, false); }
OP_TEST(aclnnLinalgVectorNorm, Complex) { ComplexNorm(c, true); }

OP_TEST(aclnnTrace, Complex) {
  Argument& self = c.In("self", c.DType(kComplexes), c.AnyShape(2, 2), ComplexData(c));
  Argument& out = c.Out("out", self.dtype, {}).RefusesDTypes({ACL_DOUBLE});
  if (!c.Run()) return;
  const std::vector<Complex> terms = ComplexSlices(self);
  Complex sum;
  Real size = 0;
  for (int64_t i = 0; i < std::ranges::min(self.shape); ++i) {
    sum += terms[i * self.shape[1] + i];
    size += std::abs(terms[i * self.shape[1] + i]);
  }
  ExpectComplexSum(out, 0, sum, size);
}

// Numbers near the unit circle, or near 1 and -1 for a real dtype. Their products stay in range.
Argument& DeclareComplexFactors(Call& c, aclDataType* dtype) {
  const auto factor = [](Draw& draw) {
    const double angle = IsComplex(draw.dtype) ? 7 * draw.rng.Unit() : draw.rng.Pick({0.0, M_PI});
    const auto z = std::polar(std::exp((draw.rng.Unit() - 0.5) / std::sqrt(draw.length)), angle);
    bool is_second = false;
    const auto part = [&](Draw&) { return std::exchange(is_second, true) ? z.imag() : z.real(); };
    return InBothParts(Formula("", part)).draw(draw);
  };
  *dtype = c.DType(kComplexes);
  const aclDataType read = c.Chance(0.8) ? *dtype : ACL_FLOAT;
  return c.In("self", read, c.large() ? Shape{9, 9001} : c.AnyShape(), {"factors", factor});
}

// `out` holds the product of each slice or, if it `scans`, every running product.
void ExpectComplexProducts(Call& c, Argument& self, aclDataType dtype, const Shape& shape,
                           bool scans) {
  c.Value("dtype", dtype).Refuses({ACL_FLOAT});
  Argument& out = c.Out("out", dtype, shape).Along(scans ? self.axes : Shape{});
  if (!c.Run() || out.count() == 0) return;
  const std::vector<Complex> factors = ComplexSlices(self);
  const int64_t length = self.SliceLength();
  const auto expect = [&](int64_t number, Complex product) {
    const auto size = static_cast<double>(std::abs(product));
    ExpectComplex(out, number, product,
                  0.51 * Ulp(PartOf(dtype), size) + 0x1p-51 * static_cast<double>(length) * size);
  };
  for (int64_t slice = 0; slice < (scans ? out.count() / length : out.count()); ++slice) {
    Complex product = 1;
    for (int64_t i = slice * length; i < (slice + 1) * length; ++i) {
      product *= factors[i];
      if (scans) expect(i, product);
    }
    if (!scans) expect(slice, product);
  }
}

OP_TEST(aclnnProd, Complex) {
  Assume(BackEndRuns("aclnnCumprod"));  // whose step every complex product needs
  aclDataType dtype = ACL_COMPLEX64;
  Argument& self = DeclareComplexFactors(c, &dtype);
  ExpectComplexProducts(c, self.Along(EveryAxisOf(self)), dtype, {}, false);
}

OP_TEST(aclnnProdDim, Complex) {
  Assume(BackEndRuns("aclnnCumprod"));  // whose step every complex product needs
  aclDataType dtype = ACL_COMPLEX64;
  Argument& self = DeclareComplexFactors(c, &dtype);
  self.Along({c.Dim("dim", self.rank())});
  ExpectComplexProducts(c, self, dtype, ReducedShape(self.shape, self.axes, c.Flag("keepDim")),
                        false);
}

OP_TEST(aclnnCumprod, Complex) {
  aclDataType dtype = ACL_COMPLEX64;
  Argument& self = DeclareComplexFactors(c, &dtype);
  c.Scalar("dim", self.Along({c.Axis(self.rank())}).axes[0], ACL_INT64);
  ExpectComplexProducts(c, self, dtype, self.shape, true);
}

OP_TEST(aclnnVarMean, Complex) {
  Argument& self = c.In("self", c.DType(kComplexes), c.FilledShape(), ComplexData(c));
  self.Along(c.Dims("dim", self.rank()));
  c.Value("correction", 0);
  const Shape shape = ReducedShape(self.shape, self.axes, c.Flag("keepDim"));
  const aclDataType part = PartOf(self.dtype);
  Argument& var = c.Out("var", c.Pick({self.dtype, part}), shape);
  Argument& mean = c.Out("mean", self.dtype, shape).RefusesDTypes({part});
  if (!c.Run()) return;
  const std::vector<Complex> terms = ComplexSlices(self);
  const int64_t length = self.SliceLength();
  for (int64_t i = 0; i < var.count(); ++i) {
    const std::span slice(&terms[i * length], length);
    Complex centre;
    Real size = 0, squares = 0;
    for (const Complex& z : slice) centre += z;
    centre /= length;
    for (const Complex& z : slice) {
      size += std::abs(z);
      squares += std::norm(z - centre);
    }
    const auto right = static_cast<double>(squares / length);
    ExpectComplex(var, i, squares / length, 0.51 * Ulp(part, right) + 0x1p-47 * right);
    ExpectComplexSum(mean, i, centre, size / length);
  }
}

// The angles are small, so that the sum does not cancel.
OP_TEST(aclnnLogSumExp, Complex) {
  Argument& self =
      c.In("self", c.DType(kComplexes), c.FilledShape(), InBothParts(Uniform(-0.5, 1)));
  self.Along(c.Dims("dim", self.rank()));
  Argument& out = c.Out("out", self.dtype, ReducedShape(self.shape, self.axes, c.Flag("keepDim")));
  out.RefusesDTypes({ACL_DOUBLE});
  if (!c.Run()) return;
  const std::vector<Complex> terms = ComplexSlices(self);
  const int64_t length = self.SliceLength();
  for (int64_t i = 0; i < out.count(); ++i) {
    Complex sum;
    for (const Complex& z : std::span(&terms[i * length], length)) sum += std::exp(z);
    ExpectComplex(out, i, std::log(sum),
                  Ulp(PartOf(out.dtype), 1) * (48 + 4 * std::log(static_cast<double>(length))));
  }
}

}  // namespace
}  // namespace foothill::test
