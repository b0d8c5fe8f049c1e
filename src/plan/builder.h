#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/view.h"
#include "plan/plan.h"
#include "plan/program.h"

namespace foothill {

class Backend;

// The axes of a reduction.
struct Axes {
  static constexpr Axes One(int axis, bool keep) { return {1U << axis, keep}; }

  uint32_t bits = 0;  // one for each
  bool keep = false;  // whether they stay in the result, with length 1
};
inline constexpr Axes kAllAxes = {~uint32_t{0}};

// What a planner or a lowering adds its steps to. They run in the order in which they are added.
// Each sees an argument as it was before the launch, even if another argument overlaps it, until a
// step writes that very argument. An in-place operator must therefore read before it writes.
class PlanBuilder {
 public:
  struct Options {
    bool forces_lowering = false;  // of every step that has one
    bool validates = false;        // each step, which finds the mistakes of planners
  };

  explicit PlanBuilder(Plan& plan) : plan_(plan) {}

  // The caller's tensors, by slot.
  std::span<const View> arguments() const { return plan_.arguments; }

  // Stores a value of the program in `out`. It checks that the program's inputs broadcast to
  // exactly the shape of `out`, and that `out` can hold the result's dtype.
  Status Map(const Program& program, const Value& value, const View& out);
  // The same for up to four values and their outputs.
  template <size_t kCount>
  Status Map(const Program& program, const Value (&values)[kCount], const View (&outputs)[kCount]) {
    return AddMap(program, values, outputs);
  }

  // Reduces a value of the program into `out`. It checks that the inputs broadcast, that `out` has
  // the reduced shape, where (1) may stand for (), and that it can hold the result's dtype. No
  // elements give a sum or norm of 0, a mean of NaN and a product of 1, and have no extreme.
  Status Reduce(const Reduction& reduction, Axes axes, const Program& program, const Value& value,
                const View& out);

  // Adds a step whose operands the planner has checked. One with nothing to write is left out.
  template <class Kind>
  void Add(const Kind& kind, std::vector<View> inputs, std::vector<View> outputs) {
    plan_.Add(kind, std::move(inputs), std::move(outputs));
  }
  // Makes room for so many more steps.
  void Reserve(size_t steps) { plan_.steps.reserve(plan_.steps.size() + steps); }

  // A dense tensor that passes from step to step. It holds anything until a step writes it, and
  // shares its memory with others that are not in use at the time. `role` names it in messages.
  Status AddTemporary(const char* role, DType dtype, const Shape& shape, View* view);
  // A temporary that holds the elements of `source`, converted to `dtype`. `view` may be `source`.
  Status AddCopy(const View& source, DType dtype, View* view);
  // A 1-D INT64 temporary that holds values of the host's.
  Status AddLiteral(const char* role, std::span<const int64_t> values, View* view);
  // The place among the plan's literals that the next ones get.
  int64_t NextLiteral() const { return std::ssize(plan_.literals); }
  // An INT64 view of this shape in which each element is its own coordinate along `axis`.
  Status AddCoordinates(const Shape& shape, int axis, View* view);

  void Allow(const Plan::AllowedOverlap& overlap) { plan_.allowed_overlap = overlap; }
  // Makes phase two wait for the launch, and then give the descriptor of `out` the count of the
  // last Compact or Nonzero step as its length along `axis`. Several outputs may share that count.
  // For any axis but 0, the steps must leave the elements dense in the final shape.
  void ResizeToCount(const View& out, int axis) {
    plan_.counted_outputs.push_back({out.slot, axis});
  }

  // Lowers the steps that the back end lacks, gives it the memory that it asks for, and lets
  // temporaries share theirs.
  Status Finish(const Backend& backend, const Options& options);

 private:
  Status AddMap(const Program& program, std::span<const Value> values,
                std::span<const View> outputs);
  // Lowers the steps from number `first` on.
  Status LowerFrom(size_t first, const Backend& backend, const Options& options);

  Plan& plan_;
  std::vector<Extent> temporaries_;  // in rising order
};

}  // namespace foothill
