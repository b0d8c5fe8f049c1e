// Each slice is sorted by one thread. Its elements become integer keys in the order wanted. If only
// the first few positions are asked for, those keys are selected first. A few keys are then ranked
// by counting, and more by a radix sort, a byte at a time from the lowest.

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include "cpu/drivers.h"
#include "cpu/slices.h"
#include "cpu/steps/sort/candidates.h"
#include "cpu/steps/sort/kernels.h"
#include "cpu/steps/sort/packed.h"

namespace foothill::cpu {
namespace {

// The working space for each key that is sorted. That of a short slice fits in a thread's scratch,
// and the launch's temporary has room for a few long ones.
constexpr int64_t kSortBytes = 32;
constexpr int64_t kShortSliceBytes = kSortBytes << 16;
constexpr int64_t kMostLongSlices = 8;

// What a step asks of each slice.
struct SortSizes {
  SortSizes(const Step& step, const Sort& sort)
      : length(step.inputs[0].shape[sort.axis]),
        wanted(step.outputs[0].shape[sort.axis]),
        selects(length > 32 && wanted <= length / 2),
        sorted(selects ? wanted : length) {}

  // A Logit takes this many elements in the time that one of the slice takes.
  int64_t Cost() const { return selects ? 1 + 32 / (length / wanted) : 16; }

  int64_t SpaceBytes() const {
    if (length > INT64_MAX / (4 * kSortBytes * kMostLongSlices)) return INT64_MAX / kMostLongSlices;
    const int64_t room = selects ? Candidates<int64_t>::Room(wanted, length) : 0;
    return sorted * kSortBytes + room * int64_t{sizeof(int64_t)};
  }

  int64_t length;
  int64_t wanted;
  bool selects;
  int64_t sorted;
};

template <class Key>
class Sorter {
 public:
  // `space` has SpaceBytes.
  Sorter(const Job& job, const Sort& sort, const Slices& slices, DType compute_type, Arena& arena,
         std::byte* space)
      : slices_(slices),
        sizes_(job.step, sort),
        are_real_(kRealTypes.Contains(compute_type)),
        descending_(sort.descending),
        kernels_(std::get<const KeySorting<Key>&>(
            std::tie(job.kernels.sort.keys32, job.kernels.sort.keys64))),
        counts_(sizes_.sorted <= kernels_.most_counted),
        input_(job, slices.Arrange(job.step.inputs[0]), compute_type, RowMajorBuffer::Use::kRead,
               arena),
        output_(job, slices.Arrange(job.step.outputs[0]), DType::kInt64,
                RowMajorBuffer::Use::kWrite, arena),
        keys_(reinterpret_cast<Key*>(arena.Take(slices.run() * sizeof(Key)))),
        items_(reinterpret_cast<Item*>(space)) {
    if (sizes_.length <= KeySorting<Key>::kLongestPacked) {
      packed_.emplace(kernels_, sizes_.length, slices.GroupElements(), arena);
    }
    if (!sizes_.selects) return;
    candidates_.emplace(kernels_, std::get<const KeyKernels<Key>&>(job.kernels.kth_value.by_key),
                        sizes_.wanted, sizes_.length,
                        reinterpret_cast<Key*>(space + sizes_.sorted * kSortBytes));
  }

  void Run(const Slices::Group& group) {
    if (sizes_.length > slices_.run()) return RunLong(group);
    const Rows from = input_.Read(slices_.PatchOf(group, 0, sizes_.length));
    const Patch patch = {group.first_slice * sizes_.wanted, group.slices, sizes_.wanted};
    const Rows to = output_.Target(patch);
    if (packed_) {
      MakePackedKeys(from, patch.rows, packed_->keys());
      packed_->Sort(patch.rows, sizes_.wanted, to);
    } else {
      for (int64_t row = 0; row < patch.rows; ++row) {
        Take(from.data + row * from.pitch, 0, sizes_.length);
        Order();
        Give(0, sizes_.wanted, to.data + row * to.pitch);
      }
    }
    output_.Commit(patch);
  }

 private:
  using Unsigned = std::make_unsigned_t<Key>;

  struct Item {
    Unsigned key;
    Unsigned position;
  };
  static_assert(2 * sizeof(Item) <= kSortBytes);

  static Item ItemOf(Key key, int64_t position) {
    return {static_cast<Unsigned>(key ^ std::numeric_limits<Key>::min()),
            static_cast<Unsigned>(position)};
  }

  void MakePackedKeys(const Rows& from, int64_t rows, Key* keys) const {
    const int64_t length = sizes_.length;
    const int64_t together = from.pitch == length * int64_t{sizeof(Key)} ? rows : 1;
    for (int64_t row = 0; row < rows; row += together) {
      kernels_.make_keys(from.data + row * from.pitch, together * length, are_real_, descending_,
                         keys + row * length);
    }
  }

  // Takes the elements of a slice from position `first` on.
  void Take(const std::byte* values, int64_t first, int64_t count) {
    kernels_.make_keys(values, count, are_real_, descending_, keys_);
    if (candidates_) {
      candidates_->Add(keys_, first, count);
    } else if (!counts_) {
      for (int64_t i = 0; i < count; ++i) items_[first + i] = ItemOf(keys_[i], first + i);
    }
  }

  // Leaves the result in `counted_` or at `sorted_`.
  void Order() {
    const int64_t count = sizes_.sorted;
    if (candidates_) {
      candidates_->Prune();
      const Key* const keys = candidates_->keys();
      const Key* const positions = candidates_->positions();
      if (counts_) {
        kernels_.sort_by_counting(keys, count, counted_.data());
        for (int64_t i = 0; i < count; ++i) counted_[i] = positions[counted_[i]];
      } else {
        for (int64_t i = 0; i < count; ++i) items_[i] = ItemOf(keys[i], positions[i]);
      }
    } else if (counts_) {
      kernels_.sort_by_counting(keys_, count, counted_.data());
    }
    if (!counts_) sorted_ = RadixSort(items_, count);
  }

  void Give(int64_t first, int64_t count, std::byte* to) const {
    auto* const positions = reinterpret_cast<int64_t*>(to);
    if (counts_) {
      std::copy_n(counted_.begin(), count, positions);
    } else {
      for (int64_t i = 0; i < count; ++i) {
        positions[i] = static_cast<int64_t>(sorted_[first + i].position);
      }
    }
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

  void RunLong(const Slices::Group& group) {
    const int64_t run = slices_.run();
    for (int64_t first = 0; first < sizes_.length; first += run) {
      const Patch patch = slices_.PatchOf(group, first, std::min(run, sizes_.length - first));
      Take(input_.Read(patch).data, first, patch.columns);
    }
    Order();
    for (int64_t first = 0; first < sizes_.wanted; first += run) {
      const Patch patch = {group.first_slice * sizes_.wanted + first, 1,
                           std::min(run, sizes_.wanted - first)};
      Give(first, patch.columns, output_.Target(patch).data);
      output_.Commit(patch);
    }
  }

  const Slices& slices_;
  SortSizes sizes_;
  bool are_real_;
  bool descending_;
  const KeySorting<Key>& kernels_;
  bool counts_;  // and needs no radix sort
  RowMajorBuffer input_;
  RowMajorBuffer output_;
  Key* keys_;  // of one run
  Item* items_;
  const Item* sorted_ = nullptr;
  std::optional<Candidates<Key>> candidates_;
  std::optional<PackedSlices<Key>> packed_;
  std::array<int64_t, KeySorting<Key>::kMostCounted> counted_;
};

template <class Key>
void SortAs(const Job& job, const Sort& sort, DType compute_type) {
  const Slices slices(job.step.inputs[0], 1U << sort.axis, 1);
  const SortSizes sizes(job.step, sort);
  const int64_t groups = slices.GroupCount();
  const int64_t space_bytes = sizes.SpaceBytes();
  // No more threads take part than the working space has rows.
  const bool is_short = space_bytes <= kShortSliceBytes;
  const int64_t shares = is_short ? groups : std::min(groups, kMostLongSlices);
  const auto start = [&](int64_t share) {
    return share * (groups / shares) + std::min(share, groups % shares);
  };
  job.threads.Split(shares, DivideUp(kGrain / sizes.Cost(), slices.GroupElements()),
                    [&](int64_t begin, int64_t end, std::byte* scratch) {
                      Arena arena(scratch);
                      std::byte* const space =
                          is_short ? arena.Take(space_bytes) : job.Scratch() + begin * space_bytes;
                      Sorter<Key> sorter(job, sort, slices, compute_type, arena, space);
                      for (int64_t number = start(begin); number < start(end); ++number) {
                        sorter.Run(slices.GroupAt(number));
                      }
                    });
}

}  // namespace

void Run(const Job& job, const Sort& sort) {
  const View& input = job.step.inputs[0];
  const bool is_real = kRealTypes.Contains(input.dtype);
  if (SizeOf(input.dtype) == 8 || input.shape[sort.axis] > INT32_MAX) {
    SortAs<int64_t>(job, sort, is_real ? DType::kDouble : DType::kInt64);
  } else {
    SortAs<int32_t>(job, sort, is_real ? DType::kFloat : DType::kInt32);
  }
}

int64_t ScratchBytes(const Step& step, const Sort& sort) {
  const SortSizes sizes(step, sort);
  if (sizes.SpaceBytes() <= kShortSliceBytes) return 0;
  return std::min(step.inputs[0].shape.Count() / sizes.length, kMostLongSlices) *
         sizes.SpaceBytes();
}

int64_t Cost(const Step& step, const Sort& sort) {
  const int64_t cost = SortSizes(step, sort).Cost();
  return std::min(step.inputs[0].shape.Count(), INT64_MAX / cost) * cost;
}

}  // namespace foothill::cpu
