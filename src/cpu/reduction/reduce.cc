// Threads share out the groups of lanes. If there are few, they share out parts of each group,
// whose totals are merged in order. The parts depend on the shape and strides alone.
//
// If a total shows that a partial sum or a power has overflowed or underflowed, the group is folded
// again with scaled elements, and that lane takes the second result.

#include <algorithm>
#include <cmath>
#include <optional>

#include "cpu/reduction/drivers.h"
#include "cpu/reduction/kernels.h"
#include "cpu/reduction/lanes.h"

namespace foothill::cpu {
namespace {

// A fold takes this many elements in the time that a Logit takes for one.
constexpr int64_t kFoldSpeed = 4;

// Elements that are read once, where they lie, need not stay in the cache.
int64_t BlockOf(const View& input, const Reduce& reduce) {
  const bool streams = input.dtype == reduce.computed && reduce.fold != Reduce::Fold::kArgMax;
  return streams ? Flat::kCapacity : Flat::kBlock;
}

// A fold's result can be trusted if its total is finite and has at least this magnitude. Nothing if
// the fold has no intermediate that could leave the range before its result does.
std::optional<double> LeastTrustedTotal(const Reduce& reduce) {
  if (reduce.fold == Reduce::Fold::kArgMax || reduce.computed == DType::kInt64) return {};
  if (reduce.fold == Reduce::Fold::kSum) return 0;
  const double power = reduce.number;
  if (power == 0 || power == 1 || std::isinf(power)) return {};
  if (reduce.computed == DType::kFloat) {
    if (power == 2) return {};
    // So high a root would magnify the rounding of a lone power, which scaling makes exactly 1.
    if (std::fabs(power) < 0x1p-12) return HUGE_VAL;
  }
  return 0x1p-900;
}

double* ValuesOf(Totals& totals) { return reinterpret_cast<double*>(totals.values.data()); }

class ReduceRun {
 public:
  ReduceRun(const Job& job, const Reduce& reduce)
      : job_(job),
        reduce_(reduce),
        lanes_(job.step.inputs[0], reduce.axes, Totals::kMaxLanes,
               BlockOf(job.step.inputs[0], reduce)),
        elements_(ElementType()),
        kernels_(job.kernels.reduction.reduce(reduce, elements_)),
        least_trusted_(LeastTrustedTotal(reduce)),
        input_(lanes_.Arrange(job.step.inputs[0])),
        output_(lanes_.Arrange(job.step.outputs[0])) {}

  void Run() const {
    const int64_t groups = lanes_.GroupCount();
    const int64_t parts = std::min(lanes_.GroupElements() / kShare, kMostParts);
    if (groups < kMostParts && parts > 1) {
      for (int64_t number = 0; number < groups; ++number) RunParts(lanes_.GroupAt(number), parts);
      return;
    }
    job_.team.Split(groups, DivideUp(kShare, lanes_.GroupElements()),
                    [&](int64_t begin, int64_t end, std::byte* scratch) {
                      Arena arena(scratch);
                      Totals* const totals = TakeTotals(arena, 2);
                      Flat input = Input(arena, elements_);
                      const Flat output = Output(arena);
                      for (int64_t number = begin; number < end; ++number) {
                        const Lanes::Group group = lanes_.GroupAt(number);
                        Fold({kernels_, elements_}, input, group, 0, lanes_.length(), *totals);
                        Finish(group, *totals, totals[1], output, [&](const Pass& pass) {
                          Arena rest = arena;
                          Flat again = Input(rest, pass.elements);
                          Fold(pass, again, group, 0, lanes_.length(), *totals);
                        });
                      }
                    });
  }

 private:
  static constexpr int64_t kShare = kFoldSpeed * kGrain;
  static constexpr int64_t kMostParts = 48;

  // One reading of a group.
  struct Pass {
    const FoldKernels& kernels;
    DType elements;
    const double* divisors = nullptr;
  };

  DType ElementType() const {
    const DType stored = job_.step.inputs[0].dtype;
    const bool sums_floats =
        reduce_.fold == Reduce::Fold::kSum && reduce_.computed == DType::kFloat;
    return sums_floats && kFloatTypes.Contains(stored) && !lanes_.AreColumns() ? stored
                                                                               : reduce_.computed;
  }

  static Totals* TakeTotals(Arena& arena, int64_t count) {
    return reinterpret_cast<Totals*>(arena.Take(count * static_cast<int64_t>(sizeof(Totals))));
  }
  Flat Input(Arena& arena, DType elements) const {
    return {job_, input_, elements, Flat::Use::kRead, arena};
  }
  Flat Output(Arena& arena) const {
    return {job_, output_, WideType(reduce_.computed), Flat::Use::kWrite, arena};
  }

  void RunParts(const Lanes::Group& group, int64_t most_parts) const {
    const int64_t length = RoundUp(DivideUp(lanes_.length(), most_parts), lanes_.run());
    const int64_t parts = DivideUp(lanes_.length(), length);
    Arena own(job_.team.scratch());
    Totals* const totals = TakeTotals(own, parts + 1);
    const auto fold = [&](const Pass& pass) {
      job_.team.Split(parts, 1, [&](int64_t begin, int64_t end, std::byte* scratch) {
        Arena arena(scratch);
        TakeTotals(arena, parts + 1);  // the first thread's scratch begins with them
        Flat input = Input(arena, pass.elements);
        for (int64_t part = begin; part < end; ++part) {
          Fold(pass, input, group, part * length, std::min((part + 1) * length, lanes_.length()),
               totals[part]);
        }
      });
      for (int64_t part = 1; part < parts; ++part) {
        pass.kernels.merge(*totals, totals[part], group.lanes);
      }
    };
    fold({kernels_, elements_});
    Finish(group, *totals, totals[parts], Output(own), fold);
  }

  void Fold(const Pass& pass, Flat& input, const Lanes::Group& group, int64_t position, int64_t end,
            Totals& totals) const {
    pass.kernels.clear(totals, group.lanes);
    while (position < end) {
      int64_t count = std::min(lanes_.run(), end - position);
      if (group.lanes == 1 && !lanes_.AreColumns()) {
        count = input.Clip(group.first_element + position, count);
      }
      const Patch patch = lanes_.PatchOf(group, position, count);
      (lanes_.AreColumns() ? pass.kernels.columns : pass.kernels.rows)({patch.rows,
                                                                        patch.columns,
                                                                        input.Read(patch),
                                                                        {},
                                                                        position,
                                                                        reduce_.number,
                                                                        pass.divisors},
                                                                       totals);
      position += count;
    }
  }

  // refold(pass) folds the group into `totals` once more.
  template <class Refold>
  void Finish(const Lanes::Group& group, Totals& totals, Totals& spare, const Flat& output,
              const Refold& refold) const {
    const Patch patch = {group.first_lane, 1, group.lanes};
    if (reduce_.fold == Reduce::Fold::kArgMax) return output.Write(patch, totals.extras.data());
    if (least_trusted_ &&
        !job_.kernels.reduction.all_finite(totals, group.lanes, *least_trusted_)) {
      std::copy_n(ValuesOf(totals), group.lanes, ValuesOf(spare));
      FinishScaled(*least_trusted_, group.lanes, totals, spare, refold);
      return output.Write(patch, ValuesOf(spare));
    }
    ToResults(ValuesOf(totals), group.lanes);
    output.Write(patch, ValuesOf(totals));
  }

  // Turns the totals in `first` into results. A norm's elements are divided by the one with the
  // greatest power, which leaves a sum from 1 to the length.
  template <class Refold>
  void FinishScaled(double least_trusted, int64_t lanes, Totals& totals, Totals& first,
                    const Refold& refold) const {
    const ReductionKernels& kernels = job_.kernels.reduction;
    double* const results = ValuesOf(first);
    double* const again = ValuesOf(totals);
    // What each lane's second result must be multiplied by, or NaN if its first one stands.
    auto* const scales = reinterpret_cast<double*>(first.extras.data());
    const bool is_norm = reduce_.fold == Reduce::Fold::kNorm;
    if (is_norm) {
      Reduce extreme = reduce_;
      extreme.number = std::copysign(HUGE_VAL, reduce_.number);
      refold({kernels.reduce(extreme, reduce_.computed), reduce_.computed});
    }
    bool any = false;
    for (int64_t lane = 0; lane < lanes; ++lane) {
      const double scale = is_norm ? std::fabs(again[lane]) : 1 / kOverflowScale;
      const bool trusted =
          std::isfinite(results[lane]) && std::fabs(results[lane]) >= least_trusted;
      const bool helps = !trusted && scale > 0 && scale < HUGE_VAL;
      scales[lane] = helps ? scale : math::kNaN;
      any = any || helps;
    }
    ToResults(results, lanes);
    if (!any) return;
    refold({kernels.scaled_reduce(reduce_), reduce_.computed, scales});
    ToResults(again, lanes);
    for (int64_t lane = 0; lane < lanes; ++lane) {
      if (!std::isnan(scales[lane])) results[lane] = again[lane] * scales[lane];
    }
  }

  void ToResults(double* totals, int64_t lanes) const {
    const auto change = [&](auto function) {
      std::transform(totals, totals + lanes, totals, function);
    };
    const double number = reduce_.number;
    if (reduce_.fold == Reduce::Fold::kSum) {
      if (number != 1) change([=](double sum) { return sum / number; });
    } else if (number == 2) {
      change([](double sum) { return std::sqrt(sum); });
    } else if (std::isinf(number)) {
      change([](double extreme) { return std::fabs(extreme); });
    } else if (number != 0 && number != 1) {
      change([=](double sum) { return std::pow(sum, 1 / number); });
    }
  }

  const Job& job_;
  const Reduce& reduce_;
  Lanes lanes_;
  DType elements_;
  const FoldKernels& kernels_;
  std::optional<double> least_trusted_;
  View input_;
  View output_;
};

}  // namespace

void Run(const Job& job, const Reduce& reduce) { ReduceRun(job, reduce).Run(); }

int64_t Effort(const Step& step, const Reduce& /*reduce*/) {
  return std::max(step.inputs[0].shape.Count() / kFoldSpeed, step.outputs[0].shape.Count());
}

}  // namespace foothill::cpu
