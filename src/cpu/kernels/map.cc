// Applies a functor to a run of elements. A result never depends on its place in the run, so the
// run may begin with a short step that aligns the output.

#include <tuple>
#include <variant>

#include "cpu/kernels/lookup.h"
#include "cpu/kernels/storage.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// One step of a functor on numbers of type T.
template <class Functor, class T>
struct RealStep {
  using Io = Storage<T>;
  static constexpr int64_t kElementBytes = sizeof(T);
  static constexpr int64_t kStep = Io::kStep;

  template <class... Input>
  static HWY_INLINE void Run(const Functor& functor, int64_t count, std::byte* output,
                             bool bypass_cache, Input... inputs) {
    const auto apply = [&](auto... x) FOOTHILL_INLINE {
      return typename Io::Pair{functor.template Apply<Io::kPrecision>(x[0]...),
                               functor.template Apply<Io::kPrecision>(x[1]...)};
    };
    Io::Store(apply(Io::Load(inputs, count, 0.5F)...), output, count, bypass_cache);
  }
};

// One step of a functor on truth values, one to a byte.
template <class Functor>
struct TruthStep {
  static constexpr int64_t kElementBytes = 1;
  static constexpr int64_t kStep = kLanes<uint8_t>;

  template <class... Input>
  static HWY_INLINE void Run(const Functor& functor, int64_t count, std::byte* output,
                             bool bypass_cache, Input... inputs) {
    const Tag<uint8_t> d;
    const auto load = [&](const std::byte* from) FOOTHILL_INLINE {
      const auto* bytes = reinterpret_cast<const uint8_t*>(from);
      const auto vector = count == kStep ? hn::LoadU(d, bytes) : hn::LoadN(d, bytes, count);
      return PackMask<uint8_t>{hn::Ne(vector, hn::Zero(d))};
    };
    const auto result = hn::IfThenElseZero(functor.Apply(load(inputs)...).raw, hn::Set(d, 1));
    if (count == kStep) {
      StoreVector(result, reinterpret_cast<uint8_t*>(output), bypass_cache);
    } else {
      hn::StoreN(result, d, reinterpret_cast<uint8_t*>(output), count);
    }
  }
};

template <class Functor, class Stepper, class... Input>
HWY_INLINE void Loop(const Functor functor, int64_t count, std::byte* output, bool bypass_cache,
                     Input... inputs) {
  ForEachStep<Stepper::kStep>(count, [&](int64_t first, int64_t n) FOOTHILL_INLINE {
    const int64_t at = first * Stepper::kElementBytes;
    (Prefetch<Stepper::kStep * Stepper::kElementBytes>(inputs + at), ...);
    Stepper::Run(functor, n, output + at, bypass_cache, (inputs + at)...);
  });
}

template <class Functor, class Stepper>
void Kernel(const Map::Functor& any, const Block& block) {
  const int64_t head = std::min(
      block.columns, BytesToAlignment(block.output.data, kVectorBytes) / Stepper::kElementBytes);
  for (const auto& [first, count] :
       {std::pair(int64_t{0}, head), std::pair(head, block.columns - head)}) {
    const int64_t at = first * Stepper::kElementBytes;
    const int64_t length = count;
    [&]<size_t... kInput>(std::index_sequence<kInput...>) FOOTHILL_INLINE {
      Loop<Functor, Stepper>(*std::get_if<Functor>(&any), length, block.output.data + at,
                             block.bypass_cache, (block.inputs[kInput].data + at)...);
    }
    (std::make_index_sequence<Functor::kInputs>());
  }
}

}  // namespace

MapKernel FindMap(const Map::Functor& functor, DType dtype) {
  return std::visit(
      [&]<class Functor>(const Functor&) -> MapKernel {
        if constexpr (Functor::kDomain == math::Domain::kTruth) {
          return Kernel<Functor, TruthStep<Functor>>;
        } else {
          return WithFloatType(dtype, []<class T>(std::type_identity<T>) -> MapKernel {
            return Kernel<Functor, RealStep<Functor, T>>;
          });
        }
      },
      functor);
}

}  // namespace foothill::cpu::FOOTHILL_ISA
