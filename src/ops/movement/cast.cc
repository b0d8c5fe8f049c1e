// The operators that convert a tensor. They alone take COMPLEX32, as two FLOAT16 parts.

#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_copy.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/movement/opaque.h"
#include "plan/complex.h"

namespace foothill::movement {
namespace {

constexpr auto kComplex32 = static_cast<DType>(ACL_COMPLEX32);
constexpr DTypeSet kCastTypes = kAnyType | DTypeSet{kComplex32};

bool HasTwoParts(const View& view) { return view.dtype == kComplex32 || IsComplex(view); }

View PartOf(View view, bool imaginary) {
  if (view.dtype != kComplex32) return imaginary ? ImaginaryPart(view) : RealPart(view);
  view.dtype = DType::kFloat16;
  view.offset = 2 * view.offset + static_cast<int64_t>(imaginary);
  for (int64_t& stride : view.strides) stride *= 2;
  return view;
}

Status AddCast(PlanBuilder& plan, const View& from, const View& to) {
  if (from.dtype != kComplex32 && to.dtype != kComplex32) return AddConversion(plan, from, to);
  const View real = PartOf(from, false);
  const View imaginary = PartOf(from, true);
  if (to.dtype == DType::kBool) {
    Program p(DType::kFloat16);
    return plan.Map(p, (p.Load(real) != 0) | (p.Load(imaginary) != 0), to);
  }
  plan.Add(Copy{}, {real}, {PartOf(to, false)});
  if (!HasTwoParts(to)) return {};
  if (HasTwoParts(from)) {
    plan.Add(Copy{}, {imaginary}, {PartOf(to, true)});
  } else {
    plan.Add(Fill{}, {}, {PartOf(to, true)});
  }
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnCast, In(self, kCastTypes), Type(dtype), Out(out, kCastTypes)) {
  if (dtype != out.dtype) {
    return Invalid("dtype is ", dtype, "; expected ", out.dtype, ", the dtype of out");
  }
  FOOTHILL_TRY(CheckSameShape(out, self));
  return AddCast(plan, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceCopy, InOut(selfRef, kCastTypes | kOpaqueTypes),
                  In(src, kCastTypes | kOpaqueTypes)) {
  FOOTHILL_TRY(CheckOpaqueMatch(selfRef, src));
  FOOTHILL_TRY(CheckBroadcastsTo(src, selfRef));
  return AddCast(plan, Transparent(src).BroadcastTo(selfRef.shape), Transparent(selfRef));
}

}  // namespace foothill::movement
