#include "plan/validate.h"

#include <algorithm>
#include <bit>
#include <variant>
#include <vector>

#include "plan/outputs.h"
#include "plan/promotion.h"
#include "plan/temporaries.h"

namespace foothill {
namespace {

// The operands of a step. Each Fits tells whether they suit a kind.
struct Operands {
  const std::vector<View>& in;
  const std::vector<View>& out;

  bool Count(size_t inputs, size_t outputs) const {
    return in.size() == inputs && out.size() == outputs;
  }
  bool OneShape() const { return AllHave(in, out[0].shape) && AllHave(out, out[0].shape); }
  bool OneDType() const { return in[0].dtype == out[0].dtype; }
  bool HasAxis(int axis) const { return axis >= 0 && axis < rank(); }
  int rank() const { return out[0].shape.rank; }

  // Whether the first input and output differ at most along the axes that have a bit.
  bool AgreeBeside(uint32_t axes) const {
    for (int axis = 0; axis < rank(); ++axis) {
      if ((axes >> axis & 1) == 0 && in[0].shape[axis] != out[0].shape[axis]) return false;
    }
    return in[0].shape.rank == rank();
  }
  bool AgreeBeforePlanes() const { return rank() >= 2 && AgreeBeside(3U << (rank() - 2)); }

  static bool AllHave(const std::vector<View>& views, const Shape& shape) {
    return std::all_of(views.begin(), views.end(),
                       [&](const View& view) { return view.shape == shape; });
  }
};

bool IsIndexFor(const View& index, const View& listed) {
  return index.shape == listed.shape &&
         (index.dtype == DType::kInt32 || index.dtype == DType::kInt64);
}

bool Fits(const Operands& x, const Map& map) {
  return x.out.size() == map.code.output_count && x.OneShape();
}
bool Fits(const Operands& x, const Copy& /*copy*/) {
  return x.Count(1, 1) && x.OneShape() &&
         (x.OneDType() ||
          (kNumberTypes.Contains(x.in[0].dtype) && kNumberTypes.Contains(x.out[0].dtype)));
}
bool Fits(const Operands& x, const Fill& /*fill*/) { return x.Count(0, 1); }
bool Fits(const Operands& x, const Random& /*random*/) {
  return x.Count(0, 1) && kFloatTypes.Contains(x.out[0].dtype);
}
bool Fits(const Operands& x, const Iota& /*iota*/) { return x.Count(0, 1) && x.rank() == 1; }
bool Fits(const Operands& x, const Literal& /*literal*/) {
  return x.Count(0, 1) && x.rank() == 1 && x.out[0].dtype == DType::kInt64;
}
bool Fits(const Operands& x, const Reduce& reduce) {
  if (x.in.empty() || x.out.size() != 1 || x.in[0].Empty() || !x.AgreeBeside(reduce.axes))
    return false;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if ((reduce.axes >> axis & 1) != 0 && x.out[0].shape[axis] != 1) return false;
  }
  return Operands::AllHave(x.in, x.in[0].shape) &&

         (reduce.op != ReduceOp::kArgMax || std::has_single_bit(reduce.axes));
}
bool Fits(const Operands& x, const Scan& scan) {
  return x.Count(1, 1) && x.OneShape() && x.HasAxis(scan.axis);
}
bool Fits(const Operands& x, const Sort& sort) {
  return x.Count(1, 1) && x.OneShape() && x.HasAxis(sort.axis);
}
bool Fits(const Operands& x, const Gather& gather) {
  return x.Count(2, 1) && x.HasAxis(gather.axis) && x.AgreeBeside(1U << gather.axis) &&
         x.OneDType() && IsIndexFor(x.in[1], x.out[0]);
}
bool Fits(const Operands& x, const Scatter& scatter) {
  return x.Count(2, 1) && x.HasAxis(scatter.axis) && x.AgreeBeside(1U << scatter.axis) &&
         x.OneDType() && IsIndexFor(x.in[1], x.in[0]);
}
bool Fits(const Operands& x, const Resample& /*resample*/) {
  return x.Count(1, 1) && x.AgreeBeforePlanes() && x.OneDType();
}
bool Fits(const Operands& x, const Matmul& /*matmul*/) {
  if (!x.Count(2, 1) || x.rank() < 2 || !x.AgreeBeside(1U << (x.rank() - 1))) return false;
  Shape right = x.out[0].shape;
  right.sizes[x.rank() - 2] = x.in[0].shape[x.rank() - 1];
  return x.in[1].shape == right;
}
bool Fits(const Operands& x, const Softmax& softmax) {
  const bool forward =
      softmax.form == Softmax::Form::kForward || softmax.form == Softmax::Form::kLogForward;
  return x.Count(forward ? 1 : 2, 1) && x.OneShape() && x.HasAxis(softmax.axis);
}
bool Fits(const Operands& x, const KthValue& kth_value) {
  if (kth_value.axis == KthValue::kWholeTensor)
    return x.Count(1, 1) && x.OneDType() && x.out[0].shape.Count() == 1;
  return x.Count(1, 2) && x.OneDType() && x.HasAxis(kth_value.axis) &&
         x.AgreeBeside(1U << kth_value.axis) && x.out[1].shape == x.out[0].shape;
}
bool Fits(const Operands& x, const Normalize& normalize) {
  if (!x.Count(3, 3) || !x.AgreeBeside(0) || normalize.length < 1) return false;
  const auto has_one_for_each_run = [&](const View& view) {
    return view.Empty() || view.shape.Count() * normalize.length == x.in[0].shape.Count();
  };
  return has_one_for_each_run(x.out[1]) && has_one_for_each_run(x.out[2]) &&
         (normalize.centres || x.out[1].Empty());
}
bool Fits(const Operands& x, const CrossEntropy& /*cross_entropy*/) {
  return x.Count(2, 2) && x.rank() == 2 && Operands::AllHave(x.in, x.out[0].shape) &&
         x.out[1].shape == x.out[0].shape.Without(1);
}
bool Fits(const Operands& x, const Pool& /*pool*/) {
  return x.Count(1, 1) && x.AgreeBeforePlanes() && x.in[0].dtype == ComputeTypeOf(x.in[0].dtype) &&
         (x.in[0].shape[x.rank() - 1] == 1 || x.in[0].strides[x.rank() - 1] == 1);
}
bool Fits(const Operands& x, const Rope& /*rope*/) {
  return x.Count(3, 1) && x.OneShape() && x.rank() >= 1 && x.out[0].shape[x.rank() - 1] % 2 == 0;
}
bool Fits(const Operands& x, const Triangle& /*triangle*/) {
  return x.Count(1, 1) && x.OneShape() && x.OneDType() && x.rank() >= 2;
}
bool Fits(const Operands& x, const Convolution& /*convolution*/) {
  return x.Count(3, 1) && x.rank() == 3 + Convolution::kAxes && x.AgreeBeside(~3U) &&
         x.in[1].shape.rank == x.rank();
}
bool Fits(const Operands& x, const QuantizedMatmul& /*matmul*/) {
  return x.Count(5, 1) && x.rank() == 2 && x.AgreeBeside(2);
}
bool Fits(const Operands& x, const Attention& /*attention*/) {
  return x.Count(4, 1) && x.rank() == 5 && x.AgreeBeside(1U << 4);
}
bool Fits(const Operands& x, const TriangularSolve& /*solve*/) {
  return x.Count(2, 1) && x.OneDType() && x.rank() >= 2 && x.in[1].shape == x.out[0].shape;
}

template <class... Parts>
Status Fault(const Parts&... parts) {
  return Error(ACL_ERROR_INTERNAL_ERROR, "the plan ", parts..., ", which is a fault in Foothill");
}

bool Contains(const Extent& outer, const Extent& inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

}  // namespace

Status Validate(const Step& step) {
  const Operands operands = {step.inputs, step.outputs};
  if (!std::visit([&](const auto& kind) { return Fits(operands, kind); }, step.kind)) {
    return Fault("has a step for ", step.outputs[0].name, " whose operands do not suit its kind");
  }
  for (const View& output : step.outputs) {
    if (!output.Empty() && !CheckDistinctElements(output).ok())
      return Fault("writes an element of ", output.name, " twice in one step");
  }
  return {};
}

Status Validate(const Plan& plan, std::span<const Extent> temporaries) {
  std::vector<bool> written(temporaries.size());
  const auto check = [&](const View& view, bool writes) {
    if (view.Empty()) return Status();
    if (view.slot != View::kTemporarySlot) {
      const bool inside =
          plan.TouchesArgument(view) && Contains(plan.arguments[view.slot].Bytes(), view.Bytes());
      return inside ? Status() : Fault("reaches outside ", view.name);
    }
    const size_t number = temporaries.empty() ? 0 : TemporaryAt(temporaries, view.Bytes().begin);
    if (temporaries.empty() || !Contains(temporaries[number], view.Bytes()))
      return Fault("reaches outside the temporary for ", view.name);
    if (writes) written[number] = true;
    return written[number] ? Status()
                           : Fault("reads the temporary for ", view.name, " before it is written");
  };
  for (const Step& step : plan.steps) {
    FOOTHILL_TRY(Validate(step));
    for (const View& view : step.inputs) FOOTHILL_TRY(check(view, false));
    for (const View& view : step.outputs) FOOTHILL_TRY(check(view, true));
  }
  return {};
}

}  // namespace foothill
