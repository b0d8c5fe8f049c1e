// Each sequence has a record in the step's scratch, which holds its state. A time step is one
// product for all the sequences, and then a kernel on each record. The threads share both.

#include <cstring>
#include <utility>
#include <vector>

#include "cpu/drivers.h"
#include "cpu/steps/matmul/dense.h"
#include "cpu/steps/matmul/multiplier.h"
#include "cpu/steps/recurrent/kernels.h"

namespace foothill::cpu {
namespace recurrent {
namespace {

using matmul::MatrixOf;
using matmul::Range;

// `terms` has the shape (T, B, G H).
int64_t RecordBytes(const View& terms, RecurrentCell cell, int slots) {
  return terms.shape[1] * (terms.shape[2] / GateCount(cell)) * slots * SizeOf(terms.dtype);
}

int64_t CostOfSteps(const View& terms, RecurrentCell cell) {
  const Shape& shape = terms.shape;
  return matmul::CostOf(shape[0] + 1, shape[1], shape[2] / GateCount(cell) + 32, shape[2]);
}

class Records {
 public:
  Records(const Job& job, const View& terms, RecurrentCell cell, int slots)
      : job_(job),
        dtype_(terms.dtype),
        steps_(terms.shape[0]),
        count_(terms.shape[1]),
        size_(terms.shape[2] / GateCount(cell)),
        slot_bytes_(size_ * SizeOf(dtype_)),
        pitch_(slots * slot_bytes_) {
    std::memset(job.Scratch(), 0, count_ * pitch_);
  }

  int64_t steps() const { return steps_; }
  Range all() const { return {0, count_}; }

  // Whether all the sizes are in range. If not, the job has failed.
  bool CheckSizes() const {
    for (int64_t time = 0; time < steps_ && !job_.result.failed(); ++time) {
      const int64_t size = ActiveAt(time).count;
      if (size >= 0 && size <= count_) continue;
      job_.result = {.argument = sizes().name,
                     .real = static_cast<double>(size),
                     .expected = "a size from 0 to the number of sequences"};
    }
    return !job_.result.failed();
  }

  Range ActiveAt(int64_t time) const {
    if (!sizes().Given()) return all();
    return {0, *reinterpret_cast<const int64_t*>(job_.launch.Address(sizes().At(0, time)))};
  }

  // Calls body(rows, scratch) on parts of the sequences.
  template <class Body>
  void Share(const Body& body) const {
    job_.threads.Split(count_, DivideUp(kGrain / 16, size_),
                       [&](int64_t begin, int64_t end, std::byte* scratch) {
                         body(Range{begin, end - begin}, scratch);
                       });
  }

  // These move some rows of a matrix of `view` to or from the slots from `slot` on. They do nothing
  // for a view without elements.
  void Load(const View& view, int64_t time, Range rows, int slot, std::byte* scratch) const {
    if (view.Empty() || rows.count == 0) return;
    Arena arena(scratch);
    matmul::Reader(job_.kernels, view.dtype, dtype_, arena)
        .Pack(matmul::RowsOf(MatrixOf(job_, view, time), rows), At(rows.first, slot));
  }
  void Store(const View& view, int64_t time, Range rows, int slot, std::byte* scratch) const {
    if (view.Empty() || rows.count == 0) return;
    Arena arena(scratch);
    matmul::Writer(job_.kernels, view.dtype, dtype_, 0, arena)
        .Write(At(rows.first, slot), matmul::RowsOf(MatrixOf(job_, view, time), rows));
  }

  void Clear(const View& view, int64_t time, Range rows) const {
    static constexpr int64_t kZero = 0;
    if (view.Empty() || rows.count == 0) return;
    auto* const zero = reinterpret_cast<std::byte*>(const_cast<int64_t*>(&kZero));
    const Tile to = matmul::RowsOf(MatrixOf(job_, view, time), rows);
    job_.kernels.copy(SizeOf(view.dtype))({zero, to.rows, to.columns, 0, 0}, to);
  }

  // The slots from `slot` on of the first records become, or gain, a times the weights.
  void Multiply(const Tile& a, int slot, bool adds) const {
    const View& weights = job_.step.inputs[Recurrent::kWeights];
    matmul::Multiply({job_.kernels, job_.threads}, dtype_, a, weights.dtype,
                     MatrixOf(job_, weights), At(0, slot), adds);
  }

  Tile SlotOf(Range rows, int slot) const {
    return {At(rows.first, slot).data, rows.count, size_, pitch_, SizeOf(dtype_)};
  }

  void Apply(Kernel kernel, Range rows, const Tile& terms, const Tile& state_terms) const {
    for (int64_t row = rows.first; row < rows.first + rows.count; ++row) {
      kernel({size_, At(row, 0).data, terms.data + row * terms.row_stride,
              state_terms.data + row * state_terms.row_stride});
    }
  }

 private:
  static_assert(int{Recurrent::kWeights} == int{RecurrentBackward::kWeights} &&
                int{Recurrent::kSizes} == int{RecurrentBackward::kSizes});

  const View& sizes() const { return job_.step.inputs[Recurrent::kSizes]; }
  Rows At(int64_t row, int slot) const {
    return {job_.Scratch() + row * pitch_ + slot * slot_bytes_, pitch_};
  }

  const Job& job_;
  DType dtype_;
  int64_t steps_;
  int64_t count_;
  int64_t size_;
  int64_t slot_bytes_;
  int64_t pitch_;
};

// Those of `rows` that are among the first `active` ones, and the rest.
std::pair<Range, Range> Partition(Range rows, Range active) {
  const int64_t count = std::clamp<int64_t>(active.count - rows.first, 0, rows.count);
  return {{rows.first, count}, {rows.first + count, rows.count - count}};
}

}  // namespace
}  // namespace recurrent

int64_t Cost(const Step& step, const Recurrent& kind) {
  return recurrent::CostOfSteps(step.inputs[Recurrent::kTerms], kind.cell);
}

int64_t Cost(const Step& step, const RecurrentBackward& kind) {
  return recurrent::CostOfSteps(step.outputs[RecurrentBackward::kGradTerms], kind.cell);
}

int64_t ScratchBytes(const Step& step, const Recurrent& kind) {
  return recurrent::RecordBytes(step.inputs[Recurrent::kTerms], kind.cell, SavedCount(kind.cell));
}

int64_t ScratchBytes(const Step& step, const RecurrentBackward& kind) {
  return recurrent::RecordBytes(step.outputs[RecurrentBackward::kGradTerms], kind.cell,
                                recurrent::kGradientSlots);
}

void Run(const Job& job, const Recurrent& kind) {
  using namespace recurrent;
  const std::vector<View>& in = job.step.inputs;
  const std::vector<View>& out = job.step.outputs;
  const View& terms = in[Recurrent::kTerms];
  const Records records(job, terms, kind.cell, SavedCount(kind.cell));
  if (!records.CheckSizes()) return;
  const Kernel kernel = job.kernels.recurrent.forward(kind.cell, terms.dtype);
  const int hidden = SavedCount(kind.cell) - 1;
  const int cell = hidden - 1;
  const bool has_bias = in[Recurrent::kBias].Given();
  const View bias = in[Recurrent::kBias].BroadcastTo(terms.shape.Without(0));
  // Each time step loads the bias for the next, once it has stored the gates.
  const auto load_bias = [&](Range rows, std::byte* scratch) {
    if (has_bias) records.Load(bias, 0, rows, 0, scratch);
  };

  std::byte* const own = job.threads.scratch();
  records.Load(in[Recurrent::kHidden], 0, records.all(), hidden, own);
  records.Load(in[Recurrent::kCell], 0, records.all(), cell, own);
  load_bias(records.all(), own);
  for (int64_t time = 0; time < records.steps(); ++time) {
    const Range active = records.ActiveAt(time);
    records.Multiply(records.SlotOf(active, hidden), 0, has_bias);
    const Tile now = MatrixOf(job, terms, time);
    records.Share([&](Range rows, std::byte* scratch) {
      const auto [running, resting] = Partition(rows, active);
      records.Apply(kernel, running, now, now);
      records.Store(out[Recurrent::kResult], time, running, hidden, scratch);
      records.Clear(out[Recurrent::kResult], time, resting);
      for (int slot = 0; Recurrent::kFirstSaved + slot < std::ssize(out); ++slot) {
        const View& saved = out[Recurrent::kFirstSaved + slot];
        const bool is_state = slot == hidden || (slot == cell && in[Recurrent::kCell].Given());
        records.Store(saved, time, is_state ? rows : running, slot, scratch);
        if (!is_state) records.Clear(saved, time, resting);
      }
      load_bias(running, scratch);
    });
  }
  records.Store(out[Recurrent::kLastHidden], 0, records.all(), hidden, own);
  records.Store(out[Recurrent::kLastCell], 0, records.all(), cell, own);
}

void Run(const Job& job, const RecurrentBackward& kind) {
  using namespace recurrent;
  using Kind = RecurrentBackward;
  const std::vector<View>& in = job.step.inputs;
  const std::vector<View>& out = job.step.outputs;
  const View& terms = out[Kind::kGradTerms];
  const View& state_terms = kind.cell == RecurrentCell::kGru ? out[Kind::kGradStateTerms] : terms;
  const Records records(job, terms, kind.cell, kGradientSlots);
  if (!records.CheckSizes()) return;
  const Kernel kernel = job.kernels.recurrent.backward(kind.cell, terms.dtype);

  std::byte* const own = job.threads.scratch();
  records.Load(in[Kind::kGradLastHidden], 0, records.all(), kGradHidden, own);
  records.Load(in[Kind::kGradLastCell], 0, records.all(), kGradCell, own);
  for (int64_t time = records.steps() - 1; time >= 0; --time) {
    const Range active = records.ActiveAt(time);
    const Tile of_state = MatrixOf(job, state_terms, time);
    records.Share([&](Range rows, std::byte* scratch) {
      const auto [running, resting] = Partition(rows, active);
      for (int slot = 0; slot < kind.saved() - 1; ++slot) {
        records.Load(in[Kind::kFirstSaved + slot], time, running, slot, scratch);
      }
      records.Load(time > 0 ? in.back() : in[Kind::kInitial], time - 1, running, kPrevious,
                   scratch);
      records.Load(in[Kind::kGradResult], time, running, kGradResult, scratch);
      records.Apply(kernel, running, MatrixOf(job, terms, time), of_state);
      records.Clear(terms, time, resting);
      records.Clear(out[Kind::kGradStateTerms], time, resting);
    });
    records.Multiply(matmul::RowsOf(of_state, active), kGradHidden, true);
  }
  records.Store(out[Kind::kGradHidden], 0, records.all(), kGradHidden, own);
  records.Store(out[Kind::kGradCell], 0, records.all(), kGradCell, own);
}

}  // namespace foothill::cpu
