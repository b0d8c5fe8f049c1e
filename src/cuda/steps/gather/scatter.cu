// Elements that share a place must reach it in order, so they are first sorted by their places. The
// thread that has the first of a place then combines them all. Only elements along the list's own
// axes can share a place, so each line of those is sorted apart, and the order serves all the
// slices that have the same indices. A sum of integers has no order, and uses atomics instead.

#include <cmath>

#include "cuda/device/locator.h"
#include "cuda/steps/gather/indexed_axes.h"

namespace foothill::cuda {
namespace {

// The place of an element that has none. Any other is an offset in the table, in elements.
constexpr int64_t NoPlace(DType dtype) { return dtype == DType::kInt32 ? INT32_MIN : INT64_MIN; }

template <class T>
FOOTHILL_DEVICE T Combined(ScatterOp op, T old, T term, double factor) {
  if (op == ScatterOp::kAdd) return old + term * static_cast<T>(factor);
  if (op == ScatterOp::kMultiply) return old * term;
  if (std::isnan(old)) return old;
  return (op == ScatterOp::kMin ? old <= term : old >= term) ? old : term;
}

template <class T>
FOOTHILL_DEVICE std::array<T, 2> Combined(ScatterOp op, std::array<T, 2> a, std::array<T, 2> b) {
  if (op == ScatterOp::kAdd) return {a[0] + b[0], a[1] + b[1]};
  return {a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]};
}

// Both elements have the table's dtype.
FOOTHILL_DEVICE Raw Combine(ScatterOp op, double factor, DType dtype, Raw old, Raw term) {
  if (dtype == DType::kFloat) {
    return {BitCast<uint32_t>(Combined(op, NumberFrom<float>(old.low, DType::kFloat),
                                       NumberFrom<float>(term.low, DType::kFloat), factor)),
            0};
  }
  if (dtype == DType::kDouble) {
    return {BitCast<uint64_t>(
                Combined(op, BitCast<double>(old.low), BitCast<double>(term.low), factor)),
            0};
  }
  if (dtype == DType::kComplex64) {
    using Pair = std::array<float, 2>;
    return {BitCast<uint64_t>(Combined(op, BitCast<Pair>(old.low), BitCast<Pair>(term.low))), 0};
  }
  if (dtype == DType::kComplex128) {
    using Pair = std::array<double, 2>;
    return BitCast<Raw>(Combined(op, BitCast<Pair>(old), BitCast<Pair>(term)));
  }
  if (op == ScatterOp::kMultiply) return {old.low * term.low, 0};
  const bool is_less = NumberFrom<int64_t>(term.low, dtype) < NumberFrom<int64_t>(old.low, dtype);
  return is_less == (op == ScatterOp::kMin) ? term : old;
}

// The list's axes, with a bit for each.
struct ListAxes {
  ListAxes(const Step& step, const Indexing& indexing) {
    for (int axis = 0; axis < step.inputs[0].shape.rank; ++axis) {
      const bool varies = std::any_of(step.inputs.begin() + 1, step.inputs.end(),
                                      [&](const View& index) { return index.strides[axis] != 0; });
      (indexing.IsOwn(axis) ? own : varies ? lines : slices) |= 1U << axis;
    }
  }

  uint32_t own = 0;
  uint32_t lines = 0;
  uint32_t slices = 0;
};

// Fills a dense matrix with a row for each line.
template <int kIndices>
void FindPlaces(const Job& job, const Indexing& indexing, const ListAxes& axes,
                const View& places) {
  const Shape& shape = job.step.inputs[0].shape;
  const IndexedAxes<kIndices> indexed(job, indexing, job.step.outputs[0]);
  std::array<View, kIndices> indices;
  std::copy(job.step.inputs.begin() + 1, job.step.inputs.end(), indices.begin());
  BasicLocator<kIndices> locate(shape, axes.own, indices);
  const BasicLocator<kIndices> lines(shape, axes.lines, indices);
  for (int i = 0; i < lines.rank(); ++i) locate.Append(lines.axis(i));
  const Numbers out(job, places);
  const int size_bits = BitsFor(SizeOf(job.TypeOf(0)));
  ForEach(
      job, locate.count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        int64_t offset = 0;
        const bool has_place = indexed.Visit(locate(number).data(), [&](int k, int64_t index) {
          offset += index * indexed.axes[k].stride;
        });
        out.Write(has_place ? offset >> size_bits : NoPlace(out.dtype), number * out.size);
      });
}

struct ScatterOperands {
  // One element of the list. The slices come first, since they are usually dense.
  struct Item {
    int64_t first;  // the number of its line's first place
    int64_t rank;   // in its line
    BasicOffsets<2> offsets;
  };

  FOOTHILL_DEVICE Item Of(int64_t number) const {
    const int64_t place = per_slice.Divide(number);
    const int64_t line = per_line.Divide(place);
    const auto across = slices(number - place * slices.count());
    const auto down = lines(line);
    const int64_t first = line * own.count();
    return {first, place - first, {across[0] + down[0], across[1] + down[1]}};
  }
  FOOTHILL_DEVICE int64_t PositionAt(const Item& item, int64_t rank) const {
    return order != nullptr ? order[item.first + rank] : rank;
  }
  FOOTHILL_DEVICE int64_t PlaceAt(const Item& item, int64_t rank) const {
    if (rank < 0 || rank >= own.count()) return NoPlace(places.dtype);
    return places.Read<int64_t>((item.first + PositionAt(item, rank)) * places.size);
  }
  FOOTHILL_DEVICE Raw TermAt(const Item& item, int64_t rank) const {
    Raw term = LoadRaw(list, item.offsets[1] + own(PositionAt(item, rank))[1]);
    if (list.dtype != table.dtype) term.low = ConvertBits(term.low, list.dtype, table.dtype);
    return term;
  }

  Operand table;
  Operand list;
  Numbers places;
  const int64_t* order;  // null if the lines are not sorted
  BasicLocator<2> own;
  BasicLocator<2> lines;
  BasicLocator<2> slices;
  Divisor per_line;
  Divisor per_slice;
};

}  // namespace

void Run(const Job& job, const Scatter& scatter) {
  const Indexing& indexing = scatter.indexing;
  const View& table = job.step.outputs[0];
  const View& list = job.step.inputs[0];
  CheckIndexedAxes(job, indexing, table);
  const ListAxes axes(job.step, indexing);
  const std::array views = {SharedAxes(indexing, table, list), list};
  const BasicLocator<2> own(list.shape, axes.own, views);
  const BasicLocator<2> lines(list.shape, axes.lines, views);
  const BasicLocator<2> slices(list.shape, axes.slices, views);

  const Extent extent = table.Bytes();
  const bool is_small = (extent.end - extent.begin) / SizeOf(table.dtype) <= INT32_MAX;
  const View places = job.AddTemporary(is_small ? DType::kInt32 : DType::kInt64,
                                       Shape::Of({lines.count(), own.count()}));
  job.step.inputs.size() == 2 ? FindPlaces<1>(job, indexing, axes, places)
                              : FindPlaces<kMaxRank>(job, indexing, axes, places);
  const ScatterOp op = scatter.op;
  const bool adds_integers = op == ScatterOp::kAdd && kIntegerTypes.Contains(table.dtype);
  const bool adds_floats = op == ScatterOp::kAdd && table.dtype == DType::kFloat;
  const int64_t* order = nullptr;
  if (!adds_integers && own.count() > 1) {
    const View sorted = job.AddTemporary(DType::kInt64, places.shape);
    job.RunStep(Sort{1}, {places}, {sorted});
    order = reinterpret_cast<const int64_t*>(job.Address(sorted));
  }

  const ScatterOperands x = {
      OperandAt(job, 0),    OperandAt(job, 1),      Numbers(job, places), order, own, lines, slices,
      Divisor(own.count()), Divisor(slices.count())};
  const double factor = scatter.factor;
  ForEach(
      job, list.shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const ScatterOperands::Item item = x.Of(number);
        const int64_t place = x.PlaceAt(item, item.rank);
        if (place == NoPlace(x.places.dtype)) return;
        const int64_t target = item.offsets[0] + place * x.table.size;
        if (adds_integers) {
          const uint64_t term = x.TermAt(item, item.rank).low;
          std::byte* const sum = x.table.base + target;
          if (x.table.size == 4)
            atomicAdd(reinterpret_cast<unsigned*>(sum), static_cast<unsigned>(term));
          if (x.table.size == 8) atomicAdd(reinterpret_cast<unsigned long long*>(sum), 0ULL + term);
        } else if (op == ScatterOp::kAssign) {
          if (x.PlaceAt(item, item.rank + 1) != place)
            StoreRaw(x.TermAt(item, item.rank), x.table, target);
        } else if (x.PlaceAt(item, item.rank - 1) != place) {
          Raw total = LoadRaw(x.table, target);
          int64_t rank = item.rank;
          // A long run, such as a padding token's gradient, has several loads in flight.
          constexpr int kAtOnce = 8;
          for (; adds_floats && x.PlaceAt(item, rank + kAtOnce) == place; rank += kAtOnce) {
            Raw terms[kAtOnce];
            FOOTHILL_UNROLL for (int i = 0; i < kAtOnce; ++i) terms[i] = x.TermAt(item, rank + i);
            FOOTHILL_UNROLL for (int i = 0; i < kAtOnce; ++i) {
              total = Combine(ScatterOp::kAdd, factor, DType::kFloat, total, terms[i]);
            }
          }
          do {
            total = Combine(op, factor, x.table.dtype, total, x.TermAt(item, rank));
          } while (x.PlaceAt(item, ++rank) == place);
          StoreRaw(total, x.table, target);
        }
      });
}

}  // namespace foothill::cuda
