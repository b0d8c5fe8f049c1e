// The operators whose indices name whole slices along one axis.

#include <algorithm>
#include <vector>

#include "aclnnop/aclnn_coalesce_sparse.h"
#include "aclnnop/aclnn_gather_v2.h"
#include "aclnnop/aclnn_index_add.h"
#include "aclnnop/aclnn_index_copy.h"
#include "aclnnop/aclnn_index_fill.h"
#include "aclnnop/aclnn_index_fill_tensor.h"
#include "aclnnop/aclnn_index_select.h"
#include "api/operator.h"
#include "ops/indexing/indices.h"
#include "ops/movement/checks.h"
#include "ops/movement/filler.h"

namespace foothill::indexing {
namespace {

using movement::CheckResult;
using movement::Filler;
using movement::kAnyType;

// Checks an index of rank 0 or 1 for the slices along `dim`. A table of rank 0 counts as shape (1).
Status ResolveSliceIndex(const View& table, int64_t dim, const View& index, Lookup* lookup) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, table, &axis));
  FOOTHILL_TRY(CheckRank(index, 0, 1));
  FOOTHILL_TRY(CheckHasPlaces(table.AtLeast1D(), axis, index));
  *lookup = SliceLookup(table.AtLeast1D().shape, axis, index.AtLeast1D());
  return {};
}

// The same, and that `listed` has a slice of the table for each index.
Status ResolveListed(const View& table, int64_t dim, const View& index, const View& listed,
                     Lookup* lookup) {
  FOOTHILL_TRY(ResolveSliceIndex(table, dim, index, lookup));
  return CheckResult(listed.AtLeast1D(), table, lookup->list_shape(),
                     "which has a slice along dim for each index");
}

Status PlanIndexSelect(PlanBuilder& plan, const View& self, int64_t dim, const View& index,
                       const View& out) {
  Lookup lookup;
  FOOTHILL_TRY(ResolveListed(self, dim, index, out, &lookup));
  AddGather(plan, self.AtLeast1D(), lookup, out.AtLeast1D());
  return {};
}

Status PlanIndexCopy(PlanBuilder& plan, const View& self, int64_t dim, const View& index,
                     const View& source, const View& out) {
  Lookup lookup;
  FOOTHILL_TRY(ResolveListed(self, dim, index, source, &lookup));
  FOOTHILL_TRY(StartFromCopy(plan, self, out));
  return AddScatter(plan, ScatterOp::kAssign, source.AtLeast1D(), lookup, out.AtLeast1D());
}

Status PlanIndexFill(PlanBuilder& plan, const View& self, int64_t dim, const View& index,
                     const ScalarArgument& value, const View& out) {
  Lookup lookup;
  Filler filler;
  View list;
  FOOTHILL_TRY(ResolveSliceIndex(self, dim, index, &lookup));
  FOOTHILL_TRY(ReadFiller(value, self, &filler));
  FOOTHILL_TRY(StartFromCopy(plan, self, out));
  FOOTHILL_TRY(AddFilled(plan, filler, self.dtype, lookup.list_shape(), &list));
  lookup.indexing.wraps = true;
  return AddScatter(plan, ScatterOp::kAssign, list, lookup, out.AtLeast1D());
}

// Checks the host's indices at once, and uploads each of them only once.
Status AddHostIndex(PlanBuilder& plan, const View& self, int64_t dim, const IntArray& index,
                    View* view) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  const int64_t length = self.AtLeast1D().shape[axis];
  std::vector<int64_t> places(index.begin(), index.end());
  for (int64_t& place : places) {
    if (place < -length || place >= length) {
      return Invalid("index holds ", place, "; expected a value in the range ", -length, "..",
                     length - 1, ", since ", self.name, " has shape ", self.shape, " and dim is ",
                     dim);
    }
    if (place < 0) place += length;
  }
  std::sort(places.begin(), places.end());
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return plan.AddLiteral("index", places, view);
}

// Multiplies the terms of a sum by alpha: through the factor of its Scatter where their dtype
// allows that, and otherwise in a copy.
Status ScaleTerms(PlanBuilder& plan, const ScalarArgument& alpha, View* terms, double* factor) {
  Filler parts;
  FOOTHILL_TRY(ReadFiller(alpha, *terms, &parts));
  const View source = *terms;
  const DType dtype = CombiningTypeOf(source.dtype);
  *factor = kRealTypes.Contains(dtype) ? alpha.RoundedTo(dtype) : 1;
  if (kRealTypes.Contains(dtype) || (alpha.real == 1 && alpha.imaginary == 0)) return {};
  FOOTHILL_TRY(plan.AddTemporary(source.name, dtype, source.shape, terms));
  if (IsComplex(dtype)) {
    ComplexProgram p({source, alpha}, *terms);
    return p.Map(plan, p.Load(source) * p.Load(alpha));
  }
  Program p(dtype);
  return plan.Map(p, p.Load(source) * movement::AsElement(parts.real, source.dtype), *terms);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnIndexSelect, In(self, kAnyType), Int(dim), In(index, kIndexTypes),
                  Out(out, kAnyType)) {
  return PlanIndexSelect(plan, self, dim, index, out);
}

FOOTHILL_OPERATOR(aclnnGatherV2, In(self, kAnyType), Int(dim), In(index, kIndexTypes),
                  Out(out, kAnyType)) {
  if (index.shape.rank == 1 || (index.shape.rank == 0 && out.shape.rank == self.shape.rank)) {
    return PlanIndexSelect(plan, self, dim, index, out);
  }
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  const View table = self.AtLeast1D();
  FOOTHILL_TRY(CheckRank(index, 0, kMaxRank + 1 - table.shape.rank));
  FOOTHILL_TRY(CheckHasPlaces(table, axis, index));
  const Lookup lookup = SliceLookup(table.shape, axis, index);
  FOOTHILL_TRY(CheckResult(out, self, lookup.list_shape(),
                           "the shape of self with that of index in place of dim"));
  AddGather(plan, table, lookup, out);
  return {};
}

FOOTHILL_OPERATOR(aclnnIndexCopy, In(self, kAnyType), Int(dim), In(index, kIndexTypes),
                  In(source, kAnyType), Out(out, kAnyType)) {
  return PlanIndexCopy(plan, self, dim, index, source, out);
}

FOOTHILL_OPERATOR(aclnnInplaceIndexCopy, InOut(selfRef, kAnyType), Int(dim), In(index, kIndexTypes),
                  In(source, kAnyType)) {
  return PlanIndexCopy(plan, selfRef, dim, index, source, selfRef);
}

FOOTHILL_OPERATOR(aclnnIndexAdd, In(self, kAnyType), Int(dim), In(index, kIndexTypes),
                  In(source, kAnyType), Scalar(alpha, kMayBeComplex), Out(out, kAnyType)) {
  Lookup lookup;
  View list = source.AtLeast1D();
  double factor = 1;
  FOOTHILL_TRY(ResolveListed(self, dim, index, source, &lookup));
  FOOTHILL_TRY(ScaleTerms(plan, alpha, &list, &factor));
  FOOTHILL_TRY(StartFromCopy(plan, self, out));
  return AddScatter(plan, ScatterOp::kAdd, list, lookup, out.AtLeast1D(), factor);
}

FOOTHILL_OPERATOR(aclnnIndexFill, In(self, kAnyType), Int(dim), In(index, kIndexTypes),
                  Scalar(value, kMayBeComplex), Out(out, kAnyType)) {
  return PlanIndexFill(plan, self, dim, index, value, out);
}

FOOTHILL_OPERATOR(aclnnInplaceIndexFill, InOut(selfRef, kAnyType), Int(dim), In(index, kIndexTypes),
                  Scalar(value, kMayBeComplex)) {
  return PlanIndexFill(plan, selfRef, dim, index, value, selfRef);
}

FOOTHILL_OPERATOR(aclnnIndexFillTensor, In(self, kAnyType), Int(dim), Ints(index),
                  Scalar(value, kMayBeComplex), Out(out, kAnyType)) {
  View places;
  FOOTHILL_TRY(AddHostIndex(plan, self, dim, index, &places));
  return PlanIndexFill(plan, self, dim, places, value, out);
}

FOOTHILL_OPERATOR(aclnnInplaceIndexFillTensor, InOut(selfRef, kAnyType), Int(dim), Ints(index),
                  Scalar(value, kMayBeComplex)) {
  View places;
  FOOTHILL_TRY(AddHostIndex(plan, selfRef, dim, index, &places));
  return PlanIndexFill(plan, selfRef, dim, places, value, selfRef);
}

FOOTHILL_OPERATOR(aclnnCoalesceSparse, In(uniqueLen, kIndexTypes), In(uniqueIndices, kIndexTypes),
                  In(indices, kIndexTypes), In(values, kAnyType), Out(newIndices, kIndexTypes),
                  Out(newValues, kAnyType)) {
  FOOTHILL_TRY(CheckRank(uniqueLen, 1, 1));
  FOOTHILL_TRY(CheckRank(uniqueIndices, 1, 1));
  FOOTHILL_TRY(CheckRank(indices, 2, 2));
  FOOTHILL_TRY(CheckRank(values, 1, kMaxRank));
  const auto merge = [&](ScatterOp op, const View& entries, const View& merged) {
    const Lookup lookup = SliceLookup(entries.shape, 0, uniqueIndices);
    Shape shape = entries.shape;
    shape.sizes[0] = uniqueLen.shape[0];
    FOOTHILL_TRY(CheckShape(entries, lookup.list_shape(), "with a row for each of uniqueIndices"));
    FOOTHILL_TRY(CheckResult(merged, entries, shape, "with a row for each of uniqueLen"));
    FOOTHILL_TRY(CheckHasPlaces(merged, 0, uniqueIndices));
    plan.Add(Fill{}, {}, {merged});
    return AddScatter(plan, op, entries, lookup, merged);
  };
  FOOTHILL_TRY(merge(ScatterOp::kAssign, indices, newIndices));
  return merge(ScatterOp::kAdd, values, newValues);
}

}  // namespace foothill::indexing
