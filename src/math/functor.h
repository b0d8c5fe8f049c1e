#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "math/opcodes.h"
#include "math/vocabulary.h"

namespace foothill::math {

// The formula of an opcode. A specialisation is an aggregate of the opcode's constants, with
//
//   template <Precision, class V> V Apply(V input...) const
//
// or, for an opcode on truth values, the same on masks and without the precision. A member that
// may be an integer is a Constant. kModular says that the low bits of an integer result depend on
// the low bits of the inputs alone. kAnyWidth says that the formula also works on integers of one
// or two bytes, signed or not.
template <Opcode kOpcode>
struct Functor;

template <Opcode kOpcode>
inline constexpr OpcodeInfo kInfo = InfoOf(kOpcode);

// Whether the opcode has a form for numbers of type T.
template <Opcode kOpcode, class T>
inline constexpr bool kTakes = Holds(kInfo<kOpcode>.domain, std::is_floating_point_v<T>, sizeof(T));

// An integer wraps around.
template <class V>
FOOTHILL_MATH V As(Constant constant) {
  using T = ElementOf<V>;
  if constexpr (std::is_integral_v<T>) {
    return V(static_cast<T>(constant.integer));
  } else {
    return V(static_cast<T>(constant.real));
  }
}

// A constant whose value is an integer, even in an instruction on floating-point numbers.
template <class V>
FOOTHILL_MATH int64_t IntegerOf(Constant constant) {
  return std::is_integral_v<ElementOf<V>> ? constant.integer : static_cast<int64_t>(constant.real);
}

// Initialises one member of a functor.
struct MemberFrom {
  Constant constant;

  // NOLINTBEGIN(google-explicit-constructor)
  FOOTHILL_MATH operator Constant() const { return constant; }
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  FOOTHILL_MATH operator T() const {
    return static_cast<T>(constant.real);
  }
  // NOLINTEND(google-explicit-constructor)
};

template <Opcode kOpcode, int... kPlaces>
FOOTHILL_MATH Functor<kOpcode> MakeFunctor([[maybe_unused]] const Constant* constants,
                                           std::integer_sequence<int, kPlaces...> /*places*/) {
  return {MemberFrom{constants[kPlaces]}...};
}

template <Opcode kOpcode>
FOOTHILL_MATH Functor<kOpcode> MakeFunctor(const Constant* constants) {
  return MakeFunctor<kOpcode>(constants,
                              std::make_integer_sequence<int, kInfo<kOpcode>.constants>());
}

}  // namespace foothill::math
