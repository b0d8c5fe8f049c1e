// Each bag goes to one thread, which takes a band of its columns at a time. Dense rows of the
// compute type are read where they lie. Maxima are taken in double, whose lanes match the indices.

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "cpu/drivers.h"
#include "cpu/steps/bag/kernels.h"
#include "cpu/steps/gather/kernels.h"
#include "cpu/tile_buffer.h"
#include "plan/promotion.h"

namespace foothill::cpu {
namespace {

// The elements of a dense 1-D operand.
template <class T>
std::span<T> BagLine(const Job& job, const View& view) {
  if (view.Empty()) return {};
  return {reinterpret_cast<T*>(job.launch.Address(view)), static_cast<size_t>(view.shape[0])};
}

ResultBlock CheckBags(const Job& job) {
  const std::vector<View>& inputs = job.step.inputs;
  const auto indices = BagLine<const int64_t>(job, inputs[1]);
  const int64_t count = std::ssize(indices);
  int64_t least = 0;
  int64_t most = 0;
  for (const int64_t bound : BagLine<const int64_t>(job, inputs[2])) {
    if (bound < least || bound > most) {
      return {.argument = inputs[2].name, .value = bound, .limit = most + 1, .least = least};
    }
    least = bound;
    most = count;
  }
  const int64_t rows = inputs[0].shape[0];
  const int64_t bad = job.kernels.gather.find_outside(indices.data(), count, {.length = rows});
  if (bad == count) return {};
  return {.argument = inputs[1].name, .value = indices[bad], .limit = rows};
}

// What one thread needs.
class BagCombiner {
 public:
  BagCombiner(const Job& job, const Bag& bag, std::byte* scratch)
      : job_(job),
        bag_(bag),
        matrix_(job.step.inputs[0]),
        compute_type_(bag.mode == Bag::Mode::kMax ? DType::kDouble : ComputeTypeOf(matrix_.dtype)),
        indices_(BagLine<const int64_t>(job, job.step.inputs[1])),
        bounds_(BagLine<const int64_t>(job, job.step.inputs[2])),
        factors_(BagLine<const double>(job, job.step.inputs[3])),
        add_(job.kernels.bag.add(compute_type_)) {
    Arena arena(scratch);
    const auto attach = [&](TileBuffer& buffer, DType stored, DType computed, bool is_output) {
      buffer = TileBuffer(job.kernels, stored, computed, is_output, TileBuffer::Pitch::kAny);
      buffer.Attach(arena, std::min(kBand, matrix_.shape[1]));
    };
    for (TileBuffer& reader : readers_) attach(reader, matrix_.dtype, compute_type_, false);
    attach(results_, matrix_.dtype, compute_type_, true);
    if (bag.mode == Bag::Mode::kMax)
      attach(winners_, job.step.outputs[2].dtype, DType::kInt64, true);
  }

  void Combine(int64_t number) const {
    const int64_t begin = bounds_[number];
    const int64_t end = bounds_[number + 1];
    int64_t size = end - begin;
    if (bag_.padding >= 0) {
      size -= std::count(indices_.begin() + begin, indices_.begin() + end, bag_.padding);
    }
    BagLine<int64_t>(job_, job_.step.outputs[1])[number] = size;
    for (int64_t column = 0; column < matrix_.shape[1]; column += kBand) {
      const Tile result = BandOf(job_.step.outputs[0], number, column);
      std::byte* const values = results_.Target(result).data;
      std::memset(values, 0, result.columns * SizeOf(compute_type_));
      if (bag_.mode == Bag::Mode::kMax) {
        TakeMaxima(number, column, reinterpret_cast<double*>(values));
      } else if (size > 0) {
        AddRows(number, column, bag_.mode == Bag::Mode::kMean ? size : 1, values);
      }
      results_.Commit(result);
    }
  }

 private:
  static constexpr int64_t kBand = 1024;

  Tile BandOf(const View& view, int64_t row, int64_t column) const {
    const int64_t size = SizeOf(view.dtype);
    return {job_.launch.Address(view) + (row * view.strides[0] + column * view.strides[1]) * size,
            1, std::min(kBand, view.shape[1] - column), 0, view.strides[1] * size};
  }

  void AddRows(int64_t number, int64_t column, int64_t divisor, std::byte* sums) const {
    constexpr int64_t kLine = 64;
    const Tile top = BandOf(matrix_, 0, column);
    const int64_t requested = std::min(top.columns * top.column_stride, 4 * kLine);
    const int64_t pitch = matrix_.strides[0] * SizeOf(matrix_.dtype);
    const bool is_direct = readers_[0].IsDirect(top.column_stride);
    const std::span indices = indices_;
    const std::span factors = factors_;
    const int64_t padding = bag_.padding;
    BagRows rows;
    rows.width = top.columns;
    int count = 0;
    for (int64_t i = bounds_[number], end = bounds_[number + 1]; i < end; ++i) {
      const int64_t index = indices[i];
      if (index == padding) continue;
      if (count == BagRows::kCapacity) {
        rows.count = std::exchange(count, 0);
        add_(rows, 1, sums);
      }
      const int64_t later = indices[std::min(i + BagRows::kCapacity, std::ssize(indices) - 1)];
      if (is_direct) {
        rows.rows[count] = top.data + index * pitch;
        rows.to_later[count] = (later - index) * pitch;
      } else {
        for (int64_t at = 0; at < requested; at += kLine)
          __builtin_prefetch(top.data + later * pitch + at);
        rows.rows[count] = readers_[count].Read(BandOf(matrix_, index, column)).data;
        rows.to_later[count] = 0;
      }
      rows.factors[count++] = factors.empty() ? 1 : factors[i];
    }
    rows.count = count;
    add_(rows, static_cast<double>(divisor), sums);
  }

  void TakeMaxima(int64_t number, int64_t column, double* maxima) const {
    const Tile tile = BandOf(job_.step.outputs[2], number, column);
    auto* const winners = reinterpret_cast<int64_t*>(winners_.Target(tile).data);
    bool is_empty = true;
    for (int64_t i = bounds_[number]; i < bounds_[number + 1]; ++i) {
      const int64_t index = indices_[i];
      if (index == bag_.padding) continue;
      const auto* const row =
          reinterpret_cast<const double*>(readers_[0].Read(BandOf(matrix_, index, column)).data);
      if (std::exchange(is_empty, false)) {
        std::copy_n(row, tile.columns, maxima);
        std::fill_n(winners, tile.columns, index);
      } else {
        job_.kernels.bag.keep_greater(row, index, tile.columns, maxima, winners);
      }
    }
    if (is_empty) std::fill_n(winners, tile.columns, 0);
    winners_.Commit(tile);
  }

  const Job& job_;
  const Bag& bag_;
  const View& matrix_;
  DType compute_type_;
  std::span<const int64_t> indices_;
  std::span<const int64_t> bounds_;
  std::span<const double> factors_;
  BagKernels::Add add_;
  std::array<TileBuffer, BagRows::kCapacity> readers_;
  TileBuffer results_;
  TileBuffer winners_;
};

}  // namespace

void Run(const Job& job, const Bag& bag) {
  job.result = CheckBags(job);
  if (job.result.failed()) return;
  const int64_t bags = job.step.outputs[0].shape[0];
  job.threads.Split(bags, DivideUp(kGrain, Cost(job.step, bag) / bags + 1),
                    [&](int64_t begin, int64_t end, std::byte* scratch) {
                      const BagCombiner combiner(job, bag, scratch);
                      for (int64_t number = begin; number < end; ++number) combiner.Combine(number);
                    });
}

// The number of rows in the matrix does not count.
int64_t Cost(const Step& step, const Bag& /*bag*/) {
  const Shape work = Shape::Of({step.inputs[1].shape[0] + step.outputs[0].shape[0],  //
                                step.outputs[0].shape[1]});
  return work.CountFits() ? work.Count() : INT64_MAX - 1;
}

}  // namespace foothill::cpu
