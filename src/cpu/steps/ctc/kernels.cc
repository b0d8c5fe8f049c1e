// The states of a frame do not depend on each other, so a vector holds neighbouring states. The
// greatest of three logarithms is taken out of their sum, which then lies between 1 and 3.

#include "cpu/steps/ctc/kernels.h"

#include "cpu/simd/wide.h"
#include "math/elementary.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class T>
void MergeStates(const T* previous, const T* skips, T* merged, int64_t states) {
  using V = Pack<T, 1>;
  static_assert(StateKernels<T>::kPadding % V::kSize == 0);
  for (int64_t s = 0; s < states; s += V::kSize) {
    const V stays = V::Load(previous + s);
    const V advances = V::Load(previous + s - 1);
    const V jumps = Where(V::Load(skips + s) == V(0), V(kLeast<T>), V::Load(previous + s - 2));
    const V greatest = Max(Max(stays, advances), jumps);
    const V shift = Where(greatest == V(kLeast<T>), V(0), greatest);
    const auto share = [&](V x) FOOTHILL_INLINE {
      return math::BoundedExp<math::Precision::kFull>(x - shift);
    };
    const V sum = share(stays) + share(advances) + share(jumps);
    (Where(sum > V(0), math::LogOfNormal(sum), sum) + greatest).Store(merged + s);
  }
}

template <class T>
void ExponentiateStates(T* values, int64_t states) {
  using V = Pack<T, 1>;
  for (int64_t s = 0; s < states; s += V::kSize) math::Exp(V::Load(values + s)).Store(values + s);
}

}  // namespace

extern constinit const CtcKernels kCtc = {{MergeStates<float>, ExponentiateStates<float>},
                                          {MergeStates<double>, ExponentiateStates<double>}};

}  // namespace foothill::cpu::FOOTHILL_ISA
