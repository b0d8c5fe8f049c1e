// A team of threads takes each slice. A thread interprets the program on its share of the elements
// and accumulates the results, and the team then joins these in a tree. If there are few slices,
// each is cut into parts, which a second launch joins. The teams and the parts depend on shapes and
// strides alone, so a result is the same on every run and every GPU. Sums, extremes and Euclidean
// norms of floats take their terms in quads.

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "cuda/device/locator.h"
#include "cuda/device/team.h"
#include "cuda/steps/map/float_interpreter.h"
#include "math/summation.h"

namespace foothill::cuda {
namespace {

// The reduction of some elements, as a double or an int64_t.
struct Partial {
  Constant value;
  Constant extra;  // the position of a maximum, or a sum of scaled doubles
};

struct ReduceArguments {
  Reduction reduction;
  Interpreter interpreter;
  ProgramLocator locate_slice;
  ProgramLocator locate_term;  // within its slice
  int64_t slices;
  int64_t length;  // of a slice, in elements, quads or parts
  int threads = kBlockThreads;
  int64_t parts = 1;
  int64_t part_length = 0;
  Partial* partials = nullptr;  // `parts` for each slice
  int team_bits = 0;            // a team has 2^team_bits threads
  bool interleaved = false;     // whether neighbouring threads serve different teams

  constexpr int TeamSize() const { return 1 << team_bits; }
  constexpr int TeamsInBlock() const { return threads >> team_bits; }
  constexpr int64_t Groups() const { return DivideUp(slices, TeamsInBlock()); }
  constexpr bool IsInteger() const { return reduction.compute_type == DType::kInt64; }
};

// A block may have no more without asking, and the emulator cannot add up its two kinds.
static_assert(kBlockThreads * sizeof(Partial) +
                  QuadValues::kMostRegisters * QuadValues::kRegisterBytes <=
              48 << 10);

constexpr bool IsSum(ReduceOp op) { return op == ReduceOp::kSum || op == ReduceOp::kNorm; }

FOOTHILL_DEVICE Partial Neutral(const ReduceArguments& a) {
  const auto of = [&](int64_t integer, double real) {
    Partial partial = {};
    a.IsInteger() ? void(partial.value.integer = integer) : void(partial.value.real = real);
    if (a.reduction.op == ReduceOp::kArgMax) partial.extra.integer = INT64_MAX;
    return partial;
  };
  if (IsSum(a.reduction.op)) return of(0, 0);
  if (a.reduction.op == ReduceOp::kProduct) return of(1, 1);
  return a.reduction.op == ReduceOp::kMin ? of(INT64_MAX, HUGE_VAL) : of(INT64_MIN, -HUGE_VAL);
}

// Whether an extreme replaces another. NaN replaces any number.
template <class T>
FOOTHILL_DEVICE bool Beats(ReduceOp op, T challenger, T best) {
  const bool stays = op == ReduceOp::kMin ? best <= challenger : challenger <= best;
  return !stays && best == best;  // NOLINT(misc-redundant-expression)
}

template <class T>
FOOTHILL_DEVICE Partial JoinAs(ReduceOp op, Partial first, const Partial& second) {
  const ScalarPack<T> x = BitCast<T>(first.value);
  const ScalarPack<T> y = BitCast<T>(second.value);
  if (IsSum(op))
    return {BitCast<Constant>(x + y),
            BitCast<Constant>(BitCast<double>(first.extra) + BitCast<double>(second.extra))};
  if (op == ReduceOp::kProduct) return {BitCast<Constant>(x * y), {}};
  if (Beats(op, y.value, x.value)) return second;
  const bool comes_first = op == ReduceOp::kArgMax && second.extra.integer < first.extra.integer;
  return comes_first && !Beats(op, x.value, y.value) ? second : first;
}

FOOTHILL_DEVICE Partial Join(const ReduceArguments& a, const Partial& first,
                             const Partial& second) {
  return a.IsInteger() ? JoinAs<int64_t>(a.reduction.op, first, second)
                       : JoinAs<double>(a.reduction.op, first, second);
}

// Takes one thread's terms in turn. Double has no wider type, so its sums are compensated, and are
// also taken of scaled terms in case they overflow.
class Accumulator {
 public:
  FOOTHILL_DEVICE explicit Accumulator(const ReduceArguments& a)
      : a_(a),
        compensates_(a.reduction.op == ReduceOp::kSum &&
                     a.reduction.compute_type == DType::kDouble),
        partial_(Neutral(a)) {}

  FOOTHILL_DEVICE void Take(uint64_t bits, int64_t position) {
    if (compensates_) {
      sum_.Add(BitCast<double>(bits));
      scaled_.Add(BitCast<double>(bits) * kOverflowScale);
      return;
    }
    Partial term = {BitCast<Constant>(bits), {a_.reduction.op == ReduceOp::kArgMax ? position : 0}};
    if (!a_.IsInteger()) term.value.real = NumberFrom<double>(bits, a_.reduction.compute_type);
    partial_ = Join(a_, partial_, term);
  }

  FOOTHILL_DEVICE Partial Total() const {
    return compensates_ ? Partial{BitCast<Constant>(sum_.sum), BitCast<Constant>(scaled_.sum)}
                        : partial_;
  }

 private:
  const ReduceArguments& a_;
  bool compensates_;
  Partial partial_;
  math::CompensatedSum<ScalarPack<double>> sum_;
  math::CompensatedSum<ScalarPack<double>> scaled_;
};

FOOTHILL_DEVICE void StoreResult(const ReduceArguments& a, int64_t slice, const Partial& total) {
  const Reduction& reduction = a.reduction;
  Constant result = reduction.op == ReduceOp::kArgMax ? total.extra : total.value;
  if (reduction.op == ReduceOp::kSum && !a.IsInteger()) {
    const bool overflows =
        reduction.compute_type == DType::kDouble && !(std::fabs(result.real) < HUGE_VAL);
    result.real = overflows ? total.extra.real / reduction.number / kOverflowScale
                            : result.real / reduction.number;
  }
  if (reduction.op == ReduceOp::kNorm) result.real = std::sqrt(result.real);
  const bool is_integer = a.IsInteger() || reduction.op == ReduceOp::kArgMax;
  StoreAs(BitCast<uint64_t>(result), is_integer ? DType::kInt64 : DType::kDouble,
          a.interpreter.operand(0), a.locate_slice(slice, 0));
}

// share(slice, first, end) gives the reduction of every TeamSize()-th place in that range.
template <class Share>
FOOTHILL_DEVICE void ReduceInTeams(const ReduceArguments& a, const Share& share) {
  __shared__ Partial tree[kBlockThreads];
  const int thread = threadIdx.x;
  const int team = a.interleaved ? thread % a.TeamsInBlock() : thread >> a.team_bits;
  const int member = a.interleaved ? thread / a.TeamsInBlock() : thread % a.TeamSize();
  const int neighbour = a.interleaved ? a.TeamsInBlock() : 1;
  for (int64_t tile = blockIdx.x; tile < a.Groups() * a.parts; tile += gridDim.x) {
    const int64_t slice = tile / a.parts * a.TeamsInBlock() + team;
    const int64_t part = tile % a.parts;
    const int64_t begin = part * a.part_length;
    const bool exists = slice < a.slices;
    Partial total = exists
                        ? share(slice, begin + member, begin + Min(a.part_length, a.length - begin))
                        : Neutral(a);
    // A thread writes its place in the tree only after its last reader has passed a barrier.
    for (int half = a.TeamSize() / 2; half > 0; half /= 2) {
      if (member >= half && member < 2 * half) tree[thread] = total;
      __syncthreads();
      if (member < half) total = Join(a, total, tree[thread + half * neighbour]);
    }
    __syncthreads();
    if (!exists || member != 0) continue;
    if (a.parts > 1) {
      a.partials[slice * a.parts + part] = total;
    } else {
      StoreResult(a, slice, total);
    }
  }
}

// Without a least number of blocks, ptxas spills registers of these two to make room for more.
__global__ void __launch_bounds__(kBlockThreads, 2)
    ReduceTerms(const __grid_constant__ ReduceArguments a, Guard guard) {
  if (guard.Stops()) return;
  __shared__ SharedValues values;
  ReduceInTeams(a, [&](int64_t slice, int64_t first, int64_t end) {
    const int64_t pitch = a.TeamSize();
    Accumulator accumulator(a);
    for (; first < end; first += pitch * a.interpreter.items()) {
      const auto count =
          static_cast<int>(Min(a.interpreter.items(), ((end - first - 1) >> a.team_bits) + 1));
      a.interpreter.Run(values, count, [&](int item, int operand) {
        return a.locate_slice(slice, operand) + a.locate_term(first + item * pitch, operand);
      });
      for (int item = 0; item < count; ++item)
        accumulator.Take(a.interpreter.Result(values, 0, item), first + item * pitch);
    }
    return accumulator.Total();
  });
}

__global__ void __launch_bounds__(kFloatThreads, 5)
    ReduceFloats(const __grid_constant__ ReduceArguments a, Guard guard) {
  if (guard.Stops()) return;
  const Bytecode& code = a.interpreter.code();
  const ReduceOp op = a.reduction.op;
  ReduceInTeams(
      a, [&](int64_t slice, int64_t first, int64_t end) __attribute__((always_inline)) {
        const int64_t pitch = a.TeamSize();
        double sum = 0;
        float extreme = op == ReduceOp::kMin ? HUGE_VALF : -HUGE_VALF;
        for (; first < end; first += pitch * kQuadsPerThread) {
          const auto count = [&](int quad) {
            return first + quad * pitch < end ? a.locate_term.WidthAt(first + quad * pitch) : 0;
          };
          InterpretFloats(code, code.constants.data(), [&](int quad, int input) {
            const int k = 1 + input;
            const Operand& operand = a.interpreter.operand(k);
            return QuadPlace{
                operand.base + a.locate_slice(slice, k) + a.locate_term(first + quad * pitch, k),
                a.locate_term.InnerStride(k), count(quad), operand.dtype};
          });
          FOOTHILL_UNROLL for (int quad = 0; quad < kQuadsPerThread; ++quad) {
            const Quad terms = QuadValues().Get(code.SourceOf(0).result, quad);
            const int used = count(quad);
            FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
              if (i >= used) break;
              if (IsSum(op)) {
                const double term = terms[i];
                sum = std::fma(term, op == ReduceOp::kNorm ? term : 1, sum);
              } else if (Beats(op, terms[i], extreme)) {
                extreme = terms[i];
              }
            }
          }
        }
        return Partial{BitCast<Constant>(IsSum(op) ? sum : double{extreme}), {}};
      });
}

__global__ void __launch_bounds__(kBlockThreads)
    JoinParts(const __grid_constant__ ReduceArguments a, Guard guard) {
  if (guard.Stops()) return;
  ReduceInTeams(a, [&](int64_t slice, int64_t first, int64_t end) {
    Partial total = Neutral(a);
    for (; first < end; first += a.TeamSize())
      total = Join(a, total, a.partials[slice * a.length + first]);
    return total;
  });
}

// The space of the axes that have a bit.
ProgramSpace SpaceAlong(Step step, uint32_t axes, int leader) {
  Shape& shape = step.inputs.back().shape;
  for (int axis = 0; axis < shape.rank; ++axis) {
    if ((axes >> axis & 1) == 0) shape.sizes[axis] = 1;
  }
  return ProgramSpace::MemoryOrder(step, leader);
}

bool TakesQuads(const Step& step, const Reduce& reduce) {
  return reduce.op != ReduceOp::kProduct && reduce.op != ReduceOp::kArgMax &&
         reduce.compute_type == DType::kFloat && IsFloatProgram(step, reduce.code);
}

}  // namespace

bool HasKernel(const Step& step, const Reduce& reduce) {
  return reduce.op != ReduceOp::kNorm || (reduce.number == 2 && TakesQuads(step, reduce));
}

void Run(const Job& job, const Reduce& reduce) {
  constexpr int64_t kWantedThreads = int64_t{1} << 19;
  constexpr int64_t kLeastShare = 32;  // of each thread in a part
  const int leader = 1 + LeadingInput(job.step);
  const ProgramSpace slices = SpaceAlong(job.step, ~reduce.axes, leader);
  const ProgramSpace terms = SpaceAlong(job.step, reduce.axes, leader);
  const bool takes_quads = TakesQuads(job.step, reduce);
  const ProgramLocator locate_term(terms, takes_quads ? kQuadSize : 1);
  ReduceArguments a = {static_cast<const Reduction&>(reduce),
                       {job, reduce.code},
                       ProgramLocator(slices),
                       locate_term,
                       slices.Count(),
                       locate_term.count(),
                       takes_quads ? kFloatThreads : kBlockThreads};

  // Threads that neighbour each other read neighbouring elements.
  a.interleaved =
      slices.rank() > 0 && std::abs(slices[0].strides[leader]) < std::abs(terms[0].strides[leader]);
  const int across_bits = a.interleaved ? BitsFor(std::min<int64_t>(slices[0].size, kWarp)) : 0;
  a.team_bits = std::min(BitsFor(DivideUp(a.length, Interpreter::kMostItems)),
                         BitsFor(a.threads) - across_bits);
  const int64_t least_share = takes_quads ? kLeastShare / kQuadSize : kLeastShare;
  const int64_t parts =
      std::min(kWantedThreads / a.threads / a.Groups(), a.length / (least_share * a.TeamSize()));
  a.part_length = DivideUp(a.length, std::max<int64_t>(parts, 1));
  a.parts = DivideUp(a.length, a.part_length);
  if (a.parts > 1) a.partials = job.Take<Partial>(a.slices * a.parts);
  job.Start(takes_quads ? ReduceFloats : ReduceTerms, a, a.Groups() * a.parts, a.threads,
            takes_quads ? QuadValues::BytesFor(reduce.code) : 0);
  if (a.parts == 1) return;

  a.threads = kBlockThreads;
  a.length = a.part_length = a.parts;
  a.parts = 1;
  a.interleaved = false;
  a.team_bits = std::min(BitsFor(a.length), BitsFor(kBlockThreads));
  job.Start(JoinParts, a, a.Groups());
}

}  // namespace foothill::cuda
