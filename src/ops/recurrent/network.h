#pragma once

#include <cstdint>
#include <span>

#include "base/status.h"
#include "base/view.h"
#include "plan/builder.h"

namespace foothill {

inline constexpr DTypeSet kBatchSizeTypes = {DType::kInt64};

// A list that a pass saves or reads, with its parameter's name, which an empty span would lack.
struct NamedList {
  const char* name;
  std::span<const View> views;
};

// The arguments that both passes of an LSTM or GRU share. A "part" is one direction of one layer.
struct RecurrentNetwork {
  struct Parameters {
    View of_input, of_state;  // the weights
    View input_bias = kAbsent, state_bias = kAbsent;
  };

  // Checks the members up to `batch_first`, and sets the rest.
  Status Resolve(const PlanBuilder& plan);

  int64_t directions() const { return bidirectional ? 2 : 1; }
  int64_t parts() const { return layers * directions(); }
  int64_t width() const { return GateCount(cell) * size; }

  Status CheckResult(const View& view) const;  // has the shape of `out`
  Status CheckState(const View& view) const;
  Status CheckSaved(std::span<const NamedList> lists) const;

  // A part's entries in `params` or in a list like it.
  Parameters ParametersOf(std::span<const View> list, int64_t part) const;
  // Gives the axes (T, B, ...) to a view that has the shape of `input` or `out`.
  View ByTime(const View& view) const;
  // A view (T, ...) in the order in which a part goes through time.
  View InOrderOf(int64_t part, const View& view) const;
  // A part's columns of a view (T, B, D H).
  View ShareOf(int64_t part, const View& view) const;
  // A dense temporary (T, B, columns) of the compute type.
  Status AddSequences(PlanBuilder& plan, const char* role, int64_t columns, View* view) const;
  // A view (T, B, columns) as a matrix. The second may be used only on such a temporary.
  Status AsRows(PlanBuilder& plan, const View& view, View* rows) const;
  View RowsOf(const View& temporary) const;

  RecurrentCell cell;
  View input;
  std::span<const View> params;
  View first_hidden;
  View first_cell;  // absent for a GRU
  View sizes;
  bool has_biases;
  int64_t layers;
  bool bidirectional;
  bool batch_first;

  DType compute_type = DType::kFloat;
  int64_t steps = 0;
  int64_t batch = 0;
  int64_t size = 0;
};

// A part's matrix of a state (parts, B, H), which may be absent.
inline View StateOf(int64_t part, const View& state) {
  return state.Given() ? state.At(0, part) : state;
}

Status CheckListLength(const NamedList& list, int64_t length, const char* reason);
// Refuses the dropout that would take effect.
Status CheckNoDropout(double dropout, bool train, int64_t layers);

}  // namespace foothill
