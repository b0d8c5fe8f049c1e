#pragma once

#include <cmath>
#include <functional>
#include <vector>

#include "foreach/lists.h"

namespace foothill::test {

// The lists of an elementwise call, in which the tensors of an entry have one dtype and shape.
class Foreach {
 public:
  // A result, and the size of an intermediate that may be off by `ulps` of its own.
  struct Result {
    Real value;
    Real intermediate = 0;
    double ulps = 0;
  };
  // One element of each input.
  struct Operands : std::vector<Real> {
    // An intermediate that overflows or underflows does so in PyTorch too.
    Real InRange(Real exact) const {
      if (IsInteger(working)) return exact;
      const Real rounded = RoundedTo(working, exact);
      const bool tiny = Ulp(working, static_cast<double>(exact)) == Ulp(working, 0);
      return tiny || std::isinf(rounded) ? rounded : exact;
    }

    // The element of the second list, if there is one.
    Real SecondOr(Real scalar) const { return size() > 1 ? (*this)[1] : scalar; }

    aclDataType working;
  };
  using Formula = std::function<Result(const Operands& x, Real scalar)>;

  // Declares the inputs.
  Foreach(Call& c, const DTypes& dtypes, std::initializer_list<const char*> names,
          const Distribution& data = Uniform(-9, 9))
      : c_(c), entries_(DrawEntries(c, dtypes)), inputs_(entries_.size()) {
    for (const char* name : names) {
      c.List(name);
      for (size_t i = 0; i < entries_.size(); ++i) {
        Argument& input = c.Item(entries_[i].dtype, entries_[i].shape, data);
        // The products of other integers would not be exact in a Real.
        if (!IsInteger(input.dtype)) input.WithSpecials();
        inputs_[i].push_back(&input);
      }
    }
  }

  // One for all entries, which is an integer if one of them is.
  void Scalar(const char* name, std::initializer_list<double> values) {
    const Real value = c_.Scalar(name, c_.Pick(values), ScalarType()).value;
    scalars_.assign(entries_.size(), value);
  }

  void Scalars(const char* name, std::initializer_list<double> values) {
    while (scalars_.size() < entries_.size()) scalars_.push_back(c_.Pick(values));
    Argument& list = c_.Scalars(name, scalars_, ScalarType());
    scalars_ = list.scalars;
    c_.Refuses(name, [&list] { list.scalars.pop_back(); });
  }

  // The same as a 1-D tensor.
  void ScalarTensor(const char* name, std::vector<double> values) {
    const int64_t count = std::ssize(entries_);
    const Distribution data = OneOf(std::move(values));
    scalar_tensor_ = &c_.In(name, ACL_DOUBLE, {count}, data).WithExtremes(data).Tied();
  }

  // Declares `out`, which is often the first list, and ends the row.
  void Expect(const Formula& formula) {
    const bool in_place = !c_.large() && c_.Chance(0.3);
    std::vector<Argument*> outputs;
    c_.List("out");
    for (size_t i = 0; i < entries_.size(); ++i) {
      outputs.push_back(&c_.OutItem(entries_[i].dtype, entries_[i].shape).ExactShape());
      if (in_place) outputs[i]->Over(inputs_[i][0]->Dense());
      if (!IsInteger(entries_[i].dtype)) outputs[i]->RefusesDTypes({ACL_INT64});
    }
    if (!c_.Run()) return;
    scalars_.resize(entries_.size());
    if (scalar_tensor_ != nullptr) scalars_ = scalar_tensor_->BroadcastTo(scalar_tensor_->shape);
    for (size_t i = 0; i < entries_.size(); ++i) ExpectEntry(i, *outputs[i], formula);
  }

 private:
  aclDataType ScalarType() const {
    const auto is_integer = [](const Entry& entry) { return IsInteger(entry.dtype); };
    return std::ranges::any_of(entries_, is_integer) ? ACL_INT64 : ACL_DOUBLE;
  }

  void ExpectEntry(size_t entry, Argument& out, const Formula& formula) const {
    const aclDataType working = Working(out.dtype);
    const Real scalar =
        IsInteger(working) ? std::trunc(scalars_[entry]) : RoundedTo(working, scalars_[entry]);
    Operands x = {std::vector<Real>(inputs_[entry].size()), working};
    for (int64_t i = 0; i < out.count(); ++i) {
      for (size_t k = 0; k < x.size(); ++k) x[k] = (*inputs_[entry][k])[i];
      const auto [value, intermediate, ulps] = formula(x, scalar);
      if (ulps == 0 || IsInteger(working)) {
        ExpectNear(out, i, out.dtype, value, kRounded);
      } else if (std::isinf(RoundedTo(working, intermediate)) && !std::isfinite(out.Found(i))) {
        out.Expect(i, out.Found(i));  // It overflows in PyTorch too.
      } else {
        // Ulp() stops growing at the largest number, which an intermediate may exceed.
        const double scale = std::isinf(RoundedTo(working, intermediate)) ? 4 : 1;
        ExpectNear(out, i, out.dtype, value, kRounded,
                   ulps * scale * Ulp(working, static_cast<double>(intermediate / scale)));
      }
    }
  }

  Call& c_;
  std::vector<Entry> entries_;
  std::vector<std::vector<Argument*>> inputs_;  // by entry
  std::vector<Real> scalars_;
  const Argument* scalar_tensor_ = nullptr;
};

}  // namespace foothill::test
