#pragma once

#include <cstdint>
#include <initializer_list>

#include "base/status.h"
#include "base/view.h"
#include "plan/builder.h"
#include "plan/parameter.h"
#include "plan/promotion.h"

// The checks that the planners of products share.
namespace foothill {

inline constexpr DTypeSet kFactorTypes = kArithmeticTypes | kComplexTypes;
inline constexpr DTypeSet kInexactTypes = kRealTypes | kComplexTypes;

// The values of cubeMathType allow lower precision, which no operator here makes use of.
inline constexpr int64_t kLastCubeMathType = 4;

// Accepts the tag FRACTAL_NZ on a weight with one-dimensional storage, and reads it by its strides.
// aclnnTransMatmulWeight leaves weights as they are, so that is how such a one lies. The launch
// checks that the weight did pass through that operator.
Status AcceptUntiledNz(const char* name, const void* data, TensorLayout& layout);

// The type in which products of these views are summed. `out` must be able to take the result.
Status SumTypeOf(std::initializer_list<View> factors, const View& out, DType* compute_type);

// The shape that the axes before the last two of `a` and `b` broadcast to, and then a matrix.
Status StackShape(const View& a, const View& b, int64_t rows, int64_t columns, Shape* shape);

// Gives a stack of matrices the leading axes of `stack`.
View BroadcastStack(const View& view, Shape stack);

// The elements of `view` with another shape: where they lie if the strides allow it, and otherwise
// in a temporary.
Status ReshapeOrCopy(PlanBuilder& plan, const View& view, const Shape& shape, View* reshaped);

// Replaces a view of another dtype by a temporary of this one.
Status ConvertIfNeeded(PlanBuilder& plan, DType dtype, View* view);

// Makes two axes of one, of which the first has `parts` elements.
View SplitInParts(const View& view, int axis, int64_t parts);

}  // namespace foothill
