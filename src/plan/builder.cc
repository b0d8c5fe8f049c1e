#include "plan/builder.h"

#include <algorithm>
#include <iterator>

#include "plan/backend.h"
#include "plan/checks.h"
#include "plan/lower/lower.h"
#include "plan/promotion.h"
#include "plan/temporaries.h"
#include "plan/validate.h"

namespace foothill {
namespace {

// Gives all the inputs this shape, which they broadcast to.
void Broadcast(std::vector<View>& inputs, const Shape& shape) {
  for (View& input : inputs) {
    if (input.shape != shape) input = input.BroadcastTo(shape);
  }
}

// The result of reducing no elements.
double ResultOfNothing(const Reduction& reduction) {
  if (reduction.op == ReduceOp::kProduct) return 1;
  return reduction.op == ReduceOp::kSum && reduction.number == Reduction::kCount ? kNaN : 0;
}

bool NeedsElements(ReduceOp op) {
  return op == ReduceOp::kMin || op == ReduceOp::kMax || op == ReduceOp::kArgMax;
}

}  // namespace

Status PlanBuilder::Map(const Program& program, const Value& value, const View& out) {
  return AddMap(program, {&value, 1}, {&out, 1});
}

Status PlanBuilder::AddMap(const Program& program, std::span<const Value> values,
                           std::span<const View> outputs) {
  const size_t place = plan_.steps.size();
  Step& step = plan_.steps.emplace_back(std::in_place_type<foothill::Map>);
  const std::vector<View>& inputs = step.inputs;
  FOOTHILL_TRY(program.Compile(values, &std::get<foothill::Map>(step.kind).code, &step.inputs));
  Shape shape;
  FOOTHILL_TRY(BroadcastShape(inputs, &shape));
  for (size_t i = 0; i < outputs.size(); ++i) {
    FOOTHILL_TRY(inputs.size() == 1
                     ? CheckSameShape(outputs[i], inputs[0])
                     : CheckShape(outputs[i], shape, "the broadcast shape of the inputs"));
    FOOTHILL_TRY(CheckCanStore(program.DTypeOf(values[i]), outputs[i]));
  }
  if (shape.Count() == 0) {
    plan_.steps.pop_back();
    return {};
  }
  Broadcast(step.inputs, shape);
  step.outputs.assign(outputs.begin(), outputs.end());
  for (size_t i = 0; i < outputs.size(); ++i) {
    // A narrow integer result, such as INT8, must wrap at its own width even if the output is
    // wider, so it is first stored in a temporary of its own dtype.
    const DType result = program.DTypeOf(values[i]);
    if (outputs[i].dtype == result || !program.Wraps(values[i])) continue;
    View wrapped;
    FOOTHILL_TRY(AddTemporary(outputs[i].name, result, shape, &wrapped));
    plan_.steps[place].outputs[i] = wrapped;
    Add(Copy{}, {wrapped}, {outputs[i]});
  }
  return {};
}

Status PlanBuilder::Reduce(const Reduction& reduction, Axes axes, const Program& program,
                           const Value& value, const View& out) {
  const DType compute_type = ReduceTypeOf(program.TypeOf(value));
  const Value term = Convert(value, compute_type);
  Step& step = plan_.steps.emplace_back(std::in_place_type<foothill::Reduce>);
  auto& reduce = std::get<foothill::Reduce>(step.kind);
  FOOTHILL_TRY(program.Compile({&term, 1}, &reduce.code, &step.inputs));
  Shape shape;
  FOOTHILL_TRY(BroadcastShape(step.inputs, &shape));
  if (!shape.CountFits()) {
    return Invalid("the inputs broadcast to shape ", shape,
                   ", whose element count overflows; expected fewer than 2^63 elements");
  }
  if (compute_type == DType::kInt64 && (reduction.op == ReduceOp::kNorm || reduction.number != 1)) {
    return Error(ACL_ERROR_INTERNAL_ERROR,
                 "the planner asks for a mean or norm of integers, which is a fault in Foothill");
  }
  Shape kept = shape;
  Shape dropped;
  double count = 1;
  for (int axis = 0; axis < shape.rank; ++axis) {
    if ((axes.bits >> axis & 1) == 0) {
      dropped.sizes[dropped.rank++] = shape[axis];
    } else if (shape[axis] == 0 && NeedsElements(reduction.op)) {
      return Invalid(step.inputs[0].name, " has shape ", shape, "; expected elements along axis ",
                     axis);
    } else {
      count *= static_cast<double>(std::exchange(kept.sizes[axis], 1));
    }
  }
  const Shape& expected = axes.keep ? kept : dropped;
  if (expected.rank > 0 || out.shape != Shape::Of({1})) {
    FOOTHILL_TRY(CheckShape(out, expected, "the shape of the input once it is reduced"));
  }
  if (reduction.op != ReduceOp::kArgMax) FOOTHILL_TRY(CheckCanStore(program.DTypeOf(value), out));
  if (shape.Count() == 0) {
    plan_.steps.pop_back();
    Add(Fill{Scalar::Real(ResultOfNothing(reduction))}, {}, {out});
    return {};
  }

  if (shape.rank == 0) shape = kept = Shape::Of({1});
  Broadcast(step.inputs, shape);
  step.outputs = {*out.Reshape(kept)};
  const bool averages = reduction.op == ReduceOp::kSum && reduction.number == Reduction::kCount;
  static_cast<Reduction&>(reduce) = {reduction.op, averages ? count : reduction.number,
                                     compute_type};
  reduce.axes = axes.bits & ((1U << shape.rank) - 1);
  return {};
}

Status PlanBuilder::AddTemporary(const char* role, DType dtype, const Shape& shape, View* view) {
  const auto begin = static_cast<int64_t>(plan_.temporary_bytes);
  FOOTHILL_TRY(plan_.AddTemporary(role, dtype, Shape(shape), view));
  if (!view->Empty()) temporaries_.push_back({begin, static_cast<int64_t>(plan_.temporary_bytes)});
  return {};
}

Status PlanBuilder::AddCopy(const View& source, DType dtype, View* view) {
  View copy;
  FOOTHILL_TRY(AddTemporary(source.name, dtype, source.shape, &copy));
  Add(Copy{}, {source}, {copy});
  *view = copy;
  return {};
}

Status PlanBuilder::AddLiteral(const char* role, std::span<const int64_t> values, View* view) {
  FOOTHILL_TRY(AddTemporary(role, DType::kInt64, Shape::Of({std::ssize(values)}), view));
  Add(Literal{NextLiteral()}, {}, {*view});
  plan_.literals.insert(plan_.literals.end(), values.begin(), values.end());
  return {};
}

Status PlanBuilder::AddCoordinates(const Shape& shape, int axis, View* view) {
  FOOTHILL_TRY(AddTemporary("a coordinate", DType::kInt64, Shape::Of({shape[axis]}), view));
  Add(Iota{Scalar::Integer(0), Scalar::Integer(1)}, {}, {*view});
  for (int after = axis + 1; after < shape.rank; ++after) *view = view->Unsqueeze(1);
  *view = view->BroadcastTo(shape);
  return {};
}

Status PlanBuilder::LowerFrom(size_t first, const Backend& backend, const Options& options) {
  std::vector<Step>& steps = plan_.steps;
  const auto needs_lowering = [&](const Step& step) {
    return (options.forces_lowering || !backend.Supports(step)) && HasLowering(step);
  };
  const auto begin = std::find_if(steps.begin() + first, steps.end(), needs_lowering);
  if (begin == steps.end()) return {};
  if (options.validates && plan_.unlowered_steps.empty()) plan_.unlowered_steps = steps;
  std::vector<Step> rest(std::make_move_iterator(begin), std::make_move_iterator(steps.end()));
  steps.erase(begin, steps.end());
  for (Step& step : rest) {
    if (!needs_lowering(step)) {
      steps.push_back(std::move(step));
      continue;
    }
    if (options.validates) FOOTHILL_TRY(Validate(step));
    const size_t added = steps.size();
    FOOTHILL_TRY(Lower(step, *this));
    FOOTHILL_TRY(LowerFrom(added, backend, options));
  }
  return {};
}

Status PlanBuilder::Finish(const Backend& backend, const Options& options) {
  FOOTHILL_TRY(LowerFrom(0, backend, options));
  for (Step& step : plan_.steps) {
    StepMemory memory;
    FOOTHILL_TRY(backend.GetStepMemory(step, &memory));
    plan_.workspace_bytes = std::max(plan_.workspace_bytes, memory.workspace_bytes);
    if (memory.scratch_bytes == 0) continue;
    View scratch;
    FOOTHILL_TRY(AddTemporary(step.outputs[0].name, DType::kUint8,
                              Shape::Of({memory.scratch_bytes}), &scratch));
    step.scratch = scratch.Bytes();
  }
  if (options.validates) FOOTHILL_TRY(Validate(plan_, temporaries_));
  if (temporaries_.size() > 1) ShareTemporaries(temporaries_, plan_);
  return {};
}

}  // namespace foothill
