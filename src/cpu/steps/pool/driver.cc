// Threads share out the rows of the output, and take wide ones in bands of columns.

#include <algorithm>
#include <cmath>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/pool/kernels.h"
#include "cpu/steps/pool/small_planes.h"

namespace foothill::cpu {
namespace {

// The planes of an operand, each with an axis of layers.
View InLayers(const View& view, const Pool& pool) {
  return pool.axes == 2 ? view.Unsqueeze(view.shape.rank - 2) : view;
}

// One thread's line and tables, for a band of columns at a time.
class PoolBand {
 public:
  PoolBand(const Pool& pool, int64_t columns, bool locates, Arena& arena)
      : pool_(pool),
        across_(pool.sides[Pool::kAcross]),
        cells_(across_.ElementOf((columns - 1) * across_.stride) + 1 + across_.Span() +
               PoolBlock::kSlack),
        line_(reinterpret_cast<double*>(arena.Take(cells_ * 8))),
        line_positions_(locates ? arena.Take(cells_ * 8) : nullptr),
        shares_(reinterpret_cast<double*>(arena.Take(columns * 8))),
        begins_(reinterpret_cast<int32_t*>(arena.Take((columns + PoolBlock::kSlack) * 4))),
        ends_(reinterpret_cast<int32_t*>(arena.Take((columns + PoolBlock::kSlack) * 4))) {}

  void Prepare(int64_t first, int64_t columns, PoolBlock& block) const {
    block.columns = columns;
    block.left = across_.Begin(first);
    block.span = across_.End(first + columns - 1) - block.left;
    block.line = line_;
    block.line_positions = line_positions_;
    block.shares = shares_;
    std::fill_n(line_, cells_, pool_.averages ? 0 : -HUGE_VAL);
    for (int64_t i = 0; i < columns; ++i) {
      shares_[i] = ReciprocalCount(pool_, Pool::kAcross, first + i, block.width);
    }
    if (across_.parts == 1) return;
    for (int64_t i = 0; i < columns; ++i) {
      begins_[i] = static_cast<int32_t>(across_.Begin(first + i) - block.left);
      ends_[i] = static_cast<int32_t>(across_.End(first + i) - block.left);
    }
    std::fill_n(begins_ + columns, PoolBlock::kSlack, 0);
    std::fill_n(ends_ + columns, PoolBlock::kSlack, 0);
    block.begins = begins_;
    block.ends = ends_;
  }

 private:
  const Pool& pool_;
  const Pool::Side& across_;
  int64_t cells_;
  double* line_;
  std::byte* line_positions_;
  double* shares_;
  int32_t* begins_;
  int32_t* ends_;
};

// Points the block at the input under layer `index` of the output of a plane.
void ChooseLayers(const Pool& pool, const View& input, std::byte* plane, int64_t index,
                  PoolBlock& block) {
  const int axis = input.shape.rank - 3;
  const Pool::Side& deep = pool.sides[Pool::kDeep];
  const InnerTaps taps(deep, index, input.shape[axis]);
  const int64_t pitch = input.strides[axis] * SizeOf(input.dtype);
  block.layers = taps.first < taps.end ? DivideUp(taps.end - taps.first, deep.dilation) : 0;
  const int64_t first = block.layers > 0 ? taps.first : 0;
  block.layer.data = plane + first * pitch;
  block.layer_pitch = block.layers > 1 ? pitch * deep.dilation : 0;
  block.layer_share = ReciprocalCount(pool, Pool::kDeep, index, input.shape[axis]);
  block.first_position = first * block.height * block.width;
}

}  // namespace

void Run(const Job& job, const Pool& pool) {
  constexpr int64_t kBlock = RowMajorBuffer::kBlock;
  if (PoolSmallPlanes(job, pool)) return;
  const View input = InLayers(job.step.inputs[0], pool);
  const View output = InLayers(job.step.outputs[0], pool);
  const int down = input.shape.rank - 2;
  const int64_t depth = output.shape[down - 1];
  const int64_t height = output.shape[down];
  const int64_t width = output.shape[down + 1];
  const int64_t all_rows = output.shape.Count() / width;
  const IterationSpace planes =
      IterationSpace::Of(input.At(down + 1, 0).At(down, 0).At(down - 1, 0));
  const Pool::Side& across = pool.sides[Pool::kAcross];
  const int64_t band =
      std::clamp(kBlock * across.parts / across.stride, int64_t{1}, std::min(width, kBlock));
  const bool locates = job.step.outputs.size() == 2;
  const auto kernel = locates ? job.kernels.pool.locate : job.kernels.pool.run;

  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    const RowMajorBuffer flat(job, output, input.dtype, RowMajorBuffer::Use::kWrite, arena);
    const RowMajorBuffer positions(job, locates ? job.step.outputs[1] : View{.shape = {1, {}}},
                                   SizeOf(input.dtype) == 4 ? DType::kInt32 : DType::kInt64,
                                   RowMajorBuffer::Use::kWrite, arena);
    const PoolBand tables(pool, band, locates, arena);
    PoolBlock block;
    block.layer.pitch = input.strides[down] * SizeOf(input.dtype);
    block.height = input.shape[down];
    block.width = input.shape[down + 1];
    block.least_integer = LeastInteger(output.dtype);
    for (int64_t column = 0; column < width; column += band) {
      tables.Prepare(column, std::min(band, width - column), block);
      for (int64_t row = begin; row < end; row += block.rows) {
        const int64_t layer = row / height;
        ChooseLayers(pool, input, job.launch.Address(input) + planes.Locate(layer / depth)[0],
                     layer % depth, block);
        block.first_row = row % height;
        block.rows = std::min({end - row, height - block.first_row, kBlock / band});
        const Patch patch = {row * width + column, block.rows, block.columns, width};
        block.output = flat.Target(patch);
        if (locates) block.positions = positions.Target(patch);
        kernel(pool, input.dtype, block);
        flat.Commit(patch);
        if (locates) positions.Commit(patch);
      }
    }
  };
  job.threads.Split(all_rows, DivideUp(kGrain, DivideUp(Cost(job.step, pool), all_rows)), run);
}

int64_t Cost(const Step& step, const Pool& pool) {
  constexpr double kTapsPerUnit = 4;
  double taps = 1;
  for (const Pool::Side& side : pool.sides) {
    taps *= static_cast<double>(DivideUp(side.taps, side.parts));
  }
  const double cost =
      static_cast<double>(step.outputs[0].shape.Count()) * (1 + taps / kTapsPerUnit);
  return static_cast<int64_t>(std::min(cost, 0x1p62));
}

}  // namespace foothill::cpu
