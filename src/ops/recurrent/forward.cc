// For each layer and direction, one product gives the input's terms at all times, and a Recurrent
// step does the rest.

#include "aclnnop/aclnn_gru.h"
#include "aclnnop/aclnn_lstm.h"
#include "api/operator.h"
#include "ops/recurrent/network.h"

namespace foothill {
namespace {

struct RecurrentResults {
  View out, last_hidden, last_cell;
  std::vector<NamedList> saved;  // in the step's order, or none
};

Status AddForwardPart(PlanBuilder& plan, const RecurrentNetwork& net, int64_t part,
                      const View& rows, const View& result, const RecurrentResults& results) {
  const RecurrentNetwork::Parameters its = net.ParametersOf(net.params, part);
  View terms;
  FOOTHILL_TRY(net.AddSequences(plan, "the gates", net.width(), &terms));
  std::vector<View> factors = {rows, its.of_input.Transpose(0, 1)};
  if (net.has_biases) factors.push_back(its.input_bias.BroadcastTo(net.RowsOf(terms).shape));
  plan.Add(Matmul{net.compute_type}, factors, {net.RowsOf(terms)});

  // Every time step reads these, and with many sequences would have to transpose them.
  View weights = its.of_state.Transpose(0, 1);
  if (net.steps > 2 && net.batch > 4) {
    FOOTHILL_TRY(plan.AddCopy(weights, net.compute_type, &weights));
  }
  std::vector<View> outputs = {net.InOrderOf(part, net.ShareOf(part, result)),
                               StateOf(part, results.last_hidden),
                               StateOf(part, results.last_cell)};
  for (const NamedList& list : results.saved) {
    outputs.push_back(net.InOrderOf(part, list.views[part]));
  }
  plan.Add(Recurrent{net.cell},
           {net.InOrderOf(part, terms), weights, net.InOrderOf(part, net.sizes), its.state_bias,
            StateOf(part, net.first_hidden), StateOf(part, net.first_cell)},
           outputs);
  return {};
}

Status PlanRecurrent(PlanBuilder& plan, RecurrentNetwork net, double dropout, bool train,
                     RecurrentResults results) {
  FOOTHILL_TRY(CheckNoDropout(dropout, train, net.layers));
  FOOTHILL_TRY(net.Resolve(plan));
  if (!train) results.saved.clear();
  FOOTHILL_TRY(net.CheckResult(results.out));
  FOOTHILL_TRY(net.CheckState(results.last_hidden));
  FOOTHILL_TRY(net.CheckState(results.last_cell));
  FOOTHILL_TRY(net.CheckSaved(results.saved));

  View below = net.ByTime(net.input);
  for (int64_t layer = 0; layer < net.layers; ++layer) {
    View rows;
    FOOTHILL_TRY(net.AsRows(plan, below, &rows));
    View result = net.ByTime(results.out);
    if (layer + 1 < net.layers) {
      FOOTHILL_TRY(net.AddSequences(plan, "a layer's result", result.shape[2], &result));
    }
    for (int64_t direction = 0; direction < net.directions(); ++direction) {
      FOOTHILL_TRY(
          AddForwardPart(plan, net, layer * net.directions() + direction, rows, result, results));
    }
    below = result;
  }
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnLSTM, In(input, kRealTypes), InList(params, kRealTypes),
                  InList(hx, kRealTypes), In(batchSizes, kBatchSizeTypes, kOptional),
                  Bool(hasBiases), Int(numLayers, 1, INT32_MAX), Real(dropout), Bool(train),
                  Bool(bidirectional), Bool(batchFirst), Out(out, kRealTypes), Out(hy, kRealTypes),
                  Out(cy, kRealTypes), OutList(i, kRealTypes, kOptional),
                  OutList(j, kRealTypes, kOptional), OutList(f, kRealTypes, kOptional),
                  OutList(o, kRealTypes, kOptional), OutList(h, kRealTypes, kOptional),
                  OutList(c, kRealTypes, kOptional), OutList(tanhC, kRealTypes, kOptional)) {
  FOOTHILL_TRY(CheckListLength({"hx", hx}, 2, "the hidden and the cell state"));
  return PlanRecurrent(
      plan,
      {RecurrentCell::kLstm, input, params, hx[0], hx[1], batchSizes, hasBiases, numLayers,
       bidirectional, batchFirst},
      dropout, train,
      {out,
       hy,
       cy,
       {{"i", i}, {"f", f}, {"j", j}, {"o", o}, {"tanhC", tanhC}, {"c", c}, {"h", h}}});
}

FOOTHILL_OPERATOR(aclnnGRU, In(input, kRealTypes), InList(params, kRealTypes), In(hx, kRealTypes),
                  In(batchSizes, kBatchSizeTypes, kOptional), Bool(hasBiases),
                  Int(numLayers, 1, INT32_MAX), Real(dropout), Bool(train), Bool(bidirectional),
                  Bool(batchFirst), Out(out, kRealTypes), Out(hy, kRealTypes),
                  OutList(r, kRealTypes, kOptional), OutList(z, kRealTypes, kOptional),
                  OutList(n, kRealTypes, kOptional), OutList(hn, kRealTypes, kOptional),
                  OutList(h, kRealTypes, kOptional)) {
  return PlanRecurrent(plan,
                       {RecurrentCell::kGru, input, params, hx, kAbsent, batchSizes, hasBiases,
                        numLayers, bidirectional, batchFirst},
                       dropout, train,
                       {out, hy, kAbsent, {{"r", r}, {"z", z}, {"hn", hn}, {"n", n}, {"h", h}}});
}

}  // namespace foothill
