// The steps in which an element's place follows from a running count: Compact, Uncompact and
// Nonzero count true elements, and NumberRuns adds up lengths.

#include "cuda/device/bisect.h"
#include "cuda/device/check.h"
#include "cuda/device/scan.h"
#include "cuda/device/tensor.h"

namespace foothill::cuda {
namespace {

// The elements of an operand, by their numbers in row-major order.
struct RowMajor {
  RowMajor(const Job& job, int index)
      : operand(OperandAt(job, index)),
        locate(OperandOf(job.step, index).shape, kEveryAxis, {OperandOf(job.step, index)}) {}

  FOOTHILL_DEVICE Raw Get(int64_t number) const { return LoadRaw(operand, locate(number)[0]); }
  FOOTHILL_DEVICE void Set(Raw bits, int64_t number) const {
    StoreRaw(bits, operand, locate(number)[0]);
  }

  Operand operand;
  BasicLocator<1> locate;
};

// Reads 1 for an element that is not 0.
struct Truths {
  FOOTHILL_DEVICE int64_t operator()(int64_t /*line*/, int64_t number) const {
    const Raw bits = elements.Get(number);
    return ((bits.low | bits.high) & elements.operand.truth_mask) != 0 ? 1 : 0;
  }

  RowMajor elements;
};

struct TrueCounts {
  TrueCounts(const Job& job, int operand)
      : truths{{job, operand}},
        chunking(1, truths.elements.locate.count()),
        totals(TotalChunks(job, Counting(), chunking, truths)) {}

  Truths truths;
  Chunking chunking;
  ChunkTotals<int64_t> totals;
};

// Calls visit(number, place) for each true element and its place among those. If there are
// `findings`, they get the count.
template <class Visit>
void ForEachTrue(const Job& job, const TrueCounts& counts, Findings* findings, const Visit& visit) {
  const Truths truths = counts.truths;
  const int64_t last = counts.chunking.length - 1;
  ScanChunks(
      job, Counting(), counts.chunking, counts.totals, truths,
      FOOTHILL_KERNEL_LAMBDA(int64_t line, int64_t number, int64_t count) {
        if (truths(line, number) != 0) visit(number, count - 1);
        if (number == last && findings != nullptr) findings->count = count;
      });
}

}  // namespace

void Run(const Job& job, const Compact& /*compact*/) {
  if (job.step.inputs[0].Empty()) return;
  const RowMajor to(job, 0);
  const RowMajor from(job, 1);
  uint64_t launch = 0;
  ForEachTrue(
      job, TrueCounts(job, 2), job.OpenFindings(&launch),
      FOOTHILL_KERNEL_LAMBDA(int64_t number, int64_t place) { to.Set(from.Get(number), place); });
}

void Run(const Job& job, const Uncompact& /*uncompact*/) {
  const RowMajor to(job, 0);
  const RowMajor from(job, 1);
  const TrueCounts counts(job, 2);
  const ChunkTotals<int64_t> totals = counts.totals;
  const int64_t supply = job.step.inputs[0].shape.Count();
  const ResultBlock shortage = {.argument = job.step.inputs[1].name,
                                .expected = "no more true elements than there are values to move"};
  CheckEach(
      job, 1, FOOTHILL_KERNEL_LAMBDA(int64_t line) {
        ResultBlock result = shortage;
        result.real = static_cast<double>(totals.OfLine(line));
        return totals.OfLine(line) > supply ? result : ResultBlock();
      });
  ForEachTrue(
      job, counts, nullptr,
      FOOTHILL_KERNEL_LAMBDA(int64_t number, int64_t place) { to.Set(from.Get(place), number); });
}

void Run(const Job& job, const Nonzero& nonzero) {
  const Shape shape = job.step.inputs[0].shape;
  if (shape.Count() == 0) return;
  const RowMajor to(job, 0);
  const TrueCounts counts(job, 1);
  const ChunkTotals<int64_t> totals = counts.totals;
  const int64_t columns = job.step.outputs[0].shape[1];
  const bool joins_rows = nonzero.joins_rows;
  std::array<Divisor, kMaxRank> divisors;
  for (int axis = 0; axis < shape.rank; ++axis) divisors[axis] = Divisor(shape[axis]);
  uint64_t launch = 0;
  ForEachTrue(
      job, counts, job.OpenFindings(&launch),
      FOOTHILL_KERNEL_LAMBDA(int64_t number, int64_t place) {
        const int64_t pitch = joins_rows ? totals.OfLine(0) : columns;
        for (int axis = shape.rank - 1; axis >= 0; --axis) {
          const int64_t outer = divisors[axis].Divide(number);
          const auto coordinate = static_cast<uint64_t>(number - outer * shape.sizes[axis]);
          to.Set({coordinate, 0}, axis * pitch + place);
          number = outer;
        }
      });
}

// Each element of the output bisects the ends of the runs.
void Run(const Job& job, const NumberRuns& /*runs*/) {
  const Tensor<1> lengths(job, job.step.inputs[0]);
  const Tensor<1> numbers(job, job.step.outputs[0]);
  const int64_t runs = job.step.inputs[0].shape[0];
  const int64_t room = job.step.outputs[0].shape[0];
  const ChunkTotals<int64_t> ends = {job.Take<int64_t>(runs), runs};
  ScanLines(
      job, Counting(), {1, runs},
      FOOTHILL_KERNEL_LAMBDA(int64_t, int64_t i) { return Max(lengths.Get<int64_t>(i), 0); }, ends);
  const ResultBlock misfit = {
      .argument = job.step.inputs[0].name,
      .expected = "counts that are not negative, and add up to the repeated length"};
  CheckEach(
      job, Max(runs, 1), FOOTHILL_KERNEL_LAMBDA(int64_t i) {
        ResultBlock result = misfit;
        if (runs == 0) return result;
        result.real = static_cast<double>(lengths.Get<int64_t>(i));
        const int64_t end = ends(0, i);
        return result.real < 0 || end > room || (i == runs - 1 && end < room) ? result
                                                                              : ResultBlock();
      });
  ForEach(
      job, room, FOOTHILL_KERNEL_LAMBDA(int64_t place) {
        numbers.Set(Bisect(runs, [&](int64_t run) { return ends(0, run) <= place; }), place);
      });
}

}  // namespace foothill::cuda
