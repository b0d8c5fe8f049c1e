// Max pooling that keeps the positions of its maxima in a mask of bytes, for its gradient.
//
// The mask has a row for each tap, with two bytes or more for each window. Its first two rows hold
// the positions within the plane, as INT32, and the rest is 0. A window of one tap needs no
// position. Positions pass through a temporary, because the bytes may have any strides and address.

#include <algorithm>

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

  // Copies the bytes of dense positions into the mask's first two rows, or out of them.
  void AddCopies(PlanBuilder& plan, const View& positions, const View& mask, bool into_mask) const {
    View bytes = positions.At(down, 0);
    bytes.dtype = mask.dtype;
    bytes.offset *= SizeOf(positions.dtype);
    bytes.shape.sizes[down] = windows * SizeOf(positions.dtype);
    bytes = bytes.Dense();
    const int64_t width = mask.shape[down + 1];
    for (int64_t first = 0; first < bytes.shape[down]; first += width) {
      const int64_t count = std::min(width, bytes.shape[down] - first);
      const View own = bytes.Narrow(down, first, count);
      const View row = mask.At(down, first / width).Narrow(down, 0, count);
      plan.Add(Copy{}, {into_mask ? own : row}, {into_mask ? row : own});
    }
  }

  Pool pool;
  Shape pooled;
  int down = 0;
  int64_t taps = 0;
  int64_t windows = 0;
};

}  // namespace

FOOTHILL_OPERATOR(aclnnMaxPool2dWithMask, In(self, kArithmeticTypes, kChannelsFirst),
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
  View positions;
  FOOTHILL_TRY(plan.AddTemporary(indices.name, DType::kInt32, w.pooled, &positions));
  FOOTHILL_TRY(AddMaxima(plan, w.pool, self, out, positions));
  plan.Add(Fill{}, {}, {indices});
  w.AddCopies(plan, positions, indices, true);
  return {};
}

FOOTHILL_OPERATOR(aclnnMaxPool2dWithMaskBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(self, kRealTypes, kChannelsFirst), In(indices, kMaskTypes), Ints(kernelSize),
                  Ints(stride), Ints(padding), Ints(dilation), Bool(ceilMode),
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
  View positions;
  FOOTHILL_TRY(plan.AddTemporary(indices.name, DType::kInt32, w.pooled, &positions));
  w.AddCopies(plan, positions, indices, false);
  return AddMaximaGradient(plan, gradOutput, positions, 2, gradInput);
}

}  // namespace foothill
