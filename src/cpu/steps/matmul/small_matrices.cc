// Small matrices would each cost more to start than to multiply, so they get a lane each.

#include "cpu/steps/matmul/small_matrices.h"

#include <array>
#include <cstring>
#include <optional>

#include "cpu/steps/matmul/staging.h"
#include "cpu/steps/matmul/tasks.h"

namespace foothill::cpu::matmul {
namespace {

class LaneWorker {
 public:
  LaneWorker(const Job& job, DType compute_type, const ProgramSpace& stack, Arena& arena)
      : job_(job),
        compute_type_(compute_type),
        stack_(stack),
        pitch_(LaneProduct::kLanes * SizeOf(compute_type)),
        writer_(job.kernels, job.step.outputs[0].dtype, compute_type, 0, arena) {
    for (int k = 0; k < job.OperandCount(); ++k) {
      const View& view = OperandOf(job.step, k);
      matrices_[k] = MatrixOf(job, view);
      if (k > 0) readers_[k].emplace(job.kernels, view.dtype, compute_type, arena);
      lanes_[k] = k == kAddend ? lanes_[0] : arena.Take(matrices_[k].Count() * pitch_);
      std::memset(lanes_[k], 0, matrices_[k].Count() * pitch_);
    }
  }

  void operator()(int64_t task) const {
    const int64_t across = DivideUp(stack_[0].size, LaneProduct::kLanes);
    const Range run = BlockOf(stack_[0].size, LaneProduct::kLanes, task % across);
    const auto offsets = stack_.Locate(task / across * stack_[0].size + run.first);
    // Calls body(tile, lanes), where the tile has a row for each of some elements.
    const auto for_each_part = [&](int k, const auto& body) {
      Tile matrix = matrices_[k];
      if (matrix.columns == 1) matrix = Turned(matrix);
      if (matrix.row_stride == matrix.columns * matrix.column_stride) {
        matrix.columns *= std::exchange(matrix.rows, 1);
      }
      for (int64_t row = 0; row < matrix.rows; ++row) {
        body(Tile{matrix.data + offsets[k] + row * matrix.row_stride, matrix.columns, run.count,
                  matrix.column_stride, stack_[0].strides[k]},
             Rows{lanes_[k] + row * matrix.columns * pitch_, pitch_});
      }
    };
    for (int k = 1; k < job_.OperandCount(); ++k) {
      for_each_part(k, [&](const Tile& from, Rows to) { readers_[k]->Pack(from, to); });
    }
    job_.kernels.matmul.multiply_lanes(
        {matrices_[1].rows, matrices_[1].columns, matrices_[2].columns, lanes_[1], lanes_[2],
         lanes_[0], job_.OperandCount() > kAddend},
        compute_type_);
    for_each_part(0, [&](const Tile& to, Rows from) { writer_.Write(from, to); });
  }

 private:
  static constexpr int kAddend = 3;  // the operand after the product and its factors

  const Job& job_;
  DType compute_type_;
  const ProgramSpace& stack_;
  int64_t pitch_;
  Writer writer_;
  std::array<std::optional<Reader>, kAddend + 1> readers_;
  std::array<Tile, kAddend + 1> matrices_;  // the first of each stack
  std::array<std::byte*, kAddend + 1> lanes_{};
};

}  // namespace

bool MultiplySmallMatrices(const Job& job, DType compute_type, int64_t threads) {
  constexpr int64_t kFewMatrices = 32;
  constexpr int64_t kMostElements = 100;  // of a product and its factors
  const Shape& out = job.step.outputs[0].shape;
  if (out.rank == 2) return false;
  int64_t elements = 0;
  for (int k = 0; k < 3; ++k) {
    const int64_t count = MatrixOf(job, OperandOf(job.step, k)).Count();
    if (count == 0 || count > kMostElements - elements) return false;
    elements += count;
  }
  ProgramSpace stack = ProgramSpace::Leading(job.step, out.rank - 2);
  stack.Lengthen(LaneProduct::kLanes);
  if (stack[0].size < kFewMatrices) return false;
  const int64_t tasks =
      stack.Count() / stack[0].size * DivideUp(stack[0].size, LaneProduct::kLanes);
  ShareTasks(job.threads, threads, tasks,
             [&](Arena& arena) { return LaneWorker(job, compute_type, stack, arena); });
  return true;
}

}  // namespace foothill::cpu::matmul
