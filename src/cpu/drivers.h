#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "cpu/execute.h"
#include "cpu/kernels.h"
#include "cpu/thread_pool.h"
#include "plan/iteration_space.h"
#include "plan/launch.h"
#include "plan/result_block.h"

// A driver for each kind of step. It is no template over dtypes or functors: it merges axes, shares
// the work among threads and hands blocks to a kernel.
namespace foothill::cpu {

// Elements that make it worth a thread's while to take part.
inline constexpr int64_t kGrain = int64_t{1} << 15;

struct Job {
  const Launch& launch;
  const Step& step;
  const Kernels& kernels;
  const ThreadPool& threads;
  // Set by the thread that called the driver.
  ResultBlock& result;

  int OperandCount() const { return static_cast<int>(step.outputs.size() + step.inputs.size()); }
  // `operand` counts as in Offsets.
  std::byte* Address(int operand) const { return launch.Address(OperandOf(step, operand)); }
  // What ScratchBytes asked for.
  std::byte* Scratch() const { return launch.temporary.get() + step.scratch.begin; }

  // Whether the output is too large to stay in any cache, and is not being read there anyway.
  bool BypassesCache() const;
};

void Run(const Job& job, const Map& map);
void Run(const Job& job, const Rope& rope);
void Run(const Job& job, const Softmax& softmax);
void Run(const Job& job, const KthValue& kth_value);
void Run(const Job& job, const Random& random);
void Run(const Job& job, const Categorical& kind);
void Run(const Job& job, const Copy& copy);
void Run(const Job& job, const Fill& fill);
void Run(const Job& job, const Iota& iota);
void Run(const Job& job, const Literal& literal);
void Run(const Job& job, const Triangle& triangle);
void Run(const Job& job, const Resample& resample);
void Run(const Job& job, const Gather& gather);
void Run(const Job& job, const Scatter& scatter);
void Run(const Job& job, const Compact& compact);
void Run(const Job& job, const Reduce& reduce);
void Run(const Job& job, const Scan& scan);
void Run(const Job& job, const Sort& sort);
void Run(const Job& job, const Normalize& normalize);
void Run(const Job& job, const CrossEntropy& cross_entropy);
void Run(const Job& job, const Pool& pool);
void Run(const Job& job, const Matmul& kind);
void Run(const Job& job, const QuantizedMatmul& kind);
void Run(const Job& job, const Attention& kind);
void Run(const Job& job, const Convolution& kind);
void Run(const Job& job, const TriangularSolve& kind);
void Run(const Job& job, const NormalizeBackward& kind);
void Run(const Job& job, const PoolBackward& kind);
void Run(const Job& job, const ConvolutionBackward& kind);
void Run(const Job& job, const AttentionBackward& kind);
void Run(const Job& job, const Bag& bag);
void Run(const Job& job, const Nonzero& nonzero);
void Run(const Job& job, const NumberRuns& runs);
void Run(const Job& job, const Uncompact& uncompact);
void Run(const Job& job, const Factorize& kind);
void Run(const Job& job, const Fourier& kind);
void Run(const Job& job, const Recurrent& kind);
void Run(const Job& job, const RecurrentBackward& kind);
void Run(const Job& job, const Ctc& kind);
void Run(const Job& job, const CtcBackward& kind);
void Run(const Job& job, const Distance& kind);
void Run(const Job& job, const DistanceBackward& kind);
void Run(const Job& job, const Likelihood& kind);
void Run(const Job& job, const MultilabelMargin& kind);
void Run(const Job& job, const Search& search);
void Run(const Job& job, const SortSlices& sort);
void Run(const Job& job, const ApplyMask& kind);
void Run(const Job& job, const GridSample& kind);
void Run(const Job& job, const Interpolate& kind);
void Run(const Job& job, const Permutation& kind);
void Run(const Job& job, const TokenFilter& kind);

uint64_t WorkspaceBytes(const Step& step, const KthValue& kth_value);
int64_t ScratchBytes(const Step& step, const KthValue& kth_value);
int64_t ScratchBytes(const Step& step, const Sort& sort);
int64_t ScratchBytes(const Step& step, const NormalizeBackward& kind);
int64_t ScratchBytes(const Step& step, const Recurrent& kind);
int64_t ScratchBytes(const Step& step, const RecurrentBackward& kind);
int64_t ScratchBytes(const Step& step, const Ctc& kind);
int64_t ScratchBytes(const Step& step, const CtcBackward& kind);
int64_t ScratchBytes(const Step& step, const Likelihood& kind);
int64_t ScratchBytes(const Step& step, const SortSlices& sort);
int64_t ScratchBytes(const Step& step, const Interpolate& kind);
int64_t ScratchBytes(const Step& step, const TokenFilter& kind);

// Roughly how long a step takes, in elements of a Logit. A kind for which this is far off has an
// overload.
template <class Kind>
int64_t Cost(const Step& step, const Kind& /*kind*/) {
  int64_t most = 0;
  for (const View& view : step.inputs) most = std::max(most, view.shape.Count());
  for (const View& view : step.outputs) most = std::max(most, view.shape.Count());
  return most;
}
int64_t Cost(const Step& step, const Map& map);
int64_t Cost(const Step& step, const Gather& gather);
int64_t Cost(const Step& step, const Scatter& scatter);
int64_t Cost(const Step& step, const Reduce& reduce);
int64_t Cost(const Step& step, const Sort& sort);
int64_t Cost(const Step& step, const Pool& pool);
int64_t Cost(const Step& step, const Matmul& kind);
int64_t Cost(const Step& step, const QuantizedMatmul& kind);
int64_t Cost(const Step& step, const Attention& kind);
int64_t Cost(const Step& step, const Convolution& kind);
int64_t Cost(const Step& step, const TriangularSolve& kind);
int64_t Cost(const Step& step, const NormalizeBackward& kind);
int64_t Cost(const Step& step, const PoolBackward& kind);
int64_t Cost(const Step& step, const ConvolutionBackward& kind);
int64_t Cost(const Step& step, const AttentionBackward& kind);
int64_t Cost(const Step& step, const Bag& bag);
int64_t Cost(const Step& step, const Factorize& kind);
int64_t Cost(const Step& step, const Fourier& kind);
int64_t Cost(const Step& step, const Recurrent& kind);
int64_t Cost(const Step& step, const RecurrentBackward& kind);
int64_t Cost(const Step& step, const Ctc& kind);
int64_t Cost(const Step& step, const CtcBackward& kind);
int64_t Cost(const Step& step, const Distance& kind);
int64_t Cost(const Step& step, const DistanceBackward& kind);
int64_t Cost(const Step& step, const Likelihood& kind);
int64_t Cost(const Step& step, const Search& search);
int64_t Cost(const Step& step, const SortSlices& sort);
int64_t Cost(const Step& step, const GridSample& kind);

constexpr int64_t DivideUp(int64_t count, int64_t size) {
  return count / size + static_cast<int64_t>(count % size != 0);
}

constexpr int64_t RoundUp(int64_t count, int64_t size) { return DivideUp(count, size) * size; }

// An odd number of cache lines, so that rows of this many bytes do not crowd into a few cache sets.
constexpr int64_t SpreadPitch(int64_t bytes) { return RoundUp(bytes, 64) | 64; }

}  // namespace foothill::cpu
