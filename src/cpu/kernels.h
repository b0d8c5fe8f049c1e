#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>

#include "base/dtype.h"
#include "plan/step.h"

// The vectorised loops, which exist once for each instruction set. They know nothing of views,
// axes or threads: the drivers cut a step into blocks for them.
namespace foothill::cpu {

inline constexpr int kMaxInputs = 2;

// A rectangle of elements. Strides are in bytes.
struct Tile {
  std::byte* data = nullptr;
  int64_t rows = 1;
  int64_t columns = 1;
  int64_t row_stride = 0;
  int64_t column_stride = 0;

  int64_t Count() const { return rows * columns; }
};

// Rows of adjacent elements, `pitch` bytes apart.
struct Rows {
  std::byte* data = nullptr;
  int64_t pitch = 0;
};

// Operands of one size and dtype. The output may be the same rows as an input.
struct Block {
  int64_t rows = 1;
  int64_t columns = 1;
  std::array<Rows, kMaxInputs> inputs;
  Rows output;
  bool bypass_cache = false;  // permits non-temporal stores, which need Kernels::fence
  // For each input, how many bytes on the next block of this shape begins, so that a kernel can
  // prefetch it.
  std::array<int64_t, kMaxInputs> to_next{};
  // For a Map kernel alone: whether an input is one element, which stands for the whole row.
  std::array<bool, kMaxInputs> repeats{};
};

// Copies between tiles of the same extent, which do not overlap.
using CopyKernel = void (*)(const Tile& from, const Tile& to);

using ConvertKernel = void (*)(const std::byte* from, std::byte* to, int64_t count);

// The block has one row.
using MapKernel = void (*)(const Map::Functor& functor, const Block& block);

// Rows of a Rope step. Partners lie at one place of the two parts if `pairs` is false, and side
// by side in the first part if it is true.
struct RopeBlock {
  enum Operand { kOut, kX, kCos, kSin, kOperands };

  bool pairs = false;
  int64_t rows = 1;
  int64_t columns = 1;
  std::array<std::array<Rows, kOperands>, 2> parts;
};
using RopeKernel = void (*)(const RopeBlock& block);

// A slice is one slice along the axis of a Softmax step: a row of the block or a column of it.
struct SoftmaxKernels {
  static constexpr int64_t kMaxSlices = 2048;
  static constexpr int64_t kSumsBytes = kMaxSlices * 3 * sizeof(double);
  // The most columns that a kernel takes at once.
  static constexpr int64_t kMaxStrip = 32;

  struct Direction {
    // Computes slices that lie wholly in the block. `terms` holds, in the compute type, one row
    // rounded up to kMaxStrip elements, or kMaxStrip columns.
    void (*whole)(const Block& block, std::byte* terms);
    // Longer slices take two passes. The first adds a block to the slices' running sums, and the
    // second writes it once the sums are finished.
    void (*accumulate)(const Block& block, std::byte* sums);
    void (*emit)(const Block& block, const std::byte* sums);
  };
  Direction rows;
  Direction columns;

  void (*clear)(std::byte* sums, int64_t slices);
  void (*merge)(std::byte* sums, const std::byte* more, int64_t slices);
  void (*finish)(std::byte* sums, int64_t slices);
};

// Selection runs on keys of type float, int32_t or int64_t.
template <class Key>
struct KthValueKernels {
  // A buffer that a kernel fills needs room for this many keys beyond those that it gets.
  static constexpr int64_t kSlack = 64;

  // Keys from low to high are inside. With `counts_ends`, those equal to either are counted but not
  // kept, which takes longer but copes with any number of them.
  struct Band {
    Key low;
    Key high;
    bool counts_ends;
  };
  struct Tally {
    int64_t nans = 0;
    int64_t below = 0;
    int64_t kept = 0;
    // These need counts_ends.
    int64_t at_low = 0;
    int64_t at_high = 0;
    int64_t negative_zeros = 0;
  };
  // An element, as its value and the number of equal ones before it. NaNs count as equal.
  struct Pick {
    Key value;
    int64_t ties_before;
  };

  // Counts keys and copies those inside the band to `kept`. At most 2^30 keys.
  Tally (*sift)(const Key* keys, int64_t count, const Band& band, Key* kept);
  // Overwrites the keys, which hold no NaN and have the slack behind them.
  Pick (*pick)(Key* keys, int64_t count, int64_t place);
  // The position of the pick, or -1 after taking the equal keys off its ties_before.
  int64_t (*find)(const Key* keys, int64_t count, Pick* pick);
  // All of a selection at once, for few keys. `spare` has room for them and the slack.
  int64_t (*position)(const Key* keys, int64_t count, const KthValue& kth_value, Key* spare);
};

// Turns `count` Philox blocks, of successive threads, into numbers. outputs[i], unless null, gets
// word i of each block, and has room for `count` rounded up to kRandomStep.
struct RandomBlock {
  uint64_t counter = 0;
  uint32_t first_thread = 0;
  int64_t count = 0;
  std::array<std::byte*, 4> outputs{};
  bool bypass_cache = false;
};
inline constexpr int64_t kRandomStep = 64;
using RandomKernel = void (*)(const Random& random, const RandomBlock& block);

struct MovementKernels;
struct ReductionKernels;
struct MatmulKernels;

// Each function gives the kernel for a dtype that the drivers may ask for.
struct Kernels {
  const char* instruction_set;
  CopyKernel (*copy)(int element_bytes);
  // Converts as a Copy step does, and between BOOL and the complex types. Null if the bytes can
  // stay as they are. Any BOOL byte but 0 is read as true, and true is written as 1.
  ConvertKernel (*convert)(DType from, DType to);
  // `dtype` is the inputs'. A functor on truth values takes BOOL, FLOAT, DOUBLE or INT64, and
  // gives BOOL. One on numbers takes its compute types, and gives null for a narrower dtype
  // unless it has a kernel that takes that as it is.
  MapKernel (*map)(const Map::Functor& functor, DType dtype);
  RopeKernel (*rope)(DType dtype);  // FLOAT or DOUBLE
  const SoftmaxKernels& (*softmax)(const Softmax::Functor& functor, DType dtype);
  std::tuple<const KthValueKernels<float>&, const KthValueKernels<int32_t>&,
             const KthValueKernels<int64_t>&>
      kth_value;
  RandomKernel (*random)(DType dtype);
  const MovementKernels& movement;
  const ReductionKernels& reduction;
  const MatmulKernels& matmul;
  // Orders the thread's non-temporal stores before what it does next.
  void (*fence)();
};

}  // namespace foothill::cpu
