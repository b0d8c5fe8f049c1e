#include "ops/movement/opaque.h"

#include "plan/checks.h"

namespace foothill::movement {

Status CheckOpaqueMatch(const View& a, const View& b) {
  const View& opaque = kOpaqueTypes.Contains(a.dtype) ? a : b;
  const View& other = &opaque == &a ? b : a;
  if (a.dtype == b.dtype || !kOpaqueTypes.Contains(opaque.dtype)) return {};
  return Invalid(opaque.name, " has dtype ", opaque.dtype, ", but ", other.name, " has dtype ",
                 other.dtype, "; expected the same, since ", opaque.dtype, " is not converted");
}

View Transparent(View view) {
  if (!kOpaqueTypes.Contains(view.dtype)) return view;
  for (const DType integer : {DType::kInt8, DType::kInt16, DType::kInt32, DType::kInt64}) {
    if (SizeOf(integer) == SizeOf(view.dtype)) view.dtype = integer;
  }
  return view;
}

}  // namespace foothill::movement
