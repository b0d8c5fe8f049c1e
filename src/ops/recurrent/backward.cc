// For each layer and direction, a RecurrentBackward step gives the gradients of the gates' terms at
// all times. Products and sums of those are the gradients of the input and the parameters.

#include "aclnnop/aclnn_gru_backward.h"
#include "aclnnop/aclnn_lstm_backward.h"
#include "api/operator.h"
#include "ops/recurrent/network.h"

namespace foothill {
namespace {

class RecurrentGradients {
 public:
  struct Arguments {
    View of_out, of_last_hidden, of_last_cell;
    std::vector<NamedList> saved;  // in the order of the Recurrent step, which ends with h
    View of_input, of_hidden, of_cell;
    std::span<const View> of_params;
  };

  RecurrentGradients(PlanBuilder& plan, const RecurrentNetwork& net, Arguments arguments)
      : plan_(plan), net_(net), given_(std::move(arguments)) {}

  Status Plan() {
    FOOTHILL_TRY(Check());
    View of_result = net_.ByTime(given_.of_out);
    for (int64_t layer = net_.layers - 1; layer >= 0; --layer) {
      View rows;
      FOOTHILL_TRY(AddInputOf(layer, &rows));
      View of_input = kAbsent;
      for (int64_t direction = 0; direction < net_.directions(); ++direction) {
        FOOTHILL_TRY(AddPart(layer * net_.directions() + direction, rows, of_result, &of_input));
      }
      of_result = of_input;
    }
    plan_.Add(Copy{}, {of_result}, {net_.ByTime(given_.of_input)});
    return {};
  }

 private:
  Status Check() {
    FOOTHILL_TRY(net_.Resolve(plan_));
    FOOTHILL_TRY(net_.CheckResult(given_.of_out));
    for (const View& state :
         {given_.of_last_hidden, given_.of_last_cell, given_.of_hidden, given_.of_cell}) {
      FOOTHILL_TRY(net_.CheckState(state));
    }
    FOOTHILL_TRY(net_.CheckSaved(given_.saved));
    FOOTHILL_TRY(CheckSameShape(given_.of_input, net_.input));
    FOOTHILL_TRY(CheckListLength({"gradParams", given_.of_params}, std::ssize(net_.params),
                                 "as many as params"));
    for (size_t i = 0; i < net_.params.size(); ++i) {
      FOOTHILL_TRY(CheckSameShape(given_.of_params[i], net_.params[i]));
    }
    return {};
  }

  const View& StatesOf(int64_t part) const { return given_.saved.back().views[part]; }

  // A layer's input as a matrix. Where a sequence rests, the state below stands in for the zeros
  // of its result, since the gradients of the terms are 0 there.
  Status AddInputOf(int64_t layer, View* rows) {
    if (layer == 0) return net_.AsRows(plan_, net_.ByTime(net_.input), rows);
    if (!net_.bidirectional) return net_.AsRows(plan_, StatesOf(layer - 1), rows);
    View both;
    FOOTHILL_TRY(net_.AddSequences(plan_, "a layer's result", 2 * net_.size, &both));
    for (const int64_t part : {2 * layer - 2, 2 * layer - 1}) {
      plan_.Add(Copy{}, {StatesOf(part)}, {net_.ShareOf(part, both)});
    }
    *rows = net_.RowsOf(both);
    return {};
  }

  // The state before each time step, as a matrix.
  Status AddPreviousStates(int64_t part, View* rows) {
    View previous;
    FOOTHILL_TRY(net_.AddSequences(plan_, "h", net_.size, &previous));
    *rows = net_.RowsOf(previous);
    if (previous.Empty()) return {};
    previous = net_.InOrderOf(part, previous);
    plan_.Add(Copy{}, {StateOf(part, net_.first_hidden)}, {previous.At(0, 0)});
    plan_.Add(Copy{}, {net_.InOrderOf(part, StatesOf(part)).Narrow(0, 0, net_.steps - 1)},
              {previous.Narrow(0, 1, net_.steps - 1)});
    return {};
  }

  // The gradients of weights and their bias, which turn `rows` into terms.
  Status AddParameters(const View& of_terms, const View& rows, const View& of_weights,
                       const View& of_bias) {
    plan_.Add(Matmul{net_.compute_type}, {of_terms.Transpose(0, 1), rows}, {of_weights});
    if (!of_bias.Given()) return {};
    Program p(net_.compute_type);
    return plan_.Reduce(Reduction::Sum(), Axes::One(0, false), p, p.Load(of_terms), of_bias);
  }

  // Replaces `*of_input`, which may be absent, by a sum that includes this part.
  Status AddPart(int64_t part, const View& rows, const View& of_result, View* of_input) {
    const RecurrentBackward kind = {net_.cell};
    const bool is_gru = net_.cell == RecurrentCell::kGru;
    const RecurrentNetwork::Parameters its = net_.ParametersOf(net_.params, part);
    View of_terms;
    View of_state_terms = kAbsent;
    FOOTHILL_TRY(net_.AddSequences(plan_, "the gates", net_.width(), &of_terms));
    if (is_gru) FOOTHILL_TRY(net_.AddSequences(plan_, "the gates", net_.width(), &of_state_terms));
    const auto ordered = [&](const View& view) { return net_.InOrderOf(part, view); };
    std::vector<View> inputs = {ordered(net_.ShareOf(part, of_result)),
                                its.of_state,
                                ordered(net_.sizes),
                                StateOf(part, given_.of_last_hidden),
                                StateOf(part, given_.of_last_cell),
                                StateOf(part, is_gru ? net_.first_hidden : net_.first_cell)};
    for (int i = 0; i < kind.saved(); ++i) inputs.push_back(ordered(given_.saved[i].views[part]));
    plan_.Add(kind, inputs,
              {ordered(of_terms), ordered(of_state_terms), StateOf(part, given_.of_hidden),
               StateOf(part, given_.of_cell)});

    std::vector<View> factors = {net_.RowsOf(of_terms), its.of_input};
    if (of_input->Given()) factors.push_back(net_.RowsOf(*of_input));
    FOOTHILL_TRY(net_.AddSequences(plan_, given_.of_input.name, rows.shape[1], of_input));
    plan_.Add(Matmul{net_.compute_type}, factors, {net_.RowsOf(*of_input)});

    const RecurrentNetwork::Parameters wanted = net_.ParametersOf(given_.of_params, part);
    FOOTHILL_TRY(AddParameters(net_.RowsOf(of_terms), rows, wanted.of_input, wanted.input_bias));
    View previous;
    FOOTHILL_TRY(AddPreviousStates(part, &previous));
    return AddParameters(net_.RowsOf(is_gru ? of_state_terms : of_terms), previous, wanted.of_state,
                         wanted.state_bias);
  }

  PlanBuilder& plan_;
  RecurrentNetwork net_;
  Arguments given_;
};

}  // namespace

FOOTHILL_OPERATOR(aclnnLstmBackward, In(input, kRealTypes), InList(hx, kRealTypes),
                  InList(params, kRealTypes), In(gradOutput, kRealTypes, kOptional),
                  In(gradHy, kRealTypes, kOptional), In(gradCy, kRealTypes, kOptional),
                  InList(i, kRealTypes), InList(j, kRealTypes), InList(f, kRealTypes),
                  InList(o, kRealTypes), InList(h, kRealTypes), InList(c, kRealTypes),
                  InList(tanhC, kRealTypes), In(batchSizes, kBatchSizeTypes, kOptional),
                  Bool(hasBiases), Int(numLayers, 1, INT32_MAX), Real(dropout), Bool(train),
                  Bool(bidirectional), Bool(batchFirst), Ignored(outputMask),
                  Out(gradInput, kRealTypes), Out(gradHx, kRealTypes), Out(gradCx, kRealTypes),
                  OutList(gradParams, kRealTypes)) {
  FOOTHILL_TRY(CheckNoDropout(dropout, train, numLayers));
  FOOTHILL_TRY(CheckListLength({"hx", hx}, 2, "the hidden and the cell state"));
  const std::vector<NamedList> saved = {{"i", i},         {"f", f}, {"j", j}, {"o", o},
                                        {"tanhC", tanhC}, {"c", c}, {"h", h}};
  RecurrentGradients gradients(
      plan,
      {RecurrentCell::kLstm, input, params, hx[0], hx[1], batchSizes, hasBiases, numLayers,
       bidirectional, batchFirst},
      {gradOutput, gradHy, gradCy, saved, gradInput, gradHx, gradCx, gradParams});
  return gradients.Plan();
}

FOOTHILL_OPERATOR(aclnnGRUBackward, In(input, kRealTypes), InList(params, kRealTypes),
                  In(hx, kRealTypes), In(gradOutput, kRealTypes, kOptional),
                  In(gradHy, kRealTypes, kOptional), InList(r, kRealTypes), InList(z, kRealTypes),
                  InList(n, kRealTypes), InList(hn, kRealTypes), InList(h, kRealTypes),
                  In(batchSizes, kBatchSizeTypes, kOptional), Bool(hasBiases),
                  Int(numLayers, 1, INT32_MAX), Bool(bidirectional), Bool(batchFirst),
                  Out(gradInput, kRealTypes), Out(gradHx, kRealTypes),
                  OutList(gradParams, kRealTypes)) {
  const std::vector<NamedList> saved = {{"r", r}, {"z", z}, {"hn", hn}, {"n", n}, {"h", h}};
  RecurrentGradients gradients(
      plan,
      {RecurrentCell::kGru, input, params, hx, kAbsent, batchSizes, hasBiases, numLayers,
       bidirectional, batchFirst},
      {gradOutput, gradHy, kAbsent, saved, gradInput, gradHx, kAbsent, gradParams});
  return gradients.Plan();
}

}  // namespace foothill
