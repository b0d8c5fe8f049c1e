// Runs a KthValue step line by line. Short lines are read several to a tile and selected from in
// full, the shortest with a lane for each. Longer ones go to the Selector, one to a thread, and the
// longest to the whole pool. Long lines that share their cache lines are first copied apart.

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "cpu/drivers.h"
#include "cpu/steps/kth_value/kernels.h"
#include "cpu/steps/kth_value/selector.h"
#include "math/order.h"

namespace foothill::cpu {
namespace {

constexpr int64_t kLongestLineInALane = 16;
constexpr int64_t kLongestShortLine = 8192;
// Up to here, every key of a line fits in the second half of a thread's scratch.
constexpr int64_t kLongestUnsharedLine = int64_t{1} << 17;
constexpr int64_t kWorkspaceAlignment = 64;

// Calls function(key of the type that the dtype is compared as).
template <class Function>
auto WithKey(DType dtype, const Function& function) {
  if (kFloatTypes.Contains(dtype)) return function(float{});
  if (dtype == DType::kDouble) return function(double{});
  return dtype == DType::kInt64 ? function(int64_t{}) : function(int32_t{});
}

int64_t LineLength(const Step& step, const KthValue& kth_value) {
  const Shape& shape = step.inputs[0].shape;
  return kth_value.axis == KthValue::kWholeTensor ? shape.Count() : shape[kth_value.axis];
}

// The keys that a shared line may keep in the workspace: no more than fit an eighth of its bytes
// plus 1 MiB, or of the bytes that the input spans if it repeats them.
template <class Key>
int64_t WorkspaceKeys(const View& input, int64_t length) {
  const Extent extent = input.Bytes();
  const int64_t size = SizeOf(input.dtype);
  const int64_t bytes = std::min(length, (extent.end - extent.begin) / size) * size;
  const int64_t allowed = (bytes / 8 + (1 << 20) - kWorkspaceAlignment) / int64_t{sizeof(Key)};
  return std::min(Selector<Key>::KeptCapacity(length), allowed - KeyKernels<Key>::kSlack);
}

IterationSpace LinesOf(const Step& step, const KthValue& kth_value) {
  constexpr int64_t kFewLines = 16;
  IterationSpace lines = IterationSpace::MemoryOrder(step, 2, kth_value.axis);
  if (LineLength(step, kth_value) <= kLongestLineInALane) lines.Lengthen(kFewLines);
  return lines;
}

// How many neighbouring lines are copied apart at a time, or 0.
int64_t LinesToCopy(const Step& step, const KthValue& kth_value) {
  constexpr int64_t kMostBytes = int64_t{64} << 20;
  constexpr int64_t kCacheLine = 64;
  const int64_t length = LineLength(step, kth_value);
  if (kth_value.axis == KthValue::kWholeTensor || length <= kLongestShortLine) return 0;
  const int64_t size = SizeOf(step.inputs[0].dtype);
  const Axis across = LinesOf(step, kth_value)[0];
  const int64_t gap = std::abs(across.strides[2]);
  if (gap == 0 || gap >= std::abs(AxisOf(step, kth_value.axis).strides[2])) return 0;
  const int64_t lines = std::min({across.size, kCacheLine / gap, kMostBytes / size / length});
  return lines >= 4 ? lines : 0;
}

template <class Key>
class KthValueRun {
 public:
  KthValueRun(const Job& job, const KthValue& kth_value)
      : job_(job),
        kth_value_(kth_value),
        kernels_(std::get<const KeyKernels<Key>&>(job.kernels.kth_value.by_key)),
        source_(static_cast<int>(job.step.outputs.size())),
        dtype_(job.step.inputs[0].dtype),
        size_(SizeOf(dtype_)),
        length_(LineLength(job.step, kth_value)),
        buffer_(job.kernels, dtype_, kKeyType, false, TileBuffer::Pitch::kPacked) {}

  void WholeTensor() const {
    std::byte* const result = job_.Address(0);
    if (length_ == 0) return Store(std::numeric_limits<Key>::quiet_NaN(), result);

    std::byte* const scratch = job_.threads.scratch();
    const Selector<Key> selector = MakeSelector(scratch);
    const IterationSpace stored = IterationSpace::MemoryOrder(job_.step, source_);
    const auto [pick, may_be_negative_zero] =
        selector.Choose({job_.Address(source_), stored, source_}, &job_.threads, scratch);
    if (std::is_floating_point_v<Key> && pick.value == 0 && may_be_negative_zero) {
      const IterationSpace ordered = IterationSpace::RowMajor(job_.step);
      const Line line{job_.Address(source_), ordered, source_};
      CopyElement(line.base + ordered.Locate(selector.Find(line, pick, scratch))[source_], result,
                  size_);
    } else {
      Store(pick.value + 0, result);  // adding turns a pivot of -0 into +0
    }
  }

  void AlongAxis() const {
    const Axis along = AxisOf(job_.step, kth_value_.axis);
    const IterationSpace lines = LinesOf(job_.step, kth_value_);
    if (length_ > kLongestShortLine) return AllLongLines(along, lines);
    const bool has_lanes = length_ <= kLongestLineInALane && lines[0].size >= kColumns / 4;
    job_.threads.Split(lines.Count(), DivideUp(kGrain / 4, length_),
                       [&](int64_t begin, int64_t end, std::byte* scratch) {
                         has_lanes ? LinesInLanes(along, lines, begin, end, scratch)
                                   : ShortLines(along, lines, begin, end, scratch);
                       });
  }

 private:
  using Pick = typename KeyKernels<Key>::Pick;
  static constexpr int64_t kColumns = KeyKernels<Key>::kColumns;
  static constexpr DType kKeyType = std::is_same_v<Key, float>    ? DType::kFloat
                                    : std::is_same_v<Key, double> ? DType::kDouble
                                    : sizeof(Key) == 4            ? DType::kInt32
                                                                  : DType::kInt64;

  Selector<Key> MakeSelector(std::byte* scratch) const {
    if (length_ <= kLongestUnsharedLine) {
      return {kernels_,
              kth_value_,
              buffer_,
              size_,
              reinterpret_cast<Key*>(scratch + ThreadPool::kScratchBytes / 2),
              length_};
    }
    const auto address = reinterpret_cast<uintptr_t>(job_.launch.workspace);
    std::byte* const aligned = job_.launch.workspace + (0 - address) % kWorkspaceAlignment;
    return {kernels_,
            kth_value_,
            buffer_,
            size_,
            reinterpret_cast<Key*>(aligned),
            WorkspaceKeys<Key>(job_.step.inputs[0], length_)};
  }

  void Store(Key value, std::byte* to) const {
    const auto* key = reinterpret_cast<const std::byte*>(&value);
    if (kKeyType == DType::kFloat && dtype_ != kKeyType) {
      job_.kernels.convert(kKeyType, dtype_)(key, to, 1);
    } else {
      std::memcpy(to, key,
                  std::min<size_t>(size_, sizeof(Key)));  // a narrower integer is the low bytes
    }
  }

  // Where the values, the indices and the input begin.
  std::array<std::byte*, kMaxOperands> Bases() const {
    return {job_.Address(0), job_.Address(1), job_.Address(2)};
  }

  // Writes the element of a line at `position`, and that position.
  void Report(const std::array<std::byte*, kMaxOperands>& bases, const Offsets& line,
              const Axis& along, int64_t position) const {
    CopyElement(bases[2] + line[2] + position * along.strides[2], bases[0] + line[0], size_);
    std::memcpy(bases[1] + line[1], &position, sizeof(position));
  }

  void LinesInLanes(const Axis& along, const IterationSpace& lines, int64_t begin, int64_t end,
                    std::byte* scratch) const {
    const auto bases = Bases();
    const Axis& across = lines[0];
    const CopyKernel copy = job_.kernels.copy(size_);
    Arena arena(scratch);
    const Tile packed = {arena.Take(length_ * kColumns * size_), length_, kColumns,
                         kColumns * size_, size_};
    std::memset(packed.data, 0, packed.Count() * size_);
    TileBuffer buffer = buffer_;
    buffer.Attach(arena, packed.Count());
    std::array<typename KeyKernels<Key>::Position, kColumns> positions;

    for (int64_t number = begin; number < end;) {
      const int64_t count = std::min({kColumns, end - number, across.size - number % across.size});
      Offsets line = lines.Locate(number);
      copy({bases[2] + line[2], length_, count, along.strides[2], across.strides[2]},
           {packed.data, length_, count, packed.row_stride, size_});
      kernels_.positions(reinterpret_cast<const Key*>(buffer.Read(packed).data), length_,
                         kth_value_, positions.data());
      for (int64_t i = 0; i < count; ++i) {
        Report(bases, line, along, positions[i]);
        for (int k = 0; k < kMaxOperands; ++k) line[k] += across.strides[k];
      }
      number += count;
    }
  }

  void ShortLines(const Axis& along, const IterationSpace& lines, int64_t begin, int64_t end,
                  std::byte* scratch) const {
    const auto bases = Bases();
    const Axis& across = lines[0];
    const int64_t together = std::max<int64_t>(kLongestShortLine / 2 / length_,
                                               buffer_.IsDirect(along.strides[2]) ? 1 : 16);
    Arena arena(scratch);
    TileBuffer buffer = buffer_;
    buffer.Attach(arena, together * length_);
    auto* const spare =
        reinterpret_cast<Key*>(arena.Take((length_ + KeyKernels<Key>::kSlack) * sizeof(Key)));

    for (int64_t number = begin; number < end;) {
      const int64_t count = std::min({together, end - number, across.size - number % across.size});
      Offsets line = lines.Locate(number);
      const Rows rows =
          buffer.Read({bases[2] + line[2], count, length_, across.strides[2], along.strides[2]});
      for (int64_t i = 0; i < count; ++i) {
        const auto* keys = reinterpret_cast<const Key*>(rows.data + i * rows.pitch);
        Report(bases, line, along, kernels_.position(keys, length_, kth_value_, spare));
        for (int k = 0; k < kMaxOperands; ++k) line[k] += across.strides[k];
      }
      number += count;
    }
  }

  void AllLongLines(const Axis& along, const IterationSpace& lines) const {
    // An output that phase two has staged may have changed the lines since they were planned.
    const Extent& room = job_.step.scratch;
    const int64_t together = std::min(LinesToCopy(job_.step, kth_value_),
                                      (room.end - room.begin) / SpreadPitch(length_ * size_));
    if (together == 0) return LongLines(along, lines, 0, lines.Count(), nullptr);
    constexpr int64_t kPiece = 256;
    const Axis& across = lines[0];
    const CopyKernel copy = job_.kernels.copy(size_);
    for (int64_t number = 0; number < lines.Count();) {
      const int64_t count = std::min(together, across.size - number % across.size);
      std::byte* const from = job_.Address(2) + lines.Locate(number)[2];
      job_.threads.Split(length_, kGrain / count, [&](int64_t first, int64_t end, std::byte*) {
        for (; first < end; first += kPiece) {
          const int64_t length = std::min(kPiece, end - first);
          copy(
              {from + first * along.strides[2], count, length, across.strides[2], along.strides[2]},
              {job_.Scratch() + first * size_, count, length, SpreadPitch(length_ * size_), size_});
        }
      });
      LongLines(along, lines, number, count, job_.Scratch());
      number += count;
    }
  }

  // Unless it is null, `copies` holds the lines.
  void LongLines(const Axis& along, const IterationSpace& lines, int64_t first, int64_t count,
                 std::byte* copies) const {
    const auto bases = Bases();
    const IterationSpace elements =
        IterationSpace::Line(copies != nullptr ? Axis{length_, {0, 0, size_}} : along);
    const auto run = [&](int64_t begin, int64_t end, const ThreadPool* threads,
                         std::byte* scratch) {
      const Selector<Key> selector = MakeSelector(scratch);
      for (int64_t i = begin; i < end; ++i) {
        const Offsets offsets = lines.Locate(first + i);
        const Line line{
            copies != nullptr ? copies + i * SpreadPitch(length_ * size_) : bases[2] + offsets[2],
            elements, 2};
        Report(bases, offsets, along,
               selector.Find(line, selector.Choose(line, threads, scratch).pick, scratch));
      }
    };
    if (length_ > kLongestUnsharedLine) return run(0, count, &job_.threads, job_.threads.scratch());
    job_.threads.Split(count, 1, [&](int64_t begin, int64_t end, std::byte* scratch) {
      run(begin, end, nullptr, scratch);
    });
  }

  const Job& job_;
  const KthValue& kth_value_;
  const KeyKernels<Key>& kernels_;
  int source_;  // the input's place among the operands
  DType dtype_;
  int size_;
  int64_t length_;
  TileBuffer buffer_;
};

}  // namespace

uint64_t WorkspaceBytes(const Step& step, const KthValue& kth_value) {
  const int64_t length = LineLength(step, kth_value);
  if (length <= kLongestUnsharedLine) return 0;
  return WithKey(step.inputs[0].dtype, [&]<class Key>(Key) -> uint64_t {
    return (WorkspaceKeys<Key>(step.inputs[0], length) + KeyKernels<Key>::kSlack) * sizeof(Key) +
           kWorkspaceAlignment;
  });
}

int64_t ScratchBytes(const Step& step, const KthValue& kth_value) {
  const int64_t lines = LinesToCopy(step, kth_value);
  if (lines == 0) return 0;
  return lines * SpreadPitch(LineLength(step, kth_value) * SizeOf(step.inputs[0].dtype));
}

void Run(const Job& job, const KthValue& kth_value) {
  WithKey(job.step.inputs[0].dtype, [&]<class Key>(Key) {
    const KthValueRun<Key> run(job, kth_value);
    kth_value.axis == KthValue::kWholeTensor ? run.WholeTensor() : run.AlongAxis();
  });
}

}  // namespace foothill::cpu
