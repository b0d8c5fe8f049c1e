#pragma once

#include <initializer_list>

#include "ops/elementwise/elementwise.h"

namespace foothill {

inline bool IsComplex(const ComplexProgram::Operand& operand) {
  return operand.view != nullptr ? IsComplex(*operand.view) : IsComplex(*operand.scalar);
}

}  // namespace foothill

// Two operands, of which one may be a scalar, so that one planner serves all forms of an operator.
namespace foothill::elementwise {

inline constexpr DTypeSet kBitwiseTypes = kIntegerTypes | DTypeSet{DType::kBool};

using Operand = ComplexProgram::Operand;

// The promoted dtype, as ResultType and ResultFor give it.
DType ResultOfPair(const Operand& a, const Operand& b, const View& out);

// Refuses two BOOL operands, for an operator that needs numbers.
Status CheckNotBothBool(DType result, const Operand& a, const Operand& b);

// A scalar is held as a constant.
Value LoadOperand(Program& program, const Operand& operand);

// The scalar as the dtype holds it: rounded, or wrapped around.
Scalar ConvertedTo(DType dtype, const Scalar& scalar);

// out = opcode(a, b), where each operand is first converted to the dtype `result`. That matters
// where a small change of an operand can change the result a lot.
Status MapConverted(PlanBuilder& plan, DType result, Opcode opcode, const Operand& a,
                    const Operand& b, const View& out,
                    std::initializer_list<Scalar> constants = {});

// A temporary with the shape that the views broadcast to.
Status AddBroadcastTemporary(PlanBuilder& plan, DType dtype, const View& a, const View& b,
                             View* temporary);

}  // namespace foothill::elementwise
