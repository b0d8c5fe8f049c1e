#include <algorithm>

#include "aclnnop/aclnn_weight_quant_batch_matmul_v2.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"

namespace foothill {
namespace {

constexpr DTypeSet kQuantizedTypes = {DType::kInt8, DType::kInt4};
constexpr const char* kQuantizedOutput = "a quantised output";

// The bytes that hold an INT4 matrix. They are exactly those if its lines are dense and a whole
// number of bytes apart, and otherwise all from its first to its last.
View BytesOfNibbles(const View& nibbles, QuantizedMatmul& kind) {
  View bytes = nibbles;
  bytes.dtype = DType::kUint8;
  if (nibbles.Empty()) return bytes;
  bytes.offset = nibbles.offset >> 1;
  const int dense = nibbles.strides[0] == 1 ? 0 : 1;
  if (nibbles.strides[dense] == 1 && nibbles.strides[1 - dense] % 2 == 0) {
    bytes.strides[1 - dense] /= 2;
    bytes = bytes.Narrow(dense, 0, ((nibbles.offset & 1) + nibbles.shape[dense] - 1) / 2 + 1);
  } else {
    const Extent extent = nibbles.Bytes();
    bytes.offset = extent.begin;
    bytes.shape = Shape::Of({1, extent.end - extent.begin});
    bytes = bytes.Dense();
  }
  kind.first_nibble = nibbles.offset - 2 * bytes.offset;
  kind.nibble_strides = {nibbles.strides[0], nibbles.strides[1]};
  return bytes;
}

// Broadcasts a scale, an offset or a bias to `shape`. Just one row may lack its axis of rows, and
// if `may_be_single`, it may be one value for all columns.
Status SpreadOver(const Shape& shape, const Shape& given, bool may_be_single, View& view) {
  if (!view.Given()) return {};
  const bool is_row = view.shape == Shape::Of({given[1]}) ||
                      (may_be_single && view.shape.rank <= 2 && view.shape.Count() == 1);
  if (given[0] != 1 || !is_row) {
    FOOTHILL_TRY(CheckShape(view, given, "to match the columns and groups of the weight"));
  }
  view = view.BroadcastTo(shape);
  return {};
}

Status PlanQuantized(PlanBuilder& plan, const View& x, const View& weight, View scale, View offset,
                     View bias, int group_size, const View& y) {
  FOOTHILL_TRY(CheckRank(x, 2, 2));
  FOOTHILL_TRY(CheckRank(weight, 2, 2));
  const int64_t depth = x.shape[1];
  const int64_t columns = weight.shape[1];
  FOOTHILL_TRY(CheckShape(weight, Shape::Of({depth, columns}), "a row for each column of x"));
  FOOTHILL_TRY(CheckShape(y, Shape::Of({x.shape[0], columns}), "the shape of the product"));
  if (group_size < 0) return Invalid("groupSize is ", group_size, "; expected 0 or more");

  QuantizedMatmul kind = {.group = group_size > 0 ? group_size : std::max<int64_t>(depth, 1)};
  const Shape groups = Shape::Of({group_size == 0 ? 1
                                  : depth == 0    ? 0
                                                  : (depth - 1) / group_size + 1,
                                  columns});
  FOOTHILL_TRY(SpreadOver(groups, groups, true, scale));
  FOOTHILL_TRY(SpreadOver(groups, groups, true, offset));
  FOOTHILL_TRY(SpreadOver(y.shape, Shape::Of({1, columns}), false, bias));
  const View stored = weight.dtype == DType::kInt4 ? BytesOfNibbles(weight, kind) : weight;
  plan.Add(kind, {x, stored, scale, offset, bias}, {y});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnWeightQuantBatchMatmulV2, In(x, kFloatTypes),
                  In(weight, kQuantizedTypes, AcceptUntiledNz), In(scale, kFloatTypes),
                  In(offset, kFloatTypes, kOptional),
                  Unsupported(quantScale, kQuantizedOutput, kKeepsSlot),
                  Unsupported(quantOffset, kQuantizedOutput, kKeepsSlot),
                  In(bias, kFloatTypes, kOptional), Int(groupSize), Out(y, kFloatTypes)) {
  return PlanQuantized(plan, x, weight, scale, offset, bias, groupSize, y);
}

}  // namespace foothill
