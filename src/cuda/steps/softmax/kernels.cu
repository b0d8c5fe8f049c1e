// A team of threads takes a line: part of a warp for a short one, up to a block for a long one, and
// for columns one thread of each of several warps. A line that fits the team's registers is read
// once: up to 32,768 elements, 16,384 for a gradient and 4,096 in double. A longer one is read
// twice, first into a running sum and then for its results; if there are too few of those to fill
// the GPU, they are cut into segments, whose sums meet in scratch memory between two
// launches. The order of additions never depends on an address.

#include <cstdlib>

#include "cuda/device/locator.h"
#include "cuda/device/team.h"
#include "cuda/job.h"
#include "cuda/steps/softmax/strips.h"
#include "math/softmax.h"
#include "math/summation.h"

namespace foothill::cuda {
namespace {

enum class Pass { kBoth, kSum, kEmit };

struct RowArguments {
  std::byte* bases[kMaxOperands];
  DType dtypes[kMaxOperands];
  bool aligned;
  Axis along;
  Locator locate;
  int64_t lines;
  Teams teams;
  int64_t tiles;  // a tile is one segment of each of a block's lines

  Pass pass;
  int64_t segments;
  int64_t segment_length;
  void* partial_sums;  // by line, then by segment
};

// The elements of each input that a thread holds: up to 32 registers of the 64 that it may have in
// a full block. Arithmetic in double takes most of those itself.
template <class Io>
constexpr bool kInDouble = sizeof(typename Io::Real) == 8;
template <class Functor, class Io>
constexpr int kHeldItems = kInDouble<Io> ? 4 : 32 / Functor::kInputs;
template <class Functor, class Io>
constexpr int kStreamedItems = kInDouble<Io> ? 4 : 16 / Functor::kInputs;

// Keeps the rounding error of the addition (Knuth's two-sum), whichever operand is the greater.
template <class V>
FOOTHILL_DEVICE math::CompensatedSum<V> Plus(math::CompensatedSum<V> a, math::CompensatedSum<V> b) {
  const V sum = a.sum + b.sum;
  const V from_b = sum - a.sum;
  const V excess = ((sum - from_b) - a.sum) + (from_b - b.sum);
  return {sum, (a.excess + b.excess) + excess};
}

template <class V>
FOOTHILL_DEVICE V TeamSum(const Teams& teams, math::CompensatedSum<V> own) {
  const auto all = teams.Reduce(own, {}, [](auto a, auto b) { return Plus(a, b); });
  return Where(all.excess - all.excess == V(0), all.sum - all.excess, all.sum);
}

template <class V>
FOOTHILL_DEVICE V TeamMaximum(const Teams& teams, V own) {
  return teams.Reduce(own, V(-math::kInfinity), [](V a, V b) { return Max(a, b); });
}

// All but one of the elements that equal the peak belong in a sum that omits it.
template <class V>
FOOTHILL_DEVICE V TiesInTeam(const Teams& teams, V own_peaks) {
  return TeamSum<V>(teams, {own_peaks}) - V(1);
}

// Gives each thread the sum over its team.
template <class Functor, class V>
FOOTHILL_DEVICE void MergeTeam(const Teams& teams, math::RunningSum<Functor, V>& running) {
  const V own = running.level;
  running.Raise(TeamMaximum(teams, own));
  if constexpr (Functor::kOmitsPeak) {
    const auto is_peak = own == running.level;
    const V ties = TiesInTeam(teams, Where(is_peak, V(1), V(0)));
    running.total.Add(Where(is_peak, V(0), running.TermOf(own)));
    running.total = {MulAdd(ties, running.TermOf(running.level), TeamSum(teams, running.total))};
  } else {
    running.total = {TeamSum(teams, running.total)};
    running.KeepModerate();
  }
}

// A thread's share of up to kItems times its team's size elements of a line.
template <class Functor, class Io, int kItems>
class Batch {
 public:
  using V = ScalarPack<typename Io::Real>;

  // Reads from element `begin` on, but not from `end` on.
  FOOTHILL_DEVICE Batch(const RowArguments& a, const Offsets& line, int64_t begin, int64_t end)
      : a_(a), line_(line), first_(begin + a.teams.Member() * Io::kWidth) {
    const int64_t runs = (end - first_) / Io::kWidth + a.teams.size() - 1;
    const int64_t own = (runs >> a.teams.size_bits) * Io::kWidth;
    count_ = own < 0 ? 0 : static_cast<int>(own < kItems ? own : kItems);
    // The term of this value is 0.
    const V fill = Functor::kShifted ? -math::kInfinity : 0.0F;
    FOOTHILL_UNROLL for (int k = 0; k < Functor::kInputs; ++k) {
      Io::Read(StripOf(k + 1), fill, x_[k]);
    }
  }

  FOOTHILL_DEVICE V Maximum() const {
    V maximum = x_[0][0];
    FOOTHILL_UNROLL for (int i = 1; i < kItems; ++i) maximum = Max(maximum, x_[0][i]);
    return maximum;
  }

  // With kKeep, the terms take the place of the first input, if the functor needs only them. If it
  // omits the peak, the elements that equal `peak` are left out, and the result is their count.
  template <bool kKeep>
  FOOTHILL_DEVICE V AddTerms(V shift, V peak, math::CompensatedSum<V>& total) {
    V peaks = 0;
    AddEach(total, [&](int item) {
      const auto x = Inputs(item, shift);
      V term = Functor::template Term<Io::kPrecision>(x);
      if constexpr (kKeep && Functor::kKeepsTerms) x_[0][item] = term;
      if constexpr (Functor::kOmitsPeak) {
        const auto is_peak = x[0] == peak - shift;
        peaks = Where(is_peak, peaks + V(1), peaks);
        term = Where(is_peak, V(0), term);
      }
      return term;
    });
    return peaks;
  }

  FOOTHILL_DEVICE void AddTo(math::RunningSum<Functor, V>& running) {
    if constexpr (Functor::kShifted) {
      const V peak = Maximum();
      running.Admit(peak);
      [[maybe_unused]] const V peaks = AddTerms<false>(running.Anchor(), peak, running.total);
      if constexpr (Functor::kOmitsPeak) running.total.Add((peaks - V(1)) * running.TermOf(peak));
    } else {
      math::CompensatedSum<V> plain = running.total;
      AddTerms<false>(0, 0, plain);
      if (All((running.level == V(0)) & Functor::IsModerate(plain.sum))) {
        running.total = plain;
      } else {
        running.Raise(1);
        AddEach(running.total, [&](int item) { return Functor::ScaledTerm(Inputs(item, 0)); });
      }
    }
  }

  template <bool kKept>
  FOOTHILL_DEVICE void Emit(V level, V finished) {
    FOOTHILL_UNROLL for (int i = 0; i < kItems; ++i) {
      if (i % kGroup == 0 && i >= count_) break;
      const auto x = Inputs(i, level);
      const V term = kKept ? x_[0][i] : Functor::template Term<Io::kPrecision>(x);
      x_[0][i] = math::ResultAtLevel<Functor>(x, term, finished, level);
    }
    Io::Write(x_[0], StripOf(0));
  }

 private:
  // Items are summed, and skipped, this many at a time.
  static constexpr int kGroup = 4;

  template <class TermOf>
  FOOTHILL_DEVICE void AddEach(math::CompensatedSum<V>& total, const TermOf& term_of) {
    FOOTHILL_UNROLL for (int i = 0; i < kItems; i += kGroup) {
      if (i >= count_) break;
      V terms[kGroup];
      FOOTHILL_UNROLL for (int j = 0; j < kGroup; ++j) terms[j] = term_of(i + j);
      total.Add((terms[0] + terms[1]) + (terms[2] + terms[3]));
    }
  }

  FOOTHILL_DEVICE Strip StripOf(int k) const {
    const int64_t stride = a_.along.strides[k];
    return {a_.bases[k] + (count_ > 0 ? line_[k] + first_ * stride : 0),
            stride * (a_.teams.size() * Io::kWidth), count_, a_.dtypes[k], a_.aligned};
  }

  FOOTHILL_DEVICE std::array<V, Functor::kInputs> Inputs(int item, V shift) const {
    std::array<V, Functor::kInputs> x;
    FOOTHILL_UNROLL for (int k = 0; k < Functor::kInputs; ++k) x[k] = x_[k][item];
    if constexpr (Functor::kShifted) x[0] = x[0] - shift;
    return x;
  }

  const RowArguments& a_;
  Offsets line_;
  int64_t first_;
  int count_;
  V x_[Functor::kInputs][kItems];
};

// It may lie beyond the last line. Such a team has no elements, but keeps up with the others.
FOOTHILL_DEVICE int64_t LineOf(const RowArguments& a, int64_t group) {
  return group * (blockDim.x >> a.teams.size_bits) + a.teams.Number();
}

template <class Functor, class Io>
__global__ void __launch_bounds__(kMostThreads)
    HeldLines(const __grid_constant__ RowArguments a, Guard guard) {
  if (guard.Stops()) return;
  using V = ScalarPack<typename Io::Real>;
  for (int64_t tile = blockIdx.x; tile < a.tiles; tile += gridDim.x) {
    const int64_t line = LineOf(a, tile);
    const bool real = line < a.lines;
    Batch<Functor, Io, kHeldItems<Functor, Io>> batch(a, a.locate(real ? line : 0), 0,
                                                      real ? a.along.size : 0);
    if constexpr (Functor::kShifted) {
      const V peak = TeamMaximum(a.teams, batch.Maximum());
      math::CompensatedSum<V> total;
      [[maybe_unused]] const V peaks = batch.template AddTerms<true>(peak, peak, total);
      V sum = TeamSum(a.teams, total);
      if constexpr (Functor::kOmitsPeak) {
        sum = MulAdd(TiesInTeam(a.teams, peaks), V(Functor::kUnit), sum);
      }
      batch.template Emit<true>(peak, Functor::Finish(sum));
    } else {
      math::RunningSum<Functor, V> running;
      batch.AddTo(running);
      MergeTeam(a.teams, running);
      batch.template Emit<true>(running.level, running.total.sum);
    }
  }
}

template <class Functor, class Io>
__global__ void __launch_bounds__(kBlockThreads, kInDouble<Io> ? 2 : 4)
    StreamedLines(const __grid_constant__ RowArguments a, Guard guard) {
  if (guard.Stops()) return;
  using V = ScalarPack<typename Io::Real>;
  using Running = math::RunningSum<Functor, V>;
  using Part = Batch<Functor, Io, kStreamedItems<Functor, Io>>;
  const int64_t step = kStreamedItems<Functor, Io> * a.teams.size();
  auto* const partial_sums = static_cast<Running*>(a.partial_sums);
  const int64_t groups = a.tiles / a.segments;
  for (int64_t tile = blockIdx.x; tile < a.tiles; tile += gridDim.x) {
    const int64_t segment = tile / groups;
    const int64_t line = LineOf(a, tile % groups);
    const bool real = line < a.lines;
    const Offsets offsets = a.locate(real ? line : 0);
    const int64_t begin = segment * a.segment_length;
    const int64_t end = real ? begin + Min(a.segment_length, a.along.size - begin) : begin;

    Running running;
    if (a.pass == Pass::kEmit) {
      for (int64_t i = a.teams.Member(); real && i < a.segments; i += a.teams.size()) {
        running.Merge(partial_sums[line * a.segments + i]);
      }
    } else {
      for (int64_t at = begin; at < end; at += step) Part(a, offsets, at, end).AddTo(running);
    }
    MergeTeam(a.teams, running);

    if (a.pass == Pass::kSum) {
      if (real && a.teams.Member() == 0) partial_sums[line * a.segments + segment] = running;
      continue;
    }
    // Backwards, since what was read last is the most likely to be in the cache.
    const V finished = Functor::Finish(running.template Sum<Io::kPrecision>());
    for (int64_t at = begin + (DivideUp(end - begin, step) - 1) * step; at >= begin; at -= step) {
      Part(a, offsets, at, end).template Emit<false>(running.level, finished);
    }
  }
}

template <class Functor, class Io>
void StartStreamed(const Job& job, RowArguments a) {
  constexpr int64_t kFewestSteps = 2;
  using Running = math::RunningSum<Functor, ScalarPack<typename Io::Real>>;
  a.teams.size_bits = BitsFor(kBlockThreads) - a.teams.across_bits;
  const int64_t groups = DivideUp(a.lines, a.teams.across());
  const int64_t step = kStreamedItems<Functor, Io> * a.teams.size();
  const int64_t steps = DivideUp(a.along.size, step);
  const int64_t wanted = std::min(job.FullGrid() / groups, steps / kFewestSteps);
  a.segment_length = DivideUp(steps, std::max<int64_t>(wanted, 1)) * step;
  a.segments = DivideUp(a.along.size, a.segment_length);
  a.tiles = groups * a.segments;
  if (a.segments > 1) {
    a.partial_sums = job.Take<Running>(a.lines * a.segments);
    a.pass = Pass::kSum;
    job.Start(StreamedLines<Functor, Io>, a, a.tiles);
    a.pass = Pass::kEmit;
  }
  job.Start(StreamedLines<Functor, Io>, a, a.tiles);
}

template <class Functor, class Io>
void StartRows(const Job& job, RowArguments a) {
  // Neighbouring threads should cover at least this much of neighbouring memory.
  constexpr int kBurstBytes = 64;
  const int burst_bits = BitsFor(kBurstBytes / (SizeOf(a.dtypes[1]) * Io::kWidth));
  const int held_bits = BitsFor(DivideUp(a.along.size, kHeldItems<Functor, Io>));
  const int spare_bits = BitsFor(kMostThreads) - held_bits;
  if (spare_bits < std::min(a.teams.across_bits, burst_bits)) {
    return StartStreamed<Functor, Io>(job, a);
  }
  a.teams.across_bits = std::min(a.teams.across_bits, spare_bits);
  const int runs_bits = BitsFor(DivideUp(a.along.size, Io::kWidth));
  a.teams.size_bits = std::max(held_bits, std::min(runs_bits, burst_bits - a.teams.across_bits));
  const int threads = std::max(a.teams.span(), kFewestThreads);
  a.tiles = DivideUp(a.lines, threads / a.teams.size());
  job.Start(HeldLines<Functor, Io>, a, a.tiles, threads);
}

// Whether the lines are dense rows of whole chunks, which are all aligned if the first is.
bool HasChunks(const Job& job, const Axis& along, const IterationSpace& lines) {
  const DType dtype = job.TypeOf(0);
  const int size = SizeOf(dtype);
  if (dtype == DType::kDouble || along.size % (kChunkBytes / size) != 0) return false;
  for (int k = 0; k < job.OperandCount(); ++k) {
    if (job.TypeOf(k) != dtype || along.strides[k] != size) return false;
    if (!KeepsAlignment(lines, 0, k, kChunkBytes)) return false;
  }
  return true;
}

template <class Functor>
void RunRows(const Job& job, int axis) {
  const IterationSpace lines = IterationSpace::MemoryOrder(job.step, 1, axis);
  RowArguments a = {};
  a.along = AxisOf(job.step, axis);
  a.locate = Locator(lines);
  a.lines = lines.Count();
  a.aligned = true;
  for (int k = 0; k < job.OperandCount(); ++k) {
    a.bases[k] = job.Address(k);
    a.dtypes[k] = job.TypeOf(k);
    a.aligned = a.aligned && IsAligned(a.bases[k], kChunkBytes);
  }
  if (HasChunks(job, a.along, lines)) {
    return WithFloatType(
        a.dtypes[0], [&](auto type) { return StartRows<Functor, Chunks<decltype(type)>>(job, a); });
  }
  if (std::abs(lines[0].strides[1]) < std::abs(a.along.strides[1])) {
    a.teams.across_bits = BitsFor(std::min<int64_t>(lines[0].size, kWarp));
  }
  if (CommonFloatType(job.step) == DType::kDouble) {
    return StartRows<Functor, Elements<double>>(job, a);
  }
  StartRows<Functor, Elements<float>>(job, a);
}

}  // namespace

void Run(const Job& job, const Softmax& softmax) {
  math::WithSoftmaxFunctor(
      softmax.form, [&]<class Functor>(Functor) { return RunRows<Functor>(job, softmax.axis); });
}

}  // namespace foothill::cuda
