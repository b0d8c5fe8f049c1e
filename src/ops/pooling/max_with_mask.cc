// Max pooling that keeps the positions of its maxima in a mask of bytes, for its gradient.
//
// The mask has a row for each tap, with two bytes or more for each window. Its first two rows hold
// the positions within the plane, as INT32, and the rest is 0. A window of one tap needs no
// position. Positions pass through a temporary, because the bytes may have any strides and address.

#include "aclnnop/aclnn_max_pool2d_with_indices.h"
#include "aclnnop/aclnn_max_pool2d_with_indices_backward.h"
#include "api/operator.h"
#include "ops/pooling/maxima.h"
#include "ops/pooling/sides.h"

namespace foothill {
namespace {

constexpr DTypeSet kMaskTypes = {DType::kInt8};

struct MaskedWindows {
  Status Read(const View& self, const MaximaArrays& arrays, bool ceil_mode, const View& mask) {
    FOOTHILL_TRY(ReadMaximaWindows(arrays, ceil_mode, self, &pool, &pooled));
    down = pooled.rank - 2;
    taps = pool.Along(0).taps * pool.Along(1).taps;
    windows = pooled[down] * pooled[down + 1];
    Shape shape = pooled;
    shape.sizes[down] = taps;
    shape.sizes[down + 1] = 32 * ((windows + 15) / 16 + 1);
    return CheckShape(mask, shape, "the shape of the mask");
  }

  // The elements that windows of one tap lie on.
  View Sampled(const View& planes) const {
    return planes.Slice(down, 0, pooled[down], pool.Along(0).stride)
        .Slice(down + 1, 0, pooled[down + 1], pool.Along(1).stride);
  }

  // Gives two views of one temporary: the mask's first two rows, and the positions in them.
  Status AddRows(PlanBuilder& plan, const View& mask, View* rows, View* positions) const {
    FOOTHILL_TRY(plan.AddTemporary(mask.name, mask.dtype, mask.Narrow(down, 0, 2).shape, rows));
    View words = rows->At(down, 0);
    words.dtype = DType::kInt32;
    words.offset /= SizeOf(words.dtype);
    words.shape.sizes[down] = mask.shape[down + 1] / 2;
    *positions = *words.Dense().Narrow(down, 0, windows).Reshape(pooled);
    return {};
  }

  Pool pool;
  Shape pooled;
  int down = 0;
  int64_t taps = 0;
  int64_t windows = 0;
};

}  // namespace

FOOTHILL_CPU_OPERATOR(aclnnMaxPool2dWithMask, In(self, kArithmeticTypes, kChannelsFirst),
                      Ints(kernelSize), Ints(stride), Ints(padding), Ints(dilation), Bool(ceilMode),
                      Out(out, kArithmeticTypes, kChannelsFirst), Out(indices, kMaskTypes)) {
  MaskedWindows w;
  FOOTHILL_TRY(w.Read(self, {kernelSize, stride, padding, dilation}, ceilMode, indices));
  FOOTHILL_TRY(CheckPooled(out, w.pooled));
  FOOTHILL_TRY(CheckSameDType(out, self));
  if (out.Empty()) return {};
  if (w.taps == 1) {
    plan.Add(Copy{}, {w.Sampled(self)}, {out});
    plan.Add(Fill{}, {}, {indices});
    return {};
  }
  View rows, positions;
  FOOTHILL_TRY(w.AddRows(plan, indices, &rows, &positions));
  plan.Add(Fill{}, {}, {rows});
  FOOTHILL_TRY(AddMaxima(plan, w.pool, self, out, positions));
  plan.Add(Copy{}, {rows}, {indices.Narrow(w.down, 0, 2)});
  if (w.taps > 2) plan.Add(Fill{}, {}, {indices.Narrow(w.down, 2, w.taps - 2)});
  return {};
}

FOOTHILL_CPU_OPERATOR(aclnnMaxPool2dWithMaskBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                      In(self, kRealTypes, kChannelsFirst), In(indices, kMaskTypes),
                      Ints(kernelSize), Ints(stride), Ints(padding), Ints(dilation), Bool(ceilMode),
                      Out(gradInput, kRealTypes, kChannelsFirst)) {
  MaskedWindows w;
  FOOTHILL_TRY(w.Read(self, {kernelSize, stride, padding, dilation}, ceilMode, indices));
  FOOTHILL_TRY(CheckPooled(gradOutput, w.pooled));
  FOOTHILL_TRY(CheckSameShape(gradInput, self));
  if (gradInput.Empty()) return {};
  if (w.taps == 1) {
    plan.Add(Fill{}, {}, {gradInput});
    plan.Add(Copy{}, {gradOutput}, {w.Sampled(gradInput)});
    return {};
  }
  View rows, positions;
  FOOTHILL_TRY(w.AddRows(plan, indices, &rows, &positions));
  plan.Add(Copy{}, {indices.Narrow(w.down, 0, 2)}, {rows});
  return AddMaximaGradient(plan, gradOutput, positions, 2, gradInput);
}

}  // namespace foothill
