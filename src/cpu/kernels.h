#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"

// The vectorised loops, which exist once for each instruction set. They know nothing of views,
// axes or threads: the drivers cut a step into blocks for them.
namespace foothill::cpu {

// The kinds of step that have kernels. Each declares its table in steps/KIND/kernels.h, and defines
// the constant kKind for each instruction set.
// clang-format off
#define FOOTHILL_KERNEL_TABLES(X) \
  X(Attention, attention) \
  X(Bag, bag) \
  X(Compact, compact) \
  X(Convolution, convolution) \
  X(CrossEntropy, cross_entropy) \
  X(Ctc, ctc) \
  X(Distance, distance) \
  X(Gather, gather) \
  X(GridSample, grid_sample) \
  X(Interpolate, interpolate) \
  X(Iota, iota) \
  X(KthValue, kth_value) \
  X(Map, map) \
  X(Matmul, matmul) \
  X(MultilabelMargin, multilabel_margin) \
  X(Normalize, normalize) \
  X(Pool, pool) \
  X(Random, random) \
  X(Recurrent, recurrent) \
  X(Reduce, reduce) \
  X(Rope, rope) \
  X(Scan, scan) \
  X(Softmax, softmax) \
  X(Sort, sort) \
  X(TokenFilter, token_filter) \
  X(Triangle, triangle) \
  X(TriangularSolve, triangular_solve)
// clang-format on

#define FOOTHILL_DECLARE_TABLE(Kind, member) struct Kind##Kernels;
FOOTHILL_KERNEL_TABLES(FOOTHILL_DECLARE_TABLE)
#undef FOOTHILL_DECLARE_TABLE

struct Kernels {
  const char* instruction_set;

  // Every driver moves its operands with these.
  CopyKernel (*copy)(int element_bytes);
  // Converts as a Copy step does, and between BOOL and the complex types. Null if the bytes can
  // stay as they are. Any BOOL byte but 0 is read as true, and true is written as 1.
  ConvertKernel (*convert)(DType from, DType to);
  // Copies with non-temporal stores, which need `fence`.
  void (*stream)(const std::byte* from, std::byte* to, int64_t bytes);
  // Orders the thread's non-temporal stores before what it does next.
  void (*fence)();

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define FOOTHILL_TABLE_MEMBER(Kind, member) const Kind##Kernels& member;
  FOOTHILL_KERNEL_TABLES(FOOTHILL_TABLE_MEMBER)
#undef FOOTHILL_TABLE_MEMBER
};

}  // namespace foothill::cpu
