// The products that cuBLASLt does not take, or would take slowly.

#include <cstdlib>

#include "cuda/steps/matmul/few_rows.h"

namespace foothill::cuda {
namespace {

// A team takes one element, and is one thread unless the elements are few.
template <class T>
void MultiplyAs(const Job& job, const Product& product) {
  constexpr int64_t kWantedThreads = int64_t{1} << 16;
  constexpr int64_t kLeastTerms = 16;
  const Matrix out(job, product.out), a(job, product.a), b(job, product.b);
  const Matrix addend(job, product.addend);
  const BasicLocator<4> stack(product.out.shape, product.StackAxes(),
                              {product.out, product.a, product.b, product.addend});
  const int64_t rows = product.rows(), columns = product.columns(), depth = product.depth();
  const auto multiply = FOOTHILL_KERNEL_LAMBDA(const Team& team) {
    const int64_t column = team.line % columns;
    const int64_t row = team.line / columns % rows;
    const auto offsets = stack(team.line / columns / rows);
    ScalarPack<T> sum = T{0};
    team.Share(depth, [&](int64_t k) {
      sum = MulAdd(ScalarPack<T>(a.Read<T>(offsets[1] + a.Offset(row, k))),
                   b.Read<T>(offsets[2] + b.Offset(k, column)), sum);
    });
    sum = team.Sum(sum);
    if (!team.Leads()) return;
    if (addend.Exists()) sum = sum + addend.Read<T>(offsets[3] + addend.Offset(row, column));
    out.Write(sum.value, offsets[0] + out.Offset(row, column));
  };
  const int64_t count = product.out.shape.Count();
  ForEachLine(job, count, Min(kWantedThreads / count, depth / kLeastTerms), multiply);
}

struct PlainFactor {
  FOOTHILL_DEVICE uint4 Fetch(int64_t offset, int64_t row, int count, int64_t column) const {
    return QuadPlace{b.base + offset + b.Offset(row, column), b.down, count, b.dtype}.Fetch();
  }
  FOOTHILL_DEVICE Quad Decode(uint4 bits, int64_t /*row*/, int /*count*/,
                              int64_t /*column*/) const {
    return QuadPlace::Decode(bits, b.dtype);
  }

  Matrix b;
};

}  // namespace

void MultiplyPlainly(const Job& job, const Product& product, DType compute_type) {
  if (compute_type == DType::kInt64) return MultiplyAs<int64_t>(job, product);
  if (compute_type == DType::kDouble) return MultiplyAs<double>(job, product);
  MultiplyAs<float>(job, product);
}

void AddParts(const Job& job, const View& parts, const View& out) {
  const Tensor<2> terms(job, parts);
  const Numbers sums(job, out);
  const BasicLocator<1> locate(out.shape, ~0U, {out});
  const int64_t count = parts.shape[0];
  const auto add = FOOTHILL_KERNEL_LAMBDA(const Team& team) {
    float sum = 0;
    team.Share(count, [&](int64_t part) { sum += terms.Get<float>(part, team.line); });
    sum = team.Sum(sum);
    if (team.Leads()) sums.Write(sum, locate(team.line)[0]);
  };
  ForEachLine(job, parts.shape[1], DivideUp(count, 4), add, true);
}

void MultiplyFewRows(const Job& job, const Product& product) {
  const Matrix b(job, product.b);
  StartFewRows(job, product, PlainFactor{b},
               b.across != 0 && std::abs(b.across) < std::abs(b.down));
}

}  // namespace foothill::cuda
