#pragma once

#include "plan/complex.h"

// The principal values of the elementary functions. On a branch cut, the sign of a zero picks the
// side, as in C. Each may take most of a program's instructions.
namespace foothill {

Complex Reciprocal(const Complex& z);
Complex Rsqrt(const Complex& z);
Complex Exp(const Complex& z);
Complex Exp2(const Complex& z);
Complex Expm1(const Complex& z);
Complex Log(const Complex& z);
Complex Log2(const Complex& z);
Complex Log10(const Complex& z);
Complex Log1p(const Complex& z);
Complex Sigmoid(const Complex& z);
Complex Sin(const Complex& z);
Complex Cos(const Complex& z);
Complex Tan(const Complex& z);
Complex Sinc(const Complex& z);
Complex Asin(const Complex& z);
Complex Acos(const Complex& z);
Complex Atan(const Complex& z);
Complex Sinh(const Complex& z);
Complex Cosh(const Complex& z);
Complex Tanh(const Complex& z);
Complex Asinh(const Complex& z);
Complex Acosh(const Complex& z);
Complex Atanh(const Complex& z);

// exp(exponent ln(base)), computed in double. Any number to the power 0 is 1, and 0 to a power
// whose real part is positive is 0.
Complex Pow(const Complex& base, const Complex& exponent);

}  // namespace foothill
