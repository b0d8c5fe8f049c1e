// Runs Gather and Scatter steps. All indices are checked before anything moves. A tile's columns
// lie along the step's axis, and its rows along the finest of the others.
// The columns of a Scatter are never shared among threads, so the last of equal indices wins.

#include <array>
#include <cstdlib>

#include "cpu/drivers.h"
#include "cpu/steps/gather/kernels.h"
#include "cpu/tile_buffer.h"

namespace foothill::cpu {
namespace {

class IndexedMove {
 public:
  // `table` is the operand that the index points into: 1 for a Gather and 0 for a Scatter.
  IndexedMove(const Job& job, int axis, int table)
      : job_(job),
        table_(table),
        listed_(1 - table),
        length_(OperandOf(job.step, table).shape[axis]),
        bases_{job.Address(0), job.Address(1), job.Address(kIndex)},
        columns_(AxisOf(job.step, axis)),
        outer_(IterationSpace::MemoryOrder(job.step, listed_, axis)),
        buffer_(job.kernels, job.step.inputs[1].dtype, DType::kInt64, false,
                TileBuffer::Pitch::kAny) {
    rows_ = outer_.Take(0);
  }

  void Run(IndexedKernel kernel) const {
    job_.result = CheckIndices();
    if (job_.result.failed()) return;

    const bool scatters = table_ == 0;
    int64_t height = kGrain / std::min(columns_.size, kRun);
    if (std::abs(rows_.strides[listed_]) < std::abs(columns_.strides[listed_])) {
      height = scatters ? std::max(kLeastShare, DivideUp(rows_.size, job_.threads.size())) : kGrain;
    }
    height = std::min(height, rows_.size);
    const int64_t width =
        scatters ? columns_.size : std::min({columns_.size, kRun, kGrain / height});
    const int64_t down = DivideUp(rows_.size, height);
    const int64_t across = DivideUp(columns_.size, width);

    const auto move = [&](int64_t begin, int64_t end, std::byte* scratch) {
      const TileBuffer buffer = BufferIn(scratch);
      for (int64_t tile = begin; tile < end; ++tile) {
        const Offsets offsets = outer_.Locate(tile / across / down);
        const int64_t row = tile / across % down * height;
        const int64_t rows = std::min(height, rows_.size - row);
        const auto corner = [&](int k) { return bases_[k] + offsets[k] + row * rows_.strides[k]; };
        const int64_t left = tile % across * width;
        const int64_t right = std::min(left + width, columns_.size);
        for (int64_t column = left; column < right; column += kRun) {
          const int64_t count = std::min(kRun, right - column);
          kernel({corner(table_), rows, length_, rows_.strides[table_], columns_.strides[table_]},
                 ReadIndices(buffer, column, count),
                 {corner(listed_) + column * columns_.strides[listed_], rows, count,
                  rows_.strides[listed_], columns_.strides[listed_]});
        }
      }
    };
    job_.threads.Split(outer_.Count() * down * across, DivideUp(kGrain, height * width), move);
  }

 private:
  static constexpr int kIndex = 2;
  static constexpr int64_t kRun = 1024;        // indices that are read at once
  static constexpr int64_t kLeastShare = 256;  // of a column, so that threads share few lines

  TileBuffer BufferIn(std::byte* scratch) const {
    Arena arena(scratch);
    TileBuffer buffer = buffer_;
    buffer.Attach(arena, kRun);
    return buffer;
  }

  const int64_t* ReadIndices(const TileBuffer& buffer, int64_t column, int64_t count) const {
    const int64_t stride = columns_.strides[kIndex];
    const Tile tile = {bases_[kIndex] + column * stride, 1, count, 0, stride};
    return reinterpret_cast<const int64_t*>(buffer.Read(tile).data);
  }

  ResultBlock CheckIndices() const {
    const TileBuffer buffer = BufferIn(job_.threads.scratch());
    for (int64_t column = 0; column < columns_.size; column += kRun) {
      const int64_t count = std::min(kRun, columns_.size - column);
      const int64_t* const indices = ReadIndices(buffer, column, count);
      const int64_t bad = job_.kernels.gather.find_outside(indices, count, length_);
      if (bad < count) return {job_.step.inputs[1].name, indices[bad], length_};
    }
    return {};
  }

  const Job& job_;
  int table_;
  int listed_;  // the operand that has an element for each index
  int64_t length_;
  std::array<std::byte*, 3> bases_;
  Axis columns_;
  Axis rows_;
  IterationSpace outer_;
  TileBuffer buffer_;
};

}  // namespace

void Run(const Job& job, const Gather& gather) {
  IndexedMove(job, gather.axis, 1)
      .Run(job.kernels.gather.gather(SizeOf(job.step.outputs[0].dtype)));
}

void Run(const Job& job, const Scatter& scatter) {
  IndexedMove(job, scatter.axis, 0)
      .Run(job.kernels.gather.scatter(SizeOf(job.step.outputs[0].dtype)));
}

// The size of the table does not count.
int64_t Cost(const Step& step, const Gather& /*gather*/) { return step.outputs[0].shape.Count(); }
int64_t Cost(const Step& step, const Scatter& /*scatter*/) { return step.inputs[0].shape.Count(); }

}  // namespace foothill::cpu
