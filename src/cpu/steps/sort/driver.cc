// Each slice is sorted by one thread. Its elements become integer keys in the order wanted. A few
// keys are ranked by counting, and more by a radix sort, a byte at a time from the lowest.

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#include "cpu/drivers.h"
#include "cpu/slices.h"
#include "cpu/steps/sort/kernels.h"

namespace foothill::cpu {
namespace {

// A Logit takes this many elements in the time that a sort takes for one.
constexpr int64_t kSortCost = 16;

// The working space for each element of a slice. That of a short slice fits in a thread's scratch,
// and the launch's temporary has room for a few long ones.
constexpr int64_t kSortBytes = 32;
constexpr int64_t kShortSlice = int64_t{1} << 16;
constexpr int64_t kMostLongSlices = 8;

template <class T>
class Sorter {
 public:
  Sorter(const Job& job, const Sort& sort, const Slices& slices, DType compute_type, Arena& arena)
      : slices_(slices),
        flip_(sort.descending ? -1 : 0),
        counting_(std::get<const CountingSort<Key>&>(
            std::tie(job.kernels.sort.sort32, job.kernels.sort.sort64))),
        input_(job, slices.Arrange(job.step.inputs[0]), compute_type, RowMajorBuffer::Use::kRead,
               arena),
        output_(job, slices.Arrange(job.step.outputs[0]), DType::kInt64,
                RowMajorBuffer::Use::kWrite, arena) {}

  // `space` has kSortBytes for each element of a slice.
  void Run(const Slices::Group& group, std::byte* space) {
    const int64_t length = slices_.length();
    auto* const items = reinterpret_cast<Item*>(space);
    if (length > slices_.run()) return RunLong(group, items);
    const Patch patch = slices_.PatchOf(group, 0, length);
    const Rows from = input_.Read(patch);
    const Rows to = output_.Target(patch);
    for (int64_t row = 0; row < patch.rows; ++row) {
      const auto* values = reinterpret_cast<const T*>(from.data + row * from.pitch);
      auto* positions = reinterpret_cast<int64_t*>(to.data + row * to.pitch);
      if (length <= counting_.most) {
        for (int64_t i = 0; i < length; ++i) keys_[i] = KeyOf(values[i]);
        counting_.sort(keys_.data(), length, positions);
      } else {
        MakeItems(values, 0, length, items);
        TakePositions(RadixSort(items, length), length, positions);
      }
    }
    output_.Commit(patch);
  }

 private:
  using Key = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;
  using Unsigned = std::make_unsigned_t<Key>;
  static constexpr Key kGreatest = std::numeric_limits<Key>::max();

  struct Item {
    Unsigned key;
    Unsigned position;
  };
  static_assert(2 * sizeof(Item) <= kSortBytes);

  Key KeyOf(T value) const {
    const auto bits = std::bit_cast<Key>(value);
    if constexpr (std::is_integral_v<T>) {
      return bits ^ flip_;
    } else {
      constexpr Key kInfinity = std::bit_cast<Key>(std::numeric_limits<T>::infinity());
      const Key sign = bits >> (8 * sizeof(Key) - 1);
      const Key size = bits & kGreatest;
      return (size > kInfinity ? kGreatest : (size ^ sign) - sign) ^ flip_;
    }
  }

  void MakeItems(const T* values, int64_t first, int64_t count, Item* items) const {
    for (int64_t i = 0; i < count; ++i) {
      items[first + i] = {static_cast<Unsigned>(KeyOf(values[i]) ^ ~kGreatest),
                          static_cast<Unsigned>(first + i)};
    }
  }

  static void TakePositions(const Item* items, int64_t count, int64_t* positions) {
    for (int64_t i = 0; i < count; ++i) positions[i] = static_cast<int64_t>(items[i].position);
  }

  // The items are followed by room for as many. Returns the half that holds them sorted.
  static const Item* RadixSort(Item* items, int64_t count) {
    std::array<std::array<Unsigned, 256>, sizeof(Key)> counts{};
    for (int64_t i = 0; i < count; ++i) {
#pragma GCC unroll 8
      for (size_t byte = 0; byte < sizeof(Key); ++byte) {
        ++counts[byte][items[i].key >> (8 * byte) & 255];
      }
    }
    Item* spare = items + count;
    for (size_t byte = 0; byte < sizeof(Key); ++byte) {
      const auto digit = [byte](const Item& item) { return item.key >> (8 * byte) & 255; };
      if (counts[byte][digit(items[0])] == static_cast<Unsigned>(count)) continue;
      std::array<Item*, 256> places;
      Item* next = spare;
      for (int i = 0; i < 256; ++i) places[i] = std::exchange(next, next + counts[byte][i]);
      for (int64_t i = 0; i < count; ++i) *places[digit(items[i])]++ = items[i];
      std::swap(items, spare);
    }
    return items;
  }

  void RunLong(const Slices::Group& group, Item* items) {
    const int64_t length = slices_.length();
    const auto patch_at = [&](int64_t first) {
      return slices_.PatchOf(group, first, std::min(slices_.run(), length - first));
    };
    for (int64_t first = 0; first < length; first += slices_.run()) {
      const Patch patch = patch_at(first);
      MakeItems(reinterpret_cast<const T*>(input_.Read(patch).data), first, patch.columns, items);
    }
    const Item* sorted = RadixSort(items, length);
    for (int64_t first = 0; first < length; first += slices_.run()) {
      const Patch patch = patch_at(first);
      TakePositions(sorted + first, patch.columns,
                    reinterpret_cast<int64_t*>(output_.Target(patch).data));
      output_.Commit(patch);
    }
  }

  const Slices& slices_;
  Key flip_;
  const CountingSort<Key>& counting_;
  RowMajorBuffer input_;
  RowMajorBuffer output_;
  std::array<Key, CountingSort<Key>::kMost> keys_{};
};

template <class T>
void SortAs(const Job& job, const Sort& sort, DType compute_type) {
  const Slices slices(job.step.inputs[0], 1U << sort.axis, 1);
  const int64_t groups = slices.GroupCount();
  const int64_t space_bytes = slices.length() * kSortBytes;
  // No more threads take part than the working space has rows.
  const bool is_short = slices.length() <= kShortSlice;
  const int64_t shares = is_short ? groups : std::min(groups, kMostLongSlices);
  const auto start = [&](int64_t share) {
    return share * (groups / shares) + std::min(share, groups % shares);
  };
  job.threads.Split(shares, DivideUp(kGrain / kSortCost, slices.GroupElements()),
                    [&](int64_t begin, int64_t end, std::byte* scratch) {
                      Arena arena(scratch);
                      Sorter<T> sorter(job, sort, slices, compute_type, arena);
                      std::byte* const space =
                          is_short ? arena.Take(space_bytes) : job.Scratch() + begin * space_bytes;
                      for (int64_t number = start(begin); number < start(end); ++number) {
                        sorter.Run(slices.GroupAt(number), space);
                      }
                    });
}

}  // namespace

void Run(const Job& job, const Sort& sort) {
  const View& input = job.step.inputs[0];
  const bool wide = SizeOf(input.dtype) == 8 || input.shape[sort.axis] > UINT32_MAX;
  if (kRealTypes.Contains(input.dtype)) {
    wide ? SortAs<double>(job, sort, DType::kDouble) : SortAs<float>(job, sort, DType::kFloat);
  } else {
    wide ? SortAs<int64_t>(job, sort, DType::kInt64) : SortAs<int32_t>(job, sort, DType::kInt32);
  }
}

int64_t ScratchBytes(const Step& step, const Sort& sort) {
  const Shape& shape = step.inputs[0].shape;
  const int64_t length = shape[sort.axis];
  if (length <= kShortSlice) return 0;
  const int64_t elements = std::min(shape.Count() / length, kMostLongSlices) * length;
  return elements <= INT64_MAX / kSortBytes ? elements * kSortBytes : INT64_MAX;
}

int64_t Cost(const Step& step, const Sort& /*sort*/) {
  return std::min(step.inputs[0].shape.Count(), INT64_MAX / kSortCost) * kSortCost;
}

}  // namespace foothill::cpu
