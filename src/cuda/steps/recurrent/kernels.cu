// A time step is one Matmul step for all the sequences, and one kernel in which a thread takes an
// element of a state. That kernel computes in double, and the states have the compute type.

#include <cmath>

#include "cuda/device/check.h"
#include "cuda/device/tensor.h"

namespace foothill::cuda {
namespace {

constexpr int kMostSaved = SavedCount(RecurrentCell::kLstm);

FOOTHILL_DEVICE double Sigmoid(double x) {
  const double small = std::exp(-std::fabs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

struct Sequences {
  // Checks the sizes. `terms` has the shape (T, B, G H).
  static Sequences Of(const Job& job, const View& terms, RecurrentCell cell) {
    const View& view = job.step.inputs[Recurrent::kSizes];
    const Sequences all = {{job, view},
                           terms.shape[1],
                           terms.shape[2] / GateCount(cell),
                           cell == RecurrentCell::kLstm};
    const ResultBlock bad = {.argument = view.name,
                             .expected = "a size from 0 to the number of sequences"};
    CheckEach(
        job, view.shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t time) {
          ResultBlock result = bad;
          const auto size = all.sizes.Get<int64_t>(time);
          result.real = static_cast<double>(size);
          return size < 0 || size > all.count ? result : ResultBlock();
        });
    return all;
  }

  FOOTHILL_DEVICE bool TakesPart(int64_t time, int64_t sequence) const {
    return !sizes.Exists() || sequence < sizes.Get<int64_t>(time);
  }

  // A state (B, H) that starts as `initial`, or as zeros.
  View AddState(const Job& job, DType dtype, const View& initial) const {
    if (!initial.Empty()) return job.AddCopy(initial, dtype);
    const View state = job.AddTemporary(dtype, Shape::Of({count, width}));
    job.RunStep(Fill{}, {}, {state});
    return state;
  }

  Tensor<1> sizes;
  int64_t count;
  int64_t width;  // of a state
  bool is_lstm;
};

struct ForwardStep {
  FOOTHILL_DEVICE void operator()(int64_t number) const {
    const int64_t b = number / all.width;
    const int64_t i = number - b * all.width;
    const auto of_input = [&](int gate) {
      return terms.Get<double>(time, b, gate * all.width + i);
    };
    const auto of_state = [&](int gate) {
      return state_terms.Get<double>(b, gate * all.width + i);
    };
    const auto save = [&](int slot, double value) {
      if (saved[slot].Exists()) saved[slot].Set(value, time, b, i);
      return value;
    };
    const auto gate = [&](int slot) {
      return save(slot, Sigmoid(of_input(slot) + of_state(slot)));
    };
    const int last = SavedCount(all.is_lstm ? RecurrentCell::kLstm : RecurrentCell::kGru) - 1;
    const bool takes_part = all.TakesPart(time, b);
    if (!takes_part) {
      for (int slot = 0; slot < last; ++slot) save(slot, 0);
    } else if (all.is_lstm) {
      const double candidate = save(2, std::tanh(of_input(2) + of_state(2)));
      cell.Set(gate(1) * cell.Get<double>(b, i) + gate(0) * candidate, b, i);
      hidden.Set(gate(3) * save(4, std::tanh(cell.Get<double>(b, i))), b, i);
    } else {
      const double fresh = save(3, std::tanh(gate(0) * save(2, of_state(2)) + of_input(2)));
      hidden.Set(gate(1) * (hidden.Get<double>(b, i) - fresh) + fresh, b, i);
    }
    if (all.is_lstm) save(last - 1, cell.Get<double>(b, i));
    const double state = save(last, hidden.Get<double>(b, i));
    result.Set(takes_part ? state : 0, time, b, i);
  }

  Sequences all;
  int64_t time;
  Tensor<3> terms;
  Tensor<2> state_terms;
  Tensor<2> hidden;
  Tensor<2> cell;
  Tensor<3> result;
  Tensor<3> saved[kMostSaved];
};

// At the time -1, it only completes the gradient of the state.
struct BackwardStep {
  FOOTHILL_DEVICE void operator()(int64_t number) const {
    const int64_t b = number / all.width;
    const int64_t i = number - b * all.width;
    if (time + 1 < steps && all.TakesPart(time + 1, b)) {
      of_hidden.Set(of_hidden.Get<double>(b, i) + carried.Get<double>(b, i), b, i);
    }
    if (time < 0) return;
    const auto set = [&](int gate, double of_input, double of_state) {
      of_terms.Set(of_input, time, b, gate * all.width + i);
      if (!all.is_lstm) of_state_terms.Set(of_state, time, b, gate * all.width + i);
    };
    if (!all.TakesPart(time, b)) {
      for (int gate = 0; gate < (all.is_lstm ? 4 : 3); ++gate) set(gate, 0, 0);
      return;
    }
    const auto get = [&](int slot) { return saved[slot].Get<double>(time, b, i); };
    const double previous = time > 0 ? saved[all.is_lstm ? 5 : 4].Get<double>(time - 1, b, i)
                                     : initial.Get<double>(b, i);
    double of_h = of_hidden.Get<double>(b, i);
    if (of_result.Exists()) of_h += of_result.Get<double>(time, b, i);
    if (all.is_lstm) {
      const double input = get(0), forget = get(1), candidate = get(2), output = get(3);
      const double squashed = get(4);
      const double of_c = of_cell.Get<double>(b, i) + of_h * output * (1 - squashed * squashed);
      set(0, of_c * candidate * input * (1 - input), 0);
      set(1, of_c * previous * forget * (1 - forget), 0);
      set(2, of_c * input * (1 - candidate * candidate), 0);
      set(3, of_h * squashed * output * (1 - output), 0);
      of_hidden.Set(0.0, b, i);
      of_cell.Set(of_c * forget, b, i);
    } else {
      const double reset = get(0), update = get(1), fresh = get(3);
      const double of_fresh = of_h * (1 - update) * (1 - fresh * fresh);
      const double of_reset = of_fresh * get(2) * reset * (1 - reset);
      const double of_update = of_h * (previous - fresh) * update * (1 - update);
      set(0, of_reset, of_reset);
      set(1, of_update, of_update);
      set(2, of_fresh, of_fresh * reset);
      of_hidden.Set(of_h * update, b, i);
    }
  }

  Sequences all;
  int64_t steps;
  int64_t time;
  Tensor<3> of_result;
  Tensor<2> initial;
  Tensor<2> carried;  // what the later step's product adds to the gradient of the state
  Tensor<2> of_hidden;
  Tensor<2> of_cell;
  Tensor<3> of_terms;
  Tensor<3> of_state_terms;
  Tensor<3> saved[kMostSaved];
};

// In a form that the products of all the time steps can use as it is.
View WeightsAs(const Job& job, DType dtype) {
  return job.AddCopy(job.step.inputs[Recurrent::kWeights], dtype);
}

}  // namespace

void Run(const Job& job, const Recurrent& kind) {
  const std::vector<View>& in = job.step.inputs;
  const std::vector<View>& out = job.step.outputs;
  const View& terms = in[Recurrent::kTerms];
  const DType type = terms.dtype;
  const Sequences all = Sequences::Of(job, terms, kind.cell);
  const View hidden = all.AddState(job, type, in[Recurrent::kHidden]);
  const View cell = all.is_lstm ? all.AddState(job, type, in[Recurrent::kCell]) : kAbsent;
  const View state_terms = job.AddTemporary(type, terms.shape.Without(0));
  std::vector<View> factors = {hidden, WeightsAs(job, type)};
  if (!in[Recurrent::kBias].Empty()) {
    factors.push_back(job.AddCopy(in[Recurrent::kBias], type).BroadcastTo(state_terms.shape));
  }
  ForwardStep step = {all,
                      0,
                      {job, terms},
                      {job, state_terms},
                      {job, hidden},
                      {job, cell},
                      {job, out[Recurrent::kResult]},
                      {}};
  for (size_t i = Recurrent::kFirstSaved; i < out.size(); ++i) {
    step.saved[i - Recurrent::kFirstSaved] = {job, out[i]};
  }
  for (int64_t time = 0; time < terms.shape[0]; ++time) {
    step.time = time;
    job.RunStep(Matmul{type}, factors, {state_terms});
    ForEach(job, all.count * all.width, step);
  }
  job.RunStep(Copy{}, {hidden}, {out[Recurrent::kLastHidden]});
  job.RunStep(Copy{}, {cell}, {out[Recurrent::kLastCell]});
}

void Run(const Job& job, const RecurrentBackward& kind) {
  using Kind = RecurrentBackward;
  static_assert(int{Kind::kWeights} == int{Recurrent::kWeights} &&
                int{Kind::kSizes} == int{Recurrent::kSizes});
  const std::vector<View>& in = job.step.inputs;
  const std::vector<View>& out = job.step.outputs;
  const View& terms = out[Kind::kGradTerms];
  const DType type = terms.dtype;
  const Sequences all = Sequences::Of(job, terms, kind.cell);
  const View& state_terms = all.is_lstm ? terms : out[Kind::kGradStateTerms];
  const View of_hidden = all.AddState(job, type, in[Kind::kGradLastHidden]);
  const View of_cell = all.is_lstm ? all.AddState(job, type, in[Kind::kGradLastCell]) : kAbsent;
  const View carried = job.AddTemporary(type, of_hidden.shape);
  const View weights = WeightsAs(job, type);
  BackwardStep step = {all,
                       terms.shape[0],
                       terms.shape[0] - 1,
                       {job, in[Kind::kGradResult]},
                       {job, in[Kind::kInitial]},
                       {job, carried},
                       {job, of_hidden},
                       {job, of_cell},
                       {job, terms},
                       {job, state_terms},
                       {}};
  for (int i = 0; i < kind.saved(); ++i) step.saved[i] = {job, in[Kind::kFirstSaved + i]};
  for (; step.time >= -1; --step.time) {
    ForEach(job, all.count * all.width, step);
    if (step.time < 0) break;
    job.RunStep(Matmul{type}, {state_terms.At(0, step.time), weights}, {carried});
  }
  job.RunStep(Copy{}, {of_hidden}, {out[Kind::kGradHidden]});
  job.RunStep(Copy{}, {of_cell}, {out[Kind::kGradCell]});
}

}  // namespace foothill::cuda
