// Each row belongs to one thread, which finds its maximum, takes its sums and then writes its
// gradient. Short rows are transposed, so that a vector holds one element of each. A row whose sums
// overflow or underflow has its loss computed again in extended precision.

#include <algorithm>
#include <array>
#include <cmath>

#include "cpu/drivers.h"
#include "cpu/extended.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/cross_entropy/kernels.h"
#include "math/cross_entropy.h"

namespace foothill::cpu {
namespace {

class CrossEntropyRows {
 public:
  static constexpr int64_t kMostRows = 1024;
  static constexpr int64_t kMostTransposed = 64;  // classes

  CrossEntropyRows(const Job& job, DType compute_type, Arena& arena)
      : kernels_(job.kernels.cross_entropy.find(compute_type)),
        copy_(job.kernels.copy(SizeOf(compute_type))),
        compute_type_(compute_type),
        classes_(job.step.inputs[0].shape[1]),
        logits_(job, job.step.inputs[0], compute_type, RowMajorBuffer::Use::kRead, arena),
        labels_(job, job.step.inputs[1], compute_type, RowMajorBuffer::Use::kRead, arena),
        gradient_(job, job.step.outputs[0], compute_type, RowMajorBuffer::Use::kWrite, arena),
        loss_(job, job.step.outputs[1], DType::kDouble, RowMajorBuffer::Use::kWrite, arena),
        sums_(reinterpret_cast<EntropySums*>(arena.Take(kMostRows * sizeof(EntropySums)))),
        losses_(reinterpret_cast<double*>(arena.Take(kMostRows * sizeof(double)))) {
    for (std::byte*& buffer : buffers_)
      buffer = arena.Take(RowMajorBuffer::kBlock * sizeof(double));
  }

  // Several rows at once must fit in one block.
  void Run(int64_t first, int64_t rows) {
    classes_ <= kMostTransposed ? RunTransposed(first, rows) : RunRows(first, rows);
    loss_.Write({first, 1, rows}, losses_);
  }

 private:
  void RunRows(int64_t first, int64_t rows) {
    using Double = math::ScalarPack<double>;
    const auto is_in_range = compute_type_ == DType::kDouble ? math::IsLossInRange<double, Double>
                                                             : math::IsLossInRange<float, Double>;
    std::fill_n(sums_, rows, EntropySums());
    ForEachPatch(first, rows, [&](const Patch&) { kernels_.find_maximum(block_, sums_); });
    ForEachPatch(first, rows, [&](const Patch&) { kernels_.sum(block_, sums_); });
    for (int64_t i = 0; i < rows; ++i) {
      EntropySums& sums = sums_[i];
      sums.rest = sums.others.value / math::LogSoftmax::kUnit + (sums.peaks - 1);
      losses_[i] = sums.distances.value + sums.labels.value * std::log1p(sums.rest);
      if (!All(is_in_range(losses_[i], sums.distances.value, sums.labels.value, sums.rest))) {
        Recompute(first + i, losses_[i]);
      }
    }
    ForEachPatch(first, rows, [&](const Patch& patch) {
      block_.output = gradient_.Target(patch);
      kernels_.emit(block_, sums_);
      gradient_.Commit(patch);
    });
  }

  void RunTransposed(int64_t first, int64_t rows) {
    const int64_t size = SizeOf(compute_type_);
    const auto as_given = [&](const Rows& its) {
      return Tile{its.data, rows, classes_, its.pitch, size};
    };
    const auto transposed = [&](const Rows& its) {
      return Tile{its.data, rows, classes_, size, its.pitch};
    };
    const auto [logits, labels, losses, in_range] = buffers_;
    const int64_t pitch = rows * size;
    const Block block = {classes_, rows, {{{logits, pitch}, {labels, pitch}}}, {logits, pitch}};
    ForEachPatch(first, rows, [&](const Patch&) {
      for (int k = 0; k < 2; ++k) copy_(as_given(block_.inputs[k]), transposed(block.inputs[k]));
    });
    kernels_.transposed(block, losses, in_range);
    for (int64_t i = 0; i < rows; ++i) {
      losses_[i] = RealRow({losses}, compute_type_)[i];
      if (RealRow({in_range}, compute_type_)[i] == 0) Recompute(first + i, losses_[i]);
    }
    const Patch patch = {first * classes_, rows, classes_};
    copy_(transposed(block.output), as_given(gradient_.Target(patch)));
    gradient_.Commit(patch);
  }

  // Calls function(patch), with the logits and the labels in the block.
  template <class Function>
  void ForEachPatch(int64_t first, int64_t rows, const Function& function) {
    for (int64_t at = 0; at < classes_; at += RowMajorBuffer::kBlock) {
      const Patch patch = {first * classes_ + at, rows,
                           std::min(RowMajorBuffer::kBlock, classes_ - at)};
      if (patch.first != held_first_ || rows != block_.rows) {
        held_first_ = patch.first;
        block_ = {rows, patch.columns, {logits_.Read(patch), labels_.Read(patch)}, {}};
      }
      function(patch);
    }
  }

  // Calls function(logit, label) for each class of a row.
  template <class Function>
  void ForEachClass(int64_t row, const Function& function) {
    ForEachPatch(row, 1, [&](const Patch& patch) {
      const RealRow logits(block_.inputs[0], compute_type_);
      const RealRow labels(block_.inputs[1], compute_type_);
      for (int64_t i = 0; i < patch.columns; ++i) function(logits[i], labels[i]);
    });
  }

  bool IsFinite(int64_t row) {
    bool finite = true;
    ForEachPatch(row, 1, [&](const Patch& patch) {
      for (const Rows& input : block_.inputs) {
        finite = finite && RealRow(input, compute_type_).AllFinite(patch.columns);
      }
    });
    return finite;
  }

  // Leaves the loss of a row with an infinity or NaN as it is.
  void Recompute(int64_t row, double& loss) {
    if (!IsFinite(row)) return;
    const DefaultFloatEnvironment environment;
    double maximum = -HUGE_VAL;
    ForEachClass(row, [&](double logit, double) { maximum = std::max(maximum, logit); });
    ExtendedSum others, labels, distances;
    int64_t ties = -1;
    ForEachClass(row, [&](Extended logit, Extended label) {
      const Extended distance = maximum - logit;
      if (distance == 0) {
        ++ties;
      } else if (distance < math::Format<double>::kExpReach) {
        others.Add(std::exp(-distance));
      }
      labels.Add(label);
      distances.Add(label * distance);
    });
    const Extended logarithm = std::log1p(others.value() + static_cast<Extended>(ties));
    loss = static_cast<double>(distances.value() + labels.value() * logarithm);
  }

  const EntropyKernels& kernels_;
  CopyKernel copy_;
  DType compute_type_;
  int64_t classes_;
  RowMajorBuffer logits_, labels_, gradient_, loss_;
  EntropySums* sums_;
  double* losses_;
  std::array<std::byte*, 4> buffers_{};
  Block block_;
  int64_t held_first_ = -1;  // of the patch in the block
};

}  // namespace

void Run(const Job& job, const CrossEntropy& cross_entropy) {
  const Shape& shape = job.step.inputs[0].shape;
  const int64_t together =
      std::clamp(RowMajorBuffer::kBlock / shape[1], int64_t{1}, CrossEntropyRows::kMostRows);
  job.threads.Split(shape[0], DivideUp(kGrain, shape[1]),
                    [&](int64_t begin, int64_t end, std::byte* scratch) {
                      Arena arena(scratch);
                      CrossEntropyRows rows(job, cross_entropy.compute_type, arena);
                      for (int64_t first = begin; first < end; first += together) {
                        rows.Run(first, std::min(together, end - first));
                      }
                    });
}

}  // namespace foothill::cpu
