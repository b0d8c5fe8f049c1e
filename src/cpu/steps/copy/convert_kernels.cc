// Converts runs of elements between dtypes. A pair that has no kernel of its own passes through
// INT32, FLOAT or DOUBLE in a small buffer. A run may be converted where it lies if the sizes
// agree.

#include <array>
#include <limits>
#include <type_traits>

#include "cpu/simd/storage.h"
#include "cpu/simd/truth.h"
#include "cpu/steps/copy/kernels.h"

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
  constexpr int kCount = std::min<int>(4, 2 * kCacheLine / kVectorBytes);
  constexpr int64_t kStep = kCount * kLanes<Wide>;
  ForEachStep<kStep>(count, [&](int64_t first, int64_t n) FOOTHILL_INLINE {
    const From* in = source + first;
    To* out = target + first;
    if (n == kStep) {
      Prefetch<kStep * sizeof(From)>(in);
      if constexpr (sizeof(To) >= 4) Prefetch<kStep * sizeof(To)>(out);
      FOOTHILL_FOR(kCount, hn::StoreU(kFunction(d_to, hn::LoadU(d_from, in + i * kLanes<Wide>)),
                                      d_to, out + i * kLanes<Wide>));
    } else {
      for (int64_t i = 0; i < n; i += kLanes<Wide>) {
        hn::StoreN(kFunction(d_to, hn::LoadN(d_from, in + i, n - i)), d_to, out + i, n - i);
      }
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

// Clears the low bits, and sets the one above them if any was set. After this rounding to odd, a
// rounding to at least two bits fewer acts as if it were the only one.
template <int kDropped, class V>
HWY_INLINE V RoundBitsToOdd(V bits) {
  const auto dropped = hn::Set(hn::DFromV<V>(), (hn::TFromV<V>{1} << kDropped) - 1);
  return hn::AndNot(dropped, hn::Or(bits, hn::Add(hn::And(bits, dropped), dropped)));
}

// To a float that rounds to 16 bits as the lanes would. It keeps 13 significant bits: enough for
// FLOAT16, and so few that a subnormal float holds them wherever BFLOAT16 is not 0.
template <class V>
HWY_INLINE auto ToFloatForHalf(V lanes) {
  if constexpr (std::is_same_v<hn::TFromV<V>, float>) {
    return lanes;
  } else {
    const hn::DFromV<V> d;
    const auto bits = hn::BitCast(hn::RebindToUnsigned<decltype(d)>(), lanes);
    return hn::DemoteTo(hn::Rebind<float, decltype(d)>(),
                        hn::BitCast(d, RoundBitsToOdd<53 - 13>(bits)));
  }
}

// The same from INT32 or INT64, by way of the floating-point type of its width.
constexpr auto kIntegerToFloatForHalf = [](auto d, auto lanes) FOOTHILL_INLINE {
  using Real = hwy::MakeFloat<hn::TFromV<decltype(lanes)>>;
  constexpr int kDigits = std::numeric_limits<Real>::digits;
  const auto is_exact = hn::Eq(hn::ShiftRight<kDigits>(lanes), hn::BroadcastSignBit(lanes));
  const auto odd = RoundBitsToOdd<8 * sizeof(Real) - kDigits>(lanes);
  return ToFloatForHalf(
      hn::ConvertTo(hn::Rebind<Real, decltype(d)>(), hn::IfThenElse(is_exact, lanes, odd)));
};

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

// From a number to an integer, or from an integer to FLOAT or DOUBLE.
constexpr auto kRecast = [](auto d, auto lanes) FOOTHILL_INLINE {
  using From = hn::TFromV<decltype(lanes)>;
  using To = hn::TFromD<decltype(d)>;
  if constexpr (hwy::IsFloat<From>()) lanes = hn::IfThenZeroElse(hn::IsNaN(lanes), lanes);
  if constexpr (sizeof(From) == sizeof(To)) {
    return hn::ConvertTo(d, lanes);
  } else if constexpr (sizeof(From) < sizeof(To) && std::is_same_v<To, float>) {
    return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<decltype(d)>(), lanes));
  } else if constexpr (sizeof(From) < sizeof(To)) {
    return hn::PromoteTo(d, lanes);
  } else if constexpr (hwy::IsFloat<From>() || hwy::IsFloat<To>()) {
    return hn::DemoteTo(d, lanes);
  } else {
    const hn::RebindToUnsigned<hn::DFromV<decltype(lanes)>> wide;
    return hn::BitCast(
        d, hn::TruncateTo(hn::RebindToUnsigned<decltype(d)>(), hn::BitCast(wide, lanes)));
  }
};

HWY_NOINLINE void ConvertTwice(ConvertKernel first, ConvertKernel second, int64_t from_size,
                               int64_t to_size, const std::byte* from, std::byte* to,
                               int64_t count) {
  constexpr int64_t kRun = 512;
  alignas(kCacheLine) std::array<std::byte, kRun * sizeof(double)> between;
  for (int64_t i = 0; i < count; i += kRun) {
    first(from + i * from_size, between.data(), std::min(kRun, count - i));
    second(between.data(), to + i * to_size, std::min(kRun, count - i));
  }
}

template <class From, class To>
constexpr ConvertKernel NumberKernel();

template <class From, class Hub, class To>
void ConvertThrough(const std::byte* from, std::byte* to, int64_t count) {
  ConvertTwice(NumberKernel<From, Hub>(), NumberKernel<Hub, To>(), sizeof(From), sizeof(To), from,
               to, count);
}

// FLOAT16 needs no such care, since an integer that FLOAT rounds is beyond its range.
template <class From>
void WideIntegerToBFloat16(const std::byte* from, std::byte* to, int64_t count) {
  ConvertTwice(Transform<From, float, kIntegerToFloatForHalf>, NumberKernel<float, BFloat16>(),
               sizeof(From), sizeof(BFloat16), from, to, count);
}

template <class T>
constexpr bool kIsShortInteger = std::is_integral_v<T> && sizeof(T) < 4;

template <class From, class To>
constexpr ConvertKernel NumberKernel() {
  constexpr bool kFloats = !std::is_integral_v<From> && !std::is_integral_v<To>;
  constexpr bool kNeedsInt32 = kIsShortInteger<From>
                                   ? sizeof(To) != 4
                                   : kIsShortInteger<To> && !std::is_same_v<From, int32_t>;
  if constexpr (std::is_same_v<From, To> || sizeof(From) + sizeof(To) == 2) {
    return nullptr;
  } else if constexpr (std::is_same_v<To, uint8_t>) {
    return NumberKernel<From, int8_t>();
  } else if constexpr (kFloats && sizeof(From) < sizeof(To)) {
    return Transform<LaneOf<From>, To, kWiden<From>>;
  } else if constexpr (kFloats && sizeof(From) > sizeof(To)) {
    return Transform<From, LaneOf<To>, kNarrow<To>>;
  } else if constexpr (std::is_same_v<To, BFloat16> && sizeof(From) >= 4) {
    return WideIntegerToBFloat16<From>;
  } else if constexpr (hwy::IsSpecialFloat<From>() || hwy::IsSpecialFloat<To>()) {
    return ConvertThrough<From, float, To>;
  } else if constexpr (kNeedsInt32) {
    return ConvertThrough<From, int32_t, To>;
  } else if constexpr (std::is_same_v<From, float> && std::is_same_v<To, int64_t>) {
    return ConvertThrough<From, double, To>;
  } else {
    return Transform<From, To, kRecast>;
  }
}

template <class Test>
void ToTruth(const std::byte* from, std::byte* to, int64_t count) {
  ForEachStep<Test::kStep>(count, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
    const std::byte* const elements = from + i * Test::kElementBytes;
    Prefetch<Test::kStep * Test::kElementBytes>(elements);
    using V = Pack<int8_t, 1>;
    StorePack(Where(V::Repeat(Test::Load(elements, n)) == V(0), V(0), V(1)),
              reinterpret_cast<int8_t*>(to) + i, n, false);
  });
}

// kOne is the bits of the target's 1.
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
    const auto truth = hn::Min(hn::LoadU(d8, source + i), hn::Set(d8, 1));
    const auto real = hn::PromoteTo(d, hn::PromoteTo(hn::Rebind<int32_t, Tag<double>>(), truth));
    hn::StoreInterleaved2(real, hn::Zero(d), d, target + 2 * i);
  }
  for (; i < count; ++i) {
    target[2 * i] = source[i] != 0 ? 1 : 0;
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
      return {ToTruth<Truth<int8_t>>, ToTruth<Truth<int8_t>>};
  }
}

}  // namespace

ConvertKernel FindConvert(DType from, DType to) {
  if (from == to) return nullptr;
  if (to == DType::kBool) return TruthKernelsFor(from).to_truth;
  if (from == DType::kBool) return TruthKernelsFor(to).from_truth;
  return WithNumberType(from, [to]<class From>(std::type_identity<From>) {
    return WithNumberType(
        to, []<class To>(std::type_identity<To>) { return NumberKernel<From, To>(); });
  });
}

}  // namespace foothill::cpu::FOOTHILL_ISA
