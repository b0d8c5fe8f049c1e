#include "cpu/steps/map/interpreter.h"

#include <algorithm>
#include <cstring>
#include <span>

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
      registers_(arena.Take(code.register_count * kRun * sizeof(Constant))),
      steps_(arena.Take(code.size * MapKernel::kMostStepBytes)) {
  std::array<uint8_t, Bytecode::kMaxRegisters> holders{};  // the node in each register
  for (int i = 0; i < code.size; ++i) {
    const Instruction& instruction = code.instructions[i];
    const Opcode opcode = instruction.opcode;
    Node& node = nodes_[i] = {};
    node.constants = code.ConstantsOf(instruction);
    node.bytes = SizeOf(instruction.type());
    node.output = -1;
    if (opcode == Opcode::kLoad) ++input_count_;
    node.input_count = InfoOf(opcode).inputs;
    for (int k = 0; k < node.input_count; ++k) node.inputs[k] = holders[instruction.inputs[k]];
    holders[instruction.result] = i;
    if (opcode == Opcode::kConstant) {
      const Constant value = Encoded(*node.constants, instruction.type());
      Repeat(i, &value);
    } else if (opcode == Opcode::kConvert) {
      node.convert = kernels.convert(instruction.input_type(), instruction.type());
    } else if (opcode != Opcode::kLoad) {
      node.kernel = kernels.map.find(opcode, instruction.type());
    }
  }
  for (int k = 0; k < code.output_count; ++k) nodes_[code.outputs[k]].output = k;
}

void Interpreter::Repeat(int index, const void* value) {
  Node& node = nodes_[index];
  node.data = steps_ + index * MapKernel::kMostStepBytes;
  node.element_bytes = node.stride = 0;
  Copy({static_cast<const std::byte*>(value), 0}, node.bytes, node.data,
       MapKernel::kMostStepBytes / node.bytes);
}

void Interpreter::Bind(const MapInput* inputs, std::byte* const* outputs) {
  computed_count_ = 0;
  in_place_ = false;
  for (int k = 0; k < input_count_; ++k) {
    for (int j = 0; j < code_.output_count; ++j) in_place_ |= inputs[k].data == outputs[j];
  }
  for (int i = 0; i < code_.size; ++i) {
    const Instruction& instruction = code_.instructions[i];
    if (instruction.opcode == Opcode::kConstant) continue;
    Node& node = nodes_[i];
    node.element_bytes = node.stride = node.bytes;
    if (instruction.opcode == Opcode::kLoad) {
      const MapInput& input = inputs[instruction.inputs[0]];
      node.data = const_cast<std::byte*>(input.data);
      if (input.repeats) Repeat(i, input.data);
      continue;
    }
    const bool repeats = std::all_of(node.inputs.begin(), node.inputs.begin() + node.input_count,
                                     [&](int input) { return nodes_[input].element_bytes == 0; });
    // In place, only a lone output is written by its instruction, since any other might overwrite
    // an input that is still to be read.
    const bool is_safe = !in_place_ || (code_.output_count == 1 && node.kernel != nullptr);
    if (!repeats && node.output >= 0 && is_safe) {
      node.data = outputs[node.output];
    } else {
      node.data = RegisterOf(i);
      node.stride = 0;
    }
    if (repeats) {
      Compute(node, 0, 1, false);
      Repeat(i, node.data);
    } else {
      computed_[computed_count_++] = i;
    }
  }
}

[[gnu::always_inline]] inline void Interpreter::Compute(const Node& node, int64_t first,
                                                        int64_t count, bool bypass_cache) const {
  const auto input = [&](int k) { return nodes_[node.inputs[k]].CursorAt(first); };
  const MapCursors inputs = {input(0), input(1), input(2)};
  std::byte* const output = node.At(first);
  if (node.kernel == nullptr) return node.convert(inputs[0].at, output, count);
  if (count == kRun && !bypass_cache)
    return node.kernel->loop(node.constants, count, output, false, inputs);
  MapBlock block = {count, {}, output, bypass_cache};
  for (int k = 0; k < node.input_count; ++k)
    block.inputs[k] = {inputs[k].at, inputs[k].element_bytes == 0};
  kernels_.map.run(*node.kernel, node.constants, block);
}

void Interpreter::Copy(MapCursor from, int bytes, std::byte* to, int64_t count) const {
  if (from.at == to) return;
  kernels_.copy(bytes)({const_cast<std::byte*>(from.at), 1, count, 0, from.element_bytes},
                       {to, 1, count, 0, bytes});
}

void Interpreter::Store(std::byte* const* outputs, int64_t first, int64_t count) const {
  const std::span results(code_.outputs.data(), code_.output_count);
  if (!in_place_ || results.size() == 1) {
    for (const int i : results) {
      const Node& node = nodes_[i];
      Copy(node.CursorAt(first), node.bytes, *outputs++ + first * node.bytes, count);
    }
    return;
  }
  // A result may still lie in an input that another output overwrites, so all go through registers.
  for (const int i : results)
    Copy(nodes_[i].CursorAt(first), nodes_[i].bytes, RegisterOf(i), count);
  for (const int i : results) {
    const int bytes = nodes_[i].bytes;
    Copy({RegisterOf(i), bytes}, bytes, *outputs++ + first * bytes, count);
  }
}

void Interpreter::Run(const MapInput* inputs, std::byte* const* outputs, int64_t count,
                      bool bypass_cache) {
  Bind(inputs, outputs);
  bypass_cache = bypass_cache && code_.output_count == 1;  // one of several may be read again
  for (int64_t first = 0; first < count; first += kRun) {
    const int64_t length = std::min(kRun, count - first);
    for (int i = 0; i < computed_count_; ++i) {
      const Node& node = nodes_[computed_[i]];
      Compute(node, first, length, bypass_cache && node.stride != 0);
    }
    Store(outputs, first, length);
  }
}

}  // namespace foothill::cpu
