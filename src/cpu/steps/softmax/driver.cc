// A slice is the elements along the step's axis. Slices are taken in groups that neighbour each
// other, and a group is a block whose rows are the slices or, where that suits the memory better or
// the slices are shorter than a vector, whose columns are. No result depends on the number of
// threads.

#include <algorithm>
#include <cstdlib>

#include "cpu/drivers.h"
#include "cpu/steps/softmax/kernels.h"
#include "cpu/tile_buffer.h"

namespace foothill::cpu {
namespace {

constexpr int64_t kStrip = SliceKernels::kMaxStrip;

// The longest slices that are kept whole in the cache.
constexpr int64_t kLongestRow = int64_t{1} << 18;
constexpr int64_t kLongestColumn = 1024;
// The strips of two inputs evict each other, and gradients have little to compute again.
constexpr int64_t kLongestPairOfColumns = 128;

// Elements in a block that passes through buffers.
constexpr int64_t kBlockElements = 4096;
// Rows that are transposed together, to use whole cache lines.
constexpr int64_t kRowsTogether = 16;
// Long columns that are transposed together.
constexpr int64_t kColumnsTogether = 128;
// Rows of long columns that a kernel gets at once.
constexpr int64_t kColumnRun = 8;
// Long slices are cut into at most this many parts, each with sums of its own.
constexpr int64_t kMaxParts = 48;

// The size of the fewest equal parts of `count` that are no larger than `most`.
int64_t EvenPart(int64_t count, int64_t most) { return DivideUp(count, DivideUp(count, most)); }

class SoftmaxRun {
 public:
  SoftmaxRun(const Job& job, const Softmax& softmax)
      : job_(job),
        operands_(static_cast<int>(job.step.inputs.size()) + 1),
        compute_type_(CommonFloatType(job.step)),
        kernels_(job.kernels.softmax.find(softmax.form, compute_type_)),
        along_(AxisOf(job.step, softmax.axis)),
        outer_(IterationSpace::MemoryOrder(job.step, 1, softmax.axis)),
        across_(TakeNeighbours()),
        by_columns_(PrefersColumns()),
        direction_(by_columns_ ? kernels_.columns : kernels_.rows),
        large_(job.BypassesCache()) {
    for (int k = 0; k < operands_; ++k) {
      bases_[k] = job.Address(k);
      buffers_[k] = TileBuffer(job.kernels, OperandOf(job.step, k).dtype, compute_type_, k == 0,
                               TileBuffer::Pitch::kAny);
      const Axis& columns = by_columns_ ? across_ : along_;
      buffered_[k] = !buffers_[k].IsDirect(columns.strides[k]);
      if (buffered_[k]) buffer_bytes_ += buffers_[k].BufferBytes();
      transposed_ = transposed_ || (across_.size > 1 && IsFinerAcross(k) != by_columns_);
    }
  }

  void Run() const {
    const int64_t fewest = by_columns_ ? kStrip : 1;
    const int64_t terms_bytes = RoundUp(std::min(along_.size, kLongestRow), kStrip) * fewest *
                                std::max(SizeOf(compute_type_), 4);
    const int64_t room = ThreadPool::kScratchBytes - 8 * Arena::kOverhead - terms_bytes;
    const int64_t longest_column = operands_ > 2 ? kLongestPairOfColumns : kLongestColumn;
    if (along_.size > (by_columns_ ? longest_column : kLongestRow)) return RunLong();
    if (buffer_bytes_ == 0) {
      // Enough slices for the kernel's pipeline to fill, if there are that many for each thread.
      const int64_t share = DivideUp(across_.size * outer_.Count(), job_.threads.size());
      const int64_t most = by_columns_ ? std::max(16 * kStrip, kGrain / along_.size)
                                       : std::max<int64_t>(64, 32 * kGrain / along_.size);
      const int64_t slices = by_columns_ ? std::min(most, share) : EvenPart(share, most);
      return RunWhole(RoundUp(slices, fewest), terms_bytes);
    }
    const int64_t slices = std::max(kBlockElements / along_.size / fewest * fewest,
                                    transposed_ && !by_columns_ ? kRowsTogether : fewest);
    if (std::min(slices, across_.size) * along_.size * buffer_bytes_ > room) return RunLong();
    RunWhole(slices, terms_bytes);
  }

 private:
  // Neighbouring slices.
  struct Group {
    Offsets offsets;
    int64_t slices;
  };
  using TileBuffers = std::array<TileBuffer, kMaxOperands>;

  Axis TakeNeighbours() {
    if (along_.size < kStrip) outer_.Lengthen(kStrip / 4);
    return outer_.Take(0);
  }

  bool IsFinerAcross(int operand) const {
    return std::abs(across_.strides[operand]) < std::abs(along_.strides[operand]);
  }

  bool PrefersColumns() const {
    if (along_.size < kStrip) return across_.size > along_.size;
    return across_.size >= kStrip / 2 && IsFinerAcross(1);
  }

  Group GroupAt(int64_t number, int64_t slices) const {
    const int64_t per_plane = DivideUp(across_.size, slices);
    // Planes that share their cache lines take turns.
    const bool interleaves =
        outer_.rank() == 1 && std::abs(outer_[0].strides[1]) < std::abs(across_.strides[1]);
    const int64_t plane = interleaves ? number % outer_.Count() : number / per_plane;
    const int64_t first = (interleaves ? number / outer_.Count() : number % per_plane) * slices;
    Group group{outer_.Locate(plane), std::min(slices, across_.size - first)};
    for (int k = 0; k < operands_; ++k) group.offsets[k] += first * across_.strides[k];
    return group;
  }

  int64_t GroupCount(int64_t slices) const {
    return DivideUp(across_.size, slices) * outer_.Count();
  }

  // The elements [first, first + length) of a group's slices.
  Tile TileOf(int operand, const Group& group, int64_t first, int64_t length) const {
    std::byte* data = bases_[operand] + group.offsets[operand] + first * along_.strides[operand];
    if (by_columns_)
      return {data, length, group.slices, along_.strides[operand], across_.strides[operand]};
    return {data, group.slices, length, across_.strides[operand], along_.strides[operand]};
  }

  TileBuffers Attach(Arena& arena, int64_t capacity) const {
    TileBuffers buffers = buffers_;
    for (int k = 0; k < operands_; ++k) {
      if (buffered_[k]) buffers[k].Attach(arena, capacity);
    }
    return buffers;
  }

  // Calls kernel(block) on part of a group, and stores the block's output if `writes`. The next
  // block is `to_next` bytes on.
  template <class Kernel>
  void Visit(const TileBuffers& buffers, const Group& group, int64_t first, int64_t length,
             const Offsets& to_next, bool writes, const Kernel& kernel) const {
    const Tile output = TileOf(0, group, first, length);
    Block block{
        output.rows, output.columns, {}, buffers[0].Target(output), large_ && !buffered_[0]};
    for (int k = 1; k < operands_; ++k) {
      block.inputs[k - 1] = buffers[k].Read(TileOf(k, group, first, length));
      block.to_next[k - 1] = buffered_[k] ? 0 : to_next[k];
    }
    kernel(block);
    if (writes) buffers[0].Commit(output);
  }

  void RunWhole(int64_t most_lanes, int64_t terms_bytes) const {
    const int64_t slices = std::min(most_lanes, across_.size);
    const int64_t capacity = slices * along_.size;
    job_.threads.Split(GroupCount(slices), DivideUp(kGrain, capacity),
                       [&](int64_t begin, int64_t end, std::byte* scratch) {
                         Arena arena(scratch);
                         std::byte* const terms = arena.Take(terms_bytes);
                         const TileBuffers buffers = Attach(arena, capacity);
                         Group next = GroupAt(begin, slices);
                         for (int64_t number = begin; number < end; ++number) {
                           const Group group = next;
                           if (number + 1 < end) next = GroupAt(number + 1, slices);
                           Offsets to_next{};
                           for (int k = 1; k < operands_; ++k)
                             to_next[k] = next.offsets[k] - group.offsets[k];
                           Visit(buffers, group, 0, along_.size, to_next, true,
                                 [&](const Block& block) { direction_.whole(block, terms); });
                         }
                         if (large_) job_.kernels.fence();
                       });
  }

  // The blocks that long slices are cut into.
  struct Cut {
    int64_t slices;
    int64_t summed;   // elements of each slice in a block of the first pass
    int64_t written;  // and of the second; it divides the other
  };

  Cut CutLong() const {
    if (by_columns_ && !transposed_) {
      // Memory takes writes best in the order of their addresses, so those blocks have fewer rows.
      const int64_t slices = std::min(across_.size, SliceKernels::kMaxSlices);
      const int64_t rows = DivideUp(SliceKernels::kMaxSlices, 2 * slices);
      return {slices, rows * kColumnRun, rows};
    }
    const int64_t most = by_columns_ ? kColumnsTogether : transposed_ ? kRowsTogether : 1;
    const int64_t slices = std::min(across_.size, most);
    const int64_t run = RoundUp(4 * kBlockElements / slices, kStrip);
    return {slices, run, run};
  }

  // Two passes over each group. The threads share out its parts, whose sums are merged in order.
  void RunLong() const {
    const Cut cut = CutLong();
    const int64_t slices = cut.slices;
    const int64_t part_length = RoundUp(
        std::max({DivideUp(along_.size, kMaxParts), kGrain / slices, 16 * kColumnRun}), cut.summed);
    const int64_t parts = DivideUp(along_.size, part_length);

    constexpr int64_t kAllSumsBytes = kMaxParts * SliceKernels::kSumsBytes;
    std::byte* const sums = job_.threads.scratch();
    const auto for_each_block = [&](const Group& group, bool writes, const auto& kernel) {
      job_.threads.Split(parts, 1, [&](int64_t begin, int64_t end, std::byte* scratch) {
        Arena arena(scratch);
        arena.Take(kAllSumsBytes);  // the first thread's scratch begins with them
        const TileBuffers buffers = Attach(arena, slices * cut.summed);
        const int64_t stop = std::min(end * part_length, along_.size);
        const int64_t step = writes ? cut.written : cut.summed;
        Offsets to_next{};
        for (int k = 1; k < operands_; ++k)
          to_next[k] = std::min(step, along_.size - 1) * along_.strides[k];
        for (int64_t first = begin * part_length; first < stop; first += step) {
          Visit(buffers, group, first, std::min(step, stop - first), to_next, writes,
                [&](const Block& block) { kernel(block, first); });
        }
        if (large_ && writes) job_.kernels.fence();
      });
    };

    for (int64_t number = 0; number < GroupCount(slices); ++number) {
      const Group group = GroupAt(number, slices);
      for_each_block(group, false, [&](const Block& block, int64_t first) {
        std::byte* const own = sums + first / part_length * SliceKernels::kSumsBytes;
        if (first % part_length == 0) kernels_.clear(own, group.slices);
        direction_.accumulate(block, own);
      });
      for (int64_t part = 1; part < parts; ++part) {
        kernels_.merge(sums, sums + part * SliceKernels::kSumsBytes, group.slices);
      }
      kernels_.finish(sums, group.slices);
      for_each_block(group, true,
                     [&](const Block& block, int64_t) { direction_.emit(block, sums); });
    }
  }

  const Job& job_;
  int operands_;
  DType compute_type_;
  const SliceKernels& kernels_;
  Axis along_;
  IterationSpace outer_;
  Axis across_;
  bool by_columns_;
  const SliceKernels::Direction& direction_;
  bool large_;

  std::array<std::byte*, kMaxOperands> bases_{};
  TileBuffers buffers_;
  std::array<bool, kMaxOperands> buffered_{};
  int64_t buffer_bytes_ = 0;  // for each element of a block
  bool transposed_ = false;   // an operand lies in memory the other way round than the blocks
};

}  // namespace

void Run(const Job& job, const Softmax& softmax) { SoftmaxRun(job, softmax).Run(); }

}  // namespace foothill::cpu
