// Gathers each row of the output from a row of the input, with column numbers that are worked out
// once for a strip of columns. Where an axis of planes is the finest, its rows go together.

#include <array>
#include <cstdlib>

#include "cpu/drivers.h"
#include "cpu/steps/gather/kernels.h"

namespace foothill::cpu {
namespace {

// floor(i from / to) for i = first, first + 1 and so on, without a division for each.
class NearestSource {
 public:
  NearestSource(int64_t from, int64_t to, int64_t first)
      : to_(to), whole_(from / to), part_(from % to) {
    __extension__ const auto product = static_cast<__int128>(first) * from;
    index_ = static_cast<uint64_t>(product / to);
    remainder_ = static_cast<uint64_t>(product % to);
  }

  int64_t Next() {
    const uint64_t index = index_;
    remainder_ += part_;
    const bool carries = remainder_ >= to_;
    remainder_ -= carries ? to_ : 0;
    index_ += whole_ + (carries ? 1 : 0);
    return static_cast<int64_t>(index);
  }

 private:
  uint64_t to_;
  uint64_t whole_;
  uint64_t part_;
  uint64_t index_;
  uint64_t remainder_;
};

}  // namespace

void Run(const Job& job, const Resample& /*resample*/) {
  constexpr int64_t kStrip = 2048;
  const View& output = job.step.outputs[0];
  const int rank = output.shape.rank;
  const Axis rows = AxisOf(job.step, rank - 2);  // as long as the input's
  const Axis columns = AxisOf(job.step, rank - 1);
  const int64_t height = output.shape[rank - 2];
  const int64_t width = output.shape[rank - 1];
  IterationSpace planes = IterationSpace::Leading(job.step, rank - 2);
  Axis lanes;
  if (width == 1 || std::abs(planes[0].strides[0]) < std::abs(columns.strides[0])) {
    lanes = planes.Take(0);
  }
  const IndexedKernel gather = job.kernels.gather.gather(SizeOf(output.dtype));
  std::byte* const to = job.Address(0);
  std::byte* const from = job.Address(1);

  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    auto* const indices = reinterpret_cast<int64_t*>(scratch);
    for (int64_t left = 0; left < width; left += kStrip) {
      const int64_t count = std::min(kStrip, width - left);
      NearestSource source_column(columns.size, width, left);
      for (int64_t i = 0; i < count; ++i) indices[i] = source_column.Next();
      for (int64_t plane = begin / height; plane * height < end; ++plane) {
        const Offsets offsets = planes.Locate(plane);
        const int64_t top = std::max<int64_t>(begin - plane * height, 0);
        NearestSource source_row(rows.size, height, top);
        for (int64_t row = top; row < std::min(height, end - plane * height); ++row) {
          gather({from + offsets[1] + source_row.Next() * rows.strides[1], lanes.size, columns.size,
                  lanes.strides[1], columns.strides[1]},
                 indices,
                 {to + offsets[0] + row * rows.strides[0] + left * columns.strides[0], lanes.size,
                  count, lanes.strides[0], columns.strides[0]});
        }
      }
    }
  };
  job.threads.Split(planes.Count() * height, DivideUp(kGrain, lanes.size * width), run);
}

}  // namespace foothill::cpu
