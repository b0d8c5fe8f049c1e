#pragma once

#include <array>
#include <initializer_list>
#include <optional>

#include "api/catalog.h"
#include "base/scalar.h"
#include "plan/checks.h"
#include "plan/promotion.h"

// What the planners of the elementwise operators share. One planner serves an operator's plain and
// in-place forms.
namespace foothill::elementwise {

inline constexpr DTypeSet kArithmeticTypes = kRealTypes | kIntegerTypes;

struct ScalarParameter {
  const char* name;
  const aclScalar* scalar;
  bool optional = false;
};

struct NamedScalar : Scalar {
  const char* name = nullptr;  // unless it was left out
};

struct Operands {
  const View& self;   // the first tensor
  const View& other;  // the second input, or else the first again
  const View& out;
  std::array<NamedScalar, 3> scalars;
};

using PlanFunction = Status (*)(Plan& plan, const Operands& operands);

// Phase one of an operator that writes one of its tensors.
aclnnStatus Elementwise(const char* name, std::initializer_list<Parameter> tensors,
                        std::initializer_list<ScalarParameter> scalars, uint64_t* workspace_size,
                        aclOpExecutor** executor, PlanFunction planner);

// FLOAT, DOUBLE, INT32 or INT64: the first that holds the dtype and is of its kind.
DType ComputeTypeOf(DType dtype);

// The same for a functor that holds these scalars. A floating-point result is computed in DOUBLE if
// one of them would overflow or underflow as a float.
DType ComputeTypeOf(DType dtype, std::initializer_list<double> scalars);

// Adds the steps that store a functor's result, whose dtype is `result`, in `out`. The inputs must
// broadcast to exactly its shape. `compute_type` defaults to the result's compute type.
Status AddMap(Plan& plan, const Map::Functor& functor, DType result, const View& input,
              const View* second, const View& out, std::optional<DType> compute_type = {});

// The same for a function of `self` alone, whose result is a floating-point number.
Status AddRealMap(Plan& plan, const Map::Functor& functor, const Operands& operands,
                  std::initializer_list<double> scalars = {});

// Gives the input's elements as they are in `dtype`, by way of a temporary if that may change them.
Status ConvertInput(Plan& plan, DType dtype, View* input);

// Gives the scalar as it is in an integer or floating-point dtype, or refuses one beyond its range.
Status ConvertScalar(DType dtype, NamedScalar* scalar);

}  // namespace foothill::elementwise

// Both phases of an operator that takes only self and out, or only selfRef.
#define FOOTHILL_UNARY(name, dtypes, ...)                                                    \
  aclnnStatus name##GetWorkspaceSize(const aclTensor* self, aclTensor* out,                  \
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {    \
    return Elementwise(#name, {In("self", self, dtypes), Out("out", out, kNumberTypes)}, {}, \
                       workspaceSize, executor, __VA_ARGS__);                                \
  }                                                                                          \
  FOOTHILL_OPERATOR(name, dtypes)

#define FOOTHILL_INPLACE_UNARY(name, dtypes, ...)                                               \
  aclnnStatus name##GetWorkspaceSize(aclTensor* selfRef, uint64_t* workspaceSize,               \
                                     aclOpExecutor** executor) {                                \
    return Elementwise(#name, {InOut("selfRef", selfRef, dtypes)}, {}, workspaceSize, executor, \
                       __VA_ARGS__);                                                            \
  }                                                                                             \
  FOOTHILL_OPERATOR(name, dtypes)
