#include "ops/recurrent/network.h"

#include "ops/matmul/factors.h"
#include "plan/checks.h"
#include "plan/widest_argument_type.h"

namespace foothill {

Status CheckListLength(const NamedList& list, int64_t length, const char* reason) {
  if (std::ssize(list.views) == length) return {};
  return Invalid(list.name, " has ", list.views.size(), " tensors; expected ", length, ", ",
                 reason);
}

Status CheckNoDropout(double dropout, bool train, int64_t layers) {
  if (!(dropout >= 0 && dropout <= 1)) {
    return Invalid("dropout is ", dropout, "; expected a value from 0 to 1");
  }
  if (dropout == 0 || !train || layers == 1) return {};
  return Invalid("dropout is ", dropout,
                 "; expected 0 when several layers are trained, since the call has no seed");
}

Status RecurrentNetwork::Resolve(const PlanBuilder& plan) {
  FOOTHILL_TRY(CheckListLength({"params", params}, parts() * (has_biases ? 4 : 2),
                               "as numLayers, bidirectional and hasBiases say"));
  FOOTHILL_TRY(CheckRank(first_hidden, 3, 3));
  // torch-npu may pass a tensor without elements for none.
  if (sizes.Empty()) sizes = kAbsent;
  FOOTHILL_TRY(CheckRank(input, sizes.Given() ? 2 : 3, 3));
  if (input.shape.rank == 3) {
    steps = input.shape[batch_first ? 1 : 0];
    batch = input.shape[batch_first ? 0 : 1];
  } else {
    steps = sizes.shape.Count();
    batch = input.shape[0] / steps;
    FOOTHILL_TRY(CheckShape(input, Shape::Of({steps * batch, input.shape[1]}),
                            "with as many rows for each element of batchSizes"));
  }
  if (sizes.Given()) FOOTHILL_TRY(CheckShape(sizes, Shape::Of({steps}), "a size for each step"));
  FOOTHILL_TRY(CheckRank(params[1], 2, 2));
  size = params[1].shape[1];
  if (size == 0 || params[1].Empty() || params[1].shape[0] / GateCount(cell) != size) {
    return Invalid(params[1].name, " has shape ", params[1].shape,
                   "; expected at least one column, and ", GateCount(cell), " times as many rows");
  }
  FOOTHILL_TRY(CheckState(first_hidden));
  FOOTHILL_TRY(CheckState(first_cell));
  if (!Shape::Of({steps + 1, batch + 1, size, 128}).CountFits()) {
    return Invalid("input has shape ", input.shape, "; expected gates that fit in memory");
  }

  for (int64_t part = 0; part < parts(); ++part) {
    const Parameters its = ParametersOf(params, part);
    const int64_t inputs =
        part < directions() ? input.shape[input.shape.rank - 1] : directions() * size;
    FOOTHILL_TRY(CheckShape(its.of_input, Shape::Of({width(), inputs}), "for the layer's input"));
    FOOTHILL_TRY(CheckShape(its.of_state, Shape::Of({width(), size}), "for the state"));
    for (const View& bias : {its.input_bias, its.state_bias}) {
      if (bias.Given()) FOOTHILL_TRY(CheckShape(bias, Shape::Of({width()}), "for a bias"));
    }
  }
  compute_type = WidestArgumentType(plan);
  return {};
}

Status RecurrentNetwork::CheckResult(const View& view) const {
  if (!view.Given()) return {};
  const int64_t columns = directions() * size;
  return CheckShape(
      view, batch_first ? Shape::Of({batch, steps, columns}) : Shape::Of({steps, batch, columns}),
      "with the state of each direction for each input");
}

Status RecurrentNetwork::CheckState(const View& view) const {
  if (!view.Given()) return {};
  return CheckShape(view, Shape::Of({parts(), batch, size}),
                    "a state for each layer, direction and sequence");
}

Status RecurrentNetwork::CheckSaved(std::span<const NamedList> lists) const {
  for (const NamedList& list : lists) {
    FOOTHILL_TRY(CheckListLength(list, parts(), "one for each layer and direction"));
    for (const View& view : list.views) {
      FOOTHILL_TRY(CheckShape(view, Shape::Of({steps, batch, size}), "a row for each input"));
    }
  }
  return {};
}

RecurrentNetwork::Parameters RecurrentNetwork::ParametersOf(std::span<const View> list,
                                                            int64_t part) const {
  if (!has_biases) return {list[2 * part], list[2 * part + 1]};
  return {list[4 * part], list[4 * part + 1], list[4 * part + 2], list[4 * part + 3]};
}

View RecurrentNetwork::ByTime(const View& view) const {
  if (!view.Given()) return view;
  if (view.shape.rank == 2) return SplitInParts(view, 0, steps);
  return batch_first ? view.Transpose(0, 1) : view;
}

View RecurrentNetwork::InOrderOf(int64_t part, const View& view) const {
  return part % directions() == 0 || view.Empty() ? view : view.Slice(0, steps - 1, steps, -1);
}

View RecurrentNetwork::ShareOf(int64_t part, const View& view) const {
  return view.Given() ? view.Narrow(2, part % directions() * size, size) : view;
}

Status RecurrentNetwork::AddSequences(PlanBuilder& plan, const char* role, int64_t columns,
                                      View* view) const {
  return plan.AddTemporary(role, compute_type, Shape::Of({steps, batch, columns}), view);
}

Status RecurrentNetwork::AsRows(PlanBuilder& plan, const View& view, View* rows) const {
  return ReshapeOrCopy(plan, view, Shape::Of({steps * batch, view.shape[2]}), rows);
}

View RecurrentNetwork::RowsOf(const View& temporary) const {
  View rows = temporary;
  rows.shape = Shape::Of({steps * batch, temporary.shape[2]});
  rows.strides = {};
  return rows.Empty() ? rows : rows.Dense();
}

}  // namespace foothill
