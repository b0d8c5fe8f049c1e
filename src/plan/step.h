#pragma once

#include <utility>
#include <variant>
#include <vector>

#include "base/view.h"
#include "plan/steps/apply_mask.h"
#include "plan/steps/attention.h"
#include "plan/steps/attention_backward.h"
#include "plan/steps/bag.h"
#include "plan/steps/categorical.h"
#include "plan/steps/compact.h"
#include "plan/steps/convolution.h"
#include "plan/steps/convolution_backward.h"
#include "plan/steps/copy.h"
#include "plan/steps/cross_entropy.h"
#include "plan/steps/ctc.h"
#include "plan/steps/distance.h"
#include "plan/steps/factorize.h"
#include "plan/steps/fill.h"
#include "plan/steps/fourier.h"
#include "plan/steps/gather.h"
#include "plan/steps/grid_sample.h"
#include "plan/steps/interpolate.h"
#include "plan/steps/iota.h"
#include "plan/steps/kth_value.h"
#include "plan/steps/likelihood.h"
#include "plan/steps/literal.h"
#include "plan/steps/map.h"
#include "plan/steps/matmul.h"
#include "plan/steps/multilabel_margin.h"
#include "plan/steps/nonzero.h"
#include "plan/steps/normalize.h"
#include "plan/steps/normalize_backward.h"
#include "plan/steps/number_runs.h"
#include "plan/steps/permutation.h"
#include "plan/steps/pool.h"
#include "plan/steps/pool_backward.h"
#include "plan/steps/quantized_matmul.h"
#include "plan/steps/random.h"
#include "plan/steps/recurrent.h"
#include "plan/steps/reduce.h"
#include "plan/steps/resample.h"
#include "plan/steps/rope.h"
#include "plan/steps/scan.h"
#include "plan/steps/scatter.h"
#include "plan/steps/search.h"
#include "plan/steps/softmax.h"
#include "plan/steps/sort.h"
#include "plan/steps/sort_slices.h"
#include "plan/steps/token_filter.h"
#include "plan/steps/traits.h"
#include "plan/steps/triangle.h"
#include "plan/steps/triangular_solve.h"
#include "plan/steps/uncompact.h"

namespace foothill {

// An optional operand that is left out.
inline constexpr View kAbsent = {.slot = View::kNoSlot, .shape = {1, {}}};

// What a back end runs. When it does, some output has elements, and an output either shares no byte
// with another operand or, if the traits allow it, is the very same view as an input. The
// elements of an output are distinct. An optional operand that is absent is an empty view.
struct Step {
  using Kind = std::variant<
      // The general steps, from which the others are lowered.
      Map, Copy, Fill, Iota, Literal, Reduce, Scan, Sort, Gather, Scatter, Resample, Random, Matmul,
      // The specialised steps.
      Softmax, KthValue, Normalize, CrossEntropy, Pool, Rope, Triangle, Convolution,
      QuantizedMatmul, Attention, TriangularSolve, Compact, Categorical, NormalizeBackward,
      PoolBackward, ConvolutionBackward, AttentionBackward, Bag, Nonzero, NumberRuns, Uncompact,
      Factorize, Fourier, Recurrent, RecurrentBackward, Likelihood, MultilabelMargin, Ctc,
      CtcBackward, Distance, DistanceBackward, Search, SortSlices, Interpolate, GridSample,
      ApplyMask, Permutation, TokenFilter>;

  template <class Its>
  Step(const Its& its_kind, std::vector<View> its_inputs, std::vector<View> its_outputs)
      : kind(its_kind), inputs(std::move(its_inputs)), outputs(std::move(its_outputs)) {}
  // For a kind that is large, and so is filled in where it lies.
  template <class Its>
  explicit Step(std::in_place_type_t<Its> type) : kind(type) {}

  Kind kind;
  std::vector<View> inputs;   // read
  std::vector<View> outputs;  // written
  Extent scratch;             // the part of the launch's temporary that the back end asked for

  Traits traits() const {
    return std::visit(
        []<class Its>(const Its&) {
          if constexpr (requires { Its::kTraits; }) return Its::kTraits;
          return Traits();
        },
        kind);
  }
};

}  // namespace foothill
