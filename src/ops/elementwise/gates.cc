#include <utility>

#include "aclnnop/aclnn_geglu.h"
#include "aclnnop/aclnn_gelu_v2.h"
#include "aclnnop/aclnn_swi_glu.h"
#include "ops/elementwise/elementwise.h"

namespace foothill::elementwise {
namespace {

Status AddGelu(Plan& plan, int64_t approximate, const View& input, const View& out) {
  if (approximate != 0 && approximate != 1) {
    return Invalid("approximate is ", approximate, "; expected 0 (erf) or 1 (tanh)");
  }
  return AddMap(plan, approximate == 0 ? Map::Functor(math::Gelu()) : math::TanhGelu(), input.dtype,
                input, nullptr, out);
}

// Splits `whole` along `dim` into halves, which must have the shape of `out`.
Status Halve(const View& whole, int64_t dim, const View& out, View* first, View* second) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, whole, &axis));
  if (whole.shape.rank == 0 || whole.shape[axis] % 2 != 0) {
    return Invalid(whole.name, " has shape ", whole.shape, "; expected an even length along dim ",
                   dim);
  }
  const int64_t half = whole.shape[axis] / 2;
  *first = whole.Narrow(axis, 0, half);
  *second = whole.Narrow(axis, half, half);
  return CheckShape(out, first->shape, "the shape of half the input");
}

}  // namespace
}  // namespace foothill::elementwise

using namespace foothill;
using namespace foothill::elementwise;

aclnnStatus aclnnGeluV2GetWorkspaceSize(const aclTensor* x, int64_t approximate, aclTensor* y,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnGeluV2", {In("x", x, kRealTypes), Out("y", y, kRealTypes)}, workspaceSize,
                  executor, [&](Plan& plan, const View& input, const View& result) {
                    return AddGelu(plan, approximate, input, result);
                  });
}
FOOTHILL_OPERATOR(aclnnGeluV2, kRealTypes)

aclnnStatus aclnnSwiGluGetWorkspaceSize(const aclTensor* x, int64_t dim, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnSwiGlu", {In("x", x, kRealTypes), Out("out", out, kRealTypes)},
                  workspaceSize, executor, [&](Plan& plan, const View& whole, const View& result) {
                    View gate;
                    View value;
                    FOOTHILL_TRY(Halve(whole, dim, result, &gate, &value));
                    return AddMap(plan, math::SwiGlu(), whole.dtype, gate, &value, result);
                  });
}
FOOTHILL_OPERATOR(aclnnSwiGlu, kRealTypes)

aclnnStatus aclnnGeGluV3GetWorkspaceSize(const aclTensor* self, int64_t dim, int64_t approximate,
                                         bool activateLeft, aclTensor* out, aclTensor* outGelu,
                                         uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnGeGluV3",
                  {In("self", self, kRealTypes), Out("out", out, kRealTypes),
                   Out("outGelu", outGelu, kRealTypes)},
                  workspaceSize, executor,
                  [&](Plan& plan, const View& whole, const View& result, const View& activated) {
                    View gate;
                    View value;
                    FOOTHILL_TRY(Halve(whole, dim, result, &gate, &value));
                    FOOTHILL_TRY(CheckSameShape(activated, result));
                    if (!activateLeft) std::swap(gate, value);
                    FOOTHILL_TRY(AddGelu(plan, approximate, gate, activated));
                    // Not from outGelu, which may underflow where the product does not.
                    const auto product =
                        approximate == 0 ? Map::Functor(math::GeGlu()) : math::TanhGeGlu();
                    return AddMap(plan, product, whole.dtype, gate, &value, result);
                  });
}
FOOTHILL_OPERATOR(aclnnGeGluV3, kRealTypes)
