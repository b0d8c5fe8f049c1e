#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "matmul/sums.h"
#include "recurrent/estimate.h"

namespace foothill::test {

// A random LSTM or GRU, and the arguments that both passes take. A part is one direction of one
// layer. The references keep sequences as (T, B, columns).
struct DrawnNetwork {
  using List = std::vector<Argument*>;

  // The first calls have few tensors, since refusals are derived for each pair of their outputs.
  DrawnNetwork(Call& call, bool lstm)
      : c(call),
        is_lstm(lstm),
        dtype(c.DType(kReals)),
        layers(c.large() || c.round() < 5 ? 1 : c.Pick({1, 2, 2, 3})),
        directions(c.large() || c.round() < 6 ? 1 : c.Between(1, 2)),
        steps(c.large() ? 2 : LengthOrNone(c, 4)),
        batch(c.large() ? 90 : LengthOrNone(c, layers == 1 ? 6 : 2)),
        inputs(LengthOrNone(c, 5)),
        size(c.large() ? 50 : c.Length(layers == 1 ? 19 : 4)),
        width((is_lstm ? 4 : 3) * size),
        has_biases(c.Chance(0.7)),
        is_packed(steps > 0 && c.Chance(0.4)),
        is_flat(is_packed && c.Chance(0.5)),
        batch_first(!is_flat && c.Chance(0.4)),
        sizes(steps, static_cast<double>(batch)) {
    c.Rounds(24);
    if (!is_packed) return;
    for (double& count : sizes) count = static_cast<double>(c.Between(0, batch));
    std::ranges::sort(sizes, std::greater());
  }

  int64_t parts() const { return layers * directions; }
  int64_t InputsOf(int64_t part) const { return part < directions ? inputs : directions * size; }
  bool Runs(int64_t time, int64_t sequence) const { return sequence < sizes[time]; }
  int64_t TimeOf(int64_t part, int64_t step) const {
    return part % directions == 0 ? step : steps - 1 - step;
  }
  Shape Sequences(int64_t columns) const {
    return batch_first ? Shape{batch, steps, columns} : Shape{steps, batch, columns};
  }
  Shape State() const { return {parts(), batch, size}; }

  // Saturated gates would hide mistakes, so extreme calls get the usual data.
  static Argument& Tamed(Argument& tensor) {
    return tensor.WithExtremes(tensor.data).RefusesDTypes({ACL_INT32});
  }
  Argument& In(const char* name, const Shape& shape) const {
    return Tamed(c.In(name, dtype, shape, Uniform(-1, 1)));
  }
  Argument* Item(const Shape& shape, double low = -1) const {
    return &Tamed(c.Item(dtype, shape, Uniform(low, 1))).Tied();
  }

  void DeclareInput() {
    input = &In("input", is_flat ? Shape{steps * batch, inputs} : Sequences(inputs));
  }
  void DeclareParams() {
    c.List("params");
    for (int64_t part = 0; part < parts(); ++part) {
      params.push_back(Item({width, InputsOf(part)}));
      params.push_back(Item({width, size}));
      for (int bias = 0; has_biases && bias < 2; ++bias) params.push_back(Item({width}));
    }
  }
  void DeclareStates() {
    if (is_lstm) c.List("hx");
    states = is_lstm ? List{Item(State()), Item(State())} : List{&In("hx", State()).Tied()};
  }
  // From batchSizes to batchFirst. Without `train`, it leaves out dropout and train.
  void DeclareOptions(const bool* train) const {
    Argument& given = c.In("batchSizes", ACL_INT64, {steps}, Values(sizes)).Optional(is_packed);
    given.AsDrawn().RefusesDTypes({ACL_FLOAT});
    c.Value("hasBiases", has_biases);
    c.Value("numLayers", layers).Refuses({0});
    if (train != nullptr) {
      const bool would_drop = *train && layers > 1;
      c.Value("dropout", would_drop ? 0 : 0.25).Refuses({-1, kNan, would_drop ? 0.5 : 2});
      c.Value("train", *train);
    }
    c.Value("bidirectional", directions == 2);
    c.Value("batchFirst", batch_first);
    c.Refuses("params", [this] { params[1]->shape = {width + 1, size}; });
  }

  // The number of an element of a tensor like `input` or `out`, from that in the reference.
  int64_t NumberOf(int64_t i, int64_t columns) const {
    const int64_t row = i / columns;
    return batch_first ? (row % batch * steps + row / batch) * columns + i % columns : i;
  }
  // Zeros if it is null. `columns` is for a tensor like `input` or `out`.
  Estimates Read(const Argument& tensor, int64_t columns = 0) const {
    Estimates values(tensor.count());
    for (int64_t i = 0; tensor.given && i < tensor.count(); ++i) {
      values[i] = tensor[columns == 0 ? i : NumberOf(i, columns)];
    }
    return values;
  }
  // Number `which` of a part's four parameters. Absent biases are zeros.
  Estimates Parameter(int64_t part, int which) const {
    if (which >= 2 && !has_biases) return Estimates(width);
    return Read(*params[part * (has_biases ? 4 : 2) + which]);
  }
  void Expect(Argument& tensor, const Estimates& right, int64_t columns = 0) const {
    const Real roundoff = dtype == ACL_DOUBLE ? 0x1p-53 : 0x1p-24;
    for (int64_t i = 0; i < tensor.count(); ++i) {
      tensor.ExpectUlps(columns == 0 ? i : NumberOf(i, columns), right[i].value, 0.5,
                        static_cast<double>(right[i].error * roundoff) + 1e-300);
    }
  }

  Call& c;
  bool is_lstm;
  aclDataType dtype;
  int64_t layers, directions, steps, batch, inputs, size, width;
  bool has_biases, is_packed, is_flat, batch_first;
  std::vector<double> sizes;
  Argument* input = nullptr;
  List params, states;
};

// The places of the saved lists in the prototypes.
enum LstmList : uint8_t { kLstmI, kLstmJ, kLstmF, kLstmO, kLstmH, kLstmC, kLstmTanhC };
enum GruList : uint8_t { kGruR, kGruZ, kGruN, kGruHn, kGruH };

inline std::vector<const char*> SavedNames(bool is_lstm) {
  if (is_lstm) return {"i", "j", "f", "o", "h", "c", "tanhC"};
  return {"r", "z", "n", "hn", "h"};
}

}  // namespace foothill::test
