#include "aclnnop/aclnn_masked_select.h"
#include "api/operator.h"

namespace foothill {

FOOTHILL_CPU_OPERATOR(aclnnMaskedSelect, In(self, kNumberTypes | kComplexTypes),
                      In(mask, DTypeSet{DType::kBool}), Out(out, kNumberTypes | kComplexTypes)) {
  FOOTHILL_TRY(CheckSameDType(out, self));
  Shape shape;
  FOOTHILL_TRY(BroadcastShape(std::array{self, mask}, &shape));
  if (out.shape.rank != 1 || out.shape[0] < shape.Count()) {
    return Invalid("out has shape ", out.shape, "; expected one axis with room for the ",
                   shape.Count(), " elements of self and mask");
  }
  plan.ResizeToCount(out, 0);
  if (shape.Count() > 0)
    plan.Add(Compact{}, {self.BroadcastTo(shape), mask.BroadcastTo(shape)}, {out});
  return {};
}

}  // namespace foothill
