#pragma once

#include <algorithm>
#include <cstdint>

#include "cuda/device/quads.h"
#include "cuda/steps/map/interpreter.h"

// Interprets the programs that hold only floats and truth values, which are most. A thread takes
// two quads, so it pays for the choice of an opcode once for eight elements. Its values lie in
// shared memory, where a truth value is the float 1 or 0.
namespace foothill::cuda {

inline constexpr int kFloatThreads = 128;
inline constexpr int kQuadsPerThread = 2;

// One thread's registers of a program.
class QuadValues {
 public:
  static constexpr int kMostRegisters = 10;  // which leaves a reduction room for its tree
  static constexpr size_t kRegisterBytes = sizeof(uint4) * kQuadsPerThread * kFloatThreads;

  static size_t BytesFor(const Bytecode& code) { return code.register_count * kRegisterBytes; }

  FOOTHILL_DEVICE Quad Get(int number, int quad) const { return BitCast<Quad>(At(number, quad)); }
  FOOTHILL_DEVICE void Set(int number, int quad, const Quad& value) const {
    At(number, quad) = BitCast<uint4>(value);
  }
  FOOTHILL_DEVICE float& Element(int number, int i) const {
    return reinterpret_cast<float*>(&At(number, i / kQuadSize))[i % kQuadSize];
  }

 private:
  static FOOTHILL_DEVICE uint4& At(int number, int quad) {
    FOOTHILL_DYNAMIC_SHARED(uint4, quads);
    return quads[(number * kQuadsPerThread + quad) * kFloatThreads + threadIdx.x];
  }
};

inline bool IsFloatProgram(const Step& step, const Bytecode& code) {
  const auto in_quads = [](const View& view) { return kQuadTypes.Contains(view.dtype); };
  return code.register_count <= QuadValues::kMostRegisters &&
         std::ranges::all_of(step.inputs, in_quads) &&
         std::all_of(code.instructions.begin(), code.instructions.begin() + code.size,
                     [](const Instruction& instruction) {
                       return instruction.type() == DType::kFloat ||
                              instruction.type() == DType::kBool;
                     });
}

// A long formula is compiled for one element at a time, which keeps the build short.
template <Opcode kOpcode>
FOOTHILL_DEVICE void ApplyToQuads(const Instruction& instruction, const Constant* constants) {
  constexpr OpcodeInfo kInfo = math::kInfo<kOpcode>;
  if constexpr (kInfo.domain == Domain::kTruth || math::kTakes<kOpcode, float>) {
    const QuadValues values;
    const auto functor = math::MakeFunctor<kOpcode>(constants);
    const auto apply = [&](const auto& input) {
      if constexpr (math::kInfo<kOpcode>.domain == Domain::kTruth) {
        const auto truth = [&](int k) { return math::Flag{input(k) != 0}; };
        return ApplyFunctor<kOpcode, math::Precision::kFull>(functor, truth).value ? 1.0F : 0.0F;
      } else {
        const auto number = [&](int k) { return ScalarPack<float>(input(k)); };
        return ApplyFunctor<kOpcode, math::Precision::kFull>(functor, number).value;
      }
    };
    if constexpr (kInfo.cost == OpcodeCost::kHeavy) {
      FOOTHILL_NO_UNROLL for (int i = 0; i < kQuadsPerThread * kQuadSize; ++i) {
        values.Element(instruction.result, i) =
            apply([&](int k) { return values.Element(instruction.inputs[k], i); });
      }
    } else {
      FOOTHILL_NO_UNROLL for (int quad = 0; quad < kQuadsPerThread; ++quad) {
        Quad x[kInfo.inputs];
        FOOTHILL_UNROLL for (int k = 0; k < kInfo.inputs; ++k) {
          x[k] = values.Get(instruction.inputs[k], quad);
        }
        Quad y;
        FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
          y[i] = apply([&](int k) { return x[k][i]; });
        }
        values.Set(instruction.result, quad, y);
      }
    }
  }
}

FOOTHILL_DEVICE Quad AsType(Quad quad, DType type) {
  if (type != DType::kBool) return quad;
  FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) quad[i] = quad[i] != 0 ? 1 : 0;
  return quad;
}

// input(quad, k) gives the QuadPlace of one of the thread's quads in input number k.
template <class Input>
FOOTHILL_DEVICE void InterpretFloats(const Bytecode& code, const Constant* constants,
                                     const Input& input) {
  const QuadValues values;
  for (int i = 0; i < code.size; ++i) {
    const Instruction& instruction = code.instructions[i];
    const Constant* const own = constants + instruction.first_constant;
    switch (instruction.opcode) {
#define FOOTHILL_CASE(name, ...)                     \
  case Opcode::k##name:                              \
    ApplyToQuads<Opcode::k##name>(instruction, own); \
    break;
      FOOTHILL_OPCODES(FOOTHILL_CASE)
#undef FOOTHILL_CASE
      case Opcode::kLoad: {
        uint4 bits[kQuadsPerThread];
        DType dtype = DType::kFloat;
        FOOTHILL_UNROLL for (int quad = 0; quad < kQuadsPerThread; ++quad) {
          const QuadPlace place = input(quad, instruction.inputs[0]);
          bits[quad] = place.Fetch();
          dtype = place.dtype;
        }
        FOOTHILL_UNROLL for (int quad = 0; quad < kQuadsPerThread; ++quad) {
          values.Set(instruction.result, quad,
                     AsType(QuadPlace::Decode(bits[quad], dtype), instruction.type()));
        }
        break;
      }
      case Opcode::kConstant: {
        const float x = instruction.type() == DType::kFloat ? static_cast<float>(own->real)
                        : own->integer != 0                 ? 1
                                                            : 0;
        for (int quad = 0; quad < kQuadsPerThread; ++quad) {
          values.Set(instruction.result, quad, {x, x, x, x});
        }
        break;
      }
      case Opcode::kConvert:
        for (int quad = 0; quad < kQuadsPerThread; ++quad) {
          values.Set(instruction.result, quad,
                     AsType(values.Get(instruction.inputs[0], quad), instruction.type()));
        }
    }
  }
}

}  // namespace foothill::cuda
