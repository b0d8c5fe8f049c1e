#include <vector>

#include "aclnnop/aclnn_trans_matmul_weight.h"
#include "api/arguments.h"
#include "api/catalog.h"
#include "api/entry.h"
#include "ops/matmul/factors.h"
#include "plan/checks.h"

using namespace foothill;

aclnnStatus aclnnCalculateMatmulWeightSizeV2(const aclIntArray* shape, aclDataType dataType,
                                             uint64_t* size) {
  return Enter(__func__, [&] {
    std::vector<int64_t> sizes;
    FOOTHILL_TRY(ReadIntegers("shape", shape, &sizes));
    FOOTHILL_TRY(CheckNotNull("size", size, ACLNN_ERR_PARAM_NULLPTR));
    const auto dtype = static_cast<DType>(dataType);
    if (!kFactorTypes.Contains(dtype)) {
      return Invalid("dataType is ", dtype, "; expected one of ", kFactorTypes);
    }
    if (sizes.size() < 2 || sizes.size() > kMaxRank) {
      return Invalid("shape has ", sizes.size(), " values; expected 2 to ", kMaxRank);
    }
    int64_t count = 1;
    for (const int64_t length : sizes) {
      if (length < 0 || __builtin_mul_overflow(count, length, &count)) {
        return Invalid("shape holds ", length,
                       "; expected no negative size, and fewer than 2^63 elements");
      }
    }
    *size = count;
    return Status();
  });
}

aclnnStatus aclnnTransMatmulWeightGetWorkspaceSize(aclTensor* weight, uint64_t* workspaceSize,
                                                   aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnTransMatmulWeight",
      {InOut("weight", weight, kFactorTypes).Adapted(AcceptUntiledNz).With(Usage::kConvert)},
      workspaceSize, executor,
      [](Plan&, const View& view) { return CheckRankIn(view, 2, kMaxRank); });
}
FOOTHILL_OPERATOR(aclnnTransMatmulWeight, kFactorTypes)
