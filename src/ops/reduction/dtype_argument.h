#pragma once

#include "api/operator.h"

// For the operators whose argument `dtype` names the dtype of their result.
namespace foothill {

inline Status CheckOutType(DType dtype, const View& out) {
  if (dtype == out.dtype) return {};
  return Invalid("dtype is ", dtype, "; expected ", out.dtype, ", the dtype of out");
}

// The same, and gives self as a step must read it to see elements of `dtype`. The step's own
// conversion will do, unless it skips a rounding to 16 bits or to BOOL.
inline Status ConvertToOutType(PlanBuilder& plan, DType dtype, const View& self, const View& out,
                               View* input) {
  FOOTHILL_TRY(CheckOutType(dtype, out));
  *input = self;
  constexpr DTypeSet kNarrow = {DType::kFloat16, DType::kBFloat16, DType::kBool};
  return self.dtype != dtype && kNarrow.Contains(dtype) ? plan.AddCopy(self, dtype, input)
                                                        : Status();
}

}  // namespace foothill
