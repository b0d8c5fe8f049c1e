#include "aclnnop/aclnn_gru.h"
#include "aclnnop/aclnn_lstm.h"
#include "recurrent/network.h"

namespace foothill::test {
namespace {

// What a cell saves, from the input's and the state's terms in its gates.
Estimates CellValues(bool is_lstm, const Estimates& x, const Estimates& s, const Estimate& before) {
  const Estimate first = SigmoidOf(x[0] + s[0]), second = SigmoidOf(x[1] + s[1]);
  if (!is_lstm) {
    const Estimate n = TanhOf(x[2] + first * s[2]);
    return {first, second, n, s[2], n + second * (before - n)};
  }
  const Estimate j = TanhOf(x[2] + s[2]), o = SigmoidOf(x[3] + s[3]);
  const Estimate cell = second * before + first * j;
  return {first, j, second, o, o * TanhOf(cell), cell, TanhOf(cell)};
}

// Advances the part's `states`, fills its columns of `result`, and returns what it saves.
std::vector<Estimates> RunPart(const DrawnNetwork& net, int64_t part, const Estimates& below,
                               std::vector<Estimates>& states, Estimates& result) {
  const int64_t size = net.size, inputs = net.InputsOf(part);
  const Estimates w = net.Parameter(part, 0), u = net.Parameter(part, 1);
  const Estimates of_x = net.Parameter(part, 2), of_h = net.Parameter(part, 3);
  std::vector<Estimates> saved(SavedNames(net.is_lstm).size(),
                               Estimates(net.steps * net.batch * size));
  for (int64_t step = 0; step < net.steps; ++step) {
    const int64_t time = net.TimeOf(part, step);
    const Estimates hidden = states[0];
    for (int64_t i = 0; i < net.batch * size; ++i) {
      const int64_t row = time * net.batch + i / size, unit = i % size;
      const int64_t place = part * net.batch * size + i;
      if (net.Runs(time, i / size)) {
        Estimates x, s;
        for (int64_t gate = unit; gate < net.width; gate += size) {
          x.push_back(DotOf({w, gate * inputs}, {below, row * inputs}, inputs, of_x[gate]));
          s.push_back(DotOf({u, gate * size}, {hidden, place - unit}, size, of_h[gate]));
        }
        const Estimates values = CellValues(net.is_lstm, x, s, states.back()[place]);
        for (size_t k = 0; k < saved.size(); ++k) saved[k][row * size + unit] = values[k];
        for (size_t k = 0; k < states.size(); ++k) states[k][place] = values[kLstmH + k];
        result[(row * net.directions + part % net.directions) * size + unit] = values[kLstmH];
      }
      for (size_t k = 0; k < states.size(); ++k) {
        saved[kLstmH + k][row * size + unit] = states[k][place];
      }
    }
  }
  return saved;
}

void ExpectRecurrent(Call& c, bool is_lstm) {
  static_assert(int{kLstmH} == int{kGruH});
  DrawnNetwork net(c, is_lstm);
  net.DeclareInput();
  net.DeclareParams();
  net.DeclareStates();
  const bool train = c.Chance(0.5);
  net.DeclareOptions(&train);
  const int64_t columns = net.directions * net.size;
  Argument& out = c.Out("out", net.dtype, net.Sequences(columns));
  DrawnNetwork::List last = {&c.Out("hy", net.dtype, net.State())};
  if (is_lstm) last.push_back(&c.Out("cy", net.dtype, net.State()));
  std::vector<DrawnNetwork::List> lists;
  for (const char* name : SavedNames(is_lstm)) {
    c.List(name).Optional(train);
    lists.emplace_back();
    for (int64_t part = 0; train && part < net.parts(); ++part) {
      lists.back().push_back(&c.OutItem(net.dtype, {net.steps, net.batch, net.size}));
    }
  }
  if (!c.Run()) return;

  std::vector<Estimates> states;
  for (const Argument* state : net.states) states.push_back(net.Read(*state));
  Estimates below = net.Read(*net.input, net.inputs);
  for (int64_t part = 0; part < net.parts();) {
    Estimates result(out.count());
    for (int64_t direction = 0; direction < net.directions; ++direction, ++part) {
      const std::vector<Estimates> saved = RunPart(net, part, below, states, result);
      for (size_t k = 0; train && k < saved.size(); ++k) net.Expect(*lists[k][part], saved[k]);
    }
    below = result;
  }
  net.Expect(out, below, columns);
  for (size_t k = 0; k < last.size(); ++k) net.Expect(*last[k], states[k]);
}

OP_TEST(aclnnLSTM) { ExpectRecurrent(c, true); }
OP_TEST(aclnnGRU) { ExpectRecurrent(c, false); }

OP_EXAMPLE(aclnnGRU, BatchSizeOutOfRange) {
  DrawnNetwork net(c, false);
  c.Rounds(2);
  net.is_packed = true;
  net.sizes.back() = c.round() == 0 ? -1 : static_cast<double>(net.batch + 1);
  net.DeclareInput();
  net.DeclareParams();
  net.DeclareStates();
  const bool train = false;
  net.DeclareOptions(&train);
  c.Out("out", net.dtype, net.Sequences(net.directions * net.size));
  c.Out("hy", net.dtype, net.State());
  for (const char* name : SavedNames(false)) c.Null(name);
  c.FailsAtTheWait();
  (void)c.Run();
}

}  // namespace
}  // namespace foothill::test
