#pragma once

#include "api/operator.h"
#include "plan/complex_functions.h"
#include "plan/functions.h"

// The planners of the unary functions, which the operators on lists share. `out` may be `self`.
namespace foothill::unary {

// A function whose result is floating-point or complex, whatever its input is.
struct Function {
  Value (*of_real)(const Value&);
  Complex (*of_complex)(const Complex&);  // null if the operator takes no complex tensor
};

inline constexpr Function kSqrt = {Sqrt, Sqrt};
inline constexpr Function kRsqrt = {Rsqrt, Rsqrt};
inline constexpr Function kReciprocal = {Reciprocal, Reciprocal};
inline constexpr Function kExp = {Exp, Exp};
inline constexpr Function kExp2 = {Exp2, Exp2};
inline constexpr Function kExpm1 = {Expm1, Expm1};
inline constexpr Function kLog = {Log, Log};
inline constexpr Function kLog2 = {Log2, Log2};
inline constexpr Function kLog10 = {Log10, Log10};
inline constexpr Function kLog1p = {Log1p, Log1p};
inline constexpr Function kSigmoid = {Sigmoid, Sigmoid};
inline constexpr Function kSin = {Sin, Sin};
inline constexpr Function kCos = {Cos, Cos};
inline constexpr Function kTan = {Tan, Tan};
inline constexpr Function kSinc = {Sinc, Sinc};
inline constexpr Function kAsin = {Asin, Asin};
inline constexpr Function kAcos = {Acos, Acos};
inline constexpr Function kAtan = {Atan, Atan};
inline constexpr Function kSinh = {Sinh, Sinh};
inline constexpr Function kCosh = {Cosh, Cosh};
inline constexpr Function kTanh = {Tanh, Tanh};
inline constexpr Function kAsinh = {Asinh, Asinh};
inline constexpr Function kAcosh = {Acosh, Acosh};
inline constexpr Function kAtanh = {Atanh, Atanh};
inline constexpr Function kErf = {Erf, nullptr};
inline constexpr Function kErfc = {Erfc, nullptr};
inline constexpr Function kErfinv = {Erfinv, nullptr};

Status Plan(PlanBuilder& plan, const Function& function, const View& self, const View& out);

// These keep the dtype. A rounding, such as Floor, leaves integers as they are.
Status PlanRounding(PlanBuilder& plan, Value (*rounding)(const Value&), const View& self,
                    const View& out);
Status PlanAbs(PlanBuilder& plan, const View& self, const View& out);
Status PlanNeg(PlanBuilder& plan, const View& self, const View& out);
Status PlanSign(PlanBuilder& plan, const View& self, const View& out);

}  // namespace foothill::unary
