// Gathers and scatters. Where the elements of a column have one place, and are neighbours in the
// table or the tile, whole columns move at once; otherwise single elements do, a row at a time.
// What happens to a pair of elements is an action: FromTable, IntoTable, OntoTable or
// OntoComplexTable.

#include <cstdlib>
#include <cstring>
#include <type_traits>

#include "cpu/simd/line.h"
#include "cpu/steps/gather/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// A column of the table or the tile.
struct IndexedColumn {
  std::byte* data;
  int64_t stride;
  int64_t to_next;  // column, in bytes
};

template <int kBytes>
struct FromTable {
  using Factor = double;
  static constexpr int kSize = kBytes;
  static constexpr bool kScatters = false;

  static HWY_INLINE void One(std::byte* in_table, std::byte* in_tile, Factor /*factor*/) {
    std::memcpy(in_tile, in_table, kSize);
  }
  static HWY_INLINE void Column(IndexedColumn table, IndexedColumn tile, int64_t count,
                                Factor /*factor*/) {
    CopyLine<kSize>(table.data, table.stride, tile.data, tile.stride, count,
                    {table.to_next, tile.to_next});
  }
};

template <int kBytes>
struct IntoTable {
  using Factor = double;
  static constexpr int kSize = kBytes;
  static constexpr bool kScatters = true;

  static HWY_INLINE void One(std::byte* in_table, std::byte* in_tile, Factor /*factor*/) {
    std::memcpy(in_table, in_tile, kSize);
  }
  static HWY_INLINE void Column(IndexedColumn table, IndexedColumn tile, int64_t count,
                                Factor /*factor*/) {
    CopyLine<kSize>(tile.data, tile.stride, table.data, table.stride, count,
                    {tile.to_next, table.to_next});
  }
};

template <class T, ScatterOp kOp>
struct OntoTable {
  using Factor = std::conditional_t<std::is_floating_point_v<T>, T, double>;
  static constexpr int kSize = sizeof(T);
  static constexpr bool kScatters = true;

  template <class D>
  static HWY_INLINE void Combine(D d, std::byte* in_table, hn::Vec<D> b, Factor factor) {
    auto* const target = reinterpret_cast<T*>(in_table);
    const auto a = hn::LoadU(d, target);
    if constexpr (kOp == ScatterOp::kAdd) {
      if constexpr (std::is_floating_point_v<T>) b = hn::Mul(b, hn::Set(d, factor));
      hn::StoreU(hn::Add(a, b), d, target);
    } else if constexpr (kOp == ScatterOp::kMultiply) {
      hn::StoreU(hn::Mul(a, b), d, target);
    } else {
      auto replaces = kOp == ScatterOp::kMin ? hn::Lt(b, a) : hn::Gt(b, a);
      if constexpr (std::is_floating_point_v<T>) replaces = hn::Or(replaces, hn::IsNaN(b));
      hn::StoreU(hn::IfThenElse(replaces, b, a), d, target);
    }
  }

  static HWY_INLINE void One(std::byte* in_table, std::byte* in_tile, Factor factor) {
    const hn::CappedTag<T, 1> d;
    Combine(d, in_table, hn::LoadU(d, reinterpret_cast<const T*>(in_tile)), factor);
  }
  static HWY_INLINE void Column(IndexedColumn table, IndexedColumn tile, int64_t count,
                                Factor factor) {
    const Tag<T> d;
    int64_t i = 0;
    if (table.stride == kSize && (tile.stride == kSize || tile.stride == 0)) {
      for (; i + kLanes<T> <= count; i += kLanes<T>) {
        const auto* const values = reinterpret_cast<const T*>(tile.data + i * tile.stride);
        Prefetch<1>(table.data + i * kSize, table.to_next);
        Combine(d, table.data + i * kSize,
                tile.stride == 0 ? hn::Set(d, *values) : hn::LoadU(d, values), factor);
      }
    }
    for (; i < count; ++i) One(table.data + i * table.stride, tile.data + i * tile.stride, factor);
  }
};

// T is the type of a part.
template <class T, ScatterOp kOp>
struct OntoComplexTable {
  using Factor = T;
  static constexpr int kSize = 2 * sizeof(T);
  static constexpr bool kScatters = true;

  static HWY_INLINE void One(std::byte* in_table, std::byte* in_tile, Factor /*factor*/) {
    const hn::FixedTag<T, 2> d;
    auto* const target = reinterpret_cast<T*>(in_table);
    const auto a = hn::LoadU(d, target);
    const auto b = hn::LoadU(d, reinterpret_cast<const T*>(in_tile));
    if constexpr (kOp == ScatterOp::kAdd) {
      hn::StoreU(hn::Add(a, b), d, target);
    } else {
      const auto crossed = hn::Mul(hn::Reverse2(d, a), hn::DupOdd(b));
      hn::StoreU(hn::Add(hn::Mul(a, hn::DupEven(b)), hn::OddEven(crossed, hn::Neg(crossed))), d,
                 target);
    }
  }
  static HWY_INLINE void Column(IndexedColumn table, IndexedColumn tile, int64_t count,
                                Factor factor) {
    if (kOp == ScatterOp::kAdd && table.stride == kSize && tile.stride == kSize) {
      table.stride = tile.stride = sizeof(T);
      return OntoTable<T, kOp>::Column(table, tile, 2 * count, factor);
    }
    for (int64_t i = 0; i < count; ++i) {
      One(table.data + i * table.stride, tile.data + i * tile.stride, factor);
    }
  }
};

HWY_INLINE bool HasPlace(const Tile& table, int64_t place) {
  return static_cast<uint64_t>(place) < static_cast<uint64_t>(table.columns);
}

template <class Action>
HWY_INLINE void MoveColumns(Tile table, Places places, Tile tile, typename Action::Factor factor) {
  constexpr int64_t kAhead = 8;
  const int64_t last = tile.columns - 1;
  // Only for prefetching, so the place may be anything.
  const auto distance = [&](int64_t column) FOOTHILL_INLINE {
    return static_cast<uint64_t>(places.data[std::min(column, last)]) * table.column_stride;
  };
  for (int64_t column = 0; column <= last; ++column) {
    Prefetch<1>(table.data, static_cast<int64_t>(distance(column + kAhead)));
    const int64_t place = places.data[column];
    std::byte* const in_tile = tile.data + column * tile.column_stride;
    if (HWY_LIKELY(HasPlace(table, place))) {
      const int64_t here = place * table.column_stride;
      Action::Column({table.data + column * places.shift + here, table.row_stride,
                      static_cast<int64_t>(distance(column + 1) - here)},
                     {in_tile, tile.row_stride, tile.column_stride}, tile.rows, factor);
    } else if constexpr (!Action::kScatters) {
      for (int64_t row = 0; row < tile.rows; ++row) {
        std::memset(in_tile + row * tile.row_stride, 0, Action::kSize);
      }
    }
  }
}

template <class Action>
HWY_INLINE void MoveElements(Tile table, Places places, Tile tile, typename Action::Factor factor) {
  for (int64_t row = 0; row < tile.rows; ++row) {
    const int64_t table_row = row * table.row_stride;
    std::byte* const tile_row = tile.data + row * tile.row_stride;
    const int64_t* const place_row = places.data + row * places.pitch;
#pragma GCC unroll 4
    for (int64_t column = 0; column < tile.columns; ++column) {
      const int64_t place = place_row[column];
      std::byte* const in_tile = tile_row + column * tile.column_stride;
      if (HWY_LIKELY(HasPlace(table, place))) {
        Action::One(table.data + table_row + column * places.shift + place * table.column_stride,
                    in_tile, factor);
      } else if constexpr (!Action::kScatters) {
        std::memset(in_tile, 0, Action::kSize);
      }
    }
  }
}

template <class Action>
void MoveIndexed(const Tile& table, const Places& places, const Tile& tile) {
  const auto factor = static_cast<typename Action::Factor>(places.factor);
  constexpr int64_t kShortColumn = 4;
  constexpr int64_t kSize = Action::kSize;
  const bool rows_collide = Action::kScatters && table.row_stride == 0;
  if (places.pitch == 0 && !rows_collide && tile.rows > kShortColumn &&
      (std::abs(tile.row_stride) < std::abs(tile.column_stride) || table.row_stride == kSize ||
       tile.columns == 1)) {
    // Short dense columns take little longer than the tests of their strides would.
    if (places.shift == 0 && table.row_stride == kSize && tile.row_stride == kSize) {
      return MoveColumns<Action>(
          {table.data, table.rows, table.columns, kSize, table.column_stride}, places.data,
          {tile.data, tile.rows, tile.columns, kSize, tile.column_stride}, factor);
    }
    return MoveColumns<Action>(table, places, tile, factor);
  }
  // Constant strides save a multiplication, so more elements are in flight.
  if (places.shift == 0 && table.column_stride == kSize && tile.column_stride == kSize) {
    return MoveElements<Action>({table.data, table.rows, table.columns, table.row_stride, kSize},
                                {places.data, places.pitch},
                                {tile.data, tile.rows, tile.columns, tile.row_stride, kSize},
                                factor);
  }
  MoveElements<Action>(table, places, tile, factor);
}

IndexedKernel FindGather(int element_bytes) {
  return WithSize(element_bytes,
                  [](auto size) -> IndexedKernel { return MoveIndexed<FromTable<size()>>; });
}

template <ScatterOp kOp>
IndexedKernel FindCombining(DType dtype) {
  if constexpr (kOp <= ScatterOp::kMultiply) {
    if (dtype == DType::kComplex64) return MoveIndexed<OntoComplexTable<float, kOp>>;
    if (dtype == DType::kComplex128) return MoveIndexed<OntoComplexTable<double, kOp>>;
  }
  if (dtype == DType::kFloat) return MoveIndexed<OntoTable<float, kOp>>;
  if (dtype == DType::kDouble) return MoveIndexed<OntoTable<double, kOp>>;
  if (dtype == DType::kInt32) return MoveIndexed<OntoTable<int32_t, kOp>>;
  return MoveIndexed<OntoTable<int64_t, kOp>>;
}

IndexedKernel FindScatter(ScatterOp op, DType dtype) {
  if (op == ScatterOp::kAdd) return FindCombining<ScatterOp::kAdd>(dtype);
  if (op == ScatterOp::kMultiply) return FindCombining<ScatterOp::kMultiply>(dtype);
  if (op == ScatterOp::kMin) return FindCombining<ScatterOp::kMin>(dtype);
  if (op == ScatterOp::kMax) return FindCombining<ScatterOp::kMax>(dtype);
  return WithSize(SizeOf(dtype),
                  [](auto size) -> IndexedKernel { return MoveIndexed<IntoTable<size()>>; });
}

template <class D>
HWY_INLINE hn::Mask<D> IsOutside(D d, hn::Vec<D> index, const IndexRange& range) {
  return hn::Or(hn::Lt(index, hn::Set(d, range.least)),
                hn::Gt(index, hn::Set(d, range.length - 1)));
}

template <class D>
HWY_INLINE hn::Mask<D> IsIgnored(D d, hn::Vec<D> index, const IndexRange& range) {
  return hn::And(hn::Eq(index, hn::Set(d, range.ignored)),
                 hn::MaskFromVec(hn::Set(d, range.ignores ? -1 : 0)));
}

int64_t FindOutside(const int64_t* indices, int64_t count, const IndexRange& its_range) {
  const IndexRange range = its_range;
  const auto all_fit = [&](auto d, int64_t i) FOOTHILL_INLINE {
    const auto index = hn::LoadU(d, indices + i);
    const auto outside = IsOutside(d, index, range);
    return hn::AllFalse(d, outside) ||
           hn::AllFalse(d, hn::AndNot(IsIgnored(d, index, range), outside));
  };
  // An index is outside if it leaves a negative distance to either end. Most blocks have none.
  const Tag<int64_t> whole;
  constexpr int64_t kBlock = 8 * kLanes<int64_t>;
  int64_t i = 0;
  for (; i + kBlock <= count; i += kBlock) {
    Prefetch<8 * kVectorBytes>(indices + i);
    auto signs = hn::Zero(whole);
    FOOTHILL_UNROLL for (int64_t j = 0; j < kBlock; j += kLanes<int64_t>) {
      const auto index = hn::LoadU(whole, indices + i + j);
      signs = hn::Or3(signs, hn::Sub(index, hn::Set(whole, range.least)),
                      hn::Sub(hn::Set(whole, range.length - 1), index));
    }
    if (!hn::AllFalse(whole, hn::Lt(signs, hn::Zero(whole)))) break;
  }
  while (i + kLanes<int64_t> <= count && all_fit(whole, i)) i += kLanes<int64_t>;
  while (i < count && all_fit(hn::CappedTag<int64_t, 1>(), i)) ++i;
  return i;
}

void AddPlaces(const int64_t* indices, int64_t count, const IndexRange& its_range, int64_t stride,
               int64_t* places) {
  const IndexRange range = its_range;
  const int64_t origin = stride < 0 ? (1 - range.length) * stride : 0;
  const auto add = [&](auto d, int64_t i) FOOTHILL_INLINE {
    const auto index = hn::LoadU(d, indices + i);
    const auto wrapped =
        hn::Add(index, hn::IfThenElseZero(hn::Lt(index, hn::Zero(d)), hn::Set(d, range.length)));
    const auto distance = hn::Add(hn::Mul(wrapped, hn::Set(d, stride)), hn::Set(d, origin));
    const auto left_out = hn::Or(IsOutside(d, index, range), IsIgnored(d, index, range));
    const auto place = hn::Add(hn::LoadU(d, places + i), distance);
    hn::StoreU(hn::IfThenElse(left_out, hn::Set(d, INT64_MIN), place), d, places + i);
  };
  int64_t i = 0;
  for (; i + kLanes<int64_t> <= count; i += kLanes<int64_t>) add(Tag<int64_t>(), i);
  for (; i < count; ++i) add(hn::CappedTag<int64_t, 1>(), i);
}

}  // namespace

extern constinit const GatherKernels kGather = {FindGather, FindScatter, FindOutside, AddPlaces};

}  // namespace foothill::cpu::FOOTHILL_ISA
