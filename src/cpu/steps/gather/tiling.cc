#include "cpu/steps/gather/tiling.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "cpu/drivers.h"

namespace foothill::cpu {

ListTiling::ListTiling(const Step& step, const Indexing& indexing, bool scatters, int threads)
    : parts_(kFirstIndex + static_cast<int>(step.inputs.size()) - 1) {
  ListAxes(step, indexing, scatters);
  MergeAxes();
  TakeTileAxes();
  SizeTile(scatters, threads);
  NestLoops();
}

ListTiling::Position ListTiling::Locate(int64_t tile) const {
  Position position{};
  for (int i = 0; tile > 0; ++i) {
    const Loop& loop = loops_[i];
    const int64_t outer = tile < loop.size ? 0 : tile / loop.size;
    const int64_t turn = tile - outer * loop.size;
    for (int part = 0; part < parts_; ++part) position[part] += turn * loop.strides[part];
    tile = outer;
  }
  return position;
}

bool ListTiling::HasConstantIndices(const Loop& loop) const {
  return std::all_of(loop.strides.begin() + kFirstIndex, loop.strides.begin() + parts_,
                     [](int64_t stride) { return stride == 0; });
}

void ListTiling::ListAxes(const Step& step, const Indexing& indexing, bool scatters) {
  const View& table = scatters ? step.outputs[0] : step.inputs[0];
  const View& list = scatters ? step.inputs[0] : step.outputs[0];
  const auto fineness = [&](int axis) {
    // A stride of 0 wraps to the end.
    return std::pair(static_cast<uint64_t>(std::abs(list.strides[axis])) - 1, -axis);
  };
  const int rank = list.shape.rank;
  std::array<int, kMaxRank> order{};
  for (int axis = 0; axis < rank; ++axis) {
    int finer = 0;
    for (int other = 0; other < rank; ++other) finer += fineness(other) < fineness(axis) ? 1 : 0;
    order[finer] = axis;
  }

  int next_ordered = indexing.first + indexing.count;
  for (int i = 0; i < rank; ++i) {
    if (list.shape[order[i]] == 1) continue;
    Loop& loop = loops_[loop_count_++];
    loop.ordered = scatters && indexing.IsOwn(order[i]);
    // The ordered axes stay in row-major order among themselves.
    int axis = loop.ordered ? --next_ordered : order[i];
    while (list.shape[axis] == 1) axis = --next_ordered;
    loop.size = list.shape[axis];
    if (!indexing.IsOwn(axis)) {
      loop.strides[kTable] = table.strides[indexing.TableAxisOf(axis)] * SizeOf(table.dtype);
    }
    loop.strides[kList] = list.strides[axis] * SizeOf(list.dtype);
    for (int part = kFirstIndex; part < parts_; ++part) {
      const View& index = step.inputs[part - kFirstIndex + 1];
      loop.strides[part] = index.strides[axis] * SizeOf(index.dtype);
    }
  }
}

void ListTiling::MergeAxes() {
  const auto continues = [&](const Loop& inner, const Loop& outer) {
    for (int part = kTable; part < parts_; ++part) {
      int64_t next = 0;
      if (__builtin_mul_overflow(inner.strides[part], inner.size, &next) ||
          next != outer.strides[part]) {
        return false;
      }
    }
    return inner.ordered == outer.ordered;
  };
  for (int i = loop_count_ - 1; i > 0; --i) {
    if (continues(loops_[i - 1], loops_[i])) loops_[i - 1].size *= Take(i).size;
  }
}

void ListTiling::TakeTileAxes() {
  // The finest axis that is, or is not, one of a whole slice, or else loop_count_.
  const auto find = [&](bool of_slice) {
    int i = 0;
    while (i < loop_count_ && (!loops_[i].ordered && HasConstantIndices(loops_[i])) != of_slice)
      ++i;
    return i;
  };
  if (find(false) < loop_count_) {
    columns_ = Take(find(false));
  } else if (loop_count_ > 1) {
    columns_ = Take(1);
  }
  if (loop_count_ == 0) return;

  // A tile of a few elements would not repay the call of a kernel.
  constexpr int64_t kFewElements = 64;
  int chosen = find(true) < loop_count_ ? find(true) : 0;
  for (int i = 0; i < loop_count_ && loops_[chosen].size * columns_.size < kFewElements; ++i) {
    if (!loops_[i].ordered && loops_[i].size > loops_[chosen].size) chosen = i;
  }
  rows_ = Take(chosen);
}

void ListTiling::SizeTile(bool scatters, int threads) {
  constexpr int64_t kLeastShare = 256;  // of a line, so that threads share few cache lines
  const auto share = [&](const Loop& loop) {
    return std::max(kLeastShare, DivideUp(loop.size, threads));
  };
  width_ = std::min(columns_.size, kMostPlaces);
  if (rows_.ordered || !RowsShareIndices()) {
    if (rows_.ordered && !columns_.ordered) width_ = std::min(width_, share(columns_));
    height_ = std::min(kMostPlaces / width_, rows_.size);
    return;
  }
  height_ = kGrain / width_;
  if (std::abs(rows_.strides[kList]) < std::abs(columns_.strides[kList])) {
    height_ = scatters ? std::min(share(rows_), kGrain) : kGrain;
  }
  height_ = std::min(height_, rows_.size);
  width_ = std::clamp(kGrain / height_, int64_t{1}, width_);
}

void ListTiling::NestLoops() {
  const auto add_innermost = [&](Loop loop, Part part, int64_t step) {
    if (loop.size <= step) return;
    loop.size = DivideUp(loop.size, step);
    loop.strides[part] = 1;
    for (int64_t& stride : loop.strides) stride *= step;
    std::copy_backward(loops_.begin(), loops_.begin() + loop_count_,
                       loops_.begin() + loop_count_ + 1);
    loops_[0] = loop;
    ++loop_count_;
  };
  add_innermost(rows_, kRow, height_);
  add_innermost(columns_, kColumn, width_);
  auto* unordered = loops_.data();
  for (auto* loop = loops_.data(); loop != loops_.data() + loop_count_; ++loop) {
    (loop->ordered ? tiles_per_task_ : tasks_) *= loop->size;
    if (loop->ordered) std::rotate(unordered++, loop, loop + 1);
  }
}

ListTiling::Loop ListTiling::Take(int number) {
  const Loop taken = loops_[number];
  std::copy(loops_.begin() + number + 1, loops_.begin() + loop_count_, loops_.begin() + number);
  --loop_count_;
  return taken;
}

}  // namespace foothill::cpu
