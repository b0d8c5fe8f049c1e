#include "aclnnop/aclnn_foreach_copy.h"
#include "aclnnop/aclnn_foreach_zero_inplace.h"
#include "ops/foreach/entries.h"
#include "plan/complex.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnForeachCopy, InList(src, kNumberTypes | kComplexTypes),
                  OutList(dst, kNumberTypes | kComplexTypes)) {
  return ForEachEntry(plan, {{"src", src}, {"dst", dst}}, [&](size_t i) {
    FOOTHILL_TRY(CheckBroadcastsTo(src[i], dst[i]));
    return AddConversion(plan, src[i].BroadcastTo(dst[i].shape), dst[i]);
  });
}

FOOTHILL_OPERATOR(aclnnForeachZeroInplace, OutList(x, kNumberTypes | kComplexTypes)) {
  return ForEachEntry(plan, {{"x", x}}, [&](size_t i) {
    plan.Add(Fill{Scalar::Integer(0)}, {}, {x[i]});
    return Status();
  });
}

}  // namespace foothill
