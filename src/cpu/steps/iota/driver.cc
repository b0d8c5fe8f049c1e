#include <algorithm>

#include "cpu/drivers.h"
#include "cpu/steps/iota/kernels.h"
#include "cpu/tile_buffer.h"

namespace foothill::cpu {
namespace {

// Unsigned, since i step may wrap where start + i step does not.
void WriteIntegers(const Iota& iota, int64_t first, int64_t count, uint64_t* values) {
  const uint64_t step = iota.step.integer;
  uint64_t value = iota.start.integer + first * step;
  for (int64_t i = 0; i < count; ++i, value += step) values[i] = value;
}

}  // namespace

void Run(const Job& job, const Iota& iota) {
  constexpr int64_t kRun = 1024;
  const Axis axis = AxisOf(job.step, 0);
  std::byte* const base = job.Address(0);
  job.threads.Split(axis.size, kGrain, [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    TileBuffer buffer(job.kernels, job.step.outputs[0].dtype, iota.start.dtype(), true,
                      TileBuffer::Pitch::kAny);
    buffer.Attach(arena, kRun);
    for (int64_t first = begin; first < end; first += kRun) {
      const Tile tile = {base + first * axis.strides[0], 1, std::min(kRun, end - first), 0,
                         axis.strides[0]};
      std::byte* const values = buffer.Target(tile).data;
      if (iota.start.kind == Scalar::Kind::kReal) {
        job.kernels.iota.write(iota.start.real, iota.step.real, first, tile.columns,
                               reinterpret_cast<double*>(values));
      } else {
        WriteIntegers(iota, first, tile.columns, reinterpret_cast<uint64_t*>(values));
      }
      buffer.Commit(tile);
    }
  });
}

}  // namespace foothill::cpu
