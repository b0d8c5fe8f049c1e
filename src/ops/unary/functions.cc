// The functions whose result is floating-point or complex.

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
#include "ops/elementwise/elementwise.h"
#include "ops/unary/unary.h"

namespace foothill::unary {

Status Plan(PlanBuilder& plan, const Function& function, const View& self, const View& out) {
  if (IsComplex(self)) return elementwise::MapComplex(plan, function.of_complex, self, out);
  if (IsComplex(out)) {
    // The root of a negative real number is NaN, whatever out can hold.
    ComplexProgram p({self}, out);
    return p.Map(plan, function.of_real(p.Load(self).real));
  }
  Program p(elementwise::RealResultFor(out, self.dtype));
  return plan.Map(p, function.of_real(p.Load(self)), out);
}

// Declares both forms of a function. `more` holds its complex dtypes, if it has any.
#define FOOTHILL_FUNCTION(plain, in_place, function, more)                                     \
  FOOTHILL_OPERATOR(plain, In(self, kNumberTypes | (more)), Out(out, kNumberTypes | (more))) { \
    return Plan(plan, function, self, out);                                                    \
  }                                                                                            \
  FOOTHILL_OPERATOR(in_place, InOut(selfRef, kRealTypes | (more))) {                           \
    return Plan(plan, function, selfRef, selfRef);                                             \
  }

FOOTHILL_FUNCTION(aclnnSqrt, aclnnInplaceSqrt, kSqrt, kComplexTypes)
FOOTHILL_FUNCTION(aclnnRsqrt, aclnnInplaceRsqrt, kRsqrt, kComplexTypes)
FOOTHILL_FUNCTION(aclnnReciprocal, aclnnInplaceReciprocal, kReciprocal, kComplexTypes)
FOOTHILL_FUNCTION(aclnnExp, aclnnInplaceExp, kExp, kComplexTypes)
FOOTHILL_FUNCTION(aclnnExp2, aclnnInplaceExp2, kExp2, kComplexTypes)
FOOTHILL_FUNCTION(aclnnExpm1, aclnnInplaceExpm1, kExpm1, kComplexTypes)
FOOTHILL_FUNCTION(aclnnLog, aclnnInplaceLog, kLog, kComplexTypes)
FOOTHILL_FUNCTION(aclnnLog2, aclnnInplaceLog2, kLog2, kComplexTypes)
FOOTHILL_FUNCTION(aclnnLog10, aclnnInplaceLog10, kLog10, kComplexTypes)
FOOTHILL_FUNCTION(aclnnLog1p, aclnnInplaceLog1p, kLog1p, kComplexTypes)
FOOTHILL_FUNCTION(aclnnSigmoid, aclnnInplaceSigmoid, kSigmoid, kComplexTypes)
FOOTHILL_FUNCTION(aclnnSin, aclnnInplaceSin, kSin, kComplexTypes)
FOOTHILL_FUNCTION(aclnnCos, aclnnInplaceCos, kCos, kComplexTypes)
FOOTHILL_FUNCTION(aclnnTan, aclnnInplaceTan, kTan, kComplexTypes)
FOOTHILL_FUNCTION(aclnnSinc, aclnnInplaceSinc, kSinc, kComplexTypes)
FOOTHILL_FUNCTION(aclnnAsin, aclnnInplaceAsin, kAsin, kComplexTypes)
FOOTHILL_FUNCTION(aclnnAcos, aclnnInplaceAcos, kAcos, kComplexTypes)
FOOTHILL_FUNCTION(aclnnAtan, aclnnInplaceAtan, kAtan, kComplexTypes)
FOOTHILL_FUNCTION(aclnnSinh, aclnnInplaceSinh, kSinh, kComplexTypes)
FOOTHILL_FUNCTION(aclnnCosh, aclnnInplaceCosh, kCosh, kComplexTypes)
FOOTHILL_FUNCTION(aclnnTanh, aclnnInplaceTanh, kTanh, kComplexTypes)
FOOTHILL_FUNCTION(aclnnAsinh, aclnnInplaceAsinh, kAsinh, kComplexTypes)
FOOTHILL_FUNCTION(aclnnAcosh, aclnnInplaceAcosh, kAcosh, kComplexTypes)
FOOTHILL_FUNCTION(aclnnAtanh, aclnnInplaceAtanh, kAtanh, kComplexTypes)
FOOTHILL_FUNCTION(aclnnErf, aclnnInplaceErf, kErf, kRealTypes)
FOOTHILL_FUNCTION(aclnnErfc, aclnnInplaceErfc, kErfc, kRealTypes)
FOOTHILL_FUNCTION(aclnnErfinv, aclnnInplaceErfinv, kErfinv, kRealTypes)

#undef FOOTHILL_FUNCTION

}  // namespace foothill::unary
