// Threads share out the groups of slices. If there are few, they share out parts of each group,
// whose totals are merged in order. The parts depend on the shape and strides alone.
//
// If a total shows that a partial sum or a power has overflowed or underflowed, the group is folded
// again with scaled elements, and that slice takes the second result.

#include <algorithm>
#include <cmath>
#include <optional>

#include "cpu/drivers.h"
#include "cpu/slices.h"
#include "cpu/steps/reduce/kernels.h"
#include "cpu/steps/reduce/terms.h"

namespace foothill::cpu {
namespace {

// A fold takes this many elements in the time that a Logit takes for one.
constexpr int64_t kFoldSpeed = 4;

// The type in which the elements are compared or, as a rule, the compute type. An extreme of narrow
// integers or of truth values is found without widening them.
DType TermType(const View& input, const Reduce& reduce) {
  const Bytecode& code = reduce.code;
  const bool compares = reduce.op == ReduceOp::kMin || reduce.op == ReduceOp::kMax;
  if (!compares || reduce.compute_type != DType::kInt64) return reduce.compute_type;
  if (code.IsLoad() && !kRealTypes.Contains(input.dtype)) return input.dtype;
  const bool loads_truths =
      code.size == 2 && code.InputType(0) == DType::kBool && code.last().opcode == Opcode::kConvert;
  return loads_truths ? DType::kBool : reduce.compute_type;
}

// Whether the step sums floats, and its program only replaces NaN by 0. One kernel does both.
bool IsNanSum(const Reduce& reduce) {
  const Bytecode& code = reduce.code;
  if (reduce.op != ReduceOp::kSum || code.size != 2 || code.last().opcode != Opcode::kSelect ||
      code.instructions[0].opcode != Opcode::kLoad || code.last().type() != DType::kFloat) {
    return false;
  }
  const Constant* const constants = code.ConstantsOf(code.last());
  return constants[0].real == -HUGE_VAL && constants[1].real == HUGE_VAL &&
         constants[2].real == 1 && constants[3].real == 0;
}

// Whether the step sums long rows of the products of two inputs. One kernel does both.
bool IsDot(const Step& step, const Reduce& reduce, const Slices& slices) {
  constexpr int64_t kLongRow = 256;
  const Bytecode& code = reduce.code;
  return reduce.op == ReduceOp::kSum && code.is_single && code.last().opcode == Opcode::kMul &&
         code.last().type() == DType::kFloat && reduce.compute_type == DType::kFloat &&
         step.inputs.size() == 2 && kFloatTypes.Contains(step.inputs[0].dtype) &&
         step.inputs[1].dtype == step.inputs[0].dtype && !slices.AreColumns() &&
         slices.length() >= kLongRow;
}

// Elements that are read once, where they lie, need not stay in the cache.
int64_t BlockOf(const View& input, const Reduce& reduce) {
  const DType terms = TermType(input, reduce);
  const bool streams =
      terms == DType::kBool || ((reduce.code.IsLoad() || IsNanSum(reduce)) &&
                                input.dtype == terms && reduce.op != ReduceOp::kArgMax);
  return streams ? RowMajorBuffer::kCapacity : RowMajorBuffer::kBlock;
}

// A fold's result can be trusted if its total is finite and has at least this magnitude. Nothing if
// the fold has no intermediate that could leave the range before its result does.
std::optional<double> LeastTrustedTotal(const Reduce& reduce) {
  if (reduce.compute_type == DType::kInt64) return {};
  if (reduce.op == ReduceOp::kSum) return 0;
  if (reduce.op != ReduceOp::kNorm) return {};
  const double power = reduce.number;
  if (power == 0 || power == 1 || std::isinf(power)) return {};
  if (reduce.compute_type == DType::kFloat) {
    if (power == 2) return {};
    // So high a root would magnify the rounding of a lone power, which scaling makes exactly 1.
    if (std::fabs(power) < 0x1p-12) return HUGE_VAL;
  }
  return 0x1p-900;
}

double* ValuesOf(Accumulators& totals) { return reinterpret_cast<double*>(totals.values.data()); }

class ReduceRun {
 public:
  ReduceRun(const Job& job, const Reduce& reduce)
      : job_(job),
        reduce_(reduce),
        slices_(job.step.inputs[LeadingInput(job.step)], reduce.axes, Accumulators::kMaxSlices,
                BlockOf(job.step.inputs[0], reduce)),
        elements_(ElementType()),
        first_pass_(FirstPass()),
        least_trusted_(LeastTrustedTotal(reduce)),
        output_(slices_.Arrange(job.step.outputs[0])) {}

  void Run() const {
    const int64_t groups = slices_.GroupCount();
    const int64_t parts = std::min(slices_.GroupElements() / kShare, kMostParts);
    if (groups < kMostParts && parts > 1) {
      for (int64_t number = 0; number < groups; ++number) RunParts(slices_.GroupAt(number), parts);
      return;
    }
    job_.threads.Split(groups, DivideUp(kShare, slices_.GroupElements()),
                       [&](int64_t begin, int64_t end, std::byte* scratch) {
                         Arena arena(scratch);
                         Accumulators* const totals = TakeAccumulators(arena, 2);
                         ReduceTerms input = Input(arena, first_pass_);
                         const RowMajorBuffer output = Output(arena);
                         std::optional<RowMajorBuffer> floats;
                         if (SumsShortColumns()) {
                           floats.emplace(job_, output_, DType::kFloat, RowMajorBuffer::Use::kWrite,
                                          arena, Accumulators::kMaxSlices);
                         }
                         for (int64_t number = begin; number < end; ++number) {
                           const Slices::Group group = slices_.GroupAt(number);
                           if (floats && SumAtOnce(group, input, *floats)) continue;
                           Fold(first_pass_, input, group, 0, slices_.length(), *totals);
                           Finish(group, *totals, totals[1], output, [&](const Pass& pass) {
                             Arena rest = arena;
                             ReduceTerms again = Input(rest, pass);
                             Fold(pass, again, group, 0, slices_.length(), *totals);
                           });
                         }
                       });
  }

 private:
  static constexpr int64_t kShare = kFoldSpeed * kGrain;
  static constexpr int64_t kMostParts = 48;

  // One reading of a group.
  struct Pass {
    const AccumulatorKernels& kernels;
    DType elements;
    const double* divisors = nullptr;
    bool skips_program = false;  // whose work the kernels do
  };

  DType ElementType() const {
    const DType stored = job_.step.inputs[0].dtype;
    const bool sums_floats = reduce_.code.IsLoad() && reduce_.op == ReduceOp::kSum &&
                             reduce_.compute_type == DType::kFloat;
    return sums_floats && kFloatTypes.Contains(stored) && !slices_.AreColumns()
               ? stored
               : TermType(job_.step.inputs[0], reduce_);
  }

  Pass FirstPass() const {
    const ReduceKernels& kernels = job_.kernels.reduce;
    const DType stored = job_.step.inputs[0].dtype;
    if (IsNanSum(reduce_)) return {kernels.nan_sum, elements_, nullptr, true};
    if (IsDot(job_.step, reduce_, slices_))
      return {kernels.find_dot(stored), stored, nullptr, true};
    return {kernels.find(reduce_, elements_), elements_};
  }

  // Such sums have too few terms to need totals in double, which would cost more than the terms.
  bool SumsShortColumns() const {
    const auto length = static_cast<double>(slices_.length());
    return reduce_.op == ReduceOp::kSum && reduce_.compute_type == DType::kFloat &&
           !first_pass_.skips_program && slices_.AreColumns() && length > 1 && length <= 8 &&
           output_.dtype != DType::kDouble && (reduce_.number == 1 || reduce_.number == length);
  }

  // Returns false if a sum may have overflowed.
  bool SumAtOnce(const Slices::Group& group, ReduceTerms& input,
                 const RowMajorBuffer& output) const {
    const Patch terms = slices_.PatchOf(group, 0, slices_.length());
    const Patch sums = {group.first_slice, 1, group.slices};
    const bool are_finite = job_.kernels.reduce.sum_short_columns(
        {terms.rows, terms.columns, input.Read(terms), output.Target(sums)},
        static_cast<float>(reduce_.number));
    if (are_finite) output.Commit(sums);
    return are_finite;
  }

  static Accumulators* TakeAccumulators(Arena& arena, int64_t count) {
    return reinterpret_cast<Accumulators*>(
        arena.Take(count * static_cast<int64_t>(sizeof(Accumulators))));
  }
  ReduceTerms Input(Arena& arena, const Pass& pass) const {
    return {job_, reduce_.code, pass.skips_program, slices_, pass.elements, arena};
  }
  RowMajorBuffer Output(Arena& arena) const {
    const DType totals = reduce_.compute_type == DType::kInt64 ? elements_ : DType::kDouble;
    return {job_, output_, totals, RowMajorBuffer::Use::kWrite, arena};
  }

  void RunParts(const Slices::Group& group, int64_t most_parts) const {
    const int64_t length = RoundUp(DivideUp(slices_.length(), most_parts), slices_.run());
    const int64_t parts = DivideUp(slices_.length(), length);
    Arena own(job_.threads.scratch());
    Accumulators* const totals = TakeAccumulators(own, parts + 1);
    const auto fold = [&](const Pass& pass) {
      job_.threads.Split(parts, 1, [&](int64_t begin, int64_t end, std::byte* scratch) {
        Arena arena(scratch);
        TakeAccumulators(arena, parts + 1);  // the first thread's scratch begins with them
        ReduceTerms input = Input(arena, pass);
        for (int64_t part = begin; part < end; ++part) {
          Fold(pass, input, group, part * length, std::min((part + 1) * length, slices_.length()),
               totals[part]);
        }
      });
      for (int64_t part = 1; part < parts; ++part) {
        pass.kernels.merge(*totals, totals[part], group.slices);
      }
    };
    fold(first_pass_);
    Finish(group, *totals, totals[parts], Output(own), fold);
  }

  void Fold(const Pass& pass, ReduceTerms& input, const Slices::Group& group, int64_t position,
            int64_t end, Accumulators& totals) const {
    pass.kernels.clear(totals, group.slices);
    while (position < end) {
      int64_t count = std::min(slices_.run(), end - position);
      if (group.slices == 1 && !slices_.AreColumns()) {
        count = input.Clip(group.first_element + position, count);
      }
      const Patch patch = slices_.PatchOf(group, position, count);
      const ReduceBlock block = {.rows = patch.rows,
                                 .columns = patch.columns,
                                 .input = input.Read(patch),
                                 .output = {},
                                 .position = position,
                                 .power = reduce_.number,
                                 .divisors = pass.divisors,
                                 .factors = input.ReadFactors(patch)};
      (slices_.AreColumns() ? pass.kernels.columns : pass.kernels.rows)(block, totals);
      position += count;
    }
  }

  // refold(pass) folds the group into `totals` once more.
  template <class Refold>
  void Finish(const Slices::Group& group, Accumulators& totals, Accumulators& spare,
              const RowMajorBuffer& output, const Refold& refold) const {
    const Patch patch = {group.first_slice, 1, group.slices};
    if (reduce_.op == ReduceOp::kArgMax) return output.Write(patch, totals.extras.data());
    if (elements_ == DType::kBool) {  // any byte but 0 is true, and a result is 1 or 0
      std::byte* const bytes = totals.values.data();
      std::transform(bytes, bytes + group.slices, bytes,
                     [](std::byte total) { return std::min(total, std::byte{1}); });
    }
    if (least_trusted_ && !job_.kernels.reduce.all_finite(totals, group.slices, *least_trusted_)) {
      std::copy_n(ValuesOf(totals), group.slices, ValuesOf(spare));
      FinishScaled(*least_trusted_, group.slices, totals, spare, refold);
      return output.Write(patch, ValuesOf(spare));
    }
    ToResults(ValuesOf(totals), group.slices);
    output.Write(patch, ValuesOf(totals));
  }

  // Turns the totals in `first` into results. A norm's elements are divided by the one with the
  // greatest power, which leaves a sum from 1 to the length.
  template <class Refold>
  void FinishScaled(double least_trusted, int64_t slices, Accumulators& totals, Accumulators& first,
                    const Refold& refold) const {
    const ReduceKernels& kernels = job_.kernels.reduce;
    double* const results = ValuesOf(first);
    double* const again = ValuesOf(totals);
    // What each slice's second result must be multiplied by, or NaN if its first one stands.
    auto* const scales = reinterpret_cast<double*>(first.extras.data());
    const bool is_norm = reduce_.op == ReduceOp::kNorm;
    if (is_norm) {
      Reduction extreme = reduce_;
      extreme.number = std::copysign(HUGE_VAL, reduce_.number);
      refold({kernels.find(extreme, reduce_.compute_type), reduce_.compute_type});
    }
    bool any = false;
    for (int64_t slice = 0; slice < slices; ++slice) {
      const double scale = is_norm ? again[slice] : 1 / kOverflowScale;
      const bool trusted =
          std::isfinite(results[slice]) && std::fabs(results[slice]) >= least_trusted;
      const bool helps = !trusted && scale > 0 && scale < HUGE_VAL;
      scales[slice] = helps ? scale : kNaN;
      any = any || helps;
    }
    ToResults(results, slices);
    if (!any) return;
    refold({kernels.find_scaled(reduce_), reduce_.compute_type, scales});
    ToResults(again, slices);
    for (int64_t slice = 0; slice < slices; ++slice) {
      if (!std::isnan(scales[slice])) results[slice] = again[slice] * scales[slice];
    }
  }

  void ToResults(double* totals, int64_t slices) const {
    const auto change = [&](auto function) {
      std::transform(totals, totals + slices, totals, function);
    };
    const double number = reduce_.number;
    if (reduce_.op != ReduceOp::kNorm) {
      if (number != 1) change([=](double sum) { return sum / number; });
    } else if (number == 2) {
      change([](double sum) { return std::sqrt(sum); });
    } else if (number != 0 && number != 1 && !std::isinf(number)) {
      change([=](double sum) { return std::pow(sum, 1 / number); });
    }
  }

  const Job& job_;
  const Reduce& reduce_;
  Slices slices_;
  DType elements_;
  Pass first_pass_;
  std::optional<double> least_trusted_;
  View output_;
};

}  // namespace

void Run(const Job& job, const Reduce& reduce) { ReduceRun(job, reduce).Run(); }

int64_t Cost(const Step& step, const Reduce& reduce) {
  const int64_t terms =
      std::min(step.inputs[0].shape.Count(), INT64_MAX / Bytecode::kMaxInstructions);
  return std::max(terms * reduce.code.size / kFoldSpeed, step.outputs[0].shape.Count());
}

}  // namespace foothill::cpu
