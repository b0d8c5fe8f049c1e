#include "cpu/steps/reduce/terms.h"

#include <algorithm>

namespace foothill::cpu {

ReduceTerms::ReduceTerms(const Job& job, const Bytecode& code, bool skips_code,
                         const Slices& slices, DType elements, Arena& arena)
    : job_(job), code_(code) {
  const std::vector<View>& inputs = job.step.inputs;
  if (skips_code || code.IsLoad() || elements != code.SourceOf(0).type()) {
    for (int k = 0; k < std::ssize(inputs); ++k) {
      inputs_[k].emplace(job, slices.Arrange(inputs[k]), elements, RowMajorBuffer::Use::kRead,
                         arena);
    }
    return;
  }
  for (int k = 0; k < std::ssize(inputs); ++k) {
    inputs_[k].emplace(job, slices.Arrange(inputs[k]), code.InputType(k),
                       RowMajorBuffer::Use::kRead, arena, kPiece);
  }
  interpreter_.emplace(job.kernels, code, arena);
  packed_ = arena.Take(std::ssize(inputs) * kPiece * sizeof(Constant));
  results_ = arena.Take(RowMajorBuffer::kCapacity * SizeOf(elements));
}

const std::byte* ReduceTerms::ReadPacked(int input, const Patch& piece) {
  const Rows rows = inputs_[input]->Read(piece);
  const int size = SizeOf(code_.InputType(input));
  if (piece.rows == 1 || rows.pitch == piece.columns * size) return rows.data;
  std::byte* const packed = packed_ + input * kPiece * sizeof(Constant);
  job_.kernels.copy(size)({rows.data, piece.rows, piece.columns, rows.pitch, size},
                          {packed, piece.rows, piece.columns, piece.columns * size, size});
  return packed;
}

Rows ReduceTerms::Compute(const Patch& patch) {
  const int64_t size = SizeOf(code_.SourceOf(0).type());
  const int64_t width = std::min(patch.columns, kPiece);
  const int64_t height = kPiece / width;
  std::array<MapInput, Bytecode::kMaxInputs> inputs;
  for (int64_t row = 0; row < patch.rows; row += height) {
    for (int64_t column = 0; column < patch.columns; column += width) {
      Patch piece = {patch.first + row * patch.width + column, std::min(height, patch.rows - row),
                     std::min(width, patch.columns - column)};
      if (piece.rows > 1) piece.width = patch.width;
      for (int k = 0; k < std::ssize(job_.step.inputs); ++k) inputs[k].data = ReadPacked(k, piece);
      std::byte* const output = results_ + (row * patch.columns + column) * size;
      interpreter_->Run(inputs.data(), &output, piece.Count(), false);
    }
  }
  return {results_, patch.columns * size};
}

}  // namespace foothill::cpu
