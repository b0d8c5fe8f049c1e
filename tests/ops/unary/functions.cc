#include <numbers>

#include "aclnnop/aclnn_acos.h"
#include "aclnnop/aclnn_acosh.h"
#include "aclnnop/aclnn_asin.h"
#include "aclnnop/aclnn_asinh.h"
#include "aclnnop/aclnn_atan.h"
#include "aclnnop/aclnn_atanh.h"
#include "aclnnop/aclnn_cos.h"
#include "aclnnop/aclnn_cosh.h"
#include "aclnnop/aclnn_erf.h"
#include "aclnnop/aclnn_erfc.h"
#include "aclnnop/aclnn_erfinv.h"
#include "aclnnop/aclnn_exp.h"
#include "aclnnop/aclnn_exp2.h"
#include "aclnnop/aclnn_expm1.h"
#include "aclnnop/aclnn_log.h"
#include "aclnnop/aclnn_log10.h"
#include "aclnnop/aclnn_log1p.h"
#include "aclnnop/aclnn_log2.h"
#include "aclnnop/aclnn_reciprocal.h"
#include "aclnnop/aclnn_rsqrt.h"
#include "aclnnop/aclnn_sigmoid.h"
#include "aclnnop/aclnn_sin.h"
#include "aclnnop/aclnn_sinc.h"
#include "aclnnop/aclnn_sinh.h"
#include "aclnnop/aclnn_sqrt.h"
#include "aclnnop/aclnn_tan.h"
#include "aclnnop/aclnn_tanh.h"
#include "unary/expected.h"

namespace foothill::test::unary {
namespace {

Expected Sqrt(Real x) { return {std::sqrt(x), kRounded}; }
Expected Rsqrt(Real x) { return {1 / std::sqrt(x), 1.5}; }
Expected Reciprocal(Real x) { return {1 / x, kRounded}; }
Expected Exp(Real x) { return {std::exp(x), 1.5}; }
Expected Exp2(Real x) { return {std::exp2(x), 1.5}; }
Expected Expm1(Real x) { return {std::expm1(x), 2.5}; }
Expected Log(Real x) { return {std::log(x), 2}; }
Expected Log2(Real x) { return {std::log2(x), 2.5}; }
Expected Log10(Real x) { return {std::log10(x), 2.5}; }
Expected Log1p(Real x) { return {std::log1p(x), 2}; }
Expected Sigmoid(Real x) { return {1 / (1 + std::exp(-x)), 3, x < 0}; }
Expected Sin(Real x) { return {std::sin(x), 2}; }
Expected Cos(Real x) { return {std::cos(x), 2}; }
Expected Tan(Real x) { return {std::tan(x), 4}; }
Expected Asin(Real x) { return {std::asin(x), 2.5}; }
Expected Acos(Real x) { return {std::acos(x), 2}; }
Expected Atan(Real x) { return {std::atan(x), 2.5}; }
Expected Sinh(Real x) { return {std::sinh(x), 3}; }
Expected Cosh(Real x) { return {std::cosh(x), 2}; }
Expected Tanh(Real x) { return {std::tanh(x), 3}; }
Expected Asinh(Real x) { return {std::asinh(x), 3}; }
Expected Acosh(Real x) { return {std::acosh(x), 3.5}; }
Expected Atanh(Real x) { return {std::atanh(x), 3}; }
Expected Erf(Real x) { return {std::erf(x), 2}; }
Expected Erfc(Real x) { return {std::erfc(x), 5}; }

// The sine is taken of the distance to the nearest integer, where its zeros may have either sign.
Expected Sinc(Real x) {
  constexpr Real kPi = std::numbers::pi_v<Real>;
  if (x == 0) return {1, 0};
  const Real whole = std::rint(x);
  const Real sine = std::sin(kPi * (x - whole)) * (std::rint(whole / 2) == whole / 2 ? 1 : -1);
  return {sine / (kPi * x), 4, false, sine == 0 ? 0x1p-1074 : 0};
}

// Halley's method from Winitzki's estimate. Towards the ends it solves for erfc.
Expected Erfinv(Real x) {
  const Real size = std::fabs(x);
  if (!(size < 1)) return {size == 1 ? x * kInf : kNan, 0};
  const Real logarithm = std::log((1 - size) * (1 + size));
  const Real centre = 4.33L + logarithm / 2;
  Real y = size < 0.01 ? 0.886L * size
                       : std::sqrt(std::sqrt(centre * centre - logarithm / 0.147L) - centre);
  for (int step = 0; step < 3; ++step) {
    const Real error = size < 0.5 ? std::erf(y) - size : (1 - size) - std::erfc(y);
    y -= error / (2 * std::numbers::inv_sqrtpi_v<Real> * std::exp(-y * y) + y * error);
  }
  return {std::copysign(y, x), 4};
}

// The rows of both forms of a function. A `reach` of 0 stands for several.
#define FUNCTION_TESTS(plain, in_place, function, reach)                        \
  OP_TEST(plain) { Finish(c, Input(c, kWithBool, kPlain, reach), function); }   \
  OP_TEST(in_place) { Finish(c, Input(c, kReals, kInPlace, reach), function); } \
  OP_EXAMPLE(plain, Sweep) { Sweep(c, function); }

FUNCTION_TESTS(aclnnSqrt, aclnnInplaceSqrt, Sqrt, 0)
FUNCTION_TESTS(aclnnRsqrt, aclnnInplaceRsqrt, Rsqrt, 0)
FUNCTION_TESTS(aclnnReciprocal, aclnnInplaceReciprocal, Reciprocal, 0)
FUNCTION_TESTS(aclnnExp, aclnnInplaceExp, Exp, 0)
FUNCTION_TESTS(aclnnExp2, aclnnInplaceExp2, Exp2, 0)
FUNCTION_TESTS(aclnnExpm1, aclnnInplaceExpm1, Expm1, 0)
FUNCTION_TESTS(aclnnLog, aclnnInplaceLog, Log, 0)
FUNCTION_TESTS(aclnnLog2, aclnnInplaceLog2, Log2, 0)
FUNCTION_TESTS(aclnnLog10, aclnnInplaceLog10, Log10, 0)
FUNCTION_TESTS(aclnnLog1p, aclnnInplaceLog1p, Log1p, 0)
FUNCTION_TESTS(aclnnSigmoid, aclnnInplaceSigmoid, Sigmoid, 0)
FUNCTION_TESTS(aclnnSin, aclnnInplaceSin, Sin, 0)
FUNCTION_TESTS(aclnnCos, aclnnInplaceCos, Cos, 0)
FUNCTION_TESTS(aclnnTan, aclnnInplaceTan, Tan, 0)
FUNCTION_TESTS(aclnnSinc, aclnnInplaceSinc, Sinc, 0)
FUNCTION_TESTS(aclnnAsin, aclnnInplaceAsin, Asin, 1.05)
FUNCTION_TESTS(aclnnAcos, aclnnInplaceAcos, Acos, 1.05)
FUNCTION_TESTS(aclnnAtan, aclnnInplaceAtan, Atan, 0)
FUNCTION_TESTS(aclnnSinh, aclnnInplaceSinh, Sinh, 0)
FUNCTION_TESTS(aclnnCosh, aclnnInplaceCosh, Cosh, 0)
FUNCTION_TESTS(aclnnTanh, aclnnInplaceTanh, Tanh, 0)
FUNCTION_TESTS(aclnnAsinh, aclnnInplaceAsinh, Asinh, 0)
FUNCTION_TESTS(aclnnAcosh, aclnnInplaceAcosh, Acosh, 0)
FUNCTION_TESTS(aclnnAtanh, aclnnInplaceAtanh, Atanh, 1.05)
FUNCTION_TESTS(aclnnErf, aclnnInplaceErf, Erf, 0)
FUNCTION_TESTS(aclnnErfc, aclnnInplaceErfc, Erfc, 0)
FUNCTION_TESTS(aclnnErfinv, aclnnInplaceErfinv, Erfinv, 1.05)

#undef FUNCTION_TESTS

// Multiples of pi / 2 of all sizes, where the reduction cancels the most.
void NearZeros(Call& c, const Function& function) {
  c.Rounds(2);
  const Distribution multiples = Formula("multiples of pi / 2", [](Draw& draw) {
    const int64_t n =
        draw.rng.Below(int64_t{2} << draw.rng.Below(draw.dtype == ACL_FLOAT ? 24 : 46));
    return static_cast<double>(n * std::numbers::pi_v<Real> / 2);
  });
  FinishAlike(c, c.In("self", c.round() == 0 ? ACL_FLOAT : ACL_DOUBLE, {20000}, multiples),
              function);
}
OP_EXAMPLE(aclnnSin, NearItsZeros) { NearZeros(c, Sin); }
OP_EXAMPLE(aclnnCos, NearItsZeros) { NearZeros(c, Cos); }
OP_EXAMPLE(aclnnTan, NearItsZerosAndPoles) { NearZeros(c, Tan); }

OP_EXAMPLE(aclnnTanh, Extremes) { FinishAlike(c, ExtremeInput(c), Tanh); }
OP_EXAMPLE(aclnnSigmoid, Extremes) { FinishAlike(c, ExtremeInput(c), Sigmoid); }
OP_EXAMPLE(aclnnExp2, Extremes) { FinishAlike(c, ExtremeInput(c), Exp2); }
OP_EXAMPLE(aclnnSinh, Extremes) { FinishAlike(c, ExtremeInput(c), Sinh); }

// In FLOAT and DOUBLE, the results for these inputs are exact.
void ExactAt(Call& c, const std::vector<double>& inputs, const Function& function) {
  c.Rounds(2);
  const aclDataType dtype = c.round() == 0 ? ACL_FLOAT : ACL_DOUBLE;
  FinishAlike(c, c.In("self", dtype, {std::ssize(inputs)}, Values(inputs)), [&](Real x) {
    return Expected{function(x).value, 0};
  });
}
OP_EXAMPLE(aclnnCos, OfZeroIsOne) { ExactAt(c, {0}, Cos); }
OP_EXAMPLE(aclnnCosh, OfZeroIsOne) { ExactAt(c, {0}, Cosh); }
OP_EXAMPLE(aclnnErfc, OfZeroIsOne) { ExactAt(c, {0}, Erfc); }
OP_EXAMPLE(aclnnExp2, OfIntegersIsExact) { ExactAt(c, {-149, -126, -1, 0, 1, 13, 127}, Exp2); }
OP_EXAMPLE(aclnnLog2, OfPowersIsExact) { ExactAt(c, {0x1p-149, 0.125, 1, 8, 8192, 0x1p127}, Log2); }
OP_EXAMPLE(aclnnLog10, OfPowersIsExact) {
  ExactAt(c, {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10}, Log10);
}

}  // namespace
}  // namespace foothill::test::unary
