#include "aclnnop/aclnn_upsample_nearest_2d.h"
#include "api/catalog.h"
#include "ops/movement/checks.h"

namespace foothill::movement {
namespace {

Status PlanUpsample(Plan& plan, const View& self, const aclIntArray* array, const View& out) {
  std::vector<int64_t> size;
  FOOTHILL_TRY(ReadExactly("outputSize", array, 2, 1, &size));
  FOOTHILL_TRY(CheckRank(self, 4, 4));
  if (self.shape[2] == 0 || self.shape[3] == 0) {
    return Invalid("self has shape ", self.shape, "; expected a height and a width of at least 1");
  }
  FOOTHILL_TRY(CheckResult(out, self, Shape::Of({self.shape[0], self.shape[1], size[0], size[1]}),
                           "the shape of self with outputSize last"));
  plan.Add(Resample{}, {self}, {out});
  return {};
}

}  // namespace
}  // namespace foothill::movement

using namespace foothill;
using namespace foothill::movement;

aclnnStatus aclnnUpsampleNearest2dGetWorkspaceSize(const aclTensor* self,
                                                   const aclIntArray* outputSize, aclTensor* out,
                                                   uint64_t* workspaceSize,
                                                   aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnUpsampleNearest2d",
      {In("self", self, kAnyType).ChannelsFirst(), Out("out", out, kAnyType).ChannelsFirst()},
      workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
        return PlanUpsample(plan, x, outputSize, y);
      });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnUpsampleNearest2d, kAnyType)
