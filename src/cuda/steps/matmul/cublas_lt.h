#pragma once

#include <cstddef>
#include <cstdint>

// What the back end uses of cuBLASLt's binary interface. It is declared here so that a build needs
// no more of NVIDIA's toolkit than nvcc and the runtime. A test compares it with cublasLt.h.
struct CUstream_st;

namespace foothill::cuda::lt {

enum Result : int32_t {
  kSuccess = 0,
  kNotInitialized = 1,
  kAllocFailed = 3,
  kInvalidValue = 7,
  kNotSupported = 15
};
enum DataType : int32_t { kFloat = 0, kDouble = 1, kFloat16 = 2, kBFloat16 = 14 };
enum ComputeType : int32_t { kComputeFloat = 68, kComputeDouble = 70 };  // neither allows TF32
enum ProductAttribute : int32_t { kTransposeA = 3, kTransposeB = 4, kEpilogue = 7, kBias = 8 };
enum LayoutAttribute : int32_t { kBatchCount = 5, kBatchStride = 6 };
enum PreferenceAttribute : int32_t {
  kMostWorkspace = 1,
  kReductionSchemes = 3,
  kAlignmentA = 5,
  kAlignmentB = 6,
  kAlignmentC = 7,
  kAlignmentD = 8,
};
inline constexpr int32_t kTransposed = 1;
inline constexpr uint32_t kAddsBias = 4;
inline constexpr uint32_t kReducesInComputeType = 2;

struct Context;
struct Product;
struct Layout;
struct Preference;

struct Algorithm {
  uint64_t data[8];
};

struct Choice {
  Algorithm algorithm;
  size_t workspace_bytes;
  Result state;
  float waves;
  int reserved[4];
};

// X(name after cublasLt, parameters...). Each returns a Result.
// clang-format off
#define FOOTHILL_LT_FUNCTIONS(X)                                                                   \
  X(Create, Context**)                                                                             \
  X(MatmulDescCreate, Product**, ComputeType, DataType)                                            \
  X(MatmulDescDestroy, Product*)                                                                   \
  X(MatmulDescSetAttribute, Product*, ProductAttribute, const void*, size_t)                       \
  X(MatrixLayoutCreate, Layout**, DataType, uint64_t, uint64_t, int64_t)                           \
  X(MatrixLayoutDestroy, Layout*)                                                                  \
  X(MatrixLayoutSetAttribute, Layout*, LayoutAttribute, const void*, size_t)                       \
  X(MatmulPreferenceCreate, Preference**)                                                          \
  X(MatmulPreferenceDestroy, Preference*)                                                          \
  X(MatmulPreferenceSetAttribute, Preference*, PreferenceAttribute, const void*, size_t)           \
  X(MatmulAlgoGetHeuristic, Context*, Product*, Layout*, Layout*, Layout*, Layout*, Preference*,   \
    int, Choice*, int*)                                                                            \
  X(Matmul, Context*, Product*, const void*, const void*, Layout*, const void*, Layout*,           \
    const void*, const void*, Layout*, void*, Layout*, const Algorithm*, void*, size_t,            \
    CUstream_st*)
// clang-format on

struct Functions {
#define FOOTHILL_MEMBER(name, ...) \
  Result (*name)(__VA_ARGS__);  // NOLINT(bugprone-macro-parentheses)
  FOOTHILL_LT_FUNCTIONS(FOOTHILL_MEMBER)
#undef FOOTHILL_MEMBER
};

}  // namespace foothill::cuda::lt
