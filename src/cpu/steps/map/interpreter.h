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
// is short enough for all values to stay in the first-level cache. A value that is the same
// throughout a run is computed once.
class Interpreter {
 public:
  static constexpr int64_t kRun = 512;
  // What it takes from an arena.
  static constexpr int64_t kMostBytes =
      Bytecode::kMaxRegisters * kRun * sizeof(Constant) + Arena::kOverhead;

  Interpreter(const Kernels& kernels, const Bytecode& code, Arena& arena);

  // The operands have the types in which the code loads and stores them. An output may be the very
  // same run as an input.
  void Run(const MapInput* inputs, std::byte* const* outputs, int64_t count, bool bypass_cache);

 private:
  // What an instruction needs, looked up once.
  struct Prepared {
    MapKernel kernel;
    ConvertKernel convert;
    int inputs;
    int bytes;          // of a result
    Constant constant;  // a kConstant's value, in its type
  };

  // The results go to `target`, if it is not null and they differ, and else to their register.
  MapInput Compute(int index, int64_t count, std::byte* target, bool bypass_cache) const;
  void Store(const MapInput& value, int bytes, std::byte* to, int64_t count) const;
  std::byte* BufferOf(int number) const { return buffers_ + number * kRun * sizeof(Constant); }

  const Kernels& kernels_;
  const Bytecode& code_;
  std::byte* buffers_;  // one for each register
  std::array<Prepared, Bytecode::kMaxInstructions> prepared_;
  std::array<MapInput, Bytecode::kMaxRegisters> registers_;
};

}  // namespace foothill::cpu
