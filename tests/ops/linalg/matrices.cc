#include "linalg/matrices.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace foothill::test {

double RoundoffOf(aclDataType dtype) { return std::ldexp(1, -Info(PartOf(dtype)).digits); }

HostMatrix HostMatrix::Identity(int64_t order) {
  HostMatrix identity = {order, order, std::vector<Complex>(order * order)};
  for (int64_t i = 0; i < order; ++i) identity(i, i) = 1;
  return identity;
}

HostMatrix HostMatrix::Adjoint() const {
  HostMatrix adjoint = {columns, rows, values};
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    adjoint(i % columns, i / columns) = std::conj(values[i]);
  }
  return adjoint;
}

Real HostMatrix::Norm() const {
  Real sum = 0;
  for (const Complex& z : values) sum += z.real() * z.real() + z.imag() * z.imag();
  return std::sqrt(sum);
}

std::vector<HostMatrix> MatricesOf(Argument& tensor, int64_t count, int64_t rows, int64_t columns) {
  Argument source = tensor;
  if (tensor.IsWritten()) source.before = tensor.after;
  std::ranges::fill(tensor.checked, 1);
  const std::vector<Complex> values = ComplexValues(source, source.shape);
  std::vector<HostMatrix> matrices;
  for (auto first = values.begin(); std::ssize(matrices) < count; first += rows * columns) {
    matrices.push_back({rows, columns, {first, first + rows * columns}});
  }
  return matrices;
}

void ExpectProduct(const char* what, const HostMatrix& a, const HostMatrix& b,
                   const HostMatrix& right, double relative, Real absolute) {
  const auto* const x = reinterpret_cast<const Real*>(a.values.data());
  const auto* const y = reinterpret_cast<const Real*>(b.values.data());
  for (int64_t i = 0; i < a.rows; ++i) {
    for (int64_t j = 0; j < b.columns; ++j) {
      Real real = 0, imaginary = 0, size = 0;
      for (int64_t k = 0; k < a.columns; ++k) {
        const Real* const p = x + 2 * (i * a.columns + k);
        const Real* const q = y + 2 * (k * b.columns + j);
        const Real first = p[0] * q[0] - p[1] * q[1], second = p[0] * q[1] + p[1] * q[0];
        real += first;
        imaginary += second;
        size += __builtin_fabsl(first) + __builtin_fabsl(second);
      }
      const Real error = std::abs(Complex(real, imaginary) - right(i, j));
      const Real bound = relative * size + absolute;
      if (error <= bound) continue;
      throw std::runtime_error("element (" + std::to_string(i) + ", " + std::to_string(j) +
                               ") of " + what + " is off by " + std::to_string(error / bound) +
                               " times its bound");
    }
  }
}

void ExpectThat(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string("expected that ") + what);
}

Distribution DominantElements(int64_t shift) {
  return InBothParts(Formula("dominant elements", [shift](Draw& draw) {
    const double value = 2 * draw.rng.Unit() - 1;
    if ((draw.slice + shift) % draw.length != draw.index) {
      return value / static_cast<double>(draw.length);
    }
    return std::copysign(3 + std::fabs(value), shift == 0 ? 1 : value);
  }));
}

}  // namespace foothill::test
