#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "harness/complex.h"
#include "matmul/sums.h"

// What the rows of the factorisations share. Factors are not unique, or are sensitive to rounding,
// so those rows check what defines them: their form, and the products that they must give.
namespace foothill::test {

inline const DTypes kInexact = {ACL_FLOAT,  ACL_FLOAT16,   ACL_BF16,
                                ACL_DOUBLE, ACL_COMPLEX64, ACL_COMPLEX128};

// The error that rounding to the dtype gives an element of magnitude 1.
double RoundoffOf(aclDataType dtype);

// One matrix in higher precision.
struct HostMatrix {
  static HostMatrix Identity(int64_t order);

  Complex& operator()(int64_t i, int64_t j) { return values[i * columns + j]; }
  Complex operator()(int64_t i, int64_t j) const { return values[i * columns + j]; }
  HostMatrix Adjoint() const;
  Real Norm() const;  // Frobenius's

  int64_t rows = 0;
  int64_t columns = 0;
  std::vector<Complex> values = {};
};

// The `count` matrices of an input, or of an output, whose elements then count as checked.
std::vector<HostMatrix> MatricesOf(Argument& tensor, int64_t count, int64_t rows, int64_t columns);

// Each element of a b is that of `right`, within `relative` times the sum of its terms' magnitudes
// plus `absolute`.
void ExpectProduct(const char* what, const HostMatrix& a, const HostMatrix& b,
                   const HostMatrix& right, double relative, Real absolute);

void ExpectThat(bool holds, const char* what);

// Uniform in [-1, 1] over the length of a row, except for one element of each row, which is from 3
// to 4. That lies `shift` places right of the diagonal, and may be negative unless `shift` is 0.
Distribution DominantElements(int64_t shift);

}  // namespace foothill::test
