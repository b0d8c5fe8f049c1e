#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "cpu/row_major_buffer.h"
#include "cpu/slices.h"
#include "cpu/steps/map/interpreter.h"

namespace foothill::cpu {

// Presents one thread with the results of a Reduce step's program, a patch at a time, with the axes
// in the order of the slices.
class ReduceTerms {
 public:
  // `elements` is the type of the program's result. A program that only loads and converts may be
  // given another, in which its input is then read. So are those of a program that is skipped.
  ReduceTerms(const Job& job, const Bytecode& code, bool skips_code, const Slices& slices,
              DType elements, Arena& arena);

  int64_t Clip(int64_t first, int64_t count) const { return inputs_[0]->Clip(first, count); }
  Rows Read(const Patch& patch) { return interpreter_ ? Compute(patch) : inputs_[0]->Read(patch); }
  // The second input of a program that is skipped, if it has one.
  Rows ReadFactors(const Patch& patch) {
    return !interpreter_ && inputs_[1] ? inputs_[1]->Read(patch) : Rows{};
  }

 private:
  static constexpr int64_t kPiece = 1024;  // elements of each input that are read at once

  Rows Compute(const Patch& patch);
  const std::byte* ReadPacked(int input, const Patch& piece);

  const Job& job_;
  const Bytecode& code_;
  std::array<std::optional<RowMajorBuffer>, Bytecode::kMaxInputs> inputs_;
  std::optional<Interpreter> interpreter_;
  std::byte* packed_ = nullptr;  // a piece of each input
  std::byte* results_ = nullptr;
};

}  // namespace foothill::cpu
