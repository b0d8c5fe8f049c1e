#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>

#include "cuda/device/elements.h"
#include "cuda/device/locator.h"
#include "cuda/job.h"

// Moves bits, whatever their dtype.
namespace foothill::cuda {

// A word has 1, 2, 4, 8 or 16 bytes.
FOOTHILL_DEVICE uint4 LoadWord(const std::byte* from, int bytes) {
  if (bytes == kChunkBytes) return Load<uint4>(from);
  const uint64_t bits =
      WithWord(bytes, [&](auto word) -> uint64_t { return Load<decltype(word)>(from); });
  return {static_cast<unsigned>(bits), static_cast<unsigned>(bits >> 32), 0, 0};
}

FOOTHILL_DEVICE void StoreWord(uint4 bits, std::byte* to, int bytes) {
  if (bytes == kChunkBytes) return Store(bits, to);
  WithWord(bytes, [&](auto word) {
    Store(static_cast<decltype(word)>(bits.x | uint64_t{bits.y} << 32), to);
  });
}

// The longest word to which all the addresses and strides with these bits are aligned.
constexpr int WordBytes(uint64_t bits) {
  bits |= kChunkBytes;
  return static_cast<int>(bits & (0 - bits));
}

// The views with their axes in the order in which the first has them in memory.
template <int kViews>
std::array<View, kViews> InMemoryOrder(std::array<View, kViews> views) {
  for (int end = views[0].shape.rank; end > 1; --end) {
    for (int axis = 1; axis < end; ++axis) {
      if (std::abs(views[0].strides[axis - 1]) >= std::abs(views[0].strides[axis])) continue;
      for (View& view : views) view = view.Transpose(axis - 1, axis);
    }
  }
  return views;
}

// A long dense view whose length would make its words short is better taken in two parts. This is
// the length of the first, or else 0.
inline int64_t BulkOf(const View& view) {
  constexpr int64_t kLongBytes = 16384;
  const int64_t bytes = view.shape.Count() * SizeOf(view.dtype);
  if (bytes < kLongBytes || bytes % kChunkBytes == 0 || view.strides != view.Dense().strides)
    return 0;
  return bytes / kChunkBytes * kChunkBytes / SizeOf(view.dtype);
}

// Some elements of a dense view.
inline View FlatPart(const View& view, int64_t first, int64_t count) {
  return view.Reshape(Shape::Of({view.shape.Count()}))->Narrow(0, first, count);
}

// The elements of some views in row-major order, in the longest words that their layouts allow.
template <int kViews>
struct Words {
  // The first `moved` views have one dtype. The others, such as indices, are only located. All have
  // the shape of the first. `stride_bits` has the bits of any further offset of the moved ones.
  Words(const Job& job, const std::array<View, kViews>& views, int moved,
        uint64_t stride_bits = 0) {
    BasicAxis<kViews> run = {SizeOf(views[0].dtype)};
    for (int k = 0; k < moved; ++k) {
      run.strides[k] = 1;
      stride_bits |= reinterpret_cast<uintptr_t>(job.Address(views[k]));
    }
    const BasicLocator<kViews> elements(views[0].shape, kEveryAxis, views);
    int first = 0;
    if (elements.rank() > 0 && run.IsContinuedBy(elements.axis(0))) {
      run.size *= elements.axis(first++).size;
    }
    for (int i = first; i < elements.rank(); ++i) {
      for (int k = 0; k < moved; ++k) stride_bits |= elements.axis(i).strides[k];
    }
    bytes = WordBytes(stride_bits | run.size);
    run.size /= bytes;
    for (int k = 0; k < moved; ++k) run.strides[k] = bytes;
    locate.Append(run);
    for (int i = first; i < elements.rank(); ++i) locate.Append(elements.axis(i));
  }

  BasicLocator<kViews> locate;
  int bytes;
};

}  // namespace foothill::cuda
