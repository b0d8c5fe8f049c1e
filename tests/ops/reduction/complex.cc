// Sums and norms of complex numbers.

#include "harness/complex.h"

#include <cmath>

#include "aclnnop/aclnn_cumsum.h"
#include "aclnnop/aclnn_linalg_vector_norm.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_norm.h"
#include "aclnnop/aclnn_reduce_sum.h"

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

}  // namespace
}  // namespace foothill::test
