// A table lists the terms of each output position. A tile's rows are positions and its columns lie
// along another axis, so the kernel only adds up whole rows and never gathers. If the resized axis
// is the finest, the TileBuffers transpose. The gradient uses the transposed table, so each of its
// elements is also one sum in a fixed order.

#include <algorithm>
#include <cstdlib>

#include "cpu/drivers.h"
#include "cpu/steps/resample/kernels.h"
#include "cpu/tile_buffer.h"
#include "plan/resizing_matrix.h"

namespace foothill::cpu {
namespace {

struct ResizedLengths {
  ResizedLengths(const Step& step, const Interpolate& kind)
      : input(step.inputs[0].shape[kind.axis]),
        output(step.outputs[0].shape[kind.axis]),
        original(kind.transposed ? output : input),
        resized(kind.transposed ? input : output) {}

  int64_t input;
  int64_t output;
  int64_t original;
  int64_t resized;
};

template <class T>
[[gnu::flatten]] void ListTerms(const Interpolate& kind, const ResizedLengths& lengths,
                                RowTerms* terms) {
  const ResizingMatrix<T> matrix(kind.resizing, lengths.original, lengths.resized);
  auto* const weights = reinterpret_cast<T*>(terms + lengths.output + 1);
  int64_t used = 0;
  if (!kind.transposed) {
    for (int64_t row = 0; row < lengths.resized; ++row) {
      const auto band = matrix.BandOf(row);
      terms[row] = {band.first, used};
      matrix.Weigh(band, [&](int64_t, double weight) { weights[used++] = static_cast<T>(weight); });
    }
    terms[lengths.output] = {lengths.input, used};
    return;
  }
  // A column's terms begin at the first band that ends beyond it, and end at the first that begins
  // beyond it.
  int64_t begun = 0;
  int64_t ended = 0;
  for (int64_t row = 0; row <= lengths.resized; ++row) {
    using Band = typename ResizingMatrix<T>::Band;
    const Band band =
        row < lengths.resized ? matrix.BandOf(row) : Band{lengths.original, lengths.original};
    while (begun < band.end) terms[begun++].first = row;
    for (; ended < band.first; ++ended) {
      terms[ended].weights = used;
      used += row - terms[ended].first;
    }
  }
  terms[lengths.output] = {lengths.input, used};
  for (int64_t row = 0; row < lengths.resized; ++row) {
    matrix.Weigh(matrix.BandOf(row), [&](int64_t column, double weight) {
      weights[terms[column].weights + row - terms[column].first] = static_cast<T>(weight);
    });
  }
}

class Interpolator {
 public:
  Interpolator(const Job& job, const Interpolate& kind, const ResizedLengths& lengths,
               const RowTerms* terms)
      : job_(job),
        compute_type_(kind.compute_type),
        terms_(terms),
        length_(lengths.output),
        along_(AxisOf(job.step, kind.axis)),
        others_(IterationSpace::MemoryOrder(job.step, 0, kind.axis)),
        across_(others_.Take(others_[0].size < 8 && others_[1].size > others_[0].size ? 1 : 0)) {
    const bool transposes = std::abs(across_.strides[0]) != SizeOf(job.step.outputs[0].dtype) ||
                            std::abs(across_.strides[1]) != SizeOf(job.step.inputs[0].dtype);
    columns_ = std::min<int64_t>(across_.size, transposes ? 32 : 1024);
    rows_ = kCapacity / columns_;
    run_ = std::max<int64_t>(rows_ / DivideUp(lengths.input, length_), 1);
    task_cost_ = columns_ * std::min(rows_, std::max(lengths.input, length_));
  }

  void Run() const {
    const int64_t runs = DivideUp(length_, run_);
    const int64_t strips = DivideUp(across_.size, columns_);
    const auto body = [&](int64_t begin, int64_t end, std::byte* scratch) {
      Arena arena(scratch);
      const auto buffer_for = [&](int operand) {
        TileBuffer buffer(job_.kernels, OperandOf(job_.step, operand).dtype, compute_type_,
                          operand == 0, TileBuffer::Pitch::kAny);
        buffer.Attach(arena, kCapacity);
        return buffer;
      };
      const TileBuffer output = buffer_for(0);
      const TileBuffer input = buffer_for(1);
      for (int64_t task = begin; task < end; ++task) {
        const int64_t left = task / runs % strips * columns_;
        const int64_t top = task % runs * run_;
        const Offsets offsets = others_.Locate(task / runs / strips);
        const auto tile_of = [&](int operand, int64_t first, int64_t count) -> Tile {
          return {job_.Address(operand) + offsets[operand] + left * across_.strides[operand] +
                      first * along_.strides[operand],
                  count, std::min(columns_, across_.size - left), along_.strides[operand],
                  across_.strides[operand]};
        };
        const Tile target = tile_of(0, top, std::min(run_, length_ - top));
        Combine(input, tile_of(1, 0, 0), terms_ + top, target.rows, output.Target(target));
        output.Commit(target);
      }
    };
    job_.threads.Split(others_.Count() * strips * runs, DivideUp(kGrain, task_cost_), body);
  }

 private:
  static constexpr int64_t kCapacity = 16384;
  // A longer stretch of input rows that no output needs is not read.
  static constexpr int64_t kLongestGap = 8;

  // Passes the rows that `count` outputs need through the buffer, a piece at a time. `source` is
  // the tile at row 0.
  void Combine(const TileBuffer& input, const Tile& source, const RowTerms* terms, int64_t count,
               const Rows& output) const {
    const auto end_of = [terms](int64_t i) {
      return terms[i].first + terms[i + 1].weights - terms[i].weights;
    };
    const auto* const weights = reinterpret_cast<const std::byte*>(terms_ + length_ + 1);
    for (int64_t done = 0, high = 0; done < count;) {
      const int64_t low = high = std::max(high, terms[done].first);
      int64_t next = done;
      while (next < count && terms[next].first < std::min(high + kLongestGap, low + rows_)) {
        high = std::min(end_of(next++), low + rows_);
      }
      Rows rows;
      if (high > low) {
        rows = input.Read({source.data + low * source.row_stride, high - low, source.columns,
                           source.row_stride, source.column_stride});
      }
      job_.kernels.interpolate.combine(
          compute_type_, {terms + done, weights, next - done, source.columns, low, high, rows,
                          Rows{output.data + done * output.pitch, output.pitch}});
      for (done = next; done > 0 && end_of(done - 1) > high;) --done;
    }
  }

  const Job& job_;
  DType compute_type_;
  const RowTerms* terms_;
  int64_t length_;  // of the output
  Axis along_;
  IterationSpace others_;
  Axis across_;
  // The most columns and rows of a tile, and the output rows of a task.
  int64_t columns_;
  int64_t rows_;
  int64_t run_;
  int64_t task_cost_;
};

}  // namespace

void Run(const Job& job, const Interpolate& kind) {
  const ResizedLengths lengths(job.step, kind);
  auto* const terms = reinterpret_cast<RowTerms*>(job.Scratch());
  kind.compute_type == DType::kDouble ? ListTerms<double>(kind, lengths, terms)
                                      : ListTerms<float>(kind, lengths, terms);
  Interpolator(job, kind, lengths, terms).Run();
}

int64_t ScratchBytes(const Step& step, const Interpolate& kind) {
  const ResizedLengths lengths(step, kind);
  const __int128_t band =
      ResizingMatrix<double>(kind.resizing, lengths.original, lengths.resized).LongestBand();
  const __int128_t weights = std::min<__int128_t>(band * lengths.resized, INT64_MAX);
  return static_cast<int64_t>(std::min<__int128_t>(
      (lengths.output + __int128_t{1}) * sizeof(RowTerms) + weights * SizeOf(kind.compute_type),
      INT64_MAX));
}

}  // namespace foothill::cpu
