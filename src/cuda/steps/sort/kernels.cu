// A merge sort of items that hold a key and a position, so that no two are equal. A block first
// sorts a tile in shared memory with a bitonic network, and a tile holds several lines if they are
// short. Each further launch merges pairs of sorted runs, where a thread finds the start of its few
// results by bisection (the merge path). What lies beyond the wanted positions is not merged.

#include <cmath>
#include <utility>

#include "cuda/device/bisect.h"
#include "cuda/device/each.h"
#include "cuda/device/locator.h"
#include "cuda/device/tensor.h"

namespace foothill::cuda {
namespace {

constexpr int kSortTileBytes = 16384;
constexpr int kMergedItems = 8;  // by one thread

// An unsigned integer in the order of the elements. T is float or double, and has the key's width.
template <class T>
FOOTHILL_DEVICE WordOf<sizeof(T)> KeyOf(const Numbers& numbers, bool is_real, int64_t offset) {
  using Key = WordOf<sizeof(T)>;
  constexpr Key kSign = Key{1} << (8 * sizeof(T) - 1);
  if (!is_real) return static_cast<Key>(numbers.Read<int64_t>(offset)) ^ kSign;
  const T x = numbers.Read<T>(offset);
  if (std::isnan(x)) return ~Key{0};
  const Key magnitude = BitCast<Key>(x) & ~kSign;
  return x < 0 ? kSign - magnitude : kSign + magnitude;
}

// The lines, and where their positions go.
struct Lines {
  FOOTHILL_DEVICE int64_t InputAt(int64_t line, int64_t i) const {
    return locate(line)[1] + i * along.strides[1];
  }
  FOOTHILL_DEVICE void Emit(int64_t line, int64_t rank, int64_t position) const {
    if (rank < kept) output.Write(position, locate(line)[0] + rank * along.strides[0]);
  }

  Numbers output;
  Numbers input;
  BasicLocator<2> locate;
  BasicAxis<2> along;
  int64_t kept;
  bool is_real;
  bool descending;
};

// For elements of up to four bytes, in lines of fewer than 2^32.
struct NarrowOrder {
  using Item = uint64_t;
  FOOTHILL_DEVICE Item Make(const Lines& lines, int64_t line, int64_t i) const {
    const uint32_t key = KeyOf<float>(lines.input, lines.is_real, lines.InputAt(line, i));
    return uint64_t{lines.descending ? ~key : key} << 32 | i;
  }
  FOOTHILL_DEVICE bool Precedes(const Lines& /*lines*/, Item a, Item b) const { return a < b; }
  static FOOTHILL_DEVICE int64_t PositionOf(Item item) { return static_cast<uint32_t>(item); }
};

struct WideOrder {
  struct alignas(16) Item {
    uint64_t key;
    int64_t position;
  };
  FOOTHILL_DEVICE Item Make(const Lines& lines, int64_t line, int64_t i) const {
    const uint64_t key = KeyOf<double>(lines.input, lines.is_real, lines.InputAt(line, i));
    return {lines.descending ? ~key : key, i};
  }
  FOOTHILL_DEVICE bool Precedes(const Lines& /*lines*/, const Item& a, const Item& b) const {
    return a.key != b.key ? a.key < b.key : a.position < b.position;
  }
  static FOOTHILL_DEVICE int64_t PositionOf(const Item& item) { return item.position; }
};

// An item is the position of a slice, whose elements are read for each comparison.
struct SliceOrder {
  using Item = int64_t;
  FOOTHILL_DEVICE Item Make(const Lines& /*lines*/, int64_t /*line*/, int64_t i) const { return i; }
  FOOTHILL_DEVICE bool Precedes(const Lines& lines, Item a, Item b) const {
    for (int64_t number = 0; number < within.count(); ++number) {
      const int64_t offset = within(number)[0];
      const auto key = [&](Item slice) {
        return KeyOf<double>(lines.input, lines.is_real, slice * lines.along.strides[1] + offset);
      };
      const uint64_t first = key(a);
      const uint64_t second = key(b);
      if (first != second) return first < second;
    }
    return a < b;
  }
  static FOOTHILL_DEVICE int64_t PositionOf(Item item) { return item; }

  BasicLocator<1> within;
};

template <class Order>
constexpr int kTileItems = kSortTileBytes / sizeof(typename Order::Item);

template <class Order>
struct TileArguments {
  Lines lines;
  Order order;
  int run_bits;                  // a run is a line or a tile, whichever is shorter
  int64_t runs;                  // in a line
  typename Order::Item* sorted;  // null if a line is one run
};

// Every comparison puts the lesser item first, so the slots behind a short run can stay unused.
template <class Order>
__global__ void __launch_bounds__(kBlockThreads)
    SortTiles(const __grid_constant__ TileArguments<Order> a, Guard guard) {
  using Item = typename Order::Item;
  __shared__ Item items[kTileItems<Order>];
  if (guard.Stops()) return;
  const int run = 1 << a.run_bits;
  const int64_t length = a.lines.along.size;
  const int64_t all_runs = a.lines.locate.count() * a.runs;
  const int64_t per_tile = kTileItems<Order> >> a.run_bits;
  for (int64_t first = blockIdx.x * per_tile; first < all_runs; first += gridDim.x * per_tile) {
    const int64_t first_line = first / a.runs;
    const int64_t start = first % a.runs * run;
    const auto used = static_cast<int>(Min(run, length - start));
    const auto slots = static_cast<int>(Min(per_tile, all_runs - first)) << a.run_bits;
    for (int slot = threadIdx.x; slot < slots; slot += kBlockThreads) {
      const int i = slot & (run - 1);
      if (i < used)
        items[slot] = a.order.Make(a.lines, first_line + (slot >> a.run_bits), start + i);
    }
    __syncthreads();
    for (int half = 1; half < run; half *= 2) {
      for (int distance = half; distance > 0; distance /= 2) {
        for (int pair = threadIdx.x; pair < slots / 2; pair += kBlockThreads) {
          const int low = 2 * pair - (pair & (distance - 1));
          const int high = low ^ (distance == half ? 2 * half - 1 : distance);
          if ((high & (run - 1)) >= used) continue;
          const Item x = items[low];
          const Item y = items[high];
          if (!a.order.Precedes(a.lines, y, x)) continue;
          items[low] = y;
          items[high] = x;
        }
        __syncthreads();
      }
    }
    for (int slot = threadIdx.x; slot < slots; slot += kBlockThreads) {
      const int i = slot & (run - 1);
      const int64_t line = first_line + (slot >> a.run_bits);
      if (i >= used || i >= a.lines.kept) continue;
      if (a.sorted != nullptr) {
        a.sorted[line * length + start + i] = items[slot];
      } else {
        a.lines.Emit(line, i, Order::PositionOf(items[slot]));
      }
    }
    __syncthreads();
  }
}

// Merges pairs of runs of `width` items into `to`, or into the output if that is null.
template <class Order>
void MergeRuns(const Job& job, const Lines& lines, const Order& order, int64_t width,
               const typename Order::Item* from, typename Order::Item* to) {
  using Item = typename Order::Item;
  const int64_t length = lines.along.size;
  const int64_t pairs = DivideUp(length, 2 * width);
  const int64_t shares = DivideUp(std::min({2 * width, length, lines.kept}), kMergedItems);
  ForEach(
      job, lines.locate.count() * pairs * shares, FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t line = number / shares / pairs;
        const int64_t start = number / shares % pairs * 2 * width;
        const int64_t left_count = Min(Min(width, length - start), lines.kept);
        const int64_t right_count = Min(Min(width, Max(length - start - width, 0)), lines.kept);
        const int64_t begin = number % shares * kMergedItems;
        const int64_t end = Min(begin + kMergedItems, Min(left_count + right_count, lines.kept));
        if (begin >= end) return;
        const Item* const left = from + line * length + start;
        const Item* const right = left + Min(width, length - start);
        const int64_t least = Max(begin - right_count, 0);
        int64_t i =
            least + Bisect(Min(begin, left_count) - least, [&](int64_t taken) {
              return order.Precedes(lines, left[least + taken], right[begin - least - taken - 1]);
            });
        for (int64_t rank = begin; rank < end; ++rank) {
          const int64_t j = rank - i;
          const bool takes_left =
              j >= right_count || (i < left_count && order.Precedes(lines, left[i], right[j]));
          const Item item = takes_left ? left[i++] : right[j];
          if (to != nullptr) {
            to[line * length + start + rank] = item;
          } else {
            lines.Emit(line, rank, Order::PositionOf(item));
          }
        }
      });
}

template <class Order>
void SortLines(const Job& job, const Lines& lines, const Order& order) {
  using Item = typename Order::Item;
  constexpr int64_t kTile = kTileItems<Order>;
  const int64_t length = lines.along.size;
  const int64_t count = lines.locate.count() * length;
  Item* from = length > kTile ? job.Take<Item>(count) : nullptr;
  Item* to = length > 2 * kTile ? job.Take<Item>(count) : nullptr;
  const TileArguments<Order> a = {lines, order, BitsFor(Min(length, kTile)),
                                  DivideUp(length, kTile), from};
  job.Start(SortTiles<Order>, a, DivideUp(lines.locate.count() * a.runs, kTile >> a.run_bits));
  for (int64_t width = kTile; width < length; width *= 2) {
    MergeRuns(job, lines, order, width, from, 2 * width < length ? to : nullptr);
    std::swap(from, to);
  }
}

// The lines lie along `axis`, and are counted along the axes that have a bit.
Lines LinesOf(const Job& job, int axis, uint32_t across, bool descending) {
  const std::array views = {job.step.outputs[0], job.step.inputs[0]};
  return {Numbers(job, views[0]),
          Numbers(job, views[1]),
          BasicLocator<2>(views[1].shape, across, views),
          BasicLocator<2>(views[1].shape, 1U << axis, views).axis(0),
          views[0].shape[axis],
          kRealTypes.Contains(views[1].dtype),
          descending};
}

}  // namespace

void Run(const Job& job, const Sort& sort) {
  const Lines lines = LinesOf(job, sort.axis, ~(1U << sort.axis), sort.descending);
  if (lines.input.size <= 4 && lines.along.size <= UINT32_MAX) {
    return SortLines(job, lines, NarrowOrder());
  }
  SortLines(job, lines, WideOrder());
}

void Run(const Job& job, const SortSlices& /*sort*/) {
  const View& input = job.step.inputs[0];
  SortLines(job, LinesOf(job, 0, 0, false), SliceOrder{{input.shape, ~1U, {input}}});
}

}  // namespace foothill::cuda
