#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "api/two_phase.h"
#include "plan/builder.h"
#include "plan/checks.h"
#include "plan/promotion.h"

// FOOTHILL_OPERATOR declares an operator, within a named namespace and after its public header:
//
//   FOOTHILL_OPERATOR(aclnnNeg, In(self, kRealTypes), Out(out, kRealTypes)) {
//     Program p(self.dtype);
//     return plan.Map(p, -p.Load(self), out);
//   }
//
// It defines both C functions and lists the operator in the catalog. The parameters are those of
// the prototype, in its order, without the last two. The body returns a Status. It gets the
// PlanBuilder `plan`, and each argument under its own name. Pointers, dtypes of tensors and ranges
// have been checked:
//
//   In, Out, InOut(name, dtypes, options...)   const View&
//   InList, OutList, InOutList(the same)       std::span<const View>
//   Scalar, Scalars(name, options...)          const ScalarArgument&, const ScalarList&
//   Ints, Bools(name, options...)              const IntArray&, const BoolArray&
//   Floats(name, options...)                   const FloatArray&
//   Int(name) or Int(name, low, high)          int64_t
//   Unsigned(name)                             uint64_t, from a signed or unsigned parameter
//   Real(name), Bool(name), Type(name)         double, bool, DType
//   Text(name)                                 const char*
//   Unsupported(name, feature, options...)     nothing; the call is refused unless it is null or 0
//   Ignored(name)                              nothing
//
// Parameter::Set lists the options. FOOTHILL_CPU_OPERATOR is for an operator that CUDA refuses.
#define FOOTHILL_OPERATOR(name, ...) FOOTHILL_DEFINE_OPERATOR(false, name, __VA_ARGS__)
#define FOOTHILL_CPU_OPERATOR(name, ...) FOOTHILL_DEFINE_OPERATOR(true, name, __VA_ARGS__)

// The kinds of parameter that a declaration may name. Each has Describe for its Parameter, Pass for
// the caller's argument and Get for the planner's, whose type is Planned.
namespace foothill::parameters {

template <class... Options>
constexpr Parameter With(Parameter parameter, Options... options) {
  (parameter.Set(options), ...);
  return parameter;
}

template <Parameter::Kind kKind, class Handle>
struct Pointer {
  template <class... Options>
  static constexpr Parameter Describe(const char* name, Options... options) {
    return With({name, kKind}, options...);
  }
  static Word Pass(const Handle* handle) { return {handle}; }
};

template <Parameter::Kind kKind, class Handle, Access kAccess>
struct Tensors : Pointer<kKind, Handle> {
  template <class... Options>
  static constexpr Parameter Describe(const char* name, DTypeSet dtypes, Options... options) {
    return With({name, kKind, kAccess, dtypes}, options...);
  }
};

template <Access kAccess>
struct Tensor : Tensors<Parameter::Kind::kTensor, aclTensor, kAccess> {
  using Planned = const View&;
  static Planned Get(const PlanBuilder& plan, const Argument& its) {
    return plan.arguments()[its.slots.first];
  }
};
using In = Tensor<Access::kRead>;
using Out = Tensor<Access::kWrite>;
using InOut = Tensor<Access::kReadWrite>;

template <Access kAccess>
struct TensorList : Tensors<Parameter::Kind::kTensorList, aclTensorList, kAccess> {
  using Planned = std::span<const View>;
  static Planned Get(const PlanBuilder& plan, const Argument& its) {
    return plan.arguments().subspan(its.slots.first, its.slots.count);
  }
};
using InList = TensorList<Access::kRead>;
using OutList = TensorList<Access::kWrite>;
using InOutList = TensorList<Access::kReadWrite>;

struct Scalar : Pointer<Parameter::Kind::kScalar, aclScalar> {
  using Planned = const ScalarArgument&;
  static Planned Get(const PlanBuilder& /*plan*/, const Argument& its) { return its.scalar; }
};

struct Ints : Pointer<Parameter::Kind::kIntArray, aclIntArray> {
  using Planned = const IntArray&;
  static Planned Get(const PlanBuilder& /*plan*/, const Argument& its) { return its.integers; }
};

struct Scalars : Pointer<Parameter::Kind::kScalarList, aclScalarList> {
  using Planned = const ScalarList&;
  static Planned Get(const PlanBuilder& /*plan*/, const Argument& its) { return its.scalars; }
};

struct Floats : Pointer<Parameter::Kind::kFloatArray, aclFloatArray> {
  using Planned = const FloatArray&;
  static Planned Get(const PlanBuilder& /*plan*/, const Argument& its) { return its.reals; }
};

struct Bools : Pointer<Parameter::Kind::kBoolArray, aclBoolArray> {
  using Planned = const BoolArray&;
  static Planned Get(const PlanBuilder& /*plan*/, const Argument& its) { return its.flags; }
};

struct Text : Pointer<Parameter::Kind::kText, char> {
  using Planned = const char*;
  static Planned Get(const PlanBuilder& /*plan*/, const Argument& its) {
    return static_cast<Planned>(its.word.pointer);
  }
};

// Passed is the type in the prototype.
template <Parameter::Kind kKind, class Passed, class Its = Passed>
struct Plain {
  using Planned = Its;
  static constexpr Parameter Describe(const char* name) { return {name, kKind}; }
  static Word Pass(std::same_as<Passed> auto value) { return {.integer = value}; }
  static Planned Get(const PlanBuilder& /*plan*/, const Argument& its) {
    return static_cast<Planned>(its.word.integer);
  }
};
using Bool = Plain<Parameter::Kind::kBool, bool>;
using Type = Plain<Parameter::Kind::kType, aclDataType, DType>;

struct Int : Plain<Parameter::Kind::kInteger, int64_t> {
  using Plain::Describe;
  static Word Pass(std::signed_integral auto value) { return {.integer = value}; }
  static constexpr Parameter Describe(const char* name, int64_t low, int64_t high) {
    return {.name = name, .kind = Parameter::Kind::kInteger, .low = low, .high = high};
  }
};

struct Unsigned : Plain<Parameter::Kind::kUnsigned, uint64_t> {
  static Word Pass(std::integral auto value) { return {.integer = static_cast<int64_t>(value)}; }
};

struct Real : Plain<Parameter::Kind::kReal, double> {
  static Word Pass(std::floating_point auto value) { return {.real = value}; }
  static Planned Get(const PlanBuilder& /*plan*/, const Argument& its) { return its.word.real; }
};

struct Ignored : Plain<Parameter::Kind::kIgnored, bool> {
  using Planned = std::nullptr_t;
  static Word Pass(auto value) { return {.integer = value != decltype(value){} ? 1 : 0}; }
  static Planned Get(const PlanBuilder& /*plan*/, const Argument& /*its*/) { return nullptr; }
};

struct Unsupported : Ignored {
  template <class... Options>
  static constexpr Parameter Describe(const char* name, const char* feature, Options... options) {
    return With({.name = name, .kind = Parameter::Kind::kUnsupported, .feature = feature},
                options...);
  }
};

template <class... Types>
std::tuple<Types...> TypesOf(aclnnStatus (*function)(Types...));

}  // namespace foothill::parameters

// The rest is the macro's machinery. Each parameter becomes "kind, name, what follows".
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOOTHILL_PARSE_In(...) In, __VA_ARGS__
#define FOOTHILL_PARSE_Out(...) Out, __VA_ARGS__
#define FOOTHILL_PARSE_InOut(...) InOut, __VA_ARGS__
#define FOOTHILL_PARSE_InList(...) InList, __VA_ARGS__
#define FOOTHILL_PARSE_OutList(...) OutList, __VA_ARGS__
#define FOOTHILL_PARSE_InOutList(...) InOutList, __VA_ARGS__
#define FOOTHILL_PARSE_Scalars(...) Scalars, __VA_ARGS__
#define FOOTHILL_PARSE_Scalar(...) Scalar, __VA_ARGS__
#define FOOTHILL_PARSE_Ints(...) Ints, __VA_ARGS__
#define FOOTHILL_PARSE_Int(...) Int, __VA_ARGS__
#define FOOTHILL_PARSE_Bools(...) Bools, __VA_ARGS__
#define FOOTHILL_PARSE_Floats(...) Floats, __VA_ARGS__
#define FOOTHILL_PARSE_Unsigned(...) Unsigned, __VA_ARGS__
#define FOOTHILL_PARSE_Real(...) Real, __VA_ARGS__
#define FOOTHILL_PARSE_Bool(...) Bool, __VA_ARGS__
#define FOOTHILL_PARSE_Type(...) Type, __VA_ARGS__
#define FOOTHILL_PARSE_Text(...) Text, __VA_ARGS__
#define FOOTHILL_PARSE_Unsupported(...) Unsupported, __VA_ARGS__
#define FOOTHILL_PARSE_Ignored(...) Ignored, __VA_ARGS__

// Gives "macro(op, place, kind, name, ...)" for each parameter, with commas between. Each rescan
// takes one parameter, and there are more than kMaxParameters.
#define FOOTHILL_EACH_PARAMETER(macro, op, ...) \
  FOOTHILL_RESCAN(FOOTHILL_NEXT(macro, op, 0, __VA_ARGS__))
#define FOOTHILL_NEXT(macro, op, place, first, ...)       \
  FOOTHILL_CALL(macro, op, place, FOOTHILL_PARSE_##first) \
  __VA_OPT__(, FOOTHILL_AGAIN FOOTHILL_PARENTHESES(macro, op, place + 1, __VA_ARGS__))
#define FOOTHILL_AGAIN() FOOTHILL_NEXT
#define FOOTHILL_PARENTHESES ()
#define FOOTHILL_CALL(macro, ...) macro(__VA_ARGS__)
#define FOOTHILL_RESCAN(...) FOOTHILL_RESCAN_16(FOOTHILL_RESCAN_16(FOOTHILL_RESCAN_16(__VA_ARGS__)))
#define FOOTHILL_RESCAN_16(...) \
  FOOTHILL_RESCAN_4(FOOTHILL_RESCAN_4(FOOTHILL_RESCAN_4(FOOTHILL_RESCAN_4(__VA_ARGS__))))
#define FOOTHILL_RESCAN_4(...) \
  FOOTHILL_RESCAN_1(FOOTHILL_RESCAN_1(FOOTHILL_RESCAN_1(FOOTHILL_RESCAN_1(__VA_ARGS__))))
#define FOOTHILL_RESCAN_1(...) __VA_ARGS__

#define FOOTHILL_DESCRIBE(op, place, kind, name, ...) \
  ::foothill::parameters::kind::Describe(#name __VA_OPT__(, ) __VA_ARGS__)
#define FOOTHILL_C_PARAMETER(op, place, kind, name, ...) std::tuple_element_t<place, op##Types> name
#define FOOTHILL_PASS(op, place, kind, name, ...) ::foothill::parameters::kind::Pass(name)
#define FOOTHILL_GET(op, place, kind, name, ...) \
  ::foothill::parameters::kind::Get(plan, arguments[place])
#define FOOTHILL_PLANNER_PARAMETER(op, place, kind, name, ...) \
  [[maybe_unused]] ::foothill::parameters::kind::Planned name

#define FOOTHILL_DEFINE_OPERATOR(cpu_only, op, ...)                                             \
  using op##Types = decltype(::foothill::parameters::TypesOf(::op##GetWorkspaceSize));          \
  static ::foothill::Status op##Planner(                                                        \
      ::foothill::PlanBuilder& plan,                                                            \
      FOOTHILL_EACH_PARAMETER(FOOTHILL_PLANNER_PARAMETER, op, __VA_ARGS__));                    \
  constexpr ::foothill::Parameter k##op##Parameters[] = {                                       \
      FOOTHILL_EACH_PARAMETER(FOOTHILL_DESCRIBE, op, __VA_ARGS__)};                             \
  static_assert(std::size(k##op##Parameters) + 2 == std::tuple_size_v<op##Types>,               \
                "expected one for each parameter of the prototype, but for its last two");      \
  static_assert(std::size(k##op##Parameters) <= ::foothill::kMaxParameters);                    \
  constexpr ::foothill::OperatorDef k##op##Def = {                                              \
      #op, cpu_only, k##op##Parameters,                                                         \
      [](::foothill::PlanBuilder& plan, const ::foothill::Argument* arguments) {                \
        return op##Planner(plan, FOOTHILL_EACH_PARAMETER(FOOTHILL_GET, op, __VA_ARGS__));       \
      }};                                                                                       \
  static const ::foothill::Registration op##Registration(k##op##Def);                           \
  extern "C" ACL_FUNC_VISIBILITY aclnnStatus op##GetWorkspaceSize(                              \
      FOOTHILL_EACH_PARAMETER(FOOTHILL_C_PARAMETER, op, __VA_ARGS__), uint64_t* workspaceSize,  \
      aclOpExecutor** executor) {                                                               \
    const ::foothill::Word words[] = {FOOTHILL_EACH_PARAMETER(FOOTHILL_PASS, op, __VA_ARGS__)}; \
    return ::foothill::PlanOperator(k##op##Def, words, workspaceSize, executor);                \
  }                                                                                             \
  extern "C" ACL_FUNC_VISIBILITY aclnnStatus op(void* workspace, uint64_t workspaceSize,        \
                                                aclOpExecutor* executor, aclrtStream stream) {  \
    return ::foothill::LaunchOperator(k##op##Def, workspace, workspaceSize, executor, stream);  \
  }                                                                                             \
  static ::foothill::Status op##Planner(                                                        \
      [[maybe_unused]] ::foothill::PlanBuilder& plan,                                           \
      FOOTHILL_EACH_PARAMETER(FOOTHILL_PLANNER_PARAMETER, op, __VA_ARGS__))
// NOLINTEND(bugprone-macro-parentheses)
