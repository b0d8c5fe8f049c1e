// Hands a Matmul step to cuBLASLt, with copies of the operands whose dtype or layout it cannot
// take. The library chooses its algorithm by alignment, so an operand whose address is less aligned
// than its strides is copied too. The bits of a result then do not depend on addresses.

#include <algorithm>
#include <optional>

#include "cuda/device/locator.h"
#include "cuda/steps/matmul/gemm.h"
#include "cuda/steps/matmul/products.h"

namespace foothill::cuda {
namespace {

// Nothing if the library cannot address the matrices. The batch stride is left at 0.
std::optional<Gemm::Layout> LayoutOf(const View& view) {
  const int row_axis = view.shape.rank - 2;
  if (std::ranges::any_of(view.strides, [](int64_t stride) { return stride < 0; })) return {};
  // A vector suits both layouts, and must get the same alignment as its transpose.
  const bool is_row = view.shape[row_axis] == 1 && view.shape[row_axis + 1] > 1;
  for (const bool transposed : {is_row, !is_row}) {
    const int dense = row_axis + (transposed ? 1 : 0);
    const int other = row_axis + (transposed ? 0 : 1);
    const int64_t length = view.shape[dense];
    const int64_t pitch =
        view.shape[other] > 1 ? view.strides[other] : DivideUp(length, kChunkBytes) * kChunkBytes;
    if ((length > 1 && view.strides[dense] != 1) || pitch < length || pitch > INT32_MAX) continue;
    uint64_t bits = pitch;
    for (int axis = 0; axis < row_axis; ++axis) bits |= view.strides[axis];
    bits = bits * SizeOf(view.dtype) | kChunkBytes;
    return Gemm::Layout{transposed, pitch, 0, static_cast<uint32_t>(bits & (0 - bits))};
  }
  return {};
}

// The view with only the first of the matrices that it repeats.
View DistinctMatrices(View view) {
  for (int axis = 0; axis < view.shape.rank - 2; ++axis) {
    if (view.strides[axis] == 0) view.shape.sizes[axis] = 1;
  }
  return view;
}

// The view itself if the library can use it as `dtype`, and else a temporary that it can use.
View Stage(const Job& job, const View& view, DType dtype) {
  const std::optional<Gemm::Layout> layout = LayoutOf(view);
  if (view.dtype != dtype || !layout) {
    return job.AddTemporary(dtype, DistinctMatrices(view).shape).BroadcastTo(view.shape);
  }
  if (IsAligned(job.Address(view), layout->alignment)) return view;
  const Extent extent = view.Bytes();
  View staged = job.AddTemporary(dtype, Shape::Of({(extent.end - extent.begin) / SizeOf(dtype)}));
  staged.shape = view.shape;
  staged.strides = view.strides;
  return staged;
}

View StageFactor(const Job& job, const View& view, DType dtype) {
  const View staged = Stage(job, view, dtype);
  if (staged.slot != view.slot) {
    job.RunStep(Copy{}, {DistinctMatrices(view)}, {DistinctMatrices(staged)});
  }
  return staged;
}

// The column that the addend repeats, if the library can add it as a bias.
std::optional<View> BiasOf(const Product& product) {
  View column = product.addend;
  if (column.dtype != product.out.dtype ||
      product.out.shape.Count() != product.rows() * product.columns() ||
      column.strides[column.shape.rank - 1] != 0) {
    return {};
  }
  column.shape.sizes[column.shape.rank - 1] = 1;
  return column;
}

// The longest leading axis is the library's batch, and the others take a call for each position.
// False if nothing was recorded.
bool AddCalls(const Job& job, const Product& product, Gemm gemm, const std::byte* bias) {
  const std::array views = {product.a, product.b, product.out};
  const Locator stack(product.out.shape, product.StackAxes(), views);
  int longest = 0;
  for (int i = 1; i < stack.rank(); ++i) {
    if (stack.axis(i).size > stack.axis(longest).size) longest = i;
  }
  const Axis batch = stack.axis(longest);
  Locator others;
  for (int i = 0; i < stack.rank(); ++i) {
    if (i != longest) others.Append(stack.axis(i));
  }
  // Many calls that each do little would take longer than the plain kernel.
  constexpr int64_t kMostSmallCalls = 16;
  constexpr double kSmallCall = 0x1p20;
  const double terms = static_cast<double>(batch.size * gemm.rows * gemm.columns) * gemm.depth;
  if (others.count() > kMostSmallCalls && terms < kSmallCall) return false;

  Gemm::Layout* const layouts[] = {&gemm.a, &gemm.b, &gemm.d};
  for (int k = 0; k < kMaxOperands; ++k) {
    *layouts[k] = *LayoutOf(views[k]);
    layouts[k]->batch_stride = batch.strides[k] / SizeOf(views[k].dtype);
  }
  // The calls are all alike, so that the library has an algorithm for all or for none.
  gemm.batches = Min(batch.size, Gemm::kMostBatches);
  while (batch.size % gemm.batches != 0) --gemm.batches;
  if (batch.size / gemm.batches > kMostSmallCalls && gemm.batches < kMostSmallCalls) return false;
  for (int64_t i = 0; i < others.count(); ++i) {
    for (int64_t first = 0; first < batch.size; first += gemm.batches) {
      const auto at = [&](int k) {
        return job.Address(views[k]) + others(i)[k] + first * batch.strides[k];
      };
      if (!AddGemm(job, gemm, {at(0), at(1), at(2), bias})) return false;
    }
  }
  return true;
}

// False if the addend is no bias, or if the library has no algorithm that adds one.
bool AddCallsWithBias(const Job& job, const Product& product, Gemm gemm) {
  const std::optional<View> column = BiasOf(product);
  if (!column) return false;
  const bool is_ready =
      column->strides == column->Dense().strides && IsAligned(job.Address(*column), kChunkBytes);
  gemm.has_bias = true;
  return AddCalls(job, product, gemm,
                  job.Address(is_ready ? *column : job.AddCopy(*column, column->dtype)));
}

void MultiplyByLibrary(const Job& job, const Product& given, DType compute_type) {
  Gemm gemm;
  gemm.factor_type = FactorTypeOf(compute_type, given.a.dtype, given.b.dtype);
  // A 16-bit result is rounded once, so an addend of another dtype needs the compute type.
  const bool adds = given.addend.Given();
  const bool is_narrow =
      given.out.dtype == gemm.factor_type && (!adds || given.addend.dtype == gemm.factor_type);
  gemm.result_type = is_narrow ? gemm.factor_type : compute_type;
  const View result = Stage(job, given.out, gemm.result_type);
  Product product = {result, StageFactor(job, given.a, gemm.factor_type),
                     StageFactor(job, given.b, gemm.factor_type), given.addend};
  if (LayoutOf(result)->transposed) product = product.Turned();
  gemm.rows = product.rows();
  gemm.columns = product.columns();
  gemm.depth = product.depth();

  const bool is_in_place = adds && job.Address(given.addend) == job.Address(result);
  if (!adds || is_in_place || !AddCallsWithBias(job, product, gemm)) {
    if (adds && !is_in_place) job.RunStep(Copy{}, {given.addend}, {result});
    if (adds) product.addend = product.out;
    gemm.accumulates = adds;
    if (!AddCalls(job, product, gemm, nullptr)) MultiplyPlainly(job, product, compute_type);
  }
  if (result.slot != given.out.slot) job.RunStep(Copy{}, {result}, {given.out});
}

}  // namespace

void Run(const Job& job, const Matmul& kind) {
  const std::vector<View>& in = job.step.inputs;
  const Product product = {job.step.outputs[0], in[0], in[1], in.size() > 2 ? in[2] : kAbsent};
  constexpr int64_t kLongestSide = INT32_MAX - kChunkBytes;
  if (kind.compute_type == DType::kInt64 || product.depth() == 0 ||
      std::max({product.rows(), product.columns(), product.depth()}) > kLongestSide) {
    return MultiplyPlainly(job, product, kind.compute_type);
  }
  // Converting the large factor would take several times as long as such a product.
  if (kind.compute_type == DType::kFloat && product.a.dtype != product.b.dtype &&
      kFloatTypes.Contains(product.a.dtype) && kFloatTypes.Contains(product.b.dtype)) {
    if (product.rows() <= kFewRows) return MultiplyFewRows(job, product);
    if (product.columns() <= kFewRows) return MultiplyFewRows(job, product.Turned());
  }
  MultiplyByLibrary(job, product, kind.compute_type);
}

}  // namespace foothill::cuda
