#pragma once

#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// Connectionist temporal classification. The states of a sample are its labels, with a blank
// before, between and after them.
//
// The inputs are the log-probabilities (frames, samples, classes), the labels and the samples'
// table. The last two are dense INT64 temporaries of rank 1. For each sample, the table holds its
// number of frames, its number of labels and the position of its first label. The outputs are the
// forward variables (samples, frames, at least the states of any sample) and a loss for each
// sample. All other operands are FLOAT, or all DOUBLE. If a label is no class, the step writes
// nothing and the launch fails.
struct Ctc {
  static constexpr Traits kTraits = {.in_place = false, .reads_part = true};
  static constexpr int64_t kTableColumns = 3;

  int64_t blank = 0;
};

// Takes the inputs and the outputs of a Ctc step, and then the gradient of each loss. From each
// element of the output, which has the shape of the log-probabilities, it subtracts that gradient
// times the share of the paths that pass through the element. It skips a sample of infinite loss.
struct CtcBackward {
  static constexpr Traits kTraits = {.in_place = false, .reads_part = true, .writes_part = true};

  int64_t blank = 0;
};

inline bool FitsCtc(const Operands& x, const View& alphas, const View& losses) {
  const Shape& shape = x.in[0].shape;
  return shape.rank == 3 && x.in[1].dtype == DType::kInt64 &&
         x.in[2].shape == Shape::Of({Ctc::kTableColumns * shape[1]}) &&
         alphas.shape == Shape::Of({shape[1], shape[0], alphas.shape[2]}) &&
         losses.shape == Shape::Of({shape[1]}) && x.OneDType() && alphas.dtype == losses.dtype;
}

inline bool Fits(const Operands& x, const Ctc& /*kind*/) {
  return x.Count(3, 2) && FitsCtc(x, x.out[0], x.out[1]);
}

inline bool Fits(const Operands& x, const CtcBackward& /*kind*/) {
  return x.Count(6, 1) && FitsCtc(x, x.in[3], x.in[4]) && x.in[5].shape == x.in[4].shape &&
         x.AgreeBeside(0);
}

}  // namespace foothill
