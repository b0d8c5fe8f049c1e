#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "cuda/findings.h"
#include "plan/iteration_space.h"
#include "plan/launch.h"

namespace foothill::cuda {

inline constexpr int kBlockThreads = 256;

constexpr int64_t DivideUp(int64_t count, int64_t unit) {
  return count / unit + (count % unit > 0 ? 1 : 0);
}

// By value, since device code cannot refer to a constant of the host's.
constexpr int64_t Min(int64_t a, int64_t b) { return a < b ? a : b; }
constexpr int64_t Max(int64_t a, int64_t b) { return a < b ? b : a; }

struct GpuFacts {
  int ordinal = 0;
  int architecture = 0;  // such as 90
  int multiprocessors = 0;
  int max_blocks = 0;
};

class Commands;

// One step on its way into a stream. Its kernels are only recorded, and are queued once all the
// steps of the launch have their memory. If anything fails before that, nothing is queued, so a
// driver goes on without looking at errors.
class Job {
 public:
  Job(Commands& commands, const Step& its_step);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  // Later steps may then have its scratch memory.
  ~Job();

  // Operands are numbered as in Offsets.
  int OperandCount() const { return static_cast<int>(step.outputs.size() + step.inputs.size()); }
  DType TypeOf(int operand) const { return OperandOf(step, operand).dtype; }
  std::byte* Address(int operand) const { return Address(OperandOf(step, operand)); }
  // Null for an empty view.
  std::byte* Address(const View& view) const;
  std::span<const int64_t> Literals() const;

  // How many blocks of kBlockThreads fill the GPU.
  int64_t FullGrid() const { return int64_t{8} * gpu.multiprocessors; }
  // What a step that works in tiles should take for one. A small GPU has less memory and cache.
  int64_t TileBytes() const {
    return Min(int64_t{64} << 20, int64_t{16384} * gpu.multiprocessors * gpu.multiprocessors);
  }

  // Scratch memory that holds anything, is aligned to 256 bytes, and lasts as long as the job.
  template <class T>
  T* Take(int64_t count) const {
    return reinterpret_cast<T*>(TakeBytes(count, sizeof(T)));
  }
  // The same as a dense tensor, which further steps can use.
  View AddTemporary(DType dtype, const Shape& shape) const;
  // One that gets the elements of `source`, converted to `dtype`.
  View AddCopy(const View& source, DType dtype) const;

  // Runs a further step as part of this one, unless its outputs are empty.
  template <class Kind>
  void RunStep(const Kind& kind, std::vector<View> inputs, std::vector<View> outputs) const {
    if (std::ranges::all_of(outputs, &View::Empty)) return;
    const Step part(kind, std::move(inputs), std::move(outputs));
    Run(Job(commands_, part), kind);
  }
  // A job for the same step, whose scratch memory is given back sooner.
  Job Part() const { return {commands_, step}; }

  // A grid may have fewer blocks than there are tiles, so each kernel strides over them.
  template <class Arguments>
  void Start(void (*kernel)(Arguments, Guard), const Arguments& arguments, int64_t tiles,
             int threads = kBlockThreads, size_t shared_bytes = 0) const {
    if (tiles == 0) return;
    const auto blocks = static_cast<unsigned>(Min(tiles, gpu.max_blocks));
    AddKernel(reinterpret_cast<const void*>(kernel), [=, guard = guard()](cudaStream_t stream) {
      cudaLaunchConfig_t config = {};
      config.gridDim = dim3(blocks);
      config.blockDim = dim3(threads);
      config.dynamicSmemBytes = shared_bytes;
      config.stream = stream;
      return cudaLaunchKernelEx(&config, kernel, arguments, guard);
    });
  }
  // Records a call that queues work of a library. No guard can stop that.
  void AddCall(std::function<Status(cudaStream_t)> call) const;
  // Refuses the launch.
  void Refuse(Status status) const;

  // For a kernel that may fail the launch or give it its count, which the host then reads. The
  // kernels that are recorded after it are stopped if `last_failed` becomes `*number`.
  Findings* OpenFindings(uint64_t* number) const;

  const Step& step;
  const GpuFacts& gpu;

 private:
  std::byte* TakeBytes(int64_t count, int64_t size) const;
  Guard guard() const;
  void AddKernel(const void* kernel, std::function<cudaError_t(cudaStream_t)> launch) const;

  Commands& commands_;
  size_t scratch_mark_;
};

// Each records the kernels of a step.
void Run(const Job& job, const Copy& copy);
void Run(const Job& job, const Fill& fill);
void Run(const Job& job, const Iota& iota);
void Run(const Job& job, const Literal& literal);
void Run(const Job& job, const Map& map);
void Run(const Job& job, const Reduce& reduce);
void Run(const Job& job, const Softmax& softmax);
void Run(const Job& job, const KthValue& kth_value);
void Run(const Job& job, const Random& random);
void Run(const Job& job, const Gather& gather);
void Run(const Job& job, const Scatter& scatter);
void Run(const Job& job, const Scan& scan);
void Run(const Job& job, const Sort& sort);
void Run(const Job& job, const SortSlices& sort);
void Run(const Job& job, const Search& search);
void Run(const Job& job, const Compact& compact);
void Run(const Job& job, const Uncompact& uncompact);
void Run(const Job& job, const Nonzero& nonzero);
void Run(const Job& job, const NumberRuns& runs);
void Run(const Job& job, const Bag& bag);
void Run(const Job& job, const Categorical& kind);
void Run(const Job& job, const Permutation& kind);
void Run(const Job& job, const TokenFilter& kind);
void Run(const Job& job, const Resample& resample);
void Run(const Job& job, const Interpolate& kind);
void Run(const Job& job, const GridSample& kind);
void Run(const Job& job, const Pool& pool);
void Run(const Job& job, const Normalize& normalize);
void Run(const Job& job, const NormalizeBackward& kind);
void Run(const Job& job, const CrossEntropy& cross_entropy);
void Run(const Job& job, const MultilabelMargin& kind);
void Run(const Job& job, const Ctc& kind);
void Run(const Job& job, const CtcBackward& kind);
void Run(const Job& job, const Distance& kind);
void Run(const Job& job, const DistanceBackward& kind);
void Run(const Job& job, const Matmul& kind);
void Run(const Job& job, const QuantizedMatmul& kind);
void Run(const Job& job, const Convolution& kind);
void Run(const Job& job, const ConvolutionBackward& kind);
void Run(const Job& job, const Attention& kind);
void Run(const Job& job, const AttentionBackward& kind);
void Run(const Job& job, const Recurrent& kind);
void Run(const Job& job, const RecurrentBackward& kind);

// The steps of these kinds that have no kernel are lowered.
bool HasKernel(const Step& step, const Reduce& reduce);
bool HasKernel(const Step& step, const Pool& pool);
bool HasKernel(const Step& step, const Normalize& normalize);
bool HasKernel(const Step& step, const NormalizeBackward& kind);

// Each records one kernel for the job's step, which is the first of `steps`, and some that follow
// it. It returns how many steps that is, or 0 if it has recorded nothing.
size_t RunTogether(const Job& job, const Copy& copy, std::span<const Step> steps);
size_t RunTogether(const Job& job, const Map& map, std::span<const Step> steps);

}  // namespace foothill::cuda
