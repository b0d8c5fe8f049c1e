// Applies a functor to a run of elements. Its loop takes whole steps alone, which keeps the code
// for each functor short; one routine pads what is left over. A result never depends on its place
// in the run, so the run may begin with a short step that aligns the output.

#include <algorithm>
#include <array>
#include <cstring>
#include <variant>

#include "cpu/simd/storage.h"
#include "cpu/simd/truth.h"
#include "cpu/steps/map/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// One step of a functor on numbers of type T.
template <class T, int kVectors>
struct NumberStep {
  using Io = Storage<T, kVectors>;
  static constexpr int64_t kInputBytes = sizeof(T);
  static constexpr int64_t kOutputBytes = sizeof(T);
  static constexpr int64_t kStep = Io::kStep;

  template <class Functor, class... Input>
  static HWY_INLINE void Run(const Functor& functor, std::byte* output, bool bypass_cache,
                             Input... inputs) {
    Io::Store(functor.template Apply<Io::kPrecision>(Io::Load(inputs, kStep, 0)...), output, kStep,
              bypass_cache);
  }
};

// One step of a modular functor on integers of one or two bytes, signed or not.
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

struct Cursor {
  const std::byte* at = nullptr;
  int64_t element_bytes = 0;  // or 0 to read the same step again and again
};
using Cursors = std::array<Cursor, kMaxInputs>;

template <class Functor, class Stepper>
void Loop(const Map::Functor& any, int64_t count, std::byte* output, bool bypass_cache,
          const Cursors& inputs) {
  constexpr int64_t kStep = Stepper::kStep;
  const Functor functor = *std::get_if<Functor>(&any);
  const std::byte* a = inputs[0].at;
  const std::byte* b = inputs[1].at;
  const int64_t a_step = inputs[0].element_bytes * kStep;
  const int64_t b_step = inputs[1].element_bytes * kStep;
  // With little arithmetic, the loads themselves run further ahead than a near prefetch.
  constexpr bool kLight = Functor::kDomain == math::Domain::kTruth || requires {
    requires Functor::kLight;
  };
  const bool prefetches = !kLight || kTuning.prefetch_distance > 8 * kCacheLine;
  for (; count > 0; count -= kStep) {
    if (prefetches) {
      Prefetch<kStep * Stepper::kInputBytes>(a);
      if constexpr (Functor::kInputs > 1) Prefetch<kStep * Stepper::kInputBytes>(b);
      if (!bypass_cache) Prefetch<kStep * Stepper::kOutputBytes>(output);
    }
    if constexpr (Functor::kInputs == 1) {
      Stepper::Run(functor, output, bypass_cache, a);
    } else {
      Stepper::Run(functor, output, bypass_cache, a, b);
      b += b_step;
    }
    a += a_step;
    output += kStep * Stepper::kOutputBytes;
  }
}

struct LoopInfo {
  void (*loop)(const Map::Functor&, int64_t, std::byte*, bool, const Cursors&);
  int inputs;
  int64_t step;  // a power of two, as are the sizes
  int64_t input_bytes;
  int64_t output_bytes;
};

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

HWY_NOINLINE void RunLoop(const LoopInfo& info, const Map::Functor& functor, const Block& block) {
  std::array<Pad, kMaxInputs + 1> pads;
  Cursors inputs;
  for (int k = 0; k < info.inputs; ++k) {
    inputs[k] = {block.inputs[k].data, info.input_bytes};
    if (!block.repeats[k]) continue;
    pads[k].Repeat(inputs[k].at, info.input_bytes, info.step * info.input_bytes);
    inputs[k] = {pads[k].data(), 0};
  }

  constexpr int64_t kWorthAligning = 1024;
  std::byte* output = block.output.data;
  int64_t head = 0;
  if (block.bypass_cache || block.columns >= kWorthAligning) {
    head = std::min(block.columns,
                    BytesToAlignment(output, kVectorBytes) >> __builtin_ctzll(info.output_bytes));
  }
  const int64_t tail = (block.columns - head) & (info.step - 1);
  if (head == 0 && tail == 0)
    return info.loop(functor, block.columns, output, block.bypass_cache, inputs);
  for (const int64_t count : {head, block.columns - head - tail, tail}) {
    if (count >= info.step) {
      info.loop(functor, count, output, block.bypass_cache, inputs);
    } else if (count > 0) {
      Cursors padded = inputs;
      for (int k = 0; k < info.inputs; ++k) {
        if (!block.repeats[k])
          pads[k].Take(inputs[k].at, count * info.input_bytes, info.step * info.input_bytes);
        padded[k].at = pads[k].data();
      }
      info.loop(functor, info.step, pads.back().data(), false, padded);
      pads.back().Give(output, count * info.output_bytes);
    }
    for (Cursor& input : inputs) input.at += count * input.element_bytes;
    output += count * info.output_bytes;
  }
}

template <class Functor, class Stepper>
void Kernel(const Map::Functor& functor, const Block& block) {
  static_assert(Stepper::kStep * Stepper::kInputBytes <= sizeof(Pad));
  static constexpr LoopInfo kInfo = {Loop<Functor, Stepper>, Functor::kInputs, Stepper::kStep,
                                     Stepper::kInputBytes, Stepper::kOutputBytes};
  RunLoop(kInfo, functor, block);
}

// Null unless the functor has a kernel for elements of type T.
template <class Functor, class T>
constexpr MapKernel NumberKernelOf() {
  constexpr bool kHalf = sizeof(T) == 2;
  constexpr bool kFloatOnly = Functor::kDomain == math::Domain::kFloat;
  constexpr bool kLight = requires { requires Functor::kLight; };
  // Converting through a buffer would add a third to the time of these.
  constexpr bool kCommon =
      std::is_same_v<Functor, math::Gelu> || std::is_same_v<Functor, math::Silu>;
  if constexpr (kHalf ? kFloatOnly || kLight || kCommon : math::Holds<T>(Functor::kDomain)) {
    // More vectors hide the latency of a long formula, and take longer to compile.
    constexpr int kVectors = !kLight && sizeof(T) < 8 ? 4 : 2;
    return Kernel<Functor, NumberStep<T, kVectors>>;
  } else {
    return nullptr;
  }
}

template <class Functor>
MapKernel KernelOf(DType dtype) {
  if constexpr (Functor::kDomain == math::Domain::kTruth) {
    if (dtype == DType::kFloat) return Kernel<Functor, TruthStep<FloatTruth>>;
    if (dtype == DType::kDouble) return Kernel<Functor, TruthStep<DoubleTruth>>;
    if (dtype == DType::kInt64) return Kernel<Functor, TruthStep<Truth<int64_t>>>;
    return Kernel<Functor, TruthStep<Truth<int8_t>>>;
  } else {
    if (dtype == DType::kFloat) return NumberKernelOf<Functor, float>();
    if (dtype == DType::kFloat16) return NumberKernelOf<Functor, Float16>();
    if (dtype == DType::kBFloat16) return NumberKernelOf<Functor, BFloat16>();
    if (dtype == DType::kDouble) return NumberKernelOf<Functor, double>();
    if (dtype == DType::kInt32) return NumberKernelOf<Functor, int32_t>();
    if (dtype == DType::kInt64) return NumberKernelOf<Functor, int64_t>();
    if constexpr (requires { Functor::kModular; }) {
      if (dtype == DType::kInt16) return Kernel<Functor, NarrowStep<int16_t>>;
      if (dtype != DType::kBool) return Kernel<Functor, NarrowStep<int8_t>>;
    }
    return nullptr;
  }
}

MapKernel FindMap(const Map::Functor& functor, DType dtype) {
  return std::visit([&]<class Functor>(const Functor&) { return KernelOf<Functor>(dtype); },
                    functor);
}

}  // namespace

extern constinit const MapKernels kMap = {FindMap};

}  // namespace foothill::cpu::FOOTHILL_ISA
