#include "plan/program.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "plan/promotion.h"

namespace foothill {
namespace {

bool IsValueType(DType type) {
  return type == DType::kBool || type == DType::kComplex64 || type == ComputeTypeOf(type);
}

bool Takes(Domain domain, DType type) {
  if (type == DType::kBool) return domain == Domain::kTruth;
  if (type == DType::kComplex64 || domain == Domain::kPair)
    return type == DType::kComplex64 && domain == Domain::kPair;
  return Holds(domain, kRealTypes.Contains(type),
               type == DType::kDouble || type == DType::kInt64 ? 8 : 4);
}

Constant ConstantOf(const Scalar& scalar, DType type) {
  if (!kRealTypes.Contains(type)) return {.integer = scalar.integer};
  // The payload of a NaN might be rounded away when a 16-bit result is stored.
  return {.real = std::isnan(scalar.real) ? kNaN : scalar.real};
}

Status Mistake(const char* what) {
  return Error(ACL_ERROR_INTERNAL_ERROR, "the planner's program ", what,
               ", which is a fault in Foothill");
}

}  // namespace

Value Value::Folded(Opcode opcode, std::initializer_list<Value> inputs,
                    std::initializer_list<Scalar> constants) {
  const Value unknown(nullptr, kUnknown);
  const auto is_known = [](const Value& input) { return input.index_ != kUnknown; };
  const OpcodeInfo info = InfoOf(opcode);
  if (std::ssize(inputs) != info.inputs || std::ssize(constants) != info.constants ||
      !std::ranges::all_of(inputs, is_known))
    return unknown;
  // x y + z
  const auto mul_add = [](const Scalar& x, const Scalar& y, const Scalar& z) {
    return Scalar{std::max({x.kind, y.kind, z.kind}),
                  static_cast<int64_t>(static_cast<uint64_t>(x.integer) * y.integer + z.integer),
                  x.real * y.real + z.real};
  };
  const Scalar& a = inputs.begin()->constant_;
  const Scalar& b = std::prev(inputs.end())->constant_;
  if (opcode == Opcode::kAdd) return mul_add(b, *constants.begin(), a);
  if (opcode == Opcode::kMul) return mul_add(a, b, kNoShift);
  if (opcode == Opcode::kAffine) return mul_add(a, *constants.begin(), *std::prev(constants.end()));
  return opcode == Opcode::kDiv ? Value(a.real / b.real) : unknown;
}

Program::Program(DType result) : Program(result, ComputeTypeOf(result)) {}

Value Program::Fail(const char* mistake) {
  if (mistake_ == nullptr) mistake_ = mistake;
  return 0;
}

Value Program::Append(Opcode opcode, DType type, std::array<uint8_t, kMaxOpcodeInputs> inputs,
                      std::span<const Scalar> constants, bool is_truth) {
  if (code_.size == Bytecode::kMaxInstructions) return Fail("has too many instructions");
  const auto equals = [type](Constant held, const Scalar& scalar) {
    return std::bit_cast<int64_t>(held) == std::bit_cast<int64_t>(ConstantOf(scalar, type));
  };
  const std::span held(code_.constants.data(), constant_count_);
  const size_t first =
      std::search(held.begin(), held.end(), constants.begin(), constants.end(), equals) -
      held.begin();
  if (first + constants.size() > Bytecode::kMaxConstants) return Fail("has too many constants");
  if (first == constant_count_) {
    for (const Scalar& scalar : constants)
      code_.constants[constant_count_++] = ConstantOf(scalar, type);
  }
  const auto dtype = static_cast<uint8_t>(type);
  code_.instructions[code_.size] = {opcode, dtype, dtype, 0, inputs, static_cast<uint8_t>(first)};
  if (is_truth || type == DType::kBool) truths_ |= uint64_t{1} << code_.size;
  return {this, code_.size++};
}

Value Program::Load(const View& input, DType type) {
  if (input_count_ == Bytecode::kMaxInputs) return Fail("has too many inputs");
  if (!IsValueType(type)) return Fail("loads a type that no value has");
  inputs_[input_count_] = &input;
  return Append(Opcode::kLoad, type, {static_cast<uint8_t>(input_count_++)}, {}, false);
}

Value Convert(const Value& value, DType type) {
  Program* const program = value.program_;
  if (program == nullptr || program->TypeOf(value.index_) == type) return value;
  if (!IsValueType(type)) return program->Fail("converts to a type that no value has");
  // Loading a mask again, in the new type, saves an instruction. It may leave a single one.
  const Instruction& source = program->code_.instructions[value.index_];
  if (source.opcode == Opcode::kLoad && source.type() == DType::kBool &&
      program->inputs_[source.inputs[0]]->dtype == DType::kBool) {
    return program->Append(Opcode::kLoad, type, source.inputs, {}, true);
  }
  const Value result = program->Append(Opcode::kConvert, type, {static_cast<uint8_t>(value.index_)},
                                       {}, program->IsTruth(value));
  if (result.program_ == nullptr) return result;
  program->code_.instructions[result.index_].input_dtype =
      static_cast<uint8_t>(program->TypeOf(value.index_));
  return result;
}

int Program::Place(const Value& value, DType type) {
  if (value.program_ == nullptr) {
    Scalar constant = value.constant_;
    if (constant.kind == Scalar::Kind::kReal && !kRealTypes.Contains(type)) {
      const bool is_integer =
          constant.real == std::trunc(constant.real) && std::fabs(constant.real) < 0x1p63;
      if (!is_integer) return Fail("gives an integer instruction a fraction").index_;
      constant.integer = static_cast<int64_t>(constant.real);
    }
    return Append(Opcode::kConstant, type, {}, {&constant, 1}, false).index_;
  }
  if (value.program_ != this) return Fail("uses a value of another program").index_;
  if (TypeOf(value.index_) == type) return value.index_;
  return (IsTruth(value) ? Convert(value, type) : Fail("mixes types without a Convert")).index_;
}

// The type of the first number. Among truth values alone, logic keeps the first one's, and
// arithmetic has the compute type.
DType Program::CommonType(Opcode opcode, std::initializer_list<Value> inputs) const {
  const Value* truth = nullptr;
  for (const Value& input : inputs) {
    if (input.program_ != this) continue;
    if (!IsTruth(input)) return TypeOf(input.index_);
    if (truth == nullptr) truth = &input;
  }
  const DType type = TypeOf(truth->index_);
  const bool equates = opcode == Opcode::kEqual || opcode == Opcode::kNotEqual;
  const bool is_logic =
      InfoOf(opcode).domain == Domain::kTruth || (equates && type != DType::kBool);
  return is_logic ? type : compute_type_;
}

Value Apply(Opcode opcode, std::initializer_list<Value> inputs,
            std::initializer_list<Scalar> constants) {
  const auto* const variable = std::find_if(
      inputs.begin(), inputs.end(), [](const Value& input) { return input.program_ != nullptr; });
  if (variable == inputs.end()) return Value::Folded(opcode, inputs, constants);
  Program& program = *variable->program_;
  const OpcodeInfo info = InfoOf(opcode);
  if (std::ssize(inputs) != info.inputs || std::ssize(constants) != info.constants) {
    return program.Fail("gives an opcode the wrong number of inputs or constants");
  }
  const auto is_unknown = [](const Value& input) { return input.index_ == Value::kUnknown; };
  if (std::ranges::any_of(inputs, is_unknown))
    return program.Fail("applies a function other than + - * / to constants alone");
  const DType type = program.CommonType(opcode, inputs);
  if (info.domain == Domain::kTruth && type != DType::kBool) {
    const auto is_truth = [&](const Value& input) { return program.IsTruth(input); };
    if (!std::all_of(inputs.begin(), inputs.end(), is_truth))
      return program.Fail("applies logic to a number");
    // A comparison leaves its 1 or 0 in the type of its inputs, where Where wants it.
    const Value& first = *inputs.begin();
    if (opcode == Opcode::kLogicalNot) return first == 0;
    if (opcode == Opcode::kLogicalXor) return first != *std::prev(inputs.end());
    opcode = opcode == Opcode::kLogicalAnd ? Opcode::kMul : Opcode::kMaximum;
  }
  if (opcode == Opcode::kWhere && !program.IsTruth(*inputs.begin()))
    return program.Fail("has a condition that is no truth value");
  if (!Takes(InfoOf(opcode).domain, type))
    return program.Fail("gives an opcode a type that it lacks");
  std::array<uint8_t, kMaxOpcodeInputs> places{};
  auto* place = places.begin();
  for (const Value& input : inputs) *place++ = program.Place(input, type);
  return program.Append(opcode, type, places, constants,
                        info.domain == Domain::kTruth || IsComparison(opcode));
}

DType Program::DTypeOf(const Value& value) const { return IsTruth(value) ? DType::kBool : result_; }

bool Program::Wraps(const Value& value) const {
  return value.program_ == this && !IsTruth(value) && !kRealTypes.Contains(result_) &&
         TypeOf(value.index_) != result_;
}

Status Program::Compile(std::span<const Value> outputs, Bytecode* code,
                        std::vector<View>* inputs) const {
  if (mistake_ != nullptr) return Mistake(mistake_);
  if (outputs.empty() || outputs.size() > Bytecode::kMaxOutputs)
    return Mistake("has no output or too many");
  // For each instruction, the last one that reads its result. 0 means that none does.
  std::array<uint8_t, Bytecode::kMaxInstructions> last_use{};
  for (const Value& output : outputs) {
    if (output.program_ != this) return Mistake("has an output that depends on none of its inputs");
    last_use[output.index_] = Bytecode::kMaxInstructions;
  }
  for (int i = code_.size - 1; i >= 0; --i) {
    const Instruction& instruction = code_.instructions[i];
    for (int k = InfoOf(instruction.opcode).inputs - 1; k >= 0 && last_use[i] != 0; --k) {
      uint8_t& use = last_use[instruction.inputs[k]];
      use = std::max<uint8_t>(use, i);
    }
  }

  int loads = 0;
  for (int i = 0; i < code_.size; ++i)
    loads += code_.instructions[i].opcode == Opcode::kLoad && last_use[i] != 0 ? 1 : 0;
  if (loads > Bytecode::kMaxInputs) return Mistake("has too many inputs");

  std::array<uint8_t, Bytecode::kMaxInstructions> places;  // in the compiled code
  uint64_t emitted = 0;                                    // a bit for each instruction
  uint64_t taken = 0;                                      // and for each register
  inputs->reserve(input_count_);
  const auto emit = [&](int i) __attribute__((always_inline))->Instruction& {
    if ((emitted >> i & 1) != 0) return code->instructions[places[i]];
    emitted |= uint64_t{1} << i;
    places[i] = code->size++;
    Instruction& instruction = code->instructions[places[i]] = code_.instructions[i];
    instruction.result = std::countr_one(taken);
    taken |= uint64_t{1} << instruction.result;
    code->register_count = std::max<uint8_t>(code->register_count, instruction.result + 1);
    if (instruction.opcode == Opcode::kLoad) {
      code->input_dtypes[inputs->size()] = instruction.result_dtype;
      inputs->push_back(*inputs_[std::exchange(instruction.inputs[0], inputs->size())]);
    }
    return instruction;
  };
  // A load waits for its first use.
  for (int i = 0; i < code_.size; ++i) {
    const Instruction& source = code_.instructions[i];
    if (last_use[i] == 0 || source.opcode == Opcode::kLoad) continue;
    const int count = InfoOf(source.opcode).inputs;
    std::array<uint8_t, kMaxOpcodeInputs> registers{};
    for (int k = 0; k < count; ++k) registers[k] = emit(source.inputs[k]).result;
    emit(i).inputs = registers;
    for (int k = 0; k < count; ++k) {
      if (last_use[source.inputs[k]] == i) taken &= ~(uint64_t{1} << registers[k]);
    }
  }
  for (const Value& output : outputs) {
    emit(output.index_);
    code->outputs[code->output_count++] = places[output.index_];
  }
  if (code->register_count > Bytecode::kMaxRegisters)
    return Mistake("keeps too many values at once");
  std::copy_n(code_.constants.begin(), constant_count_, code->constants.begin());
  const Opcode last = code->last().opcode;
  code->is_single = outputs.size() == 1 && last < Opcode::kLoad &&
                    code->size == inputs->size() + 1 && InfoOf(last).inputs == std::ssize(*inputs);
  return {};
}

}  // namespace foothill
