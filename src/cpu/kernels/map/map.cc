// Applies a functor to a run of elements. A result never depends on its place in the run, so the
// run may begin with a short step that aligns the output.

#include <utility>
#include <variant>

#include "cpu/kernels/lookup.h"
#include "cpu/kernels/storage.h"
#include "cpu/kernels/truth.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// One step of a functor on numbers of type T.
template <class T>
struct RealStep {
  using Io = Storage<T, 4>;
  static constexpr int64_t kInputBytes = sizeof(T);
  static constexpr int64_t kOutputBytes = sizeof(T);
  static constexpr int64_t kStep = Io::kStep;

  template <class Functor, class... Input>
  static HWY_INLINE void Run(const Functor& functor, int64_t count, std::byte* output,
                             bool bypass_cache, Input... inputs) {
    Io::Store(functor.template Apply<Io::kPrecision>(Io::Load(inputs, count, 0.5F)...), output,
              count, bypass_cache);
  }
};

// One step of a functor on truth values, which it stores one to a byte.
template <class Test>
struct TruthStep {
  static constexpr int64_t kInputBytes = Test::kElementBytes;
  static constexpr int64_t kOutputBytes = 1;
  static constexpr int64_t kStep = Test::kStep;

  template <class Functor, class... Input>
  static HWY_INLINE void Run(const Functor& functor, int64_t count, std::byte* output,
                             bool bypass_cache, Input... inputs) {
    using V = Pack<int8_t, 1>;
    const auto truth = functor.Apply(
        typename V::Mask{hn::Ne(Test::Load(inputs, count), hn::Zero(Tag<int8_t>()))}...);
    StorePack(Where(truth, V(1), V(0)), reinterpret_cast<int8_t*>(output), count, bypass_cache);
  }
};

template <class Stepper, class Functor, class... Input>
HWY_NOINLINE void Loop(const Functor functor, int64_t count, std::byte* output, bool bypass_cache,
                       Input... inputs) {
  ForEachStep<Stepper::kStep>(count, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
    (Prefetch<Stepper::kStep * Stepper::kInputBytes>(inputs + i * Stepper::kInputBytes), ...);
    if (!bypass_cache)
      Prefetch<Stepper::kStep * Stepper::kOutputBytes>(output + i * Stepper::kOutputBytes);
    Stepper::Run(functor, n, output + i * Stepper::kOutputBytes, bypass_cache,
                 (inputs + i * Stepper::kInputBytes)...);
  });
}

template <class Functor, class Stepper>
void Kernel(const Map::Functor& functor, const Block& block) {
  const auto run = [&]<size_t... kInput>(int64_t first, int64_t count,
                                         std::index_sequence<kInput...>) {
    Loop<Stepper>(*std::get_if<Functor>(&functor), count,
                  block.output.data + first * Stepper::kOutputBytes, block.bypass_cache,
                  (block.inputs[kInput].data + first * Stepper::kInputBytes)...);
  };
  constexpr std::make_index_sequence<Functor::kInputs> kInputs;
  const int64_t head = std::min(
      block.columns, BytesToAlignment(block.output.data, kVectorBytes) / Stepper::kOutputBytes);
  if (head > 0) run(0, head, kInputs);
  run(head, block.columns - head, kInputs);
}

}  // namespace

MapKernel FindMap(const Map::Functor& functor, DType dtype) {
  return std::visit(
      [&]<class Functor>(const Functor&) -> MapKernel {
        if constexpr (Functor::kDomain == math::Domain::kTruth) {
          if (dtype == DType::kFloat) return Kernel<Functor, TruthStep<FloatTruth>>;
          if (dtype == DType::kDouble) return Kernel<Functor, TruthStep<DoubleTruth>>;
          if (dtype == DType::kInt64) return Kernel<Functor, TruthStep<Truth<int64_t>>>;
          return Kernel<Functor, TruthStep<Truth<int8_t>>>;
        } else {
          return WithFloatType(dtype, []<class T>(std::type_identity<T>) -> MapKernel {
            return Kernel<Functor, RealStep<T>>;
          });
        }
      },
      functor);
}

}  // namespace foothill::cpu::FOOTHILL_ISA
