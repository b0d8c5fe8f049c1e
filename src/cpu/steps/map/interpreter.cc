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

// With gaps between them, the registers would share a part of the cache's sets.
int64_t RegisterBytes(const Bytecode& code) {
  int widest = 1;
  for (int i = 0; i < code.size; ++i)
    widest = std::max(widest, SizeOf(code.instructions[i].type()));
  return Interpreter::kRun * widest;
}

}  // namespace

Interpreter::Interpreter(const Kernels& kernels, const Bytecode& code, Arena& arena)
    : kernels_(kernels),
      code_(code),
      register_bytes_(RegisterBytes(code)),
      registers_(arena.Take(code.register_count * register_bytes_)),
      steps_(arena.Take(code.size * MapKernel::kMostStepBytes)) {
  std::array<uint8_t, Bytecode::kMaxRegisters> holders{};  // the node in each register
  for (int i = 0; i < code.size; ++i) {
    const Instruction& instruction = code.instructions[i];
    const Opcode opcode = instruction.opcode;
    Node& node = nodes_[i] = {};
    node.constants = code.ConstantsOf(instruction);
    node.bytes = SizeOf(instruction.type());
    node.output = -1;
    node.input_count = InfoOf(opcode).inputs;
    for (int k = 0; k < node.input_count; ++k) {
      node.inputs[k] = holders[instruction.inputs[k]];
      nodes_[node.inputs[k]].last_use = i;
    }
    holders[instruction.result] = i;
    if (opcode == Opcode::kLoad) loads_[load_count_++] = i;
    if (opcode == Opcode::kConstant) {
      const Constant value = Encoded(*node.constants, instruction.type());
      Repeat(i, &value);
    } else if (opcode == Opcode::kConvert) {
      node.convert = kernels.convert(instruction.input_type(), instruction.type());
    } else if (opcode != Opcode::kLoad) {
      node.kernel = kernels.map.find(opcode, instruction.type());
    }
  }
  for (int k = 0; k < code.output_count; ++k) {
    nodes_[code.outputs[k]].output = k;
    nodes_[code.outputs[k]].last_use = code.size;
  }
}

void Interpreter::Repeat(int index, const void* value) {
  Node& node = nodes_[index];
  node.data = steps_ + index * MapKernel::kMostStepBytes;
  node.element_bytes = node.stride = 0;
  Copy({static_cast<const std::byte*>(value), 0}, node.bytes, node.data,
       MapKernel::kMostStepBytes / node.bytes);
}

bool Interpreter::WritesDirectly(int index, const std::byte* output) const {
  // Only an opcode's loop may write over its own input.
  const int last_safe = nodes_[index].kernel != nullptr ? index : index - 1;
  return std::none_of(loads_.begin(), loads_.begin() + load_count_, [&](int load) {
    return nodes_[load].data == output && nodes_[load].last_use > last_safe;
  });
}

void Interpreter::Bind(const MapInput* inputs, std::byte* const* outputs) {
  computed_count_ = 0;
  for (const int i : std::span(loads_.data(), load_count_)) {
    Node& node = nodes_[i];
    const MapInput& input = inputs[code_.instructions[i].inputs[0]];
    node.data = const_cast<std::byte*>(input.data);
    node.element_bytes = node.stride = node.bytes;
    if (input.repeats) Repeat(i, input.data);
  }
  for (int i = 0; i < code_.size; ++i) {
    Node& node = nodes_[i];
    if (node.input_count == 0) continue;
    node.element_bytes = node.stride = node.bytes;
    const bool repeats = std::all_of(node.inputs.begin(), node.inputs.begin() + node.input_count,
                                     [&](int input) { return nodes_[input].element_bytes == 0; });
    if (!repeats && node.output >= 0 && WritesDirectly(i, outputs[node.output])) {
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
  // An input that is itself a result may lie where another result goes, so it is saved first.
  const auto is_saved = [&, outputs](int i) {
    return results.size() > 1 && nodes_[i].input_count == 0 &&
           std::count(outputs, outputs + results.size(), nodes_[i].data) > 0;
  };
  for (const int i : results) {
    if (is_saved(i)) Copy(nodes_[i].CursorAt(first), nodes_[i].bytes, RegisterOf(i), count);
  }
  for (const int i : results) {
    const Node& node = nodes_[i];
    Copy(is_saved(i) ? MapCursor{RegisterOf(i), node.bytes} : node.CursorAt(first), node.bytes,
         *outputs++ + first * node.bytes, count);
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
