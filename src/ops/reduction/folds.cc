// The operators that fold, scan or sort along axes.

#include <algorithm>
#include <cmath>
#include <vector>

#include "aclnnop/aclnn_argmax.h"
#include "aclnnop/aclnn_argsort.h"
#include "aclnnop/aclnn_cumsum.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_norm.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "api/arguments.h"
#include "api/catalog.h"
#include "plan/checks.h"
#include "plan/promotion.h"

namespace foothill {
namespace {

constexpr DTypeSet kOrderedTypes = kRealTypes | kIntegerTypes;
constexpr DTypeSet kPositionTypes = {DType::kInt32, DType::kInt64};

// The type in which the steps take elements of a dtype.
DType ReduceTypeOf(DType dtype) {
  if (kFloatTypes.Contains(dtype)) return DType::kFloat;
  return dtype == DType::kDouble ? DType::kDouble : DType::kInt64;
}

// Gives a bit for each axis. No dims mean all.
Status ReadAxes(const aclIntArray* dims, const View& self, uint32_t* axes) {
  std::vector<int64_t> values;
  FOOTHILL_TRY(ReadIntegers("dims", dims, &values));
  const int rank = std::max(self.shape.rank, 1);
  *axes = values.empty() ? (1U << rank) - 1 : 0;
  for (const int64_t dim : values) {
    if (dim < -rank || dim >= rank) {
      return Invalid("dims holds ", dim, "; expected values in the range ", -rank, "..", rank - 1,
                     ", since self has shape ", self.shape);
    }
    const int64_t axis = dim < 0 ? dim + rank : dim;
    if ((*axes >> axis & 1) != 0) {
      return Invalid("dims names axis ", axis, " twice; expected distinct axes");
    }
    *axes |= 1U << axis;
  }
  return {};
}

// The elements in each fold, for a result that has elements.
int64_t LengthAlong(const View& self, uint32_t axes) {
  Shape along = self.shape;
  for (int axis = 0; axis < along.rank; ++axis) {
    if ((axes >> axis & 1) == 0) along.sizes[axis] = 1;
  }
  return along.Count();
}

// `of_nothing` is the result of a fold without elements.
Status AddReduce(Plan& plan, const Reduce& reduce, const View& self, bool keep, const View& out,
                 double of_nothing) {
  Shape kept = self.shape;
  Shape dropped;
  for (int axis = 0; axis < kept.rank; ++axis) {
    if ((reduce.axes >> axis & 1) != 0) {
      kept.sizes[axis] = 1;
    } else {
      dropped.sizes[dropped.rank++] = kept[axis];
    }
  }
  const Shape& expected = keep ? kept : dropped;
  if (expected.rank > 0 || out.shape != Shape::Of({1})) {
    FOOTHILL_TRY(CheckShape(out, expected, "the shape of self once it is reduced"));
  }
  if (self.Empty()) {
    plan.Add(Fill{Scalar::Real(of_nothing)}, {}, {out});
  } else {
    plan.Add(reduce, {self.AtLeast1D()}, {out.Reshape(kept).value_or(out).AtLeast1D()});
  }
  return {};
}

Status CheckOutType(aclDataType dtype, const View& out) {
  if (static_cast<DType>(dtype) == out.dtype) return {};
  return Invalid("dtype is ", static_cast<DType>(dtype), "; expected ", out.dtype,
                 ", the dtype of out");
}

// Gives self as a step must read it to see elements of `dtype`. The step's own conversion will do,
// unless it skips a rounding to 16 bits or to BOOL.
Status ConvertTo(Plan& plan, aclDataType dtype, const View& self, const View& out, View* input) {
  FOOTHILL_TRY(CheckOutType(dtype, out));
  *input = self;
  constexpr DTypeSet kNarrow = {DType::kFloat16, DType::kBFloat16, DType::kBool};
  if (self.dtype == out.dtype || !kNarrow.Contains(out.dtype)) return {};
  FOOTHILL_TRY(plan.AddTemporary(self.name, out.dtype, self.shape, input));
  plan.Add(Copy{}, {self}, {*input});
  return {};
}

aclnnStatus PlanSum(const char* name, bool averages, const aclTensor* self, const aclIntArray* dims,
                    bool keep, aclDataType dtype, aclTensor* out, uint64_t* workspace_size,
                    aclOpExecutor** executor) {
  return PhaseOne(
      name, {In("self", self, kNumberTypes), Out("out", out, averages ? kRealTypes : kNumberTypes)},
      workspace_size, executor, [&](Plan& plan, const View& x, const View& y) {
        Reduce reduce = {.compute_type = ReduceTypeOf(y.dtype)};
        FOOTHILL_TRY(ReadAxes(dims, x, &reduce.axes));
        if (averages) {
          // An element may overflow out's dtype although the mean does not.
          FOOTHILL_TRY(CheckOutType(dtype, y));
          if (x.dtype == DType::kDouble) reduce.compute_type = DType::kDouble;
          reduce.number = static_cast<double>(LengthAlong(x, reduce.axes));
          return AddReduce(plan, reduce, x, keep, y, math::kNaN);
        }
        View input;
        FOOTHILL_TRY(ConvertTo(plan, dtype, x, y, &input));
        return AddReduce(plan, reduce, input, keep, y, 0);
      });
}

// Resolves `dim`, and checks that `out` can hold every position along it.
Status ResolvePositions(int64_t dim, const View& self, const View& out, int* axis) {
  FOOTHILL_TRY(ResolveAxis(dim, self, axis));
  if (out.dtype == DType::kInt64 || self.shape[*axis] - 1 <= INT32_MAX) return {};
  return Invalid("out has dtype INT32; expected INT64, since self has ", self.shape[*axis],
                 " elements along dim");
}

}  // namespace
}  // namespace foothill

using namespace foothill;

aclnnStatus aclnnReduceSumGetWorkspaceSize(const aclTensor* self, const aclIntArray* dims,
                                           bool keepDims, aclDataType dtype, aclTensor* out,
                                           uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PlanSum("aclnnReduceSum", false, self, dims, keepDims, dtype, out, workspaceSize,
                 executor);
}
FOOTHILL_OPERATOR_ON("cpu", aclnnReduceSum, kNumberTypes)

aclnnStatus aclnnMeanGetWorkspaceSize(const aclTensor* self, const aclIntArray* dims, bool keepDim,
                                      aclDataType dtype, aclTensor* out, uint64_t* workspaceSize,
                                      aclOpExecutor** executor) {
  return PlanSum("aclnnMean", true, self, dims, keepDim, dtype, out, workspaceSize, executor);
}
FOOTHILL_OPERATOR_ON("cpu", aclnnMean, kNumberTypes)

aclnnStatus aclnnNormGetWorkspaceSize(const aclTensor* self, const aclScalar* p,
                                      const aclIntArray* dims, bool keepDim, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnNorm", {In("self", self, kRealTypes), Out("out", out, kRealTypes)}, workspaceSize,
      executor, [&](Plan& plan, const View& x, const View& y) {
        Scalar power;
        uint32_t axes = 0;
        FOOTHILL_TRY(ReadScalar("p", p, &power));
        FOOTHILL_TRY(ReadAxes(dims, x, &axes));
        if (std::isnan(power.real)) return Invalid("p is NaN; expected a number");
        if ((power.real < 0 || std::isinf(power.real)) && LengthAlong(x, axes) == 0) {
          return Invalid("p is ", power.real, "; expected a finite value of 0 or more, since self ",
                         "has shape ", x.shape, " and no elements along dims");
        }
        const DType compute_type = ReduceTypeOf(PromoteTypes(x.dtype, y.dtype));
        return AddReduce(plan, {ReduceOp::kNorm, axes, compute_type, power.real}, x, keepDim, y, 0);
      });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnNorm, kRealTypes)

aclnnStatus aclnnArgMaxGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepDim,
                                        aclTensor* out, uint64_t* workspaceSize,
                                        aclOpExecutor** executor) {
  return PhaseOne("aclnnArgMax", {In("self", self, kOrderedTypes), Out("out", out, kPositionTypes)},
                  workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
                    int axis = 0;
                    FOOTHILL_TRY(ResolvePositions(dim, x, y, &axis));
                    if (x.AtLeast1D().shape[axis] == 0) {
                      return Invalid("self has shape ", x.shape, "; expected elements along axis ",
                                     axis);
                    }
                    return AddReduce(plan, {ReduceOp::kArgMax, 1U << axis, ReduceTypeOf(x.dtype)},
                                     x, keepDim, y, 0);
                  });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnArgMax, kOrderedTypes)

aclnnStatus aclnnCumsumGetWorkspaceSize(const aclTensor* self, int64_t dim, aclDataType dtype,
                                        aclTensor* out, uint64_t* workspaceSize,
                                        aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnCumsum", {In("self", self, kNumberTypes), Out("out", out, kOrderedTypes)},
      workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
        int axis = 0;
        FOOTHILL_TRY(ResolveAxis(dim, x, &axis));
        FOOTHILL_TRY(CheckSameShape(y, x));
        View input;
        FOOTHILL_TRY(ConvertTo(plan, dtype, x, y, &input));
        plan.Add(Scan{axis, ReduceTypeOf(y.dtype)}, {input.AtLeast1D()}, {y.AtLeast1D()});
        return Status();
      });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnCumsum, kNumberTypes)

aclnnStatus aclnnArgsortGetWorkspaceSize(const aclTensor* self, int64_t dim, bool descending,
                                         aclTensor* out, uint64_t* workspaceSize,
                                         aclOpExecutor** executor) {
  return PhaseOne("aclnnArgsort", {In("self", self, kNumberTypes), Out("out", out, kPositionTypes)},
                  workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
                    constexpr int64_t kMostAtOnce = 8;
                    int axis = 0;
                    FOOTHILL_TRY(ResolvePositions(dim, x, y, &axis));
                    FOOTHILL_TRY(CheckSameShape(y, x));
                    std::vector<View> outputs = {y.AtLeast1D()};
                    if (const int64_t length = x.shape[axis]; length > Sort::kShort) {
                      const int64_t slices = std::min(x.shape.Count() / length, kMostAtOnce);
                      FOOTHILL_TRY(plan.AddTemporary("self", DType::kInt64,
                                                     Shape::Of({slices, length, Sort::kWords}),
                                                     &outputs.emplace_back()));
                    }
                    plan.Add(Sort{axis, descending}, {x.AtLeast1D()}, std::move(outputs));
                    return Status();
                  });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnArgsort, kNumberTypes)
