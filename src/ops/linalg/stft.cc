#include <cmath>

#include "aclnnop/acl_stft.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"
#include "plan/complex.h"

namespace foothill {
namespace {

// The window in the middle of `length` zeros, times `scale`.
Status AddPaddedWindow(PlanBuilder& plan, const View& window, int64_t width, int64_t length,
                       double scale, DType dtype, View* padded) {
  FOOTHILL_TRY(plan.AddTemporary("window", dtype, Shape::Of({length}), padded));
  plan.Add(Fill{}, {}, {*padded});
  const View middle = padded->Narrow(0, (length - width) / 2, width);
  if (!window.Given()) {
    plan.Add(Fill{Scalar::Real(scale)}, {}, {RealPart(middle)});
    return {};
  }
  const auto add_part = [&](const View& from, const View& to) {
    Program p(to.dtype);
    return plan.Map(p, p.Load(from) * scale, to);
  };
  FOOTHILL_TRY(add_part(RealPart(window), RealPart(middle)));
  return IsComplex(window) ? add_part(ImaginaryPart(window), ImaginaryPart(middle)) : Status();
}

}  // namespace

FOOTHILL_CPU_OPERATOR(aclStft, In(self, kInexactTypes), In(window, kInexactTypes, kOptional),
                      Out(out, kInexactTypes), Int(nFft, 1, Fourier::kLongest),
                      Int(hopLength, 1, INT64_MAX), Int(winLength, 1, Fourier::kLongest),
                      Bool(normalized), Bool(onesided), Bool(returnComplex)) {
  FOOTHILL_TRY(CheckRank(self, 1, 2));
  const bool has_batch = self.shape.rank == 2;
  View signals = has_batch ? self : self.Unsqueeze(0);
  const int64_t length = signals.shape[1];
  if (nFft > length) {
    return Invalid("nFft is ", nFft, "; expected at most ", length, ", the length of self");
  }
  if (winLength > nFft) {
    return Invalid("winLength is ", winLength, "; expected at most nFft, which is ", nFft);
  }
  if (window.Given()) FOOTHILL_TRY(CheckShape(window, Shape::Of({winLength}), "as winLength says"));
  const bool is_complex = IsComplex(self) || (window.Given() && IsComplex(window));
  if (is_complex && onesided) {
    return Invalid("onesided is true; expected false, since self or window is complex");
  }
  const DTypeSet results = returnComplex ? kComplexTypes : DTypeSet{DType::kFloat, DType::kDouble};
  if (!results.Contains(out.dtype)) {
    return Invalid("out has dtype ", out.dtype, "; expected one of ", results,
                   ", since returnComplex is ", returnComplex ? "true" : "false");
  }
  const int64_t count = 1 + (length - nFft) / hopLength;
  Shape shape = Shape::Of({signals.shape[0], onesided ? nFft / 2 + 1 : nFft, count, 2});
  if (returnComplex) shape = shape.Without(3);
  FOOTHILL_TRY(CheckShape(out, has_batch ? shape : shape.Without(0), "the bins of each frame"));
  if (out.Empty()) return {};

  const DType part_type = PartTypeOf(out.dtype);
  const DType dtype = is_complex ? ComplexTypeOf(part_type) : part_type;
  View weights;
  FOOTHILL_TRY(AddPaddedWindow(plan, window, winLength, nFft, normalized ? 1 / std::sqrt(nFft) : 1,
                               dtype, &weights));
  FOOTHILL_TRY(ConvertIfNeeded(plan, dtype, &signals));
  View frames = signals.Narrow(1, 0, nFft).Unsqueeze(1);
  frames.shape.sizes[1] = count;
  if (count > 1) frames.strides[1] = hopLength * signals.strides[1];
  if (!frames.shape.CountFits()) {
    return Invalid("self has frames of shape ", frames.shape,
                   "; expected fewer than 2^63 elements");
  }
  const View pairs = returnComplex ? PairsOf(out) : out;
  plan.Add(Fourier{}, {frames, weights},
           {(has_batch ? pairs : pairs.Unsqueeze(0)).Transpose(1, 2)});
  return {};
}

}  // namespace foothill
