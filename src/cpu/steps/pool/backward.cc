// The positions are checked first. Then each plane belongs to one thread, which clears it and adds
// the gradients to it in order, while it is in the cache.

#include <algorithm>
#include <cstring>

#include "cpu/drivers.h"
#include "cpu/first_failure.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/pool/kernels.h"

namespace foothill::cpu {
namespace {

int64_t PlaneSize(const View& view, int axes) {
  int64_t size = 1;
  for (int axis = view.shape.rank - axes; axis < view.shape.rank; ++axis) size *= view.shape[axis];
  return size;
}

ResultBlock CheckPositions(const Job& job, int64_t plane) {
  const View& view = job.step.inputs[1];
  const auto find_in = [&](int64_t begin, int64_t end, std::byte* scratch) -> ResultBlock {
    Arena arena(scratch);
    RowMajorBuffer buffer(job, view, view.dtype, RowMajorBuffer::Use::kRead, arena);
    for (int64_t first = begin; first < end; first += RowMajorBuffer::kBlock) {
      const int64_t count = std::min(RowMajorBuffer::kBlock, end - first);
      const std::byte* positions = buffer.Read({first, 1, count}).data;
      const int64_t bad = job.kernels.pool.find_stray(positions, view.dtype, count, plane);
      if (bad == count) continue;
      return {view.name,
              view.dtype == DType::kInt64 ? reinterpret_cast<const int64_t*>(positions)[bad]
                                          : reinterpret_cast<const int32_t*>(positions)[bad],
              plane};
    }
    return {};
  };
  return FindFirstFailure(job.threads, view.shape.Count(), 4 * kGrain, find_in);
}

// The block's rows are planes, and its inputs the gradients and the positions.
template <class T>
void AddToPositions(const Block& block) {
  for (int64_t row = 0; row < block.rows; ++row) {
    const auto row_of = [row](const Rows& rows) { return rows.data + row * rows.pitch; };
    const auto* gradients = reinterpret_cast<const T*>(row_of(block.inputs[0]));
    const auto* positions = reinterpret_cast<const int32_t*>(row_of(block.inputs[1]));
    auto* const plane = reinterpret_cast<T*>(row_of(block.output));
#pragma GCC unroll 4
    for (int64_t i = 0; i < block.columns; ++i) {
      if (positions[i] >= 0) plane[positions[i]] += gradients[i];
    }
  }
}

}  // namespace

void Run(const Job& job, const PoolBackward& kind) {
  using Use = RowMajorBuffer::Use;
  constexpr int64_t kBlock = RowMajorBuffer::kBlock;
  const View& out = job.step.outputs[0];
  const int64_t plane = PlaneSize(out, kind.axes);
  const int64_t pooled = PlaneSize(job.step.inputs[0], kind.axes);
  job.result = CheckPositions(job, plane);
  if (job.result.failed()) return;

  const int64_t larger = std::max(plane, pooled);
  const int64_t together = std::max<int64_t>(kBlock / larger, 1);
  const int64_t bytes = plane * SizeOf(kind.compute_type);
  const auto add =
      kind.compute_type == DType::kDouble ? AddToPositions<double> : AddToPositions<float>;
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    RowMajorBuffer gradients(job, job.step.inputs[0], kind.compute_type, Use::kRead, arena);
    RowMajorBuffer positions(job, job.step.inputs[1], DType::kInt32, Use::kRead, arena);
    const RowMajorBuffer sums(job, out, kind.compute_type, Use::kWrite, arena,
                              std::clamp(plane, kBlock, PoolBackward::kLargestPlane));
    for (int64_t first = begin; first < end; first += together) {
      const int64_t planes = std::min(together, end - first);
      const Patch target = {first * plane, 1, planes * plane};
      const Rows rows = {sums.Target(target).data, bytes};
      std::memset(rows.data, 0, planes * bytes);
      for (int64_t at = 0; at < pooled; at += kBlock) {
        const Patch patch = {first * pooled + at, planes, std::min(kBlock, pooled - at)};
        add({planes, patch.columns, {gradients.Read(patch), positions.Read(patch)}, rows});
      }
      sums.Commit(target);
    }
  };
  job.threads.Split(out.shape.Count() / plane, DivideUp(kGrain, larger), run);
}

int64_t Cost(const Step& step, const PoolBackward& /*kind*/) {
  return std::max(step.inputs[0].shape.Count(), step.outputs[0].shape.Count() / 4);
}

}  // namespace foothill::cpu
