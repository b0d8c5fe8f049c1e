// Walks a Map or Copy step in the order of its output, a tile of two axes at a time. Short rows
// share a tile. If an input is transposed the tiles are square, so both sides use whole cache
// lines.

#include <algorithm>
#include <cstdlib>
#include <variant>

#include "cpu/drivers.h"
#include "cpu/port.h"

namespace foothill::cpu {
namespace {

constexpr int64_t kTileElements = 2048;  // keeps the buffers in the first-level cache
constexpr int64_t kSquareSide = 128;
constexpr int64_t kLongRow = 256;  // worth a kernel call of its own

class Tiling {
 public:
  // `direct` tells whether rows of the innermost axis need no buffer.
  Tiling(const Job& job, const Space& space, bool direct) : outer_(space) {
    for (int k = 0; k <= static_cast<int>(job.step.inputs.size()); ++k) bases_[k] = job.Address(k);
    columns_ = outer_.Take(0);
    const int across = TransposedAxis();
    rows_ = outer_.Take(std::max(across, 0));
    if (across >= 0) {
      constexpr int64_t kSquare = kSquareSide * kSquareSide;
      width_ = std::min(columns_.size, kSquare / std::min(rows_.size, kSquareSide));
      height_ = kSquare / width_;
    } else {
      width_ = std::min(columns_.size, direct ? kGrain : BufferedWidth());
      height_ = width_ >= kLongRow ? 1 : kTileElements / width_;
    }
    height_ = std::min(height_, rows_.size);
    tiles_across_ = DivideUp(columns_.size, width_);
    tiles_down_ = DivideUp(rows_.size, height_);
  }

  int64_t Count() const { return tiles_across_ * tiles_down_ * outer_.Count(); }
  int64_t Capacity() const { return width_ * height_; }
  int64_t Grain() const { return DivideUp(kGrain, Capacity()); }

  // Calls body(tile of each operand) for the tiles numbered [begin, end).
  template <class Body>
  void ForEach(int64_t begin, int64_t end, const Body& body) const {
    int64_t column = begin % tiles_across_ * width_;
    int64_t row = begin / tiles_across_ % tiles_down_ * height_;
    int64_t plane = begin / tiles_across_ / tiles_down_;
    Offsets offsets = outer_.Locate(plane);
    std::array<Tile, kMaxOperands> tiles;
    for (int64_t tile = begin; tile < end; ++tile) {
      for (int k = 0; k < kMaxOperands; ++k) {
        tiles[k] = {bases_[k] + offsets[k] + row * rows_.strides[k] + column * columns_.strides[k],
                    std::min(height_, rows_.size - row), std::min(width_, columns_.size - column),
                    rows_.strides[k], columns_.strides[k]};
      }
      body(tiles);
      column += width_;
      if (column < columns_.size) continue;
      column = 0;
      row += height_;
      if (row < rows_.size) continue;
      row = 0;
      offsets = outer_.Locate(++plane);
    }
  }

 private:
  // Buffered operands take turns. Memory serves two of them fastest if a turn is about a page, so
  // that the prefetcher keeps both going.
  int64_t BufferedWidth() const {
    Offsets steps = columns_.strides;
    for (int64_t& step : steps) step = std::abs(step);
    std::sort(steps.rbegin(), steps.rend());
    return std::clamp(4096 / std::max<int64_t>(steps[1], 1), 2 * kLongRow, kTileElements);
  }

  // The outer axis along which an input is finer than along the columns, or -1.
  int TransposedAxis() const {
    for (int k = 1; k < kMaxOperands; ++k) {
      int finest = -1;
      int64_t least = std::abs(columns_.strides[k]);
      for (int i = 0; i < outer_.rank(); ++i) {
        const int64_t stride = std::abs(outer_[i].strides[k]);
        if (stride == 0 || stride >= least) continue;
        finest = i;
        least = stride;
      }
      if (finest >= 0) return finest;
    }
    return -1;
  }

  Space outer_;
  Axis columns_;
  Axis rows_;
  std::array<std::byte*, kMaxOperands> bases_{};
  int64_t width_ = 1;
  int64_t height_ = 1;
  int64_t tiles_across_ = 1;
  int64_t tiles_down_ = 1;
};

// The dtypes that the kernel works on.
struct KernelTypes {
  DType input;
  DType output;
};

KernelTypes TypesFor(const Step& step, const Map& map) {
  const auto domain = std::visit([](const auto& functor) { return functor.kDomain; }, map.functor);
  if (domain == math::Domain::kReal) return {CommonFloatType(step), CommonFloatType(step)};
  constexpr DTypeSet kFused = {DType::kFloat, DType::kDouble, DType::kInt64};
  const DType first = step.inputs.front().dtype;
  const bool fused = kFused.Contains(first) && step.inputs.back().dtype == first;
  return {fused ? first : DType::kBool, DType::kBool};
}

}  // namespace

void Run(const Job& job, const Copy& /*copy*/) {
  const View& output = job.step.outputs[0];
  const CopyKernel kernel = job.kernels.copy(SizeOf(output.dtype));
  const Tiling tiling(job, Space::MemoryOrder(job.step, 0), false);
  // Where elements coincide, one thread must decide which is written last.
  const int64_t grain = output.MayOverlapItself() ? tiling.Count() : tiling.Grain();
  job.team.Split(tiling.Count(), grain, [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
    tiling.ForEach(begin, end, [&](const auto& tiles) { kernel(tiles[1], tiles[0]); });
  });
}

void Run(const Job& job, const Map& map) {
  const int inputs = static_cast<int>(job.step.inputs.size());
  const KernelTypes types = TypesFor(job.step, map);
  const MapKernel kernel = job.kernels.map(map.functor, types.input);
  const Space space = Space::MemoryOrder(job.step, 0);

  std::array<Port, kMaxOperands> blank_ports;
  bool direct = true;
  for (int k = 0; k <= inputs; ++k) {
    blank_ports[k] = Port(job.kernels, OperandOf(job.step, k).dtype,
                          k == 0 ? types.output : types.input, k == 0, Port::Pitch::kPacked);
    direct = direct && blank_ports[k].IsDirect(space[0].strides[k]);
  }
  const Tiling tiling(job, space, direct);
  const bool large = job.BypassesCache();

  job.team.Split(tiling.Count(), tiling.Grain(),
                 [&](int64_t begin, int64_t end, std::byte* scratch) {
                   Arena arena(scratch);
                   std::array<Port, kMaxOperands> ports = blank_ports;
                   for (int k = 0; k <= inputs; ++k) ports[k].Attach(arena, tiling.Capacity());
                   tiling.ForEach(begin, end, [&](const auto& tiles) {
                     Block block{1, tiles[0].Count(), {}, ports[0].Target(tiles[0])};
                     block.bypass_cache = large && block.output.data == tiles[0].data;
                     for (int k = 1; k <= inputs; ++k)
                       block.inputs[k - 1] = ports[k].Read(tiles[k]);
                     kernel(map.functor, block);
                     ports[0].Commit(tiles[0]);
                   });
                   if (large) job.kernels.fence();
                 });
}

}  // namespace foothill::cpu
