#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/kernels.h"
#include "cpu/steps/map/kernels.h"
#include "cpu/tile_buffer.h"
#include "plan/bytecode.h"

namespace foothill::cpu {

// Runs a program for one thread. Each instruction calls its opcode's loop on a run of elements that
// is short enough for all values to stay in the first-level cache. A value that is the same for
// all elements is computed once.
class Interpreter {
 public:
  static constexpr int64_t kRun = 512;
  // What it takes from an arena.
  static constexpr int64_t kMostBytes = Bytecode::kMaxRegisters * kRun * sizeof(Constant) +
                                        Bytecode::kMaxInstructions * MapKernel::kMostStepBytes +
                                        2 * Arena::kOverhead;

  Interpreter(const Kernels& kernels, const Bytecode& code, Arena& arena);

  // The operands have the types in which the code loads and stores them. An output may be the very
  // same run as an input.
  void Run(const MapInput* inputs, std::byte* const* outputs, int64_t count, bool bypass_cache);

 private:
  // An instruction, with where its result lies in the first run.
  struct Node {
    const MapKernel* kernel;
    ConvertKernel convert;
    const Constant* constants;
    int bytes;     // of a result
    int output;    // the number of an output that gets the result, or -1
    int last_use;  // the last node that reads the result, or code.size if an output gets it
    int input_count;
    std::array<uint8_t, kMaxOpcodeInputs> inputs;  // the nodes that give them
    std::byte* data;
    int64_t element_bytes;  // 0 if `data` holds one value, repeated for a whole step
    int64_t stride;         // the same if it lies in an operand, and 0 if each run overwrites it

    std::byte* At(int64_t first) const { return data + first * stride; }
    MapCursor CursorAt(int64_t first) const { return {At(first), element_bytes}; }
  };

  // Places the results, computes those that repeat, and lists the nodes that each run computes.
  void Bind(const MapInput* inputs, std::byte* const* outputs);
  // Whether a node may write its output at once, since nothing later reads what that overwrites.
  bool WritesDirectly(int index, const std::byte* output) const;
  void Repeat(int index, const void* value);
  void Compute(const Node& node, int64_t first, int64_t count, bool bypass_cache) const;
  void Store(std::byte* const* outputs, int64_t first, int64_t count) const;
  void Copy(MapCursor from, int bytes, std::byte* to, int64_t count) const;
  std::byte* RegisterOf(int index) const {
    return registers_ + code_.instructions[index].result * register_bytes_;
  }

  const Kernels& kernels_;
  const Bytecode& code_;
  int64_t register_bytes_;
  std::byte* registers_;
  std::byte* steps_;  // one for each node
  std::array<Node, Bytecode::kMaxInstructions> nodes_;
  std::array<uint8_t, Bytecode::kMaxInstructions> computed_;
  int computed_count_ = 0;
  std::array<uint8_t, Bytecode::kMaxInstructions> loads_;
  int load_count_ = 0;
};

}  // namespace foothill::cpu
