#include "aclnnop/aclnn_upsample_nearest_2d.h"
#include "api/operator.h"
#include "ops/movement/checks.h"

namespace foothill::movement {

FOOTHILL_CPU_OPERATOR(aclnnUpsampleNearest2d, In(self, kAnyType, kChannelsFirst), Ints(outputSize),
                      Out(out, kAnyType, kChannelsFirst)) {
  FOOTHILL_TRY(CheckValues(outputSize, 2, 1));
  FOOTHILL_TRY(CheckRank(self, 4, 4));
  if (self.shape[2] == 0 || self.shape[3] == 0) {
    return Invalid("self has shape ", self.shape, "; expected a height and a width of at least 1");
  }
  FOOTHILL_TRY(CheckResult(out, self,
                           Shape::Of({self.shape[0], self.shape[1], outputSize[0], outputSize[1]}),
                           "the shape of self with outputSize last"));
  plan.Add(Resample{}, {self}, {out});
  return {};
}

}  // namespace foothill::movement
