// The scatters that have an index for each element.

#include <array>
#include <limits>

#include "aclnnop/aclnn_scatter.h"
#include "aclnnop/aclnn_scatter_add.h"
#include "aclnnop/aclnn_scatter_reduce.h"
#include "api/operator.h"
#include "ops/elementwise/elementwise.h"
#include "ops/indexing/indices.h"
#include "ops/movement/checks.h"
#include "ops/movement/filler.h"

namespace foothill::indexing {
namespace {

using movement::kAnyType;

// What the argument `reduce` and its flag ask for.
struct Combination {
  static constexpr int64_t kSum = 1;
  static constexpr int64_t kMean = 5;

  ScatterOp op() const {
    using enum ScatterOp;
    return std::array{kAssign, kAdd, kMultiply, kMax, kMin, kAdd}[reduce];
  }

  int64_t reduce = 0;
  bool includes_self = true;
};

// The part of `src` that has indices.
Status NarrowToIndex(const View& src, const View& index, View* part) {
  const Shape shape = index.AtLeast1D().shape;
  *part = src.AtLeast1D();
  bool fits = part->shape.rank == shape.rank;
  for (int axis = 0; fits && axis < shape.rank; ++axis) {
    fits = shape[axis] <= part->shape[axis];
    *part = part->Narrow(axis, 0, shape[axis]);
  }
  if (fits) return {};
  return Invalid(src.name, " has shape ", src.shape, "; expected the rank of ", index.name,
                 ", whose shape is ", index.shape, ", and no smaller length along any axis");
}

// The element that the op leaves any other unchanged by.
Scalar IdentityOf(ScatterOp op, DType dtype) {
  if (op == ScatterOp::kAdd) return Scalar::Integer(0);
  if (op == ScatterOp::kMultiply) return Scalar::Integer(1);
  const bool is_min = op == ScatterOp::kMin;
  if (dtype == DType::kBool) return Scalar::Bool(is_min);
  constexpr double kInfinite = std::numeric_limits<double>::infinity();
  if (kRealTypes.Contains(dtype)) return Scalar::Real(is_min ? kInfinite : -kInfinite);
  const auto [least, most] = elementwise::RangeOf(dtype);
  return Scalar::Integer(is_min ? most : least);
}

// A sum of 16-bit floats is not rounded before it is divided. One of integers wraps around first.
Status AddScatterMean(PlanBuilder& plan, const View& list, const Lookup& lookup, bool includes_self,
                      const View& table) {
  View sums = table;
  View counts;
  if (kFloatTypes.Contains(table.dtype) && table.dtype != DType::kFloat) {
    FOOTHILL_TRY(plan.AddCopy(table, DType::kFloat, &sums));
  }
  FOOTHILL_TRY(AddScatter(plan, ScatterOp::kAdd, list, lookup, sums));
  FOOTHILL_TRY(CountArrivals(plan, lookup, table.shape, &counts));
  for (int part = 0; part < (IsComplex(table) ? 2 : 1); ++part) {
    const auto part_of = [&](const View& view) {
      return part == 0 ? RealPart(view) : ImaginaryPart(view);
    };
    const View terms = part_of(sums);
    Program p(PartTypeOf(table.dtype));
    const Value divisor = includes_self ? p.Load(counts) + 1 : Maximum(p.Load(counts), 1);
    const Value mean =
        kIntegerTypes.Contains(table.dtype)
            ? Apply(Opcode::kQuotient, {p.Load(terms), divisor}, {Scalar::Bool(true)})
            : p.Load(terms) / divisor;
    FOOTHILL_TRY(plan.Map(p, mean, part_of(table)));
  }
  return {};
}

Status PlanScatter(PlanBuilder& plan, const View& self, int64_t dim, const View& index,
                   const View& src, const Combination& combination, const View& out) {
  const ScatterOp op = combination.op();
  const bool averages = combination.reduce == Combination::kMean;
  FOOTHILL_TRY(CheckSameDType(src, self));
  if ((IsComplex(self) && op > ScatterOp::kMultiply) || (self.dtype == DType::kBool && averages)) {
    return Invalid("reduce is ", combination.reduce, "; expected one that is defined for ",
                   self.dtype, ", the dtype of ", self.name);
  }
  FOOTHILL_TRY(StartFromCopy(plan, self, out));
  View table = out;
  Lookup lookup;
  FOOTHILL_TRY(ResolveElementIndex(dim, index, &table, &lookup));
  if (index.Empty()) return {};
  View list;
  FOOTHILL_TRY(NarrowToIndex(src, index, &list));
  if (!combination.includes_self && op != ScatterOp::kAssign) {
    View identity;
    FOOTHILL_TRY(movement::AddFilled(plan, {IdentityOf(op, self.dtype), {}}, self.dtype, list.shape,
                                     &identity));
    FOOTHILL_TRY(AddScatter(plan, ScatterOp::kAssign, identity, lookup, table));
  }
  if (averages) return AddScatterMean(plan, list, lookup, combination.includes_self, table);
  return AddScatter(plan, op, list, lookup, table);
}

Status PlanScatterValue(PlanBuilder& plan, const View& self, int64_t dim, const View& index,
                        const ScalarArgument& value, int64_t reduce, const View& out) {
  movement::Filler filler;
  View src;
  FOOTHILL_TRY(ReadFiller(value, self, &filler));
  FOOTHILL_TRY(AddFilled(plan, filler, self.dtype, index.shape, &src));
  return PlanScatter(plan, self, dim, index, src, {reduce}, out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnScatter, In(self, kAnyType), Int(dim), In(index, kNumberTypes),
                  In(src, kAnyType), Int(reduce, 0, 2), Out(out, kAnyType)) {
  return PlanScatter(plan, self, dim, index, src, {reduce}, out);
}

FOOTHILL_OPERATOR(aclnnInplaceScatter, InOut(selfRef, kAnyType), Int(dim), In(index, kNumberTypes),
                  In(src, kAnyType), Int(reduce, 0, 2)) {
  return PlanScatter(plan, selfRef, dim, index, src, {reduce}, selfRef);
}

FOOTHILL_OPERATOR(aclnnScatterAdd, In(self, kAnyType), Int(dim), In(index, kNumberTypes),
                  In(src, kAnyType), Out(out, kAnyType)) {
  return PlanScatter(plan, self, dim, index, src, {Combination::kSum}, out);
}

FOOTHILL_OPERATOR(aclnnScatterReduce, In(self, kAnyType), Int(dim), In(index, kNumberTypes),
                  In(src, kAnyType), Int(reduce, 0, 5), Bool(includeSelf), Out(out, kAnyType)) {
  return PlanScatter(plan, self, dim, index, src, {reduce, includeSelf}, out);
}

FOOTHILL_OPERATOR(aclnnInplaceScatterReduce, InOut(selfRef, kAnyType), Int(dim),
                  In(index, kNumberTypes), In(src, kAnyType), Int(reduce, 0, 5),
                  Bool(includeSelf)) {
  return PlanScatter(plan, selfRef, dim, index, src, {reduce, includeSelf}, selfRef);
}

FOOTHILL_OPERATOR(aclnnScatterValue, In(self, kAnyType), Int(dim), In(index, kNumberTypes),
                  Scalar(value, kMayBeComplex), Int(reduce, 0, 2), Out(out, kAnyType)) {
  return PlanScatterValue(plan, self, dim, index, value, reduce, out);
}

FOOTHILL_OPERATOR(aclnnInplaceScatterValue, InOut(selfRef, kAnyType), Int(dim),
                  In(index, kNumberTypes), Scalar(value, kMayBeComplex), Int(reduce, 0, 2)) {
  return PlanScatterValue(plan, selfRef, dim, index, value, reduce, selfRef);
}

}  // namespace foothill::indexing
