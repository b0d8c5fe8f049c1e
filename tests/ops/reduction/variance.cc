#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_std.h"
#include "aclnnop/aclnn_std_mean_correction.h"
#include "aclnnop/aclnn_var.h"
#include "aclnnop/aclnn_var_mean.h"
#include "harness/extremes.h"
#include "reduction/slices.h"

namespace foothill::test {
namespace {

struct SliceMoments {
  // Distances are taken from the first element, since a long double cannot hold a sum of doubles.
  explicit SliceMoments(const std::vector<Real>& slice) : count(slice.size()) {
    const Real origin = slice.empty() || !std::isfinite(slice[0]) ? 0 : slice[0];
    Real offset = 0;
    for (const Real value : slice) {
      offset += value - origin;
      size += std::fabs(value) / count;
    }
    offset /= count;
    for (const Real value : slice) squares += (value - origin - offset) * (value - origin - offset);
    mean = origin + offset;
  }

  Real count;
  Real mean = 0;
  Real size = 0;  // the mean magnitude
  Real squares = 0;
};

// `mean_name` is null if there is no such output.
void SpreadCall(Call& c, bool takes_root, const char* name, const char* mean_name = nullptr) {
  const aclDataType dtype = c.DType(kReals);
  // A formula that cancels would fail on the last two.
  const double far = dtype == ACL_DOUBLE ? 1e12 : dtype == ACL_FLOAT ? 1e6 : 100;
  auto& x = c.In("self", dtype, c.AnyShape(),
                 c.Pick({Uniform(-9, 9), Uniform(far, far + 3), Values({0.1})}));
  x.WithSpecials(OneOf({kInf, -kInf, kNan, -0.0})).RefusesDTypes({ACL_INT32, ACL_BOOL});
  if (dtype == ACL_DOUBLE) x.WithExtremes(ExtremeFactors());
  x.Along(c.Dims("dim", x.rank()));
  const Real correction = c.Value("correction", c.Pick({0, 1, 1, 2, -1, 5000})).value;
  const Shape shape = ReducedShape(x.shape, x.axes, c.Flag("keepDim"));
  auto& spread = c.Out(name, dtype, shape).RefusesDTypes({ACL_INT64});
  Argument* const mean = mean_name != nullptr ? &c.Out(mean_name, dtype, shape) : nullptr;
  if (!c.Run()) return;
  for (int64_t i = 0; i < spread.count(); ++i) {
    const SliceMoments m(SliceOf(x, i));
    const Real freedom = m.count == 0 ? 0 : std::max<Real>(m.count - correction, 0);
    const Real variance = m.squares / freedom;
    const Real right = takes_root ? std::sqrt(variance) : variance;
    // The error of the mean adds its square to each term, unless all elements are equal.
    const Real drift = (dtype == ACL_DOUBLE ? 0x1p-52 : 0x1p-48) * m.size;
    const Real relative = m.squares > 0 ? 0x1p-47 + m.count * drift * drift / m.squares : 0;
    spread.ExpectUlps(i, right, 0.51,
                      std::isfinite(right) ? static_cast<double>(relative * right) : 0);
    if (mean != nullptr) mean->ExpectUlps(i, m.mean, 0.51, static_cast<double>(0x1p-47 * m.size));
  }
}

OP_TEST(aclnnVarCorrection) { SpreadCall(c, false, "out"); }
OP_TEST(aclnnStd) { SpreadCall(c, true, "out"); }
OP_TEST(aclnnVarMean) { SpreadCall(c, false, "var", "mean"); }
OP_TEST(aclnnStdMeanCorrection) { SpreadCall(c, true, "stdOut", "meanOut"); }

}  // namespace
}  // namespace foothill::test
