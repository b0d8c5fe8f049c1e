#pragma once

#include "plan/program.h"

// The functions of floating-point values, under PyTorch's names. Each is one instruction.
namespace foothill {

inline Value Round(const Value& x) { return Apply(Opcode::kRound, {x}); }
inline Value Trunc(const Value& x) { return Apply(Opcode::kTrunc, {x}); }
inline Value Frac(const Value& x) { return Apply(Opcode::kFrac, {x}); }
inline Value Reciprocal(const Value& x) {
  return Apply(Opcode::kScalarDiv, {x}, {Scalar::Integer(1)});
}
inline Value Rsqrt(const Value& x) { return Apply(Opcode::kRsqrt, {x}); }

inline Value Exp(const Value& x) { return Apply(Opcode::kExp, {x}); }
inline Value Exp2(const Value& x) { return Apply(Opcode::kExp2, {x}); }
inline Value Expm1(const Value& x) { return Apply(Opcode::kExpm1, {x}); }
inline Value Log(const Value& x) { return Apply(Opcode::kLog, {x}); }
inline Value Log2(const Value& x) { return Apply(Opcode::kLog2Log10, {x}, {Scalar::Bool(false)}); }
inline Value Log10(const Value& x) { return Apply(Opcode::kLog2Log10, {x}, {Scalar::Bool(true)}); }
inline Value Log1p(const Value& x) { return Apply(Opcode::kLog1p, {x}); }

inline Value Sin(const Value& x) { return Apply(Opcode::kSinCos, {x}, {Scalar::Bool(false)}); }
inline Value Cos(const Value& x) { return Apply(Opcode::kSinCos, {x}, {Scalar::Bool(true)}); }
inline Value Tan(const Value& x) { return Apply(Opcode::kTan, {x}); }
inline Value Sinc(const Value& x) { return Apply(Opcode::kSinc, {x}); }
inline Value Asin(const Value& x) { return Apply(Opcode::kAsinAcos, {x}, {Scalar::Bool(false)}); }
inline Value Acos(const Value& x) { return Apply(Opcode::kAsinAcos, {x}, {Scalar::Bool(true)}); }
inline Value Atan(const Value& x) { return Apply(Opcode::kAtan, {x}); }

inline Value Sinh(const Value& x) { return Apply(Opcode::kSinhCosh, {x}, {Scalar::Bool(false)}); }
inline Value Cosh(const Value& x) { return Apply(Opcode::kSinhCosh, {x}, {Scalar::Bool(true)}); }
inline Value Tanh(const Value& x) { return Apply(Opcode::kTanh, {x}); }
inline Value Asinh(const Value& x) {
  return Apply(Opcode::kAsinhAcosh, {x}, {Scalar::Bool(false)});
}
inline Value Acosh(const Value& x) { return Apply(Opcode::kAsinhAcosh, {x}, {Scalar::Bool(true)}); }
inline Value Atanh(const Value& x) { return Apply(Opcode::kAtanh, {x}); }

inline Value Erf(const Value& x) { return Apply(Opcode::kErf, {x}); }
inline Value Erfc(const Value& x) { return Apply(Opcode::kErfc, {x}); }
inline Value Erfinv(const Value& x) { return Apply(Opcode::kErfinv, {x}); }
inline Value Sigmoid(const Value& x) { return Apply(Opcode::kSigmoid, {x}); }

inline Value Atan2(const Value& y, const Value& x) { return Apply(Opcode::kAtan2, {y, x}); }
inline Value Hypot(const Value& x, const Value& y) { return Apply(Opcode::kHypot, {x, y}); }
inline Value CopySign(const Value& magnitude, const Value& sign) {
  return Apply(Opcode::kCopySign, {magnitude, sign});
}

// y, or `value` where x equals `special`.
inline Value UnlessEqual(const Value& x, double special, double value, const Value& y) {
  const Scalar bound = Scalar::Real(special);
  return Apply(Opcode::kSelect, {x, y}, {bound, bound, Scalar::Bool(false), Scalar::Real(value)});
}

// factor x, which takes no instruction if the factor is 1.
inline Value ScaledBy(double factor, const Value& x) {
  return factor == 1 ? x : Apply(Opcode::kAffine, {x}, {Scalar::Real(factor), kNoShift});
}

}  // namespace foothill
