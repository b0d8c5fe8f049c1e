#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

#include "cuda/job.h"

// Products by cuBLASLt, which is opened at the first of them.
namespace foothill::cuda {

// A batch of products d = a b, or d += a b, in columns as BLAS has them. No size exceeds INT32_MAX.
struct Gemm {
  // Strides count elements.
  struct Layout {
    auto operator<=>(const Layout&) const = default;

    bool transposed = false;  // whether the rows are dense, and not the columns
    int64_t pitch = 1;
    int64_t batch_stride = 0;
    uint32_t alignment = 1;  // in bytes, of the address and of both strides
  };
  static constexpr int64_t kMostBatches = 65535;

  auto operator<=>(const Gemm&) const = default;

  DType factor_type = DType::kFloat;
  DType result_type = DType::kFloat;  // the same, or FLOAT for factors of 16 bits
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t depth = 0;
  int64_t batches = 1;
  Layout a, b, d;  // d is not transposed
  bool accumulates = false;
  bool has_bias = false;  // a dense column of the result's type, aligned to 16 bytes
};

struct GemmAddresses {
  const std::byte* a;
  const std::byte* b;
  std::byte* d;
  const std::byte* bias;
};

// False if the library has no algorithm for it, which depends on `gemm` and the GPU alone.
bool AddGemm(const Job& job, const Gemm& gemm, const GemmAddresses& addresses);

}  // namespace foothill::cuda
