// Converts runs of elements between their dtype and the one that a kernel computes in.

#include <type_traits>

#include "cpu/kernels/lookup.h"
#include "cpu/kernels/storage.h"
#include "cpu/kernels/truth.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// Stores function(vector) for each vector of the source. From and To are plain lane types.
template <class From, class To, auto kFunction>
void Transform(const std::byte* from, std::byte* to, int64_t count) {
  using Wide = std::conditional_t<(sizeof(From) > sizeof(To)), From, To>;
  const hn::Rebind<From, Tag<Wide>> d_from;
  const hn::Rebind<To, Tag<Wide>> d_to;
  const auto* source = reinterpret_cast<const From*>(from);
  auto* target = reinterpret_cast<To*>(to);
  ForEachStep<kLanes<Wide>>(count, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
    if (n == kLanes<Wide>) {
      Prefetch<1>(source + i);
      hn::StoreU(kFunction(d_to, hn::LoadU(d_from, source + i)), d_to, target + i);
    } else {
      hn::StoreN(kFunction(d_to, hn::LoadN(d_from, source + i, n)), d_to, target + i, n);
    }
  });
}

// A 16-bit float travels as its bits.
template <class T>
using LaneOf = std::conditional_t<hwy::IsSpecialFloat<T>(), uint16_t, T>;

template <class From>
constexpr auto kWiden = [](auto d, auto lanes) FOOTHILL_INLINE {
  const hn::Rebind<float, decltype(d)> d32;
  const auto exact = [&]() FOOTHILL_INLINE {
    if constexpr (std::is_same_v<From, Float16>) {
      return WidenFloat16(d32, lanes);
    } else if constexpr (std::is_same_v<From, BFloat16>) {
      return hn::PromoteTo(d32, hn::BitCast(hn::Rebind<From, decltype(d)>(), lanes));
    } else {
      return lanes;
    }
  }();
  if constexpr (std::is_same_v<hn::TFromD<decltype(d)>, float>) {
    return exact;
  } else {
    return hn::PromoteTo(d, exact);
  }
};

// To float, rounding to odd: a second rounding, to 16 bits, then acts as if it were the only one.
template <class V>
HWY_INLINE auto ToFloatForHalf(V lanes) {
  if constexpr (std::is_same_v<hn::TFromV<V>, float>) {
    return lanes;
  } else {
    const hn::DFromV<V> d;
    const hn::RebindToUnsigned<decltype(d)> du;
    const auto dropped = hn::Set(du, (uint64_t{1} << 29) - 1);
    const auto bits = hn::BitCast(du, lanes);
    const auto sticky = hn::Or(bits, hn::Add(hn::And(bits, dropped), dropped));
    return hn::DemoteTo(hn::Rebind<float, decltype(d)>(),
                        hn::BitCast(d, hn::AndNot(dropped, sticky)));
  }
}

template <class To>
constexpr auto kNarrow = [](auto d, auto lanes) FOOTHILL_INLINE {
  if constexpr (std::is_same_v<To, Float16>) {
    return hn::BitCast(d, hn::DemoteTo(hn::Rebind<Float16, decltype(d)>(), ToFloatForHalf(lanes)));
  } else if constexpr (std::is_same_v<To, BFloat16>) {
    // Highway's own conversion truncates or flushes subnormals, by version and target.
    const hn::Rebind<uint32_t, decltype(d)> du;
    const auto single = ToFloatForHalf(lanes);
    const auto bits = hn::BitCast(du, single);
    const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(du, 1));
    const auto rounded = hn::ShiftRight<16>(hn::Add(hn::Add(bits, odd), hn::Set(du, 0x7FFF)));
    const auto is_nan = hn::RebindMask(du, hn::IsNaN(single));
    return hn::TruncateTo(d, hn::IfThenElse(is_nan, hn::Set(du, 0x7FC0), rounded));
  } else {
    return hn::DemoteTo(d, lanes);
  }
};

template <class From, class To>
constexpr ConvertKernel NumberKernel() {
  if constexpr (sizeof(From) == sizeof(To)) {
    return nullptr;
  } else if constexpr (sizeof(From) < sizeof(To)) {
    return Transform<LaneOf<From>, To, kWiden<From>>;
  } else {
    return Transform<From, LaneOf<To>, kNarrow<To>>;
  }
}

template <class Wide>
ConvertKernel BetweenFloats(DType other, bool widens) {
  return WithFloatType(other, [&]<class T>(std::type_identity<T>) {
    return widens ? NumberKernel<T, Wide>() : NumberKernel<Wide, T>();
  });
}

template <class Test>
void ToTruth(const std::byte* from, std::byte* to, int64_t count) {
  ForEachStep<Test::kStep>(count, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
    const std::byte* const elements = from + i * Test::kElementBytes;
    Prefetch<Test::kStep * Test::kElementBytes>(elements);
    StorePack(Pack<int8_t, 1>::Repeat(Test::Load(elements, n)), reinterpret_cast<int8_t*>(to) + i,
              n, false);
  });
}

// The source holds 0 or 1, and kOne is the bits of the target's 1.
template <class Word, uint64_t kOne>
constexpr auto kFromTruth = [](auto d, auto lanes) FOOTHILL_INLINE {
  return hn::IfThenElseZero(hn::Ne(hn::PromoteTo(d, lanes), hn::Zero(d)), hn::Set(d, kOne));
};

template <class Word, uint64_t kOne>
constexpr ConvertKernel kFromTruthKernel = Transform<uint8_t, Word, kFromTruth<Word, kOne>>;

void TruthToComplex128(const std::byte* from, std::byte* to, int64_t count) {
  const Tag<double> d;
  const hn::Rebind<uint8_t, Tag<double>> d8;
  const auto* source = reinterpret_cast<const uint8_t*>(from);
  auto* target = reinterpret_cast<double*>(to);
  int64_t i = 0;
  for (; i + kLanes<double> <= count; i += kLanes<double>) {
    const auto real = hn::PromoteTo(
        d, hn::PromoteTo(hn::Rebind<int32_t, Tag<double>>(), hn::LoadU(d8, source + i)));
    hn::StoreInterleaved2(real, hn::Zero(d), d, target + 2 * i);
  }
  for (; i < count; ++i) {
    target[2 * i] = source[i];
    target[2 * i + 1] = 0;
  }
}

struct TruthKernels {
  ConvertKernel to_truth = nullptr;
  ConvertKernel from_truth = nullptr;
};

TruthKernels TruthKernelsFor(DType dtype) {
  switch (dtype) {
    case DType::kFloat16:
      return {ToTruth<Truth<int16_t, 0x7FFF>>, kFromTruthKernel<uint16_t, 0x3C00>};
    case DType::kBFloat16:
      return {ToTruth<Truth<int16_t, 0x7FFF>>, kFromTruthKernel<uint16_t, 0x3F80>};
    case DType::kFloat:
      return {ToTruth<FloatTruth>, kFromTruthKernel<uint32_t, 0x3F800000>};
    case DType::kDouble:
      return {ToTruth<DoubleTruth>, kFromTruthKernel<uint64_t, 0x3FF0000000000000>};
    case DType::kInt16:
      return {ToTruth<Truth<int16_t>>, kFromTruthKernel<uint16_t, 1>};
    case DType::kInt32:
      return {ToTruth<Truth<int32_t>>, kFromTruthKernel<uint32_t, 1>};
    case DType::kInt64:
      return {ToTruth<Truth<int64_t>>, kFromTruthKernel<uint64_t, 1>};
    case DType::kComplex64:
      return {ToTruth<Truth<int64_t, 0x7FFFFFFF7FFFFFFF>>, kFromTruthKernel<uint64_t, 0x3F800000>};
    case DType::kComplex128:
      return {ToTruth<Truth<int64_t, 0x7FFFFFFFFFFFFFFF, 2>>, TruthToComplex128};
    default:
      return {};
  }
}

}  // namespace

ConvertKernel FindConvert(DType from, DType to) {
  if (from == to) return nullptr;
  if (to == DType::kBool) return TruthKernelsFor(from).to_truth;
  if (from == DType::kBool) return TruthKernelsFor(to).from_truth;
  if (from == DType::kInt8) return NumberKernel<int8_t, int32_t>();
  if (from == DType::kUint8) return NumberKernel<uint8_t, int32_t>();
  if (from == DType::kInt16) return NumberKernel<int16_t, int32_t>();
  if (to == DType::kDouble) return BetweenFloats<double>(from, true);
  if (from == DType::kDouble) return BetweenFloats<double>(to, false);
  return to == DType::kFloat ? BetweenFloats<float>(from, true) : BetweenFloats<float>(to, false);
}

}  // namespace foothill::cpu::FOOTHILL_ISA
