#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "base/scalar.h"
#include "base/status.h"
#include "base/view.h"
#include "plan/bytecode.h"

namespace foothill {

class Program;

// One element of a program's input or of an intermediate result, or else a constant, which takes
// the type of the values that it meets. The operators append instructions to the program. They
// round as C++'s do, and are never reordered or fused. On constants alone, + - * and / are done at
// once, in double and in int64_t, and any other function is a mistake.
class Value {
 public:
  // NOLINTBEGIN(google-explicit-constructor): formulas mix values and constants
  Value(const Scalar& constant) : constant_(constant) {}
  Value(double constant) : Value(Scalar::Real(constant)) {}
  Value(int64_t constant) : Value(Scalar::Integer(constant)) {}
  Value(int constant) : Value(Scalar::Integer(constant)) {}
  // NOLINTEND(google-explicit-constructor)

 private:
  friend class Program;
  friend Value Apply(Opcode opcode, std::initializer_list<Value> inputs,
                     std::initializer_list<Scalar> constants);
  friend Value Convert(const Value& value, DType type);

  static constexpr int kUnknown = -1;  // the index of a constant that could not be computed

  static Value Folded(Opcode opcode, std::initializer_list<Value> inputs,
                      std::initializer_list<Scalar> constants);
  Value(Program* program, int index) : program_(program), index_(index) {}

  Program* program_ = nullptr;  // null for a constant
  int index_ = 0;
  Scalar constant_;
};

// Appends an opcode of math/opcodes.h. The inputs that are no constants have one type, except that
// a truth value is converted to the type of the others. A constant that meets an integer must have
// an integer value.
Value Apply(Opcode opcode, std::initializer_list<Value> inputs,
            std::initializer_list<Scalar> constants = {});

// Converts as a Copy step does, to FLOAT, DOUBLE, INT32, INT64 or BOOL.
Value Convert(const Value& value, DType type);

// The shift of Opcode::kAffine that changes nothing, not even the sign of zero.
inline constexpr Scalar kNoShift = {Scalar::Kind::kInteger, 0, -0.0};

inline Value operator+(const Value& a, const Value& b) {
  return Apply(Opcode::kAdd, {a, b}, {Scalar::Integer(1)});
}
inline Value operator-(const Value& a, const Value& b) {
  return Apply(Opcode::kAdd, {a, b}, {Scalar::Integer(-1)});
}
inline Value operator-(const Value& a) {
  return Apply(Opcode::kAffine, {a}, {Scalar::Integer(-1), kNoShift});
}
inline Value operator*(const Value& a, const Value& b) { return Apply(Opcode::kMul, {a, b}); }
inline Value operator/(const Value& a, const Value& b) { return Apply(Opcode::kDiv, {a, b}); }

inline Value Abs(const Value& a) { return Apply(Opcode::kAbs, {a}); }
inline Value Sqrt(const Value& a) { return Apply(Opcode::kSqrt, {a}); }
inline Value Floor(const Value& a) { return Apply(Opcode::kFloor, {a}); }
inline Value Ceil(const Value& a) { return Apply(Opcode::kCeil, {a}); }
inline Value Minimum(const Value& a, const Value& b) { return Apply(Opcode::kMinimum, {a, b}); }
inline Value Maximum(const Value& a, const Value& b) { return Apply(Opcode::kMaximum, {a, b}); }
inline Value Exponent(const Value& a) { return Apply(Opcode::kExponent, {a}); }
inline Value Ldexp(const Value& a, const Value& n) { return Apply(Opcode::kLdexp, {a, n}); }

// These are one instruction each, and so faster than the same formulas written out.
inline Value Addcmul(const Value& a, const Value& b, const Value& c, const Scalar& scale,
                     const Scalar& scale_of_a = Scalar::Integer(1)) {
  return Apply(Opcode::kAddcmul, {a, b, c}, {scale, scale_of_a});
}
inline Value Addcdiv(const Value& a, const Value& b, const Value& c, const Scalar& scale) {
  return Apply(Opcode::kAddcdiv, {a, b, c}, {scale});
}
inline Value Lerp(const Value& start, const Value& end, const Scalar& weight) {
  return Apply(Opcode::kLerp, {start, end}, {weight});
}

// These give truth values, which !, & and | also take.
inline Value operator==(const Value& a, const Value& b) { return Apply(Opcode::kEqual, {a, b}); }
inline Value operator!=(const Value& a, const Value& b) { return Apply(Opcode::kNotEqual, {a, b}); }
inline Value operator<(const Value& a, const Value& b) { return Apply(Opcode::kLess, {a, b}); }
inline Value operator<=(const Value& a, const Value& b) {
  return Apply(Opcode::kLessEqual, {a, b});
}
inline Value operator>(const Value& a, const Value& b) { return b < a; }
inline Value operator>=(const Value& a, const Value& b) { return b <= a; }
inline Value operator!(const Value& a) { return Apply(Opcode::kLogicalNot, {a}); }
inline Value operator&(const Value& a, const Value& b) {
  return Apply(Opcode::kLogicalAnd, {a, b});
}
inline Value operator|(const Value& a, const Value& b) { return Apply(Opcode::kLogicalOr, {a, b}); }

// Both sides are computed, so the one that is not chosen may be anything.
inline Value Where(const Value& condition, const Value& a, const Value& b) {
  return Apply(Opcode::kWhere, {condition, a, b});
}

// An elementwise formula, which a planner writes and hands to PlanBuilder::Map or Reduce. It has
// the limits of a Bytecode, and allocates nothing. Its mistakes surface when it is compiled.
class Program {
 public:
  // `result` is the dtype of the formula's result under PyTorch's promotion. Loads give values of
  // its ComputeTypeOf, unless another compute type is named.
  explicit Program(DType result);
  Program(DType result, DType compute_type) : result_(result), compute_type_(compute_type) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  // The inputs broadcast against each other. The program refers to the view, and has no copy.
  Value Load(const View& input) { return Load(input, compute_type_); }
  Value Load(const View& input, DType type);
  Value Load(View&& input) = delete;
  Value Load(View&& input, DType type) = delete;
  // A constant as a value of the compute type, which may be an output or the input of any function.
  Value Hold(const Value& constant) { return {this, Place(constant, compute_type_)}; }

  // BOOL for a truth value, and otherwise the dtype of the result.
  DType DTypeOf(const Value& value) const;
  // Whether the result is an integer or BOOL that is narrower than the value, and so must wrap.
  bool Wraps(const Value& value) const;
  DType TypeOf(const Value& value) const {
    return value.program_ == this ? TypeOf(value.index_) : compute_type_;
  }

  // Leaves out what no output needs, and gives each value a register. The inputs are listed in the
  // order of their first use. It refuses a program that its planner has got wrong.
  Status Compile(std::span<const Value> outputs, Bytecode* code, std::vector<View>* inputs) const;

 private:
  friend Value Apply(Opcode opcode, std::initializer_list<Value> inputs,
                     std::initializer_list<Scalar> constants);
  friend Value Convert(const Value& value, DType type);

  DType TypeOf(int index) const { return code_.instructions[index].type(); }
  bool IsTruth(const Value& value) const {
    return value.program_ != nullptr && (truths_ >> value.index_ & 1) != 0;
  }
  DType CommonType(Opcode opcode, std::initializer_list<Value> inputs) const;
  // The instruction that gives the value in this type.
  int Place(const Value& value, DType type);
  Value Append(Opcode opcode, DType type, std::array<uint8_t, kMaxOpcodeInputs> inputs,
               std::span<const Scalar> constants, bool is_truth);
  Value Fail(const char* mistake);

  DType result_;
  DType compute_type_;
  const char* mistake_ = nullptr;
  uint64_t truths_ = 0;  // a bit for each instruction whose result is 1 or 0
  size_t input_count_ = 0;
  size_t constant_count_ = 0;
  std::array<const View*, Bytecode::kMaxInputs> inputs_;
  Bytecode code_;  // whose instructions name their inputs by place, and not yet by register
};

}  // namespace foothill
