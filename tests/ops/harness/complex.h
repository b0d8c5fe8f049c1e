#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "harness/call.h"

// What the rows for complex dtypes share. Their other operands may have any dtype.
namespace foothill::test {

using Complex = std::complex<Real>;

inline const DTypes kComplexes = {ACL_COMPLEX64, ACL_COMPLEX128};
// For an operand beside a complex one.
inline const DTypes kComplexPartners = {ACL_COMPLEX64, ACL_COMPLEX128, ACL_FLOAT,
                                        ACL_DOUBLE,    ACL_FLOAT16,    ACL_INT32};

inline bool IsComplex(aclDataType dtype) { return Contains(kComplexes, dtype); }
// A dtype that is not complex is its own.
aclDataType PartOf(aclDataType dtype);

// The complex dtype that two operands are promoted to, of which one is complex.
aclDataType ComplexResultOf(const Argument& a, const Argument& b);

// Draws each part on its own.
Distribution InBothParts(const Distribution& part);
// Finite numbers, which in a share of the calls lie at the ends of the range.
Distribution ComplexData(Call& c, double share_of_extremes = 0);

// Declares a scalar that is mostly COMPLEX128, as PyTorch's are, and sometimes real.
Argument& ComplexScalar(Call& c, const char* name);

// After Call::Run: a scalar, or the elements of a tensor before the call, broadcast to `shape`.
std::vector<Complex> ComplexValues(const Argument& a, const Shape& shape);
// The same, with each part rounded as the complex `dtype` holds it.
std::vector<Complex> ComplexValues(const Argument& a, const Shape& shape, aclDataType dtype);

// Each part is within `tolerance`. No tolerance also fixes the sign of zero.
void ExpectComplex(Argument& out, int64_t number, Complex right, double tolerance = 0);
// Each part is within `ulps` of `size` in the parts of the dtype `result`, and is then rounded to
// those of `out`.
void ExpectComplexNear(Argument& out, int64_t number, aclDataType result, Complex right,
                       double ulps, Real size);

}  // namespace foothill::test
