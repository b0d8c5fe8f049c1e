// Threads share out the groups of lanes. If there are few, they share out parts of each group,
// whose totals are merged in order. The parts depend on the shape and strides alone.

#include <algorithm>
#include <cmath>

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

class ReduceRun {
 public:
  ReduceRun(const Job& job, const Reduce& reduce)
      : job_(job),
        reduce_(reduce),
        lanes_(job.step.inputs[0], reduce.axes, Totals::kMaxLanes,
               BlockOf(job.step.inputs[0], reduce)),
        elements_(ElementType()),
        kernels_(job.kernels.reduction.reduce(reduce, elements_)),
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
                      Totals& totals = *TakeTotals(arena, 1);
                      Flat input = Input(arena);
                      const Flat output = Output(arena);
                      for (int64_t number = begin; number < end; ++number) {
                        const Lanes::Group group = lanes_.GroupAt(number);
                        Fold(input, group, 0, lanes_.length(), totals);
                        Finish(group, totals, output);
                      }
                    });
  }

 private:
  static constexpr int64_t kShare = kFoldSpeed * kGrain;
  static constexpr int64_t kMostParts = 48;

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
  Flat Input(Arena& arena) const { return {job_, input_, elements_, Flat::Use::kRead, arena}; }
  Flat Output(Arena& arena) const {
    return {job_, output_, WideType(reduce_.computed), Flat::Use::kWrite, arena};
  }

  void RunParts(const Lanes::Group& group, int64_t most_parts) const {
    const int64_t length = RoundUp(DivideUp(lanes_.length(), most_parts), lanes_.run());
    const int64_t parts = DivideUp(lanes_.length(), length);
    Arena own(job_.team.scratch());
    Totals* const totals = TakeTotals(own, parts);
    job_.team.Split(parts, 1, [&](int64_t begin, int64_t end, std::byte* scratch) {
      Arena arena(scratch);
      TakeTotals(arena, parts);  // the first thread's scratch begins with them
      Flat input = Input(arena);
      for (int64_t part = begin; part < end; ++part) {
        Fold(input, group, part * length, std::min((part + 1) * length, lanes_.length()),
             totals[part]);
      }
    });
    for (int64_t part = 1; part < parts; ++part) kernels_.merge(*totals, totals[part], group.lanes);
    Finish(group, *totals, Output(own));
  }

  void Fold(Flat& input, const Lanes::Group& group, int64_t position, int64_t end,
            Totals& totals) const {
    kernels_.clear(totals, group.lanes);
    while (position < end) {
      int64_t count = std::min(lanes_.run(), end - position);
      if (group.lanes == 1 && !lanes_.AreColumns()) {
        count = input.Clip(group.first_element + position, count);
      }
      const Patch patch = lanes_.PatchOf(group, position, count);
      (lanes_.AreColumns() ? kernels_.columns : kernels_.rows)(
          {patch.rows, patch.columns, input.Read(patch), {}, position, reduce_.number}, totals);
      position += count;
    }
  }

  void Finish(const Lanes::Group& group, Totals& totals, const Flat& output) const {
    const Patch patch = {group.first_lane, 1, group.lanes};
    if (reduce_.fold == Reduce::Fold::kArgMax) return output.Write(patch, totals.extras.data());
    auto* const values = reinterpret_cast<double*>(totals.values.data());
    const auto change = [&](auto function) {
      std::transform(values, values + group.lanes, values, function);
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
    output.Write(patch, values);
  }

  const Job& job_;
  const Reduce& reduce_;
  Lanes lanes_;
  DType elements_;
  const FoldKernels& kernels_;
  View input_;
  View output_;
};

}  // namespace

void Run(const Job& job, const Reduce& reduce) { ReduceRun(job, reduce).Run(); }

int64_t Effort(const Step& step, const Reduce& /*reduce*/) {
  return std::max(step.inputs[0].shape.Count() / kFoldSpeed, step.outputs[0].shape.Count());
}

}  // namespace foothill::cpu
