#pragma once

#include "cuda/job.h"

namespace foothill::cuda {

// The operands of a Matmul step.
struct Product {
  int64_t rows() const { return out.shape[out.shape.rank - 2]; }
  int64_t columns() const { return out.shape[out.shape.rank - 1]; }
  int64_t depth() const { return a.shape[a.shape.rank - 1]; }
  // A bit for each leading axis.
  uint32_t StackAxes() const { return (1U << (out.shape.rank - 2)) - 1; }

  static View Turned(const View& view) {
    const int rank = view.shape.rank;
    return view.Given() ? view.Transpose(rank - 2, rank - 1) : view;
  }
  // The product whose result is the transpose of this one's.
  Product Turned() const { return {Turned(out), Turned(b), Turned(a), Turned(addend)}; }

  View out;
  View a;
  View b;
  View addend = kAbsent;  // which may be the very same view as `out`
};

// The dtype in which cuBLASLt gets two factors.
inline DType FactorTypeOf(DType compute_type, DType a, DType b) {
  return compute_type == DType::kFloat && a == b && kFloatTypes.Contains(a) ? a : compute_type;
}

// The project's own kernels. The first takes any product, but slowly. The second is for floats, and
// reads b once for every four rows.
void MultiplyPlainly(const Job& job, const Product& product, DType compute_type);
void MultiplyFewRows(const Job& job, const Product& product);
inline constexpr int64_t kFewRows = 8;
// Adds the rows of a dense FLOAT matrix, each of which holds the elements of `out` in order.
void AddParts(const Job& job, const View& parts, const View& out);

}  // namespace foothill::cuda
