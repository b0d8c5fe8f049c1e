#include <memory>

#include "aclnnop/aclnn_trans_matmul_weight.h"
#include "api/descriptors.h"
#include "api/entry.h"
#include "plan/checks.h"
#include "plan/promotion.h"

using namespace foothill;

aclnnStatus aclnnCalculateMatmulWeightSizeV2(const aclIntArray* shape, aclDataType dataType,
                                             uint64_t* size) {
  return Enter(__func__, [&] {
    std::shared_ptr<IntArrayDescriptor> array;
    FOOTHILL_TRY(FindArgument("shape", shape, &array));
    const std::vector<int64_t>& sizes = array->values;
    FOOTHILL_TRY(CheckNotNull("size", size, ACLNN_ERR_PARAM_NULLPTR));
    const auto dtype = static_cast<DType>(dataType);
    if (!kArithmeticTypes.Contains(dtype)) {
      return Invalid("dataType is ", dtype, "; expected one of ", kArithmeticTypes);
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
