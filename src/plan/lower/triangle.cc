// A Map chooses between each element and zero. It works on integer views, which keep every bit.

#include "plan/lower/lower.h"

namespace foothill {
namespace {

// The bits of one of the `parts` of each element. A complex number has two, since it is aligned
// only to the size of one.
View BitsOf(View view, int part, int parts) {
  const int size = SizeOf(view.dtype) / parts;
  view.dtype = size == 1   ? DType::kUint8
               : size == 2 ? DType::kInt16
               : size == 4 ? DType::kInt32
                           : DType::kInt64;
  view.offset = view.offset * parts + part;
  for (int64_t& stride : view.strides) stride *= parts;
  return view;
}

}  // namespace

Status Lower(const Step& step, const Triangle& triangle, PlanBuilder& plan) {
  const View& out = step.outputs[0];
  View row;
  View column;
  FOOTHILL_TRY(plan.AddCoordinates(out.shape, out.shape.rank - 2, &row));
  FOOTHILL_TRY(plan.AddCoordinates(out.shape, out.shape.rank - 1, &column));
  const int parts = kComplexTypes.Contains(out.dtype) ? 2 : 1;
  for (int part = 0; part < parts; ++part) {
    const View bits = BitsOf(step.inputs[0], part, parts);
    Program p(bits.dtype);
    const Value x = p.Load(bits);
    const Value diagonal = p.Load(column, DType::kInt64) - p.Load(row, DType::kInt64);
    const Value stays =
        triangle.upper ? diagonal >= triangle.diagonal : diagonal <= triangle.diagonal;
    FOOTHILL_TRY(plan.Map(p, Where(stays, x, 0), BitsOf(out, part, parts)));
  }
  return {};
}

}  // namespace foothill
