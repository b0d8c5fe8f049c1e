#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>

#include "api/operator.h"
#include "plan/complex.h"

// What the planners of the elementwise operators share.
namespace foothill::elementwise {

// As RealResultType and ResultType, for tensors whose promoted dtype is `tensors`. Where integers
// give a floating-point result, PyTorch uses its default dtype, and a DOUBLE `out` tells that it is
// DOUBLE.
DType RealResultFor(const View& out, DType tensors);
DType ResultFor(const View& out, DType tensors, const Scalar& scalar);

// out = opcode(self), where the result is floating-point whatever self is.
Status MapToReal(PlanBuilder& plan, Opcode opcode, const View& self, const View& out,
                 std::initializer_list<Scalar> constants = {});

// The same where the result has the dtype `result`, and is computed in its ComputeTypeOf.
Status MapTo(PlanBuilder& plan, DType result, Opcode opcode, const View& self, const View& out,
             std::initializer_list<Scalar> constants = {});

// out = formula(self), for a formula that takes a Complex and gives one or a Value.
template <class Result>
Status MapComplex(PlanBuilder& plan, Result (*formula)(const Complex&), const View& self,
                  const View& out) {
  ComplexProgram p({self}, out);
  return p.Map(plan, formula(p.Load(self)));
}

// For a result that is the same whatever self holds. `out` must have the shape of self.
Status FillLike(PlanBuilder& plan, const View& self, const Scalar& value, const View& out);

// The least and the greatest value of BOOL or an integer dtype.
std::pair<int64_t, int64_t> RangeOf(DType dtype);

// Gives the input's elements as they are in `dtype`, by way of a temporary if that may change them.
Status ConvertInput(PlanBuilder& plan, DType dtype, View* input);

// Gives the scalar as it is in an integer or floating-point dtype, or refuses one beyond its range.
// As in PyTorch, an integer from -255 to -1 wraps around in UINT8.
Status ConvertScalar(DType dtype, ScalarArgument* scalar);

}  // namespace foothill::elementwise
