// The rows of a small plane fill no vector, so each plane gets a lane.

#include "cpu/steps/pool/small_planes.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "cpu/row_major_buffer.h"
#include "cpu/steps/pool/kernels.h"

namespace foothill::cpu {
namespace {

constexpr int64_t kMostPlaneElements = 64;

using PlaneSizes = std::array<int64_t, Pool::kDirections>;

PlaneSizes SizesOfPlane(const View& view, const Pool& pool) {
  PlaneSizes sizes = {1, 1, 1};
  std::copy_n(view.shape.sizes.begin() + view.shape.rank - pool.axes, pool.axes,
              sizes.end() - pool.axes);
  return sizes;
}

int64_t CountOf(const PlaneSizes& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

// What lies under each window of a plane.
class WindowTable {
 public:
  WindowTable(const Pool& pool, const PlaneSizes& from, const PlaneSizes& to) {
    for (int64_t number = 0; number < CountOf(to); ++number) {
      const PlaneSizes place = {number / to[2] / to[1], number / to[2] % to[1], number % to[2]};
      const auto inner = [&](int i) { return InnerTaps(pool.sides[i], place[i], from[i]); };
      const auto each = [&](int i, const auto& body) {
        const InnerTaps taps = inner(i);
        for (int64_t at = taps.first; at < taps.end; at += pool.sides[i].dilation) body(at);
      };
      int32_t* tap = taps_[number].data();
      each(0, [&](int64_t z) {
        each(1, [&](int64_t y) {
          each(2,
               [&](int64_t x) { *tap++ = static_cast<int32_t>((z * from[1] + y) * from[2] + x); });
        });
      });
      windows_[number].taps = {taps_[number].data(), tap};
      for (const auto side : {Pool::kDeep, Pool::kDown, Pool::kAcross}) {
        windows_[number].share *= ReciprocalCount(pool, side, place[side], from[side]);
      }
    }
  }

  const LaneWindow& operator[](int64_t number) const { return windows_[number]; }

 private:
  std::array<std::array<int32_t, kMostPlaneElements>, kMostPlaneElements> taps_;
  std::array<LaneWindow, kMostPlaneElements> windows_;
};

}  // namespace

bool PoolSmallPlanes(const Job& job, const Pool& pool) {
  using Use = RowMajorBuffer::Use;
  constexpr int64_t kLanes = LaneWindow::kLanes;
  constexpr int64_t kPitch = kLanes * sizeof(float);
  const View& input = job.step.inputs[0];
  const std::vector<View>& outputs = job.step.outputs;
  if (input.dtype != DType::kFloat || input.Empty()) return false;
  const PlaneSizes from = SizesOfPlane(input, pool);
  const PlaneSizes to = SizesOfPlane(outputs[0], pool);
  const int64_t elements = CountOf(from);
  const int64_t windows = CountOf(to);
  const int64_t planes = outputs[0].shape.Count() / windows;
  if (std::max(elements, windows) > kMostPlaneElements || planes < kLanes / 2) return false;

  const WindowTable table(pool, from, to);
  const CopyKernel copy = job.kernels.copy(sizeof(float));
  const auto kernel =
      pool.averages ? job.kernels.pool.average_lanes : job.kernels.pool.locate_lanes;
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    RowMajorBuffer source(job, input, DType::kFloat, Use::kRead, arena);
    const RowMajorBuffer values(job, outputs[0], DType::kFloat, Use::kWrite, arena);
    const RowMajorBuffer positions(job, outputs.size() == 2 ? outputs[1] : View{.shape = {1, {}}},
                                   DType::kInt32, Use::kWrite, arena);
    std::byte* const lanes = arena.Take(elements * kPitch);
    std::byte* const value_lanes = arena.Take(windows * kPitch);
    std::byte* const position_lanes = arena.Take(windows * kPitch);
    std::memset(lanes, 0, elements * kPitch);
    for (int64_t first = begin; first < end; first += kLanes) {
      const int64_t count = std::min(kLanes, end - first);
      const Rows read = source.Read({first * elements, count, elements});
      copy({read.data, count, elements, read.pitch, sizeof(float)},
           {lanes, count, elements, sizeof(float), kPitch});
      for (int64_t i = 0; i < windows; ++i) {
        LaneWindow window = table[i];
        window.planes = reinterpret_cast<const float*>(lanes);
        window.output = reinterpret_cast<float*>(value_lanes + i * kPitch);
        window.positions = reinterpret_cast<int32_t*>(position_lanes + i * kPitch);
        kernel(window);
      }
      const auto store = [&](const RowMajorBuffer& buffer, std::byte* its_lanes) {
        const Patch patch = {first * windows, count, windows};
        const Rows target = buffer.Target(patch);
        copy({its_lanes, count, windows, sizeof(float), kPitch},
             {target.data, count, windows, target.pitch, sizeof(float)});
        buffer.Commit(patch);
      };
      store(values, value_lanes);
      if (outputs.size() == 2) store(positions, position_lanes);
    }
  };
  job.threads.Split(planes, DivideUp(kGrain, elements + windows), run);
  return true;
}

}  // namespace foothill::cpu
