#pragma once

#include <array>
#include <initializer_list>

#include "base/status.h"
#include "base/view.h"
#include "plan/builder.h"
#include "plan/parameter.h"
#include "plan/program.h"

// Complex numbers, which planners turn into pairs of real ones so that the back ends need not
// compute on them.
namespace foothill {

constexpr bool IsComplex(DType dtype) { return kComplexTypes.Contains(dtype); }
inline bool IsComplex(const View& view) { return IsComplex(view.dtype); }
inline bool IsComplex(const ScalarArgument& scalar) { return scalar.is_complex; }

template <class... Arguments>
bool AnyComplex(const Arguments&... arguments) {
  return (IsComplex(arguments) || ...);
}

// The dtype of each part. One that is not complex is its own.
constexpr DType PartTypeOf(DType dtype) {
  if (!IsComplex(dtype)) return dtype;
  return dtype == DType::kComplex64 ? DType::kFloat : DType::kDouble;
}

// COMPLEX128 for parts of DOUBLE, and otherwise COMPLEX64.
constexpr DType ComplexTypeOf(DType dtype) {
  return PartTypeOf(dtype) == DType::kDouble ? DType::kComplex128 : DType::kComplex64;
}

// A view that is not complex is its own real part, and has no imaginary one.
View RealPart(View view);
View ImaginaryPart(const View& view);

// Both parts of a complex view, along a further last axis. Its rank must be below kMaxRank.
View PairsOf(const View& view);

// Whether the views are complex and have one shape, to which PairsOf can add an axis. An operation
// that treats both parts alike may then take the pairs, and runs at the speed of a real one.
bool AllHavePairs(std::initializer_list<View> views);

// Stores opcode(a, b) in `out`, for an opcode on pairs. It takes each element whole, and is several
// times faster than a ComplexProgram, but only serves views of which AllComplex64 holds.
Status MapPairs(PlanBuilder& plan, Opcode opcode, const View& a, const View& b, const View& out);

template <class... Views>
bool AllComplex64(const Views&... views) {
  return ((views.dtype == DType::kComplex64) && ...);
}

// Copies between views of one shape and any dtypes, as Cast does.
Status AddConversion(PlanBuilder& plan, const View& from, const View& to);

// A complex value of a program.
struct Complex {
  Value real;
  Value imaginary;
  DType part_type;       // FLOAT or DOUBLE
  bool is_real = false;  // whether the imaginary part is known to be 0, and so is never multiplied
};

Complex operator+(const Complex& a, const Complex& b);
Complex operator-(const Complex& a, const Complex& b);
Complex operator-(const Complex& z);
Complex Conjugate(const Complex& z);
Complex operator*(const Complex& a, const Complex& b);
Value operator==(const Complex& a, const Complex& b);

// These neither overflow nor underflow unless their result does. A quotient of DOUBLE parts takes
// 33 of a program's instructions, and the others up to 25. complex_functions.h has more functions.
Complex operator/(const Complex& a, const Complex& b);
Value Abs(const Complex& z);
Complex Sign(const Complex& z);  // z / |z|, or 0
Complex Sqrt(const Complex& z);

// A Program whose result is complex:
//
//   ComplexProgram p({self, other}, out);
//   return p.Map(plan, p.Load(self) * p.Load(other));
class ComplexProgram {
 public:
  // A tensor or a scalar, which need not be complex.
  struct Operand {
    // NOLINTBEGIN(google-explicit-constructor): formulas take either
    Operand(const View& its_view) : view(&its_view) {}
    Operand(const ScalarArgument& its_scalar) : scalar(&its_scalar) {}
    // NOLINTEND(google-explicit-constructor)

    const View* view = nullptr;
    const ScalarArgument* scalar = nullptr;
  };

  // The operands are promoted as in PyTorch, and then made complex. If all the tensors hold
  // integers, the result has the precision of `out`.
  ComplexProgram(std::initializer_list<Operand> operands, const View& out);

  Complex Load(const Operand& operand);
  Complex Constant(const Scalar& real);

  // These store in `out`, with the checks of PlanBuilder::Map. It must be complex for a Complex.
  Status Map(PlanBuilder& plan, const Complex& value);
  Status Map(PlanBuilder& plan, const Value& value);

  const Program& program() const { return program_; }

 private:
  ComplexProgram(std::initializer_list<Operand> operands, const View& out, DType part_type);

  Value LoadPart(const View& part);

  const View& out_;
  const char* cause_ = "the result";  // the first complex operand, for messages
  DType compute_type_;
  Program program_;
  size_t part_count_ = 0;
  std::array<View, Bytecode::kMaxInputs + 1> parts_;  // the program refuses to load the last
};

}  // namespace foothill
