#include <cmath>
#include <functional>
#include <vector>

#include "aclnnop/aclnn_foreach_add_list_v2.h"
#include "aclnnop/aclnn_foreach_add_scalar_v2.h"
#include "aclnnop/aclnn_foreach_addcmul_scalar_v2.h"
#include "aclnnop/aclnn_foreach_div_scalar_list.h"
#include "aclnnop/aclnn_foreach_lerp_scalar.h"
#include "aclnnop/aclnn_foreach_mul_scalar_v2.h"
#include "aclnnop/aclnn_foreach_sqrt.h"
#include "foreach/lists.h"

namespace foothill::test {
namespace {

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
    const bool whole =
        std::ranges::any_of(entries_, [](const Entry& entry) { return IsInteger(entry.dtype); });
    const Real value = c_.Scalar(name, c_.Pick(values), whole ? ACL_INT64 : ACL_DOUBLE).value;
    scalars_.assign(entries_.size(), value);
  }

  void Scalars(const char* name, std::initializer_list<double> values) {
    while (scalars_.size() < entries_.size()) scalars_.push_back(c_.Pick(values));
    Argument& list = c_.Scalars(name, scalars_, ACL_DOUBLE);
    c_.Refuses(name, [&list] { list.scalars.pop_back(); });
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
    for (size_t i = 0; i < entries_.size(); ++i) ExpectEntry(i, *outputs[i], formula);
  }

 private:
  void ExpectEntry(size_t entry, Argument& out, const Formula& formula) const {
    const aclDataType working = Working(out.dtype);
    const Real scalar = IsInteger(working) ? scalars_[entry] : RoundedTo(working, scalars_[entry]);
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
};

using Result = Foreach::Result;

OP_TEST(aclnnForeachAddListV2) {
  Foreach call(c, kNumbers, {"x1", "x2"});
  call.Scalar("alpha", {1, -1, 0.3, -3});
  call.Expect([](const auto& x, Real alpha) {
    return Result{x[0] + alpha * x[1], alpha * x[1], 0.5};
  });
}

OP_TEST(aclnnForeachAddScalarV2) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalar("scalar", {1, 1e-8, -2.7});
  call.Expect([](const auto& x, Real scalar) { return Result{x[0] + scalar}; });
}

OP_TEST(aclnnForeachMulScalarV2) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalar("scalar", {0.999, -3.1, 20});
  call.Expect([](const auto& x, Real scalar) { return Result{x[0] * scalar}; });
}

OP_TEST(aclnnForeachDivScalarList) {
  Foreach call(c, kReals, {"x"});
  call.Scalars("scalars", {0.03, -7, 1, 0});
  call.Expect([](const auto& x, Real scalar) { return Result{x[0] / scalar}; });
}

OP_TEST(aclnnForeachSqrt) {
  Foreach(c, kReals, {"x"}, Uniform(-1, 99)).Expect([](const auto& x, Real) {
    return Result{std::sqrt(x[0])};
  });
}

OP_TEST(aclnnForeachAddcmulScalarV2) {
  Foreach call(c, kNumbers, {"x1", "x2", "x3"});
  call.Scalar("scalar", {1, 0.001, -0.7, 3.3});
  call.Expect([](const auto& x, Real scalar) {
    const Real product = x.InRange(scalar * x[1]) * x[2];
    return Result{x[0] + product, product, 1.5};
  });
}

OP_TEST(aclnnForeachLerpScalar) {
  Foreach call(c, kReals, {"x1", "x2"});
  call.Scalar("weight", {0.1, -0.3, 0.5, 0.875, -0.75});
  call.Expect([](const auto& x, Real weight) {
    const bool from_start = std::fabs(weight) < 0.5;
    const Real step = (from_start ? weight : weight - 1) * x.InRange(x[1] - x[0]);
    return Result{x[from_start ? 0 : 1] + step, step, 1.5};
  });
}

// Each output lies over the input of another entry, which must still be read as it was.
OP_EXAMPLE(aclnnForeachMulScalarV2, EntriesThatAliasEachOther) {
  c.Rounds(4);
  const int count = c.round() < 2 ? 3 : 1000;
  const int shift = c.round() % 2 == 0 ? 1 : count - 1;
  std::vector<Argument*> inputs, outputs;
  c.List("x");
  for (int i = 0; i < count; ++i) inputs.push_back(&c.Item(ACL_INT32, {5}, Uniform(-9, 9)).Dense());
  c.Scalar("scalar", 3, ACL_INT64);
  c.List("out");
  for (int i = 0; i < count; ++i) {
    outputs.push_back(&c.OutItem(ACL_INT32, {5}).Over(*inputs[(i + shift) % count]));
  }
  if (!c.Run()) return;
  for (int i = 0; i < count * 5; ++i) outputs[i / 5]->Expect(i % 5, 3 * (*inputs[i / 5])[i % 5]);
}

}  // namespace
}  // namespace foothill::test
