// The gradients are formulas in what was saved, so those lists hold random numbers here.

#include "aclnnop/aclnn_gru_backward.h"
#include "aclnnop/aclnn_lstm_backward.h"
#include "recurrent/network.h"

namespace foothill::test {
namespace {

// The gradients of one cell.
struct CellGradients {
  Estimates of_input_terms, of_state_terms;
  Estimate carried;  // of c or h before the step, beside what passes through the gates
};

CellGradients LstmCellGradients(const Estimates& s, const Estimate& before, const Estimate& of_h,
                                const Estimate& of_next) {
  const Estimate &i = s[kLstmI], &j = s[kLstmJ], &f = s[kLstmF], &o = s[kLstmO];
  const Estimate of_c = of_next + of_h * o * (1 - s[kLstmTanhC] * s[kLstmTanhC]);
  const Estimates terms = {of_c * j * i * (1 - i), of_c * before * f * (1 - f),
                           of_c * i * (1 - j * j), of_h * s[kLstmTanhC] * o * (1 - o)};
  return {terms, terms, of_c * f};
}

CellGradients GruCellGradients(const Estimates& s, const Estimate& before, const Estimate& of_h) {
  const Estimate &r = s[kGruR], &z = s[kGruZ], &n = s[kGruN];
  const Estimate of_n = of_h * (1 - z) * (1 - n * n);
  const Estimate of_r = of_n * s[kGruHn] * r * (1 - r), of_z = of_h * (before - n) * z * (1 - z);
  return {{of_r, of_z, of_n}, {of_r, of_z, of_n * r}, of_h * z};
}

class GradientsCall {
 public:
  GradientsCall(Call& c, bool is_lstm) : c_(c), net_(c, is_lstm) {}

  void Check() {
    Declare();
    if (!c_.Run()) return;
    for (const Argument* state : of_last_) of_states_.push_back(net_.Read(*state));
    Estimates of_result = net_.Read(*of_out_, net_.directions * net_.size);
    for (int64_t end = net_.parts(); end > 0; end -= net_.directions) {
      const int64_t first = end - net_.directions;
      const Estimates below = InputOf(first);
      Estimates of_below(below.size());
      for (int64_t part = first; part < end; ++part) CheckPart(part, below, of_result, of_below);
      of_result = of_below;
    }
    net_.Expect(*of_input_, of_result, net_.inputs);
    for (size_t k = 0; k < of_first_.size(); ++k) net_.Expect(*of_first_[k], of_states_[k]);
  }

 private:
  void Declare() {
    const bool is_lstm = net_.is_lstm;
    net_.DeclareInput();
    if (is_lstm) net_.DeclareStates();
    net_.DeclareParams();
    if (!is_lstm) net_.DeclareStates();
    const auto gradient = [&](const char* name, const Shape& shape) {
      return &net_.In(name, shape).Tied().Optional(c_.Chance(0.8));
    };
    of_out_ = gradient("gradOutput", net_.Sequences(net_.directions * net_.size));
    of_last_ = {gradient("gradHy", net_.State())};
    if (is_lstm) of_last_.push_back(gradient("gradCy", net_.State()));
    for (const char* name : SavedNames(is_lstm)) {
      c_.List(name);
      lists_.emplace_back();
      for (int64_t part = 0; part < net_.parts(); ++part) {
        lists_.back().push_back(net_.Item({net_.steps, net_.batch, net_.size}, 0));
      }
    }
    net_.DeclareOptions(is_lstm ? &is_lstm : nullptr);
    if (is_lstm) c_.Null("outputMask");
    of_input_ = &c_.Out("gradInput", net_.dtype, net_.input->shape);
    of_first_ = {&c_.Out("gradHx", net_.dtype, net_.State())};
    if (is_lstm) of_first_.push_back(&c_.Out("gradCx", net_.dtype, net_.State()));
    c_.List("gradParams");
    for (const Argument* given : net_.params) {
      of_params_.push_back(&c_.OutItem(net_.dtype, given->shape));
    }
  }

  // Of the layer that starts with this part.
  Estimates InputOf(int64_t part) const {
    if (part == 0) return net_.Read(*net_.input, net_.inputs);
    Estimates values;
    for (int64_t row = 0; row < net_.steps * net_.batch; ++row) {
      for (int64_t k = 0; k < net_.directions * net_.size; ++k) {
        const Argument& states = *lists_[kLstmH][part - net_.directions + k / net_.size];
        values.emplace_back(states[row * net_.size + k % net_.size]);
      }
    }
    return values;
  }

  void CheckPart(int64_t part, const Estimates& below, const Estimates& of_result,
                 Estimates& of_below) {
    const int64_t size = net_.size, width = net_.width, plane = net_.batch * size;
    const int64_t rows = net_.steps * net_.batch, inputs = net_.InputsOf(part);
    const Estimates w = net_.Parameter(part, 0), u = net_.Parameter(part, 1);
    Estimates of_x(rows * width), of_s(rows * width), previous(rows * size);
    for (int64_t step = net_.steps - 1; step >= 0; --step) {
      const int64_t time = net_.TimeOf(part, step);
      const auto before = [&](size_t state, int64_t i) {
        return step == 0 ? (*net_.states[state])[part * plane + i]
                         : (*lists_[kLstmH + state][part])[net_.TimeOf(part, step - 1) * plane + i];
      };
      const int64_t running = static_cast<int64_t>(net_.sizes[time]) * size;
      for (int64_t i = 0; i < running; ++i) {
        const int64_t row = time * net_.batch + i / size, unit = i % size;
        Estimates saved;
        for (const auto& list : lists_) saved.emplace_back((*list[part])[time * plane + i]);
        previous[time * plane + i] = before(0, i);
        Estimate& of_hidden = of_states_[0][part * plane + i];
        Estimate& carried = of_states_.back()[part * plane + i];
        const Estimate of_h =
            of_hidden + of_result[(row * net_.directions + part % net_.directions) * size + unit];
        const CellGradients cell = net_.is_lstm
                                       ? LstmCellGradients(saved, before(1, i), of_h, carried)
                                       : GruCellGradients(saved, before(0, i), of_h);
        of_hidden = 0;
        carried = cell.carried;
        for (int64_t gate = 0; gate < width / size; ++gate) {
          of_x[row * width + gate * size + unit] = cell.of_input_terms[gate];
          of_s[row * width + gate * size + unit] = cell.of_state_terms[gate];
        }
      }
      for (int64_t i = 0; i < running; ++i) {
        Estimate& of_hidden = of_states_[0][part * plane + i];
        of_hidden = DotOf({of_s, (time * net_.batch + i / size) * width}, {u, i % size, size},
                          width, of_hidden);
      }
    }
    for (int64_t i = 0; i < rows * inputs; ++i) {
      of_below[i] = DotOf({of_x, i / inputs * width}, {w, i % inputs, inputs}, width, of_below[i]);
    }
    const Estimates ones(rows, 1);
    const int64_t count = net_.has_biases ? 4 : 2;
    for (int64_t which = 0; which < count; ++which) {
      const int64_t columns = which >= 2 ? 1 : which == 0 ? inputs : size;
      const Estimates& factor = which >= 2 ? ones : which == 0 ? below : previous;
      Estimates sums;
      for (int64_t i = 0; i < width * columns; ++i) {
        sums.push_back(DotOf({which % 2 == 0 ? of_x : of_s, i / columns, width},
                             {factor, i % columns, columns}, rows));
      }
      net_.Expect(*of_params_[part * count + which], sums);
    }
  }

  Call& c_;
  DrawnNetwork net_;
  Argument* of_out_ = nullptr;
  Argument* of_input_ = nullptr;
  DrawnNetwork::List of_last_, of_first_, of_params_;
  std::vector<DrawnNetwork::List> lists_;
  std::vector<Estimates> of_states_;
};

OP_TEST(aclnnLstmBackward) { GradientsCall(c, true).Check(); }
OP_TEST(aclnnGRUBackward) { GradientsCall(c, false).Check(); }

}  // namespace
}  // namespace foothill::test
