// Map, Copy and Fill steps. Where the innermost axis is dense and aligned, a thread takes 16 bytes
// of each input at a time, in a kernel for that functor and element type. All else goes element by
// element and converts in registers. Both load several items before they store one, to have enough
// loads in flight. Only the most used functors have kernels of their own; the rest share one, which
// keeps the build short.

#include <type_traits>
#include <variant>

#include "cuda/device/elements.h"
#include "cuda/device/locator.h"
#include "cuda/job.h"

namespace foothill::cuda {
namespace {

constexpr int kChunksPerThread = 2;
constexpr int kElementsPerThread = 4;

struct Operand {
  std::byte* base = nullptr;
  DType dtype = DType::kBool;
  int size = 1;
  // In each word of up to 8 bytes, the bits that make an element true: all but a float's sign.
  uint64_t truth_mask = ~uint64_t{0};
  uint64_t one = 1;
};

Operand OperandAt(const Job& job, int index) {
  const DType dtype = job.TypeOf(index);
  const auto with = [&](uint64_t truth_mask, uint64_t one) {
    return Operand{job.Address(index), dtype, SizeOf(dtype), truth_mask, one};
  };
  switch (dtype) {
    case DType::kFloat16:
      return with(0x7FFF, 0x3C00);
    case DType::kBFloat16:
      return with(0x7FFF, 0x3F80);
    case DType::kFloat:
    case DType::kComplex64:
      return with(0x7FFFFFFF7FFFFFFF, 0x3F800000);
    case DType::kDouble:
    case DType::kComplex128:
      return with(0x7FFFFFFFFFFFFFFF, 0x3FF0000000000000);
    default:
      return with(~uint64_t{0}, 1);
  }
}

// The bits of an element of any dtype.
struct Raw {
  uint64_t low;
  uint64_t high;
};

// A complex number is aligned to the size of one part only.
FOOTHILL_DEVICE Raw LoadRaw(const Operand& operand, int64_t offset) {
  const std::byte* from = operand.base + offset;
  if (operand.dtype == DType::kComplex64) {
    return {Load<uint32_t>(from) | uint64_t{Load<uint32_t>(from + 4)} << 32, 0};
  }
  return {WithWord(operand.size, [&](auto word) -> uint64_t { return Load<decltype(word)>(from); }),
          operand.dtype == DType::kComplex128 ? Load<uint64_t>(from + 8) : 0};
}

FOOTHILL_DEVICE void StoreRaw(Raw raw, const Operand& operand, int64_t offset) {
  std::byte* to = operand.base + offset;
  if (operand.dtype == DType::kComplex64) {
    Store(static_cast<uint32_t>(raw.low), to);
    Store(static_cast<uint32_t>(raw.low >> 32), to + 4);
    return;
  }
  WithWord(operand.size, [&](auto word) { Store(static_cast<decltype(word)>(raw.low), to); });
  if (operand.dtype == DType::kComplex128) Store(raw.high, to + 8);
}

template <class Functor>
struct MapArguments {
  Functor functor;
  Operand operands[kMaxOperands];
  Locator locate;
  int64_t begin;
  int64_t end;
};

// Copy as a functor.
struct Identity {
  static constexpr int kInputs = 1;
};

// Any functor on numbers, chosen as the kernel runs. An input that it lacks reads as 0.
struct AnyFunctor {
  static constexpr int kInputs = 2;
  Map map;
};

template <class Functor>
constexpr bool kIsReal = Functor::kDomain != math::Domain::kTruth;

template <class Functor, class... Listed>
constexpr bool kIsOneOf = (std::is_same_v<Functor, Listed> || ...);

// These have an element kernel of their own, and their operands have one dtype if they are floats.
template <class Functor>
constexpr bool kStandsAlone = !kIsReal<Functor> || Functor::kDomain == math::Domain::kFloat;

template <class Functor>
constexpr bool kHasChunks =
    kStandsAlone<Functor> ||
    kIsOneOf<Functor, math::Plus, math::Times, math::Affine, math::Silu, math::SwiGlu, math::Gelu>;

// T is float, double or int64_t, and the last is for BOOL and integer dtypes alone.
template <class T>
FOOTHILL_DEVICE T NumberFrom(uint64_t bits, DType dtype) {
  if constexpr (std::is_floating_point_v<T>) {
    if (dtype == DType::kFloat) return BitCast<float>(static_cast<uint32_t>(bits));
    if (dtype == DType::kFloat16)
      return Widen<float>(static_cast<Float16>(static_cast<uint16_t>(bits))).value;
    if (dtype == DType::kBFloat16)
      return Widen<float>(static_cast<BFloat16>(static_cast<uint16_t>(bits))).value;
    if (dtype == DType::kDouble) return static_cast<T>(BitCast<double>(bits));
  }
  auto whole = static_cast<int64_t>(bits);
  if (dtype == DType::kBool) whole = bits != 0 ? 1 : 0;
  if (dtype == DType::kInt8)
    whole = static_cast<int8_t>(bits);  // NOLINT(bugprone-signed-char-misuse)
  if (dtype == DType::kInt16) whole = static_cast<int16_t>(bits);
  if (dtype == DType::kInt32) whole = static_cast<int32_t>(bits);
  return static_cast<T>(whole);
}

// Converts as a Copy does. A complex number gets the value as its real part.
template <class T>
FOOTHILL_DEVICE uint64_t BitsFrom(T value, DType dtype) {
  using Real = std::conditional_t<std::is_integral_v<T>, float, T>;
  const ScalarPack<Real> real = static_cast<Real>(value);
  if (dtype == DType::kFloat || dtype == DType::kComplex64)
    return BitCast<uint32_t>(Narrow<float>(real));
  if (dtype == DType::kFloat16) return static_cast<uint16_t>(Narrow<Float16>(real));
  if (dtype == DType::kBFloat16) {
    // FLOAT16 needs no such care, since an integer that FLOAT rounds is beyond its range.
    if constexpr (std::is_integral_v<T>) {
      return static_cast<uint16_t>(Narrow<BFloat16>(ScalarPack<double>(ForNarrowing(value))));
    } else {
      return static_cast<uint16_t>(Narrow<BFloat16>(real));
    }
  }
  if (dtype == DType::kDouble || dtype == DType::kComplex128) {
    return BitCast<uint64_t>(static_cast<double>(value));
  }
  if (dtype == DType::kBool) return value != 0 ? 1 : 0;
  if constexpr (std::is_floating_point_v<T>) {
    const uint64_t limit = uint64_t{1} << (dtype == DType::kInt64 ? 63 : 31);
    if (value >= static_cast<T>(limit)) return limit - 1;
    if (!(value > -static_cast<T>(limit))) return value < 0 ? 0 - limit : 0;
  }
  return static_cast<int64_t>(value);
}

template <class T, size_t kIndex = 0>
FOOTHILL_DEVICE ScalarPack<T> ApplyAny(const Map::Functor& any, ScalarPack<T> x, ScalarPack<T> y) {
  if constexpr (kIndex == std::variant_size_v<Map::Functor>) {
    return x;
  } else {
    using Functor = std::variant_alternative_t<kIndex, Map::Functor>;
    if constexpr (!kStandsAlone<Functor> && math::Holds<T>(Functor::kDomain)) {
      if (const Functor* functor = std::get_if<kIndex>(&any)) {
        if constexpr (Functor::kInputs == 1) {
          return functor->template Apply<math::Precision::kFull>(x);
        } else {
          return functor->template Apply<math::Precision::kFull>(x, y);
        }
      }
    }
    return ApplyAny<T, kIndex + 1>(any, x, y);
  }
}

// INT32 is computed in 64 bits, and wrapped at the end.
template <class T>
__device__ __attribute__((noinline)) uint64_t Evaluate(const MapArguments<AnyFunctor>& a,
                                                       uint64_t x, uint64_t y) {
  const Map& map = a.functor.map;
  T result = ApplyAny<T>(map.functor, NumberFrom<T>(x, a.operands[1].dtype),
                         NumberFrom<T>(y, a.operands[2].dtype))
                 .value;
  if constexpr (std::is_integral_v<T>) {
    if (map.compute_type == DType::kInt32) result = static_cast<int32_t>(result);
  }
  return BitsFrom(result, a.operands[0].dtype);
}

// One result from input(0), and input(1) if the functor takes two. T is their type in memory, or
// for truth values an integer of its size.
template <class T, class Functor, class Input>
FOOTHILL_DEVICE auto Apply(const MapArguments<Functor>& a, const Input& input) {
  if constexpr (kIsReal<Functor>) {
    const auto x = [&](int k) { return Widen<float>(input(k)); };
    if constexpr (Functor::kInputs == 1) {
      return Narrow<T>(a.functor.template Apply<kPrecisionOf<T>>(x(0)));
    } else {
      return Narrow<T>(a.functor.template Apply<kPrecisionOf<T>>(x(0), x(1)));
    }
  } else {
    const auto x = [&](int k) {
      return math::Flag{(input(k) & static_cast<T>(a.operands[k + 1].truth_mask)) != 0};
    };
    if constexpr (Functor::kInputs == 1) {
      return static_cast<uint8_t>(a.functor.Apply(x(0)).value);
    } else {
      return static_cast<uint8_t>(a.functor.Apply(x(0), x(1)).value);
    }
  }
}

template <class Functor>
FOOTHILL_DEVICE Raw ApplyToRaw(const MapArguments<Functor>& a, const Raw (&x)[Functor::kInputs]) {
  if constexpr (std::is_same_v<Functor, Identity>) {
    return x[0];
  } else if constexpr (std::is_same_v<Functor, AnyFunctor>) {
    const DType compute_type = a.functor.map.compute_type;
    if (compute_type == DType::kFloat) return {Evaluate<float>(a, x[0].low, x[1].low), 0};
    if (compute_type == DType::kDouble) return {Evaluate<double>(a, x[0].low, x[1].low), 0};
    return {Evaluate<int64_t>(a, x[0].low, x[1].low), 0};
  } else if constexpr (kIsReal<Functor>) {
    return WithFloatType(a.operands[0].dtype, [&](auto type) {
      using T = decltype(type);
      using Word = WordOf<sizeof(T)>;
      const auto input = [&](int k) { return BitCast<T>(static_cast<Word>(x[k].low)); };
      return Raw{BitCast<Word>(Apply<T>(a, input)), 0};
    });
  } else {
    return {Apply<uint64_t>(a, [&](int k) { return x[k].low | x[k].high; }) ? a.operands[0].one : 0,
            0};
  }
}

// Calls load(item, offsets) for a few of this thread's items, then store(item, output's offset) for
// each, and so on. An item is kWidth elements.
template <int kItems, int kWidth, class Functor, class LoadItem, class StoreItem>
FOOTHILL_DEVICE void ForEachItem(const MapArguments<Functor>& a, const LoadItem& load,
                                 const StoreItem& store) {
  const int64_t pitch = int64_t{blockDim.x} * kWidth;
  for (int64_t first = a.begin + pitch * kItems * blockIdx.x + threadIdx.x * kWidth; first < a.end;
       first += pitch * kItems * gridDim.x) {
    int64_t targets[kItems] = {};
    FOOTHILL_UNROLL for (int i = 0; i < kItems; ++i) {
      if (first + i * pitch >= a.end) break;
      const Offsets offsets = a.locate(first + i * pitch);
      targets[i] = offsets[0];
      load(i, offsets);
    }
    FOOTHILL_UNROLL for (int i = 0; i < kItems; ++i) {
      if (first + i * pitch < a.end) store(i, targets[i]);
    }
  }
}

template <class Functor, class T>
__global__ void __launch_bounds__(kBlockThreads)
    MapChunks(const __grid_constant__ MapArguments<Functor> a) {
  uint4 x[kChunksPerThread][Functor::kInputs] = {};
  ForEachItem<kChunksPerThread, kChunkSize<T>>(
      a,
      [&](int i, const Offsets& offsets) {
        FOOTHILL_UNROLL for (int k = 0; k < Functor::kInputs; ++k) {
          x[i][k] = Load<uint4>(a.operands[k + 1].base + offsets[k + 1]);
        }
      },
      [&](int i, int64_t offset) {
        std::array<std::conditional_t<kIsReal<Functor>, T, uint8_t>, kChunkSize<T>> y;
        FOOTHILL_UNROLL for (int j = 0; j < kChunkSize<T>; ++j) {
          y[j] = Apply<T>(a, [&](int k) { return BitCast<Chunk<T>>(x[i][k])[j]; });
        }
        if constexpr (!kIsReal<Functor> && sizeof(T) > 1) {
          if (a.operands[0].size > 1) {
            Chunk<T> wide;
            FOOTHILL_UNROLL for (int j = 0; j < kChunkSize<T>; ++j) {
              wide[j] = y[j] != 0 ? static_cast<T>(a.operands[0].one) : 0;
            }
            return Store(wide, a.operands[0].base + offset);
          }
        }
        Store(y, a.operands[0].base + offset);
      });
}

template <class Functor>
__global__ void __launch_bounds__(kBlockThreads)
    MapElements(const __grid_constant__ MapArguments<Functor> a) {
  Raw x[kElementsPerThread][Functor::kInputs] = {};
  ForEachItem<kElementsPerThread, 1>(
      a,
      [&](int i, const Offsets& offsets) {
        FOOTHILL_UNROLL for (int k = 0; k < Functor::kInputs; ++k) {
          if (std::is_same_v<Functor, AnyFunctor> && a.operands[k + 1].base == nullptr) continue;
          x[i][k] = LoadRaw(a.operands[k + 1], offsets[k + 1]);
        }
      },
      [&](int i, int64_t offset) { StoreRaw(ApplyToRaw(a, x[i]), a.operands[0], offset); });
}

template <class Functor>
MapArguments<Functor> ArgumentsOf(const Job& job, const Functor& functor,
                                  const IterationSpace& space) {
  MapArguments<Functor> a{functor, {}, Locator(space), 0, space.Count()};
  for (int k = 0; k < job.OperandCount(); ++k) a.operands[k] = OperandAt(job, k);
  return a;
}

// How many of the first elements MapChunks can take. Its operands have one size, except that a
// truth value may be stored in a byte.
template <class Functor>
int64_t ChunkedCount(const MapArguments<Functor>& a, const IterationSpace& space) {
  const int size = a.operands[1].size;
  const int width = kChunkBytes / size;
  if (width == 1 || (space.rank() > 1 && space[0].size % width != 0)) return 0;
  for (int k = 0; k <= Functor::kInputs; ++k) {
    const Operand& operand = a.operands[k];
    const int wanted = k == 0 && operand.size == 1 ? 1 : size;
    if (operand.size != wanted || space[0].strides[k] != wanted ||
        !IsAligned(operand.base, wanted * width) || !KeepsAlignment(space, 1, k, wanted * width)) {
      return 0;
    }
  }
  return a.end - a.end % width;
}

// Starts MapChunks on as many of the first elements as it can take, and tells how many.
template <class Functor>
Status StartChunks(const Job& job, const Functor& functor, const IterationSpace& space,
                   int64_t* taken) {
  MapArguments<Functor> a = ArgumentsOf(job, functor, space);
  *taken = a.end = ChunkedCount(a, space);
  if (a.end == 0) return {};
  const auto start = [&](auto type) {
    using T = decltype(type);
    return job.Start(MapChunks<Functor, T>, a,
                     DivideUp(a.end, kBlockThreads * kChunksPerThread * kChunkSize<T>));
  };
  if constexpr (kIsReal<Functor>) {
    return WithFloatType(a.operands[1].dtype, start);
  } else {
    return WithWord(a.operands[1].size, start);
  }
}

template <class Functor>
Status StartElements(const Job& job, const Functor& functor, const IterationSpace& space,
                     int64_t first) {
  MapArguments<Functor> a = ArgumentsOf(job, functor, space);
  a.begin = first;
  if (a.begin == a.end) return {};
  return job.Start(MapElements<Functor>, a,
                   DivideUp(a.end - a.begin, kBlockThreads * kElementsPerThread));
}

template <class Functor>
Status RunMap(const Job& job, const Map& map, const Functor& functor) {
  const IterationSpace space = IterationSpace::MemoryOrder(job.step, 0);
  int64_t taken = 0;
  if constexpr (kHasChunks<Functor>) {
    const DType dtype = job.TypeOf(0);
    const bool one_float_type = map.compute_type == DType::kFloat && kFloatTypes.Contains(dtype) &&
                                job.TypeOf(1) == dtype && job.TypeOf(Functor::kInputs) == dtype;
    if (!kIsReal<Functor> || one_float_type) FOOTHILL_TRY(StartChunks(job, functor, space, &taken));
  }
  if constexpr (kStandsAlone<Functor>) {
    return StartElements(job, functor, space, taken);
  } else {
    return StartElements(job, AnyFunctor{map}, space, taken);
  }
}

template <class Functor>
Status RunCopy(const Job& job, const Functor& functor) {
  return StartElements(job, functor, IterationSpace::MemoryOrder(job.step, 0), 0);
}

}  // namespace

Status Run(const Job& job, const Map& map) {
  return std::visit([&](const auto& functor) { return RunMap(job, map, functor); }, map.functor);
}

Status Run(const Job& job, const Copy& /*copy*/) {
  const DType from = job.TypeOf(1);
  if (from == job.TypeOf(0)) return RunCopy(job, Identity());
  DType compute_type = from == DType::kDouble ? from : DType::kInt64;
  if (kFloatTypes.Contains(from)) compute_type = DType::kFloat;
  return RunCopy(job, AnyFunctor{{math::Affine(), compute_type}});
}

Status Run(const Job& job, const Fill& fill) {
  // The missing input is 0, which is always replaced.
  const math::Threshold constant{{}, Scalar::Integer(0), fill.value};
  const bool real = fill.value.kind == Scalar::Kind::kReal;
  return RunCopy(job, AnyFunctor{{constant, real ? DType::kDouble : DType::kInt64}});
}

}  // namespace foothill::cuda
