#pragma once

#include <cstddef>
#include <cstdint>

// The operations of an elementwise program. Each has a row here and a functor in functors.h, from
// which both back ends get their kernels. Planners see this list, but no functor.
namespace foothill {

// The types of value that an opcode takes. Its inputs and its result all have one type.
enum class Domain : uint8_t {
  kTruth,    // bool
  kFloat,    // float
  kReal,     // float or double
  kInteger,  // int32_t or int64_t
  kNumber,   // any of those four
  kWide,     // double or int64_t
  kPair,     // COMPLEX64, whose bits a functor gets as an int64_t
};

enum class OpcodeCost : uint8_t {
  kLight,   // a few instructions, so that moving the data is most of the work
  kCommon,  // longer, but used so much that 16-bit floats deserve loops of their own, as for kLight
  kHeavy,   // or rarely used alone
};

// X(name, inputs, constants, domain, cost). A comment names the inputs and, after the semicolon,
// the constants, which are the functor's members in order. A comparison gives 1 or 0.
// clang-format off
#define FOOTHILL_OPCODES(X)                                                                        \
  X(Add, 2, 1, kNumber, kLight)           /* a, b; alpha: a + alpha b */                           \
  X(Mul, 2, 0, kNumber, kLight)                                                                    \
  X(Div, 2, 0, kReal, kLight)                                                                      \
  X(Affine, 1, 2, kNumber, kLight)        /* x; scale, shift */                                    \
  X(DivScalar, 1, 1, kReal, kLight)       /* x; divisor */                                         \
  X(ScalarDiv, 1, 1, kReal, kLight)       /* x; dividend */                                        \
  X(Addcmul, 3, 2, kNumber, kLight)       /* a, b, c; s, t: t a + (s b) c */                       \
  X(Addcdiv, 3, 1, kReal, kLight)         /* a, b, c; s: a + (s b) / c */                          \
  X(Lerp, 2, 1, kReal, kLight)            /* start, end; weight */                                 \
  X(Quotient, 2, 1, kNumber, kHeavy)      /* a, b; whether a / b is floored, or else truncated */  \
  X(Remainder, 2, 1, kNumber, kHeavy)     /* the same: what that quotient leaves, as fmod does */  \
  X(Gcd, 2, 0, kInteger, kLight)                                                                   \
  X(Atan2, 2, 0, kReal, kHeavy)           /* y, x */                                               \
  X(Blend, 3, 0, kReal, kLight)           /* start, end, weight: as Lerp */                        \
  X(ComplexMul, 2, 0, kPair, kLight)                                                               \
  X(ComplexDiv, 2, 0, kPair, kLight)                                                               \
  X(Floor, 1, 0, kReal, kLight)                                                                    \
  X(Ceil, 1, 0, kReal, kLight)                                                                     \
  X(Round, 1, 0, kReal, kLight)           /* ties go to the even integer */                        \
  X(Trunc, 1, 0, kReal, kLight)                                                                    \
  X(Frac, 1, 0, kReal, kLight)            /* x - trunc(x) */                                       \
  X(NanToNum, 1, 3, kReal, kLight)        /* x; what replaces NaN, infinity and -infinity */       \
  X(CopySign, 2, 0, kReal, kHeavy)        /* magnitude, sign */                                    \
  X(Abs, 1, 0, kNumber, kLight)                                                                    \
  X(Sign, 1, 0, kNumber, kLight)          /* 0 for NaN */                                          \
  X(Minimum, 2, 0, kNumber, kLight)       /* NaN if either is, as is Maximum */                    \
  X(Maximum, 2, 0, kNumber, kLight)                                                                \
  X(Clamp, 1, 2, kNumber, kLight)         /* x; low, high, which are not NaN */                    \
  X(ClampTensor, 3, 0, kReal, kLight)     /* x, low, high: Maximum, then Minimum */                \
  X(Threshold, 1, 2, kNumber, kLight)     /* x; limit, value: x if it is above the limit */        \
  X(Within, 1, 3, kNumber, kLight)        /* x; low, high, the result from low to high */          \
  X(Equal, 2, 0, kNumber, kLight)                                                                  \
  X(NotEqual, 2, 0, kNumber, kLight)                                                               \
  X(Less, 2, 0, kNumber, kLight)                                                                   \
  X(LessEqual, 2, 0, kNumber, kLight)                                                              \
  X(Where, 3, 0, kNumber, kLight)         /* condition, a, b: b if the condition is 0 */           \
  X(Select, 2, 4, kNumber, kLight)        /* x, y; as for Within, value: y, or value for 0 */      \
  X(BitwiseAnd, 2, 0, kInteger, kLight)                                                            \
  X(BitwiseOr, 2, 0, kInteger, kLight)                                                             \
  X(BitwiseXor, 2, 0, kInteger, kLight)                                                            \
  X(AndXor, 1, 2, kInteger, kLight)       /* x; keep, flip: (x & keep) ^ flip */                   \
  X(ShiftLeft, 2, 0, kInteger, kLight)    /* x, n: a negative n shifts all bits out */             \
  X(ShiftRight, 2, 0, kInteger, kLight)   /* the same, and it repeats the sign */                  \
  X(LogicalOr, 2, 0, kTruth, kLight)                                                               \
  X(LogicalAnd, 2, 0, kTruth, kLight)                                                              \
  X(LogicalXor, 2, 0, kTruth, kLight)                                                              \
  X(LogicalNot, 1, 0, kTruth, kLight)                                                              \
  X(Sqrt, 1, 0, kReal, kLight)                                                                     \
  X(Rsqrt, 1, 0, kReal, kLight)                                                                    \
  X(OverRoot, 3, 1, kReal, kLight)        /* a, b, c; s: s a / (sqrt(b) + c) */                    \
  X(Hypot, 2, 0, kReal, kHeavy)                                                                    \
  X(IntegerPow, 1, 1, kNumber, kCommon)   /* x; n, which is not negative for an integer x */       \
  X(Exp, 1, 0, kReal, kHeavy)                                                                      \
  X(Exp2, 1, 0, kReal, kHeavy)                                                                     \
  X(Expm1, 1, 0, kReal, kHeavy)                                                                    \
  X(Log, 1, 0, kReal, kHeavy)                                                                      \
  X(Log2Log10, 1, 1, kReal, kHeavy)       /* x; whether the base is 10 */                          \
  X(Log1p, 1, 0, kReal, kHeavy)                                                                    \
  X(SinCos, 1, 1, kReal, kHeavy)          /* x; whether it is the cosine */                        \
  X(Tan, 1, 0, kReal, kHeavy)                                                                      \
  X(Sinc, 1, 0, kReal, kHeavy)            /* sin(pi x) / (pi x) */                                 \
  X(AsinAcos, 1, 1, kReal, kHeavy)        /* x; whether it is the inverse of the cosine */         \
  X(Atan, 1, 0, kReal, kHeavy)                                                                     \
  X(SinhCosh, 1, 1, kReal, kHeavy)        /* x; whether it is the hyperbolic cosine */             \
  X(AsinhAcosh, 1, 1, kReal, kHeavy)      /* x; whether it is the inverse of that */               \
  X(Atanh, 1, 0, kReal, kHeavy)                                                                    \
  X(Erf, 1, 0, kReal, kHeavy)                                                                      \
  X(Erfc, 1, 0, kReal, kHeavy)                                                                     \
  X(Erfinv, 1, 0, kReal, kHeavy)                                                                   \
  X(Pow, 2, 1, kWide, kHeavy)             /* x, y; whether the result needs all its digits */      \
  X(ScalarPow, 1, 2, kWide, kHeavy)       /* y; as for Pow, x */                                   \
  X(Exponent, 1, 0, kReal, kHeavy)        /* floor(log2 |x|), or 0 for 0, infinity and NaN */      \
  X(Ldexp, 2, 0, kReal, kHeavy)           /* x, n: x 2^n for an integer n */                       \
  X(Logit, 1, 0, kFloat, kCommon)                                                                  \
  X(ClampedLogit, 1, 2, kFloat, kCommon)  /* x; low, high */                                       \
  X(LogitGrad, 2, 3, kReal, kCommon)      /* x, dy; low, high, the result outside them */          \
  X(Tanh, 1, 0, kReal, kHeavy)                                                                     \
  X(Sigmoid, 1, 0, kReal, kHeavy)                                                                  \
  X(Silu, 1, 0, kReal, kCommon)                                                                    \
  X(Gelu, 1, 0, kReal, kCommon)                                                                    \
  X(TanhGelu, 1, 0, kReal, kHeavy)                                                                 \
  X(Mish, 1, 0, kReal, kHeavy)                                                                     \
  X(TanhGrad, 2, 0, kReal, kLight)        /* tanh(x), dy */                                        \
  X(SigmoidGrad, 2, 0, kReal, kLight)     /* sigmoid(x), dy */                                     \
  X(LeakyGrad, 3, 0, kReal, kLight)       /* x, dy, the slope unless x is positive */              \
  X(SmoothL1, 2, 1, kReal, kLight)        /* x, y; beta, which is positive */                      \
  X(ErrorGrad, 3, 2, kReal, kLight)       /* x, y, dy; m, s: clamp(x - y, -m, m) s dy */           \
  X(SiluGrad, 2, 0, kReal, kCommon)       /* x, dy, as for the next four */                        \
  X(GeluGrad, 2, 0, kReal, kCommon)                                                                \
  X(TanhGeluGrad, 2, 0, kReal, kHeavy)                                                             \
  X(MishGrad, 2, 0, kReal, kHeavy)                                                                 \
  X(HardswishGrad, 2, 0, kReal, kLight)                                                            \
  X(EluGrad, 2, 3, kReal, kLight)         /* elu(x), dy; scale, alpha scale, input scale */        \
  X(SwiGlu, 2, 0, kReal, kHeavy)          /* gate, value, as for the next two */                   \
  X(GeGlu, 2, 0, kReal, kHeavy)                                                                    \
  X(TanhGeGlu, 2, 0, kReal, kHeavy)                                                                \
  X(Glu, 2, 1, kReal, kHeavy)             /* gate, value; s: sigmoid(s gate) value */              \
  X(Hardsigmoid, 1, 0, kReal, kLight)                                                              \
  X(Hardswish, 1, 0, kReal, kLight)                                                                \
  X(LeakyRelu, 1, 1, kReal, kLight)       /* x; slope */                                           \
  X(Softshrink, 1, 1, kReal, kLight)      /* x; lambda */                                          \
  X(Elu, 1, 8, kReal, kHeavy)             /* x; three scales, and what rescaling needs */          \
  X(Softplus, 1, 2, kReal, kHeavy)        /* x; beta, threshold, which is at most 64 */
// clang-format on

enum class Opcode : uint8_t {
#define FOOTHILL_ENUMERATOR(name, ...) k##name,
  FOOTHILL_OPCODES(FOOTHILL_ENUMERATOR)
#undef FOOTHILL_ENUMERATOR
  // An interpreter does these itself.
  kLoad,
  kConstant,
  kConvert,
};

inline constexpr int kMaxOpcodeInputs = 3;

struct OpcodeInfo {
  int inputs;
  int constants;
  Domain domain;
  OpcodeCost cost;
};

#define FOOTHILL_INFO(name, inputs, constants, domain, cost) \
  {inputs, constants, Domain::domain, OpcodeCost::cost},
inline constexpr OpcodeInfo kOpcodeInfos[] = {FOOTHILL_OPCODES(FOOTHILL_INFO)                 //
                                              FOOTHILL_INFO(Load, 0, 0, kNumber, kLight)      //
                                              FOOTHILL_INFO(Constant, 0, 1, kNumber, kLight)  //
                                              FOOTHILL_INFO(Convert, 1, 0, kNumber, kLight)};
#undef FOOTHILL_INFO

constexpr OpcodeInfo InfoOf(Opcode opcode) { return kOpcodeInfos[static_cast<int>(opcode)]; }

// Whether the domain has a type of number with these properties.
constexpr bool Holds(Domain domain, bool floating_point, size_t bytes) {
  if (domain == Domain::kWide) return bytes == 8;
  if (domain == Domain::kPair) return !floating_point && bytes == 8;
  if (domain == Domain::kFloat) return floating_point && bytes == 4;
  return domain == Domain::kNumber || domain == (floating_point ? Domain::kReal : Domain::kInteger);
}

constexpr bool IsComparison(Opcode opcode) {
  return opcode == Opcode::kEqual || opcode == Opcode::kNotEqual || opcode == Opcode::kLess ||
         opcode == Opcode::kLessEqual || opcode == Opcode::kWithin;
}

// A constant of an instruction. It is an integer if the instruction's type is one.
union Constant {
  int64_t integer;
  double real;
};

}  // namespace foothill
