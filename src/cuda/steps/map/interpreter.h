#pragma once

#include <algorithm>
#include <cstdint>

#include "cuda/device/operands.h"
#include "math/functors.h"
#include "plan/bytecode.h"

// Interprets any program, for a few elements in each thread. Values live in shared memory, since an
// array that is indexed as the kernel runs would land in local memory. A value has the bits that an
// element of its type has in memory.
namespace foothill::cuda {

// A block's values. No thread touches another's.
inline constexpr int kValuesPerThread = Bytecode::kMaxRegisters;
using SharedValues = uint64_t[kValuesPerThread * kBlockThreads];

// Applies the functor to as many inputs as it has, of which input(k) gives one.
template <Opcode kOpcode, math::Precision kPrecision, class Input>
FOOTHILL_DEVICE auto ApplyFunctor(const math::Functor<kOpcode>& functor, const Input& input) {
  constexpr OpcodeInfo kInfo = math::kInfo<kOpcode>;
  if constexpr (kInfo.domain == Domain::kTruth && kInfo.inputs == 1) {
    return functor.Apply(input(0));
  } else if constexpr (kInfo.domain == Domain::kTruth) {
    return functor.Apply(input(0), input(1));
  } else if constexpr (kInfo.inputs == 1) {
    return functor.template Apply<kPrecision>(input(0));
  } else if constexpr (kInfo.inputs == 2) {
    return functor.template Apply<kPrecision>(input(0), input(1));
  } else {
    return functor.template Apply<kPrecision>(input(0), input(1), input(2));
  }
}

// V is a ScalarPack or a Flag. No program holds an opcode with a type that it lacks.
template <Opcode kOpcode, class V>
FOOTHILL_DEVICE V ApplyOpcode(const Constant* constants, V x, V y, V z) {
  constexpr bool kIsFlag = std::is_same_v<V, math::Flag>;
  if constexpr (kIsFlag ? math::kInfo<kOpcode>.domain == Domain::kTruth
                        : math::kTakes<kOpcode, decltype(x.value)>) {
    return ApplyFunctor<kOpcode, math::Precision::kFull>(math::MakeFunctor<kOpcode>(constants),
                                                         [&](int k) {
                                                           return k == 0 ? x : k == 1 ? y : z;
                                                         });
  } else {
    return x;
  }
}

template <class V>
__device__ __attribute__((noinline)) V ApplyAny(Opcode opcode, const Constant* constants, V x, V y,
                                                V z) {
  switch (opcode) {
#define FOOTHILL_CASE(name, ...) \
  case Opcode::k##name:          \
    return ApplyOpcode<Opcode::k##name>(constants, x, y, z);
    FOOTHILL_OPCODES(FOOTHILL_CASE)
#undef FOOTHILL_CASE
    default:
      return x;
  }
}

// INT32 is computed in 64 bits, of which the next instruction reads the low half.
FOOTHILL_DEVICE uint64_t Execute(const Instruction& instruction, const Constant* constants,
                                 uint64_t x, uint64_t y, uint64_t z) {
  const DType type = instruction.type();
  const Opcode opcode = instruction.opcode;
  if (opcode == Opcode::kConvert) return ConvertBits(x, instruction.input_type(), type);
  if (type == DType::kBool)
    return ApplyAny<math::Flag>(opcode, constants, {x != 0}, {y != 0}, {z != 0}).value ? 1 : 0;
  const auto apply = [&](auto zero) {
    using T = decltype(zero);
    return ApplyAny<ScalarPack<T>>(opcode, constants, NumberFrom<T>(x, type),
                                   NumberFrom<T>(y, type), NumberFrom<T>(z, type))
        .value;
  };
  if (type == DType::kFloat) return BitCast<uint32_t>(apply(float{}));
  return type == DType::kDouble ? BitCast<uint64_t>(apply(double{})) : apply(int64_t{});
}

// A step's program, with its operands numbered as in Offsets.
class Interpreter {
 public:
  static constexpr int kMostItems = 4;

  Interpreter(const Job& job, const Bytecode& code)
      : code_(code),
        items_(std::min(kMostItems, kValuesPerThread / code.register_count)),
        first_input_(static_cast<int>(job.step.outputs.size())) {
    for (int k = 0; k < job.OperandCount(); ++k) operands_[k] = OperandAt(job, k);
  }

  // The most elements that a thread can take at once.
  constexpr int items() const { return items_; }
  constexpr const Operand& operand(int index) const { return operands_[index]; }
  constexpr const Bytecode& code() const { return code_; }

  // Runs the program on `count` items, of which locate(item, operand) gives the offsets.
  template <class Locate>
  FOOTHILL_DEVICE void Run(SharedValues& values, int count, const Locate& locate) const {
    for (int i = 0; i < code_.size; ++i) {
      const Instruction& instruction = code_.instructions[i];
      if (instruction.opcode == Opcode::kLoad) {
        LoadItems(values, instruction, count, locate);
        continue;
      }
      const Constant* const constants = code_.ConstantsOf(instruction);
      for (int item = 0; item < count; ++item) {
        const auto input = [&](int k) { return At(values, instruction.inputs[k], item); };
        At(values, instruction.result, item) =
            instruction.opcode == Opcode::kConstant
                ? Encode(*constants, instruction.type())
                : Execute(instruction, constants, input(0), input(1), input(2));
      }
    }
  }

  FOOTHILL_DEVICE uint64_t Result(SharedValues& values, int output, int item) const {
    return At(values, code_.SourceOf(output).result, item);
  }

 private:
  FOOTHILL_DEVICE uint64_t& At(SharedValues& values, int number, int item) const {
    return values[(number * items_ + item) * kBlockThreads + threadIdx.x];
  }

  FOOTHILL_DEVICE static uint64_t Encode(Constant constant, DType type) {
    if (type == DType::kFloat) return BitCast<uint32_t>(static_cast<float>(constant.real));
    return BitCast<uint64_t>(constant);
  }

  // All the loads are in flight before the first is used.
  template <class Locate>
  FOOTHILL_DEVICE void LoadItems(SharedValues& values, const Instruction& load, int count,
                                 const Locate& locate) const {
    const int index = first_input_ + load.inputs[0];
    const Operand& input = operands_[index];
    Raw raw[kMostItems] = {};
    FOOTHILL_UNROLL for (int item = 0; item < kMostItems; ++item) {
      if (item < count) raw[item] = LoadRaw(input, locate(item, index));
    }
    FOOTHILL_UNROLL for (int item = 0; item < kMostItems; ++item) {
      if (item >= count) continue;
      uint64_t bits = raw[item].low;
      if (load.type() == DType::kBool) {
        bits = ((bits | raw[item].high) & input.truth_mask) != 0 ? 1 : 0;
      } else if (load.type() != input.dtype) {
        bits = ConvertBits(bits, input.dtype, load.type());
      }
      At(values, load.result, item) = bits;
    }
  }

  Bytecode code_;
  Operand operands_[kMaxProgramOperands];
  int items_;
  int first_input_;
};

}  // namespace foothill::cuda
