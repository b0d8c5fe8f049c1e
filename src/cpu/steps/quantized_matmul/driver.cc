// A product whose right factor is scaled while it is read. The kernels do that in registers for
// weights with dense columns of a multiple of 32 elements, one group or groups of a power of two
// from 32 on, and no offset. Any other weight is first converted into a panel and then scaled
// there.

#include <bit>

#include "cpu/drivers.h"
#include "cpu/steps/matmul/multiplier.h"

namespace foothill::cpu {
namespace matmul {
namespace {

struct QuantizedLayout {
  QuantizedLayout(const Job& job, const QuantizedMatmul& kind)
      : nibbles(job.step.inputs[1].dtype == DType::kUint8),
        data(job.launch.Address(job.step.inputs[1])),
        first(kind.first_nibble),
        row_stride(nibbles ? kind.nibble_strides[0] : job.step.inputs[1].strides[0]),
        column_stride(nibbles ? kind.nibble_strides[1] : job.step.inputs[1].strides[1]),
        group(kind.group) {
    const int64_t depth = job.step.inputs[0].shape[1];
    const bool whole_bytes = !nibbles || (first % 2 == 0 && column_stride % 2 == 0);
    const bool even_groups = group >= depth || (group >= kQuantum && (group & (group - 1)) == 0);
    if (row_stride == 1 && whole_bytes && depth % kQuantum == 0 && even_groups &&
        job.step.inputs[3].Empty()) {
      kernels = &job.kernels.matmul.factor(nibbles ? DType::kInt4 : DType::kInt8);
    }
  }

  int64_t Position(int64_t row, int64_t column) const {
    return first + row * row_stride + column * column_stride;
  }

  Tile Bytes(Range rows, Range columns) const {
    const int shift = nibbles ? 1 : 0;
    return {data + (Position(rows.first, columns.first) >> shift), rows.count, columns.count,
            row_stride, column_stride >> shift};
  }

  Range GroupsOf(Range rows) const {
    return {rows.first / group, (rows.first + rows.count - 1) / group - rows.first / group + 1};
  }

  bool nibbles;
  std::byte* data;
  int64_t first;  // in elements, as are the strides
  int64_t row_stride;
  int64_t column_stride;
  int64_t group;
  const FactorKernels* kernels = nullptr;  // if they can read this weight
};

class QuantizedWorker {
 public:
  QuantizedWorker(const Job& job, const QuantizedLayout& weight, Method method, const Grid& grid,
                  Arena& arena)
      : job_(job),
        weight_(weight),
        method_(method),
        grid_(grid),
        multiplier_(job.kernels, {Input(0).dtype, DType::kFloat, DType::kFloat}, method, arena),
        bytes_(job.kernels, DType::kInt8, DType::kFloat, arena),
        scale_(job.kernels, Input(2).dtype, DType::kFloat, arena),
        offset_(job.kernels, Input(3).dtype, DType::kFloat, arena),
        bias_(job.kernels, Input(4).dtype, DType::kFloat, arena),
        writer_(job.kernels, job.step.outputs[0].dtype, DType::kFloat,
                grid.block().rows * grid.block().columns, arena),
        scales_(arena.Take(kMaxScales * sizeof(float))),
        offsets_(arena.Take(kMaxScales * sizeof(float))) {}

  void operator()(int64_t task) const {
    const Grid::Cell cell = grid_[task];
    const Tile x = RowsOf(MatrixOf(job_, Input(0)), cell.rows);
    const Tile y = Part(MatrixOf(job_, job_.step.outputs[0]), cell.rows, cell.columns);
    const Rows c = writer_.Open(y);
    const bool adds = !Input(4).Empty();
    if (adds) bias_.Pack(Part(MatrixOf(job_, Input(4)), cell.rows, cell.columns), c);
    if (x.columns == 0) {
      multiplier_.Multiply(x, y, c, adds);
    } else if (method_ == Method::kDots) {
      const auto dots = [&](Range rows, Multiplication& work) { Dots(rows, cell.columns, work); };
      multiplier_.ByDots(x, c, adds, std::cref(dots));
    } else {
      const auto pack = [&](Range rows, Range columns, Rows to) {
        Pack(rows, {cell.columns.first + columns.first, columns.count}, to);
      };
      multiplier_.ByPanels(x, y.columns, c, adds, std::cref(pack));
    }
    writer_.Close(y);
  }

 private:
  // One for each element of the widest panel.
  static constexpr int64_t kMaxScales = Multiplier::kPanelDepth * 64;

  const View& Input(int index) const { return job_.step.inputs[index]; }

  Scales ReadScales(Range rows, Range columns) const {
    const Tile part = Part(MatrixOf(job_, Input(2)), weight_.GroupsOf(rows), columns);
    const Tile read = scale_.Read(Turned(part), scales_);
    return {reinterpret_cast<const float*>(read.data), read.row_stride / int64_t{sizeof(float)},
            rows.first % weight_.group,
            static_cast<int>(std::bit_width(static_cast<uint64_t>(weight_.group - 1)))};
  }

  void Dots(Range rows, Range columns, Multiplication& work) const {
    const Rows c = work.c;
    const int64_t width = RoundUp(2048 / weight_.GroupsOf(rows).count, 16);
    ForEachBlock(columns.count, width, [&](Range block) {
      const Range part = {columns.first + block.first, block.count};
      work.b = weight_.Bytes(rows, part);
      work.c = From(c, 0, block.first * int64_t{sizeof(float)});
      work.scales = ReadScales(rows, part);
      weight_.kernels->dots(work);
    });
  }

  void Pack(Range rows, Range columns, Rows to) const {
    if (weight_.kernels != nullptr) {
      return weight_.kernels->pack_columns(weight_.Bytes(rows, columns), ReadScales(rows, columns),
                                           to);
    }
    if (!weight_.nibbles) bytes_.Pack(weight_.Bytes(rows, columns), to);
    const Range groups = weight_.GroupsOf(rows);
    const auto read = [&](const Reader& reader, const View& view, std::byte* buffer) {
      return view.Empty() ? Tile()
                          : reader.Read(Part(MatrixOf(job_, view), groups, columns), buffer);
    };
    const Tile scales = read(scale_, Input(2), scales_);
    const Tile offsets = read(offset_, Input(3), offsets_);
    for (int64_t row = 0; row < rows.count; ++row) {
      auto* line = reinterpret_cast<float*>(to.data + row * to.pitch);
      if (weight_.nibbles) UnpackNibbles(rows.first + row, columns, line);
      const int64_t group = (rows.first + row) / weight_.group - groups.first;
      if (offsets.data != nullptr) {
        const auto* offset = reinterpret_cast<float*>(offsets.data + group * offsets.row_stride);
#pragma omp simd
        for (int64_t i = 0; i < columns.count; ++i) line[i] += offset[i];
      }
      const auto* scale = reinterpret_cast<float*>(scales.data + group * scales.row_stride);
#pragma omp simd
      for (int64_t i = 0; i < columns.count; ++i) line[i] *= scale[i];
    }
  }

  void UnpackNibbles(int64_t row, Range columns, float* to) const {
    for (int64_t i = 0; i < columns.count; ++i) {
      const int64_t position = weight_.Position(row, columns.first + i);
      const int nibble = (static_cast<int>(weight_.data[position >> 1]) >> (position & 1) * 4) & 15;
      to[i] = static_cast<float>((nibble ^ 8) - 8);
    }
  }

  const Job& job_;
  const QuantizedLayout& weight_;
  Method method_;
  const Grid& grid_;
  Multiplier multiplier_;
  Reader bytes_;
  Reader scale_;
  Reader offset_;
  Reader bias_;
  Writer writer_;
  std::byte* scales_;
  std::byte* offsets_;
};

}  // namespace
}  // namespace matmul

int64_t Cost(const Step& step, const QuantizedMatmul& /*kind*/) { return Cost(step, Matmul()); }

void Run(const Job& job, const QuantizedMatmul& kind) {
  using namespace matmul;
  const QuantizedLayout weight(job, kind);
  const Shape& out = job.step.outputs[0].shape;
  const bool in_place = weight.kernels != nullptr && out[0] <= job.kernels.matmul.few_rows;
  const Method method = in_place ? Method::kDots : Method::kPanels;
  const int64_t threads = ThreadsFor(job.threads, Cost(job.step, kind));
  const Grid grid(1, {out[0], out[1]}, LargestBlock(method, DType::kFloat), threads);
  ShareTasks(job.threads, threads, grid.tasks(),
             [&](Arena& arena) { return QuantizedWorker(job, weight, method, grid, arena); });
}

}  // namespace foothill::cpu
