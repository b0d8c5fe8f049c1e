#include "cpu/steps/map/interpreter.h"

#include <algorithm>
#include <cstring>

namespace foothill::cpu {
namespace {

// Gives the bytes of a constant in one of the types that values have.
Constant Encoded(Constant constant, DType type) {
  const auto encode = [&](auto value) { std::memcpy(&constant, &value, sizeof(value)); };
  if (type == DType::kFloat) encode(static_cast<float>(constant.real));
  if (type == DType::kInt32) encode(static_cast<int32_t>(constant.integer));
  if (type == DType::kBool) encode(constant.integer != 0);
  return constant;
}

}  // namespace

Interpreter::Interpreter(const Kernels& kernels, const Bytecode& code, Arena& arena)
    : kernels_(kernels),
      code_(code),
      buffers_(arena.Take(code.register_count * kRun * sizeof(Constant))) {
  for (int i = 0; i < code.size; ++i) {
    const Instruction& instruction = code.instructions[i];
    const Opcode opcode = instruction.opcode;
    Prepared& prepared =
        prepared_[i] = {nullptr, nullptr, InfoOf(opcode).inputs, SizeOf(instruction.type()), {}};
    if (opcode == Opcode::kConstant) {
      prepared.constant = Encoded(*code.ConstantsOf(instruction), instruction.type());
    } else if (opcode == Opcode::kConvert) {
      prepared.convert = kernels.convert(instruction.input_type(), instruction.type());
    } else if (opcode != Opcode::kLoad) {
      prepared.kernel = kernels.map.find(opcode, instruction.type());
    }
  }
}

MapInput Interpreter::Compute(int index, int64_t count, std::byte* target,
                              bool bypass_cache) const {
  const Instruction& instruction = code_.instructions[index];
  const Prepared& prepared = prepared_[index];
  MapBlock block;
  bool repeats = true;
  for (int k = 0; k < prepared.inputs; ++k) {
    block.inputs[k] = registers_[instruction.inputs[k]];
    repeats = repeats && block.inputs[k].repeats;
  }
  const bool is_direct = target != nullptr && !repeats;
  block.count = repeats ? 1 : count;
  block.output = is_direct ? target : BufferOf(instruction.result);
  block.bypass_cache = is_direct && bypass_cache;
  if (prepared.kernel != nullptr) {
    prepared.kernel(code_.ConstantsOf(instruction), block);
  } else {
    prepared.convert(block.inputs[0].data, block.output, block.count);
  }
  return {block.output, repeats};
}

void Interpreter::Store(const MapInput& value, int bytes, std::byte* to, int64_t count) const {
  if (value.data == to) return;
  kernels_.copy(bytes)({const_cast<std::byte*>(value.data), 1, count, 0, value.repeats ? 0 : bytes},
                       {to, 1, count, 0, bytes});
}

void Interpreter::Run(const MapInput* inputs, std::byte* const* outputs, int64_t count,
                      bool bypass_cache) {
  // Only a lone output is written by its instruction, since any other might overwrite an input
  // that is still to be read.
  const bool is_lone = code_.output_count == 1;
  for (int64_t first = 0; first < count; first += kRun) {
    const int64_t length = std::min(kRun, count - first);
    for (int i = 0; i < code_.size; ++i) {
      const Instruction& instruction = code_.instructions[i];
      const Prepared& prepared = prepared_[i];
      MapInput& result = registers_[instruction.result];
      if (instruction.opcode == Opcode::kLoad) {
        result = inputs[instruction.inputs[0]];
        if (!result.repeats) result.data += first * prepared.bytes;
        // For the same reason, an input that is one of several outputs is copied.
        if (is_lone ||
            std::count(code_.outputs.begin(), code_.outputs.begin() + code_.output_count, i) == 0)
          continue;
        Store(result, prepared.bytes, BufferOf(instruction.result), length);
        result = {BufferOf(instruction.result)};
      } else if (instruction.opcode == Opcode::kConstant) {
        result = {reinterpret_cast<const std::byte*>(&prepared.constant), true};
      } else {
        const bool writes = is_lone && i == code_.outputs[0] && prepared.kernel != nullptr;
        result = Compute(i, length, writes ? outputs[0] + first * prepared.bytes : nullptr,
                         bypass_cache);
      }
    }
    for (int k = 0; k < code_.output_count; ++k) {
      const int bytes = prepared_[code_.outputs[k]].bytes;
      Store(registers_[code_.SourceOf(k).result], bytes, outputs[k] + first * bytes, length);
    }
  }
}

}  // namespace foothill::cpu
