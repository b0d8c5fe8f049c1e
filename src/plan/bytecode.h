#pragma once

#include <array>
#include <cstdint>

#include "base/dtype.h"
#include "math/opcodes.h"

namespace foothill {

// result = opcode(inputs...), on registers. A kLoad reads the step's input number inputs[0], and
// converts it as a Copy does.
struct Instruction {
  Opcode opcode;
  uint8_t result_dtype;  // FLOAT, DOUBLE, INT32, INT64 or BOOL, or COMPLEX64 for pairs
  uint8_t input_dtype;   // the same, unless it is a kConvert
  uint8_t result;        // never one of the inputs
  std::array<uint8_t, kMaxOpcodeInputs> inputs;
  uint8_t first_constant;

  constexpr DType type() const { return static_cast<DType>(result_dtype); }
  constexpr DType input_type() const { return static_cast<DType>(input_dtype); }
};

// A Program as the back ends run it: straight-line code, after which each output of the step is
// stored from a register.
struct Bytecode {
  static constexpr int kMaxInputs = 8;
  static constexpr int kMaxOutputs = 4;
  static constexpr int kMaxInstructions = 64;
  static constexpr int kMaxConstants = 32;  // of which instructions share equal runs
  static constexpr int kMaxRegisters = 16;

  // Leaves the arrays as they are, since clearing them would slow small calls.
  Bytecode() {}  // NOLINT(modernize-use-equals-default)

  constexpr const Instruction& last() const { return instructions[size - 1]; }
  constexpr const Constant* ConstantsOf(const Instruction& instruction) const {
    return constants.data() + instruction.first_constant;
  }
  constexpr DType InputType(int input) const { return static_cast<DType>(input_dtypes[input]); }
  // The instruction whose result an output gets.
  constexpr const Instruction& SourceOf(int output) const { return instructions[outputs[output]]; }
  // Whether the code only loads its one input.
  constexpr bool IsLoad() const { return size == 1 && last().opcode == Opcode::kLoad; }

  uint8_t size = 0;
  uint8_t register_count = 0;
  uint8_t output_count = 0;
  // Whether the code applies one opcode to the step's inputs, in their order, and stores the
  // result. A back end may have a fused loop for that.
  bool is_single = false;
  std::array<uint8_t, kMaxInputs> input_dtypes;
  std::array<uint8_t, kMaxOutputs> outputs;
  std::array<Instruction, kMaxInstructions> instructions;
  std::array<Constant, kMaxConstants> constants;
};

}  // namespace foothill
