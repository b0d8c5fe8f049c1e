// Applies a functor to a run of elements. Its loop takes whole steps alone, which keeps the code
// for each functor short; one routine pads what is left over. A result never depends on its place
// in the run, so the run may begin with a short step that aligns the output.

#include <algorithm>
#include <array>
#include <cstring>

#include "cpu/simd/pairs.h"
#include "cpu/simd/storage.h"
#include "cpu/simd/truth.h"
#include "cpu/steps/map/kernels.h"
#include "math/functors.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// One step of a functor on numbers of type T. A long formula may make NaNs of both signs from its
// inputs. Which of them a product passes on depends on the order that the compiler gave the factors
// of that vector, so kOneNan replaces them all.
template <class T, int kVectors, bool kOneNan>
struct NumberStep {
  using Io = Storage<T, kVectors>;
  static constexpr int64_t kInputBytes = sizeof(T);
  static constexpr int64_t kOutputBytes = sizeof(T);
  static constexpr int64_t kStep = Io::kStep;

  template <class Functor, class... Input>
  static HWY_INLINE void Run(const Functor& functor, std::byte* output, bool bypass_cache,
                             Input... inputs) {
    using V = typename Io::V;
    V result = functor.template Apply<Io::kPrecision>(Io::Load(inputs, kStep, 0)...);
    if constexpr (kOneNan) result = Where(result == result, result, V(math::kNaN));
    Io::Store(result, output, kStep, bypass_cache);
  }
};

// One step of a functor on integers of one or two bytes. For a modular one, T is always signed.
template <class T>
struct NarrowStep {
  using V = Pack<T, 2>;
  static constexpr int64_t kInputBytes = sizeof(T);
  static constexpr int64_t kOutputBytes = sizeof(T);
  static constexpr int64_t kStep = V::kSize;

  template <class Functor, class... Input>
  static HWY_INLINE void Run(const Functor& functor, std::byte* output, bool bypass_cache,
                             Input... inputs) {
    StorePack(functor.template Apply<math::Precision::kFull>(
                  V::Load(reinterpret_cast<const T*>(inputs))...),
              reinterpret_cast<T*>(output), kStep, bypass_cache);
  }
};

// One step of a functor on truth values, which it stores one to a byte.
template <class Test>
struct TruthStep {
  static constexpr int64_t kInputBytes = Test::kElementBytes;
  static constexpr int64_t kOutputBytes = 1;
  static constexpr int64_t kStep = Test::kStep;

  template <class Functor, class... Input>
  static HWY_INLINE void Run(const Functor& functor, std::byte* output, bool bypass_cache,
                             Input... inputs) {
    using V = Pack<int8_t, 1>;
    const auto truth = functor.Apply(
        typename V::Mask{hn::Ne(Test::Load(inputs, kStep), hn::Zero(Tag<int8_t>()))}...);
    StorePack(Where(truth, V(1), V(0)), reinterpret_cast<int8_t*>(output), kStep, bypass_cache);
  }
};

// One step of a comparison of numbers of type T, whose results it stores one to a byte.
template <class T>
struct ComparisonStep {
  using Word = hwy::SignedFromSize<sizeof(T)>;
  static constexpr int64_t kInputBytes = sizeof(T);
  static constexpr int64_t kOutputBytes = 1;
  static constexpr int64_t kStep = Truth<Word>::kStep;

  template <class Functor, class... Input>
  static HWY_INLINE void Run(const Functor& functor, std::byte* output, bool bypass_cache,
                             Input... inputs) {
    using V = Pack<int8_t, 1>;
    const V flags = V::Repeat(Truth<Word>::Of([&](int64_t at) FOOTHILL_INLINE {
      return Compare(functor, (inputs + at * kInputBytes)...);
    }));
    // Narrowing saturates, so no flag is negative.
    StorePack(Min(flags, V(1)), reinterpret_cast<int8_t*>(output), kStep, bypass_cache);
  }

  template <class Functor, class... Input>
  static HWY_INLINE hn::Vec<Tag<Word>> Compare(const Functor& functor, Input... inputs) {
    constexpr auto kPrecision = math::Precision::kFull;
    if constexpr (hwy::IsSpecialFloat<T>()) {
      using Io = Storage<T, 2>;
      return Io::Flags(functor.template Apply<kPrecision>(Io::Load(inputs, Io::kStep, 0)...));
    } else {
      const auto result = functor.template Apply<kPrecision>(
          Pack<T, 1>::Load(reinterpret_cast<const T*>(inputs))...);
      return hn::BitCast(Tag<Word>(), result.raw[0]);
    }
  }
};

template <Opcode kOpcode, class Stepper>
void Loop(const Constant* constants, int64_t count, std::byte* output, bool bypass_cache,
          const MapCursors& inputs) {
  constexpr int64_t kStep = Stepper::kStep;
  constexpr int kInputs = InfoOf(kOpcode).inputs;
  const auto functor = math::MakeFunctor<kOpcode>(constants);
  const std::byte* a = inputs[0].at;
  const std::byte* b = inputs[1].at;
  const std::byte* c = inputs[2].at;
  const int64_t a_step = inputs[0].element_bytes * kStep;
  const int64_t b_step = inputs[1].element_bytes * kStep;
  const int64_t c_step = inputs[2].element_bytes * kStep;
  // With little arithmetic, the loads themselves run further ahead than a near prefetch.
  constexpr bool kLight = InfoOf(kOpcode).cost == OpcodeCost::kLight;
  const bool prefetches = !kLight || kTuning.prefetch_distance > 8 * kCacheLine;
  for (; count > 0; count -= kStep) {
    if (prefetches) {
      Prefetch<kStep * Stepper::kInputBytes>(a);
      if constexpr (kInputs > 1) Prefetch<kStep * Stepper::kInputBytes>(b);
      if constexpr (kInputs > 2) Prefetch<kStep * Stepper::kInputBytes>(c);
      if (!bypass_cache) Prefetch<kStep * Stepper::kOutputBytes>(output);
    }
    if constexpr (kInputs == 1) {
      Stepper::Run(functor, output, bypass_cache, a);
    } else if constexpr (kInputs == 2) {
      Stepper::Run(functor, output, bypass_cache, a, b);
    } else {
      Stepper::Run(functor, output, bypass_cache, a, b, c);
    }
    a += a_step;
    if constexpr (kInputs > 1) b += b_step;
    if constexpr (kInputs > 2) c += c_step;
    output += kStep * Stepper::kOutputBytes;
  }
}

// Room for one step of any operand. That of an output takes at most a Half.
struct alignas(kVectorBytes) Pad {
  using Half = Pack<uint8_t, 4>;
  uint8_t bytes[2 * Half::kSize];

  std::byte* data() { return reinterpret_cast<std::byte*>(bytes); }

  // Makes up the `step_bytes` with zeros.
  void Take(const std::byte* from, int64_t size, int64_t step_bytes) {
    for (int64_t at = 0; at < step_bytes; at += Half::kSize) {
      const int64_t first = std::min(at, size);
      LoadPack<4>(reinterpret_cast<const uint8_t*>(from) + first,
                  std::min(size - first, Half::kSize), hn::Zero(Tag<uint8_t>()))
          .Store(bytes + at);
    }
  }
  void Give(std::byte* to, int64_t size) const {
    StorePack(Half::Load(bytes), reinterpret_cast<uint8_t*>(to), size, false);
  }
  void Repeat(const std::byte* element, int64_t size, int64_t step_bytes) {
    const auto repeat = [&](auto word) FOOTHILL_INLINE {
      std::memcpy(&word, element, sizeof(word));
      return hn::BitCast(Tag<uint8_t>(), hn::Set(Tag<decltype(word)>(), word));
    };
    const auto vector = size == 4   ? repeat(uint32_t{})
                        : size == 2 ? repeat(uint16_t{})
                        : size == 1 ? repeat(uint8_t{})
                                    : repeat(uint64_t{});
    for (int64_t at = 0; at < step_bytes; at += kVectorBytes)
      hn::Store(vector, Tag<uint8_t>(), bytes + at);
  }
};

void RunMap(const MapKernel& kernel, const Constant* constants, const MapBlock& block) {
  std::array<Pad, kMaxOpcodeInputs + 1> pads;
  MapCursors inputs;
  for (int k = 0; k < kernel.inputs; ++k) {
    inputs[k] = {block.inputs[k].data, kernel.input_bytes};
    if (!block.inputs[k].repeats) continue;
    pads[k].Repeat(inputs[k].at, kernel.input_bytes, kernel.step * kernel.input_bytes);
    inputs[k] = {pads[k].data(), 0};
  }

  constexpr int64_t kWorthAligning = 1024;
  std::byte* output = block.output;
  // A complex number need only be aligned to one part, and no head then aligns it to a vector.
  const bool bypass_cache =
      block.bypass_cache && BytesToAlignment(output, kernel.output_bytes) == 0;
  int64_t head = 0;
  if (bypass_cache || block.count >= kWorthAligning) {
    head = std::min(block.count,
                    BytesToAlignment(output, kVectorBytes) >> __builtin_ctzll(kernel.output_bytes));
  }
  const int64_t tail = (block.count - head) & (kernel.step - 1);
  if (head == 0 && tail == 0)
    return kernel.loop(constants, block.count, output, bypass_cache, inputs);
  for (const int64_t count : {head, block.count - head - tail, tail}) {
    if (count >= kernel.step) {
      kernel.loop(constants, count, output, bypass_cache, inputs);
    } else if (count > 0) {
      MapCursors padded = inputs;
      for (int k = 0; k < kernel.inputs; ++k) {
        if (!block.inputs[k].repeats)
          pads[k].Take(inputs[k].at, count * kernel.input_bytes, kernel.step * kernel.input_bytes);
        padded[k].at = pads[k].data();
      }
      kernel.loop(constants, kernel.step, pads.back().data(), false, padded);
      pads.back().Give(output, count * kernel.output_bytes);
    }
    for (MapCursor& input : inputs) input.at += count * input.element_bytes;
    output += count * kernel.output_bytes;
  }
}

template <Opcode kOpcode, class Stepper>
struct KernelFor {
  static_assert(Stepper::kStep * Stepper::kInputBytes <= sizeof(Pad));
  static_assert(Stepper::kStep * Stepper::kOutputBytes <= MapKernel::kMostStepBytes);
  static constexpr MapKernel kKernel = {Loop<kOpcode, Stepper>, InfoOf(kOpcode).inputs,
                                        Stepper::kStep, Stepper::kInputBytes,
                                        Stepper::kOutputBytes};
};

// Null unless the opcode has a kernel for elements of type T.
template <Opcode kOpcode, class T>
constexpr const MapKernel* NumberKernelOf() {
  constexpr OpcodeInfo kInfo = InfoOf(kOpcode);
  // Converting through a buffer would add a third or more to the time of all but the heavy ones.
  constexpr bool kTakesHalves = kInfo.cost != OpcodeCost::kHeavy && math::kTakes<kOpcode, float>;
  if constexpr (sizeof(T) == 2 ? kTakesHalves : math::kTakes<kOpcode, T>) {
    // More vectors take longer to compile. They hide the latency of a long formula, and share the
    // loop's own instructions in a short one, which matters for narrow vectors of floats.
    constexpr bool kUnrolls = kInfo.cost == OpcodeCost::kLight
                                  ? std::is_same_v<T, float> && kVectorBytes < 64
                                  : sizeof(T) < 8;
    constexpr int kVectors = kUnrolls ? 4 : 2;
    constexpr bool kOneNan =
        kInfo.cost != OpcodeCost::kLight && kInfo.inputs > 1 && !std::is_integral_v<T>;
    return &KernelFor<kOpcode, NumberStep<T, kVectors, kOneNan>>::kKernel;
  } else {
    return nullptr;
  }
}

template <Opcode kOpcode>
const MapKernel* KernelOf(DType dtype) {
  if constexpr (InfoOf(kOpcode).domain == Domain::kTruth) {
    if (dtype == DType::kFloat) return &KernelFor<kOpcode, TruthStep<FloatTruth>>::kKernel;
    if (dtype == DType::kDouble) return &KernelFor<kOpcode, TruthStep<DoubleTruth>>::kKernel;
    if (dtype == DType::kInt64) return &KernelFor<kOpcode, TruthStep<Truth<int64_t>>>::kKernel;
    return &KernelFor<kOpcode, TruthStep<Truth<int8_t>>>::kKernel;
  } else if constexpr (InfoOf(kOpcode).domain == Domain::kPair) {
    return NumberKernelOf<kOpcode, int64_t>();
  } else {
    if (dtype == DType::kFloat) return NumberKernelOf<kOpcode, float>();
    if (dtype == DType::kFloat16) return NumberKernelOf<kOpcode, Float16>();
    if (dtype == DType::kBFloat16) return NumberKernelOf<kOpcode, BFloat16>();
    if (dtype == DType::kDouble) return NumberKernelOf<kOpcode, double>();
    if (dtype == DType::kInt32) return NumberKernelOf<kOpcode, int32_t>();
    if (dtype == DType::kInt64) return NumberKernelOf<kOpcode, int64_t>();
    if constexpr (requires { math::Functor<kOpcode>::kModular; }) {
      if (dtype == DType::kInt16) return &KernelFor<kOpcode, NarrowStep<int16_t>>::kKernel;
      if (dtype != DType::kBool) return &KernelFor<kOpcode, NarrowStep<int8_t>>::kKernel;
    } else if constexpr (requires { math::Functor<kOpcode>::kAnyWidth; }) {
      if (dtype == DType::kInt16) return &KernelFor<kOpcode, NarrowStep<int16_t>>::kKernel;
      if (dtype == DType::kInt8) return &KernelFor<kOpcode, NarrowStep<int8_t>>::kKernel;
      if (dtype == DType::kUint8) return &KernelFor<kOpcode, NarrowStep<uint8_t>>::kKernel;
    }
    return nullptr;
  }
}

const MapKernel* FindMap(Opcode opcode, DType dtype) {
#define FOOTHILL_FINDER(name, ...) KernelOf<Opcode::k##name>,
  static constexpr const MapKernel* (*kFinders[])(DType) = {FOOTHILL_OPCODES(FOOTHILL_FINDER)};
#undef FOOTHILL_FINDER
  return kFinders[static_cast<int>(opcode)](dtype);
}

template <Opcode kOpcode>
const MapKernel* ComparisonOf(DType dtype) {
  if constexpr (IsComparison(kOpcode)) {
    return WithNumberType(dtype, []<class T>(std::type_identity<T>) {
      return &KernelFor<kOpcode, ComparisonStep<T>>::kKernel;
    });
  } else {
    return nullptr;
  }
}

const MapKernel* FindComparison(Opcode opcode, DType dtype) {
#define FOOTHILL_FINDER(name, ...) ComparisonOf<Opcode::k##name>,
  static constexpr const MapKernel* (*kFinders[])(DType) = {FOOTHILL_OPCODES(FOOTHILL_FINDER)};
#undef FOOTHILL_FINDER
  return kFinders[static_cast<int>(opcode)](dtype);
}

template <class Word>
void InterleaveWords(const Word* first, const Word* second, Word* to, int64_t count) {
  const Tag<Word> d;
  int64_t i = 0;
  for (; i + kLanes<Word> <= count; i += kLanes<Word>) {
    Prefetch<2 * kVectorBytes>(to + 2 * i);
    hn::StoreInterleaved2(hn::LoadU(d, first + i), hn::LoadU(d, second + i), d, to + 2 * i);
  }
  for (; i < count; ++i) {
    std::memcpy(to + 2 * i, first + i, sizeof(Word));
    std::memcpy(to + 2 * i + 1, second + i, sizeof(Word));
  }
}

void InterleavePairs(const std::byte* first, const std::byte* second, int64_t bytes, std::byte* to,
                     int64_t count) {
  const auto run = [&]<class Word>(Word* pairs) {
    InterleaveWords(reinterpret_cast<const Word*>(first), reinterpret_cast<const Word*>(second),
                    pairs, count);
  };
  if (bytes == 4) return run(reinterpret_cast<uint32_t*>(to));
  run(reinterpret_cast<uint64_t*>(to));
}

}  // namespace

extern constinit const MapKernels kMap = {FindMap, FindComparison, RunMap, InterleavePairs};

}  // namespace foothill::cpu::FOOTHILL_ISA
