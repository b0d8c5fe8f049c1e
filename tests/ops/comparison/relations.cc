#include <functional>

#include "aclnnop/aclnn_eq_scalar.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "aclnnop/aclnn_ge_scalar.h"
#include "aclnnop/aclnn_ge_tensor.h"
#include "aclnnop/aclnn_gt_scalar.h"
#include "aclnnop/aclnn_gt_tensor.h"
#include "aclnnop/aclnn_le_scalar.h"
#include "aclnnop/aclnn_le_tensor.h"
#include "aclnnop/aclnn_lt_scalar.h"
#include "aclnnop/aclnn_lt_tensor.h"
#include "aclnnop/aclnn_ne_scalar.h"
#include "aclnnop/aclnn_ne_tensor.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

using Relation = std::function<bool(Real, Real)>;

void Compare(Call& c, int form, const Relation& holds) {
  Pair x(c, form, kWithBool, kWithBool);
  const bool needs_order = holds(0, 1) != holds(1, 0);
  if (!needs_order) {
    MayBeComplex(x.self);
    MayBeComplex(x.other);
  }
  // An operand of a higher kind is no obstacle to working in place.
  if (form == kInPlace && c.Chance(0.2)) {
    x.other.dtype = ACL_FLOAT;
    x.result = ResultOf(x.self, x.other);
  }
  if (c.Chance(0.6)) x.self.data = x.other.data = OneOf({0, 1, 2, 0.1, -3, 2049, 2048});
  Argument& out = x.self.IsWritten()
                      ? x.self
                      : c.Out("out", c.Pick({ACL_BOOL, x.self.dtype, c.Pick(kWithBool)}), x.shape);
  if (!c.Run()) return;
  x.ForEach(x.result, [&](int64_t i, Real a, Real b) { out.Expect(i, Real(holds(a, b))); });
}

// The ends of a dtype's range and the numbers around zero, with their neighbours.
std::vector<double> LimitsOf(aclDataType dtype) {
  if (dtype == ACL_BOOL) return {0, 1};
  if (dtype == ACL_UINT8) return {0, 1, 127, 128, 254, 255};
  if (IsInteger(dtype)) {
    const double end = std::ldexp(1, 8 * SizeOf(dtype) - 1);
    const double step = dtype == ACL_INT64 ? 1024 : 1;
    return {-end, step - end, -1, 0, 1, end - 2 * step, end - step};
  }
  const DTypeInfo& info = Info(dtype);
  const double unit = std::ldexp(1, 1 - info.digits);
  const double largest = std::ldexp(2 - unit, info.max_exponent);
  const double least = std::ldexp(unit, 1 - info.max_exponent);
  return {-kInf, -largest, -least, -0.0, 0, least, 1 - unit / 2, 1, 1 + unit, largest, kInf, kNan};
}

// Each of those meets each as a scalar, and integers also meet scalars beyond their range.
void CompareAtTheLimits(Call& c, const Relation& holds) {
  constexpr int kScalars = 12;
  c.Rounds(std::ssize(kWithBool) * kScalars);
  const aclDataType dtype = kWithBool[c.round() / kScalars];
  const std::vector<double> limits = LimitsOf(dtype);
  std::vector<Real> scalars(limits.begin(), limits.end());
  scalars.insert(scalars.end(), {-0x1p63L, 0x1p63L - 1, 0x1p32L, -1, 256});
  const Argument& self = c.In("self", dtype, {std::ssize(limits)}, Values(limits)).AsDrawn();
  const Real other = c.Scalar("other", scalars[c.round() % kScalars % scalars.size()],
                              IsInteger(dtype) ? ACL_INT64 : ACL_DOUBLE)
                         .value;
  Argument& out = c.Out("out", ACL_BOOL, self.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) out.Expect(i, Real(holds(self[i], other)));
}

OP_TEST(aclnnEqScalar) { Compare(c, kScalar, std::equal_to<>()); }
OP_TEST(aclnnEqTensor) { Compare(c, kPlain, std::equal_to<>()); }
OP_TEST(aclnnInplaceEqScalar) { Compare(c, kInPlace | kScalar, std::equal_to<>()); }
OP_TEST(aclnnInplaceEqTensor) { Compare(c, kInPlace, std::equal_to<>()); }
OP_EXAMPLE(aclnnEqScalar, AtTheLimits) { CompareAtTheLimits(c, std::equal_to<>()); }

OP_TEST(aclnnNeScalar) { Compare(c, kScalar, std::not_equal_to<>()); }
OP_TEST(aclnnNeTensor) { Compare(c, kPlain, std::not_equal_to<>()); }
OP_TEST(aclnnInplaceNeScalar) { Compare(c, kInPlace | kScalar, std::not_equal_to<>()); }
OP_TEST(aclnnInplaceNeTensor) { Compare(c, kInPlace, std::not_equal_to<>()); }
OP_EXAMPLE(aclnnNeScalar, AtTheLimits) { CompareAtTheLimits(c, std::not_equal_to<>()); }

OP_TEST(aclnnLtScalar) { Compare(c, kScalar, std::less<>()); }
OP_TEST(aclnnLtTensor) { Compare(c, kPlain, std::less<>()); }
OP_TEST(aclnnInplaceLtScalar) { Compare(c, kInPlace | kScalar, std::less<>()); }
OP_TEST(aclnnInplaceLtTensor) { Compare(c, kInPlace, std::less<>()); }
OP_EXAMPLE(aclnnLtScalar, AtTheLimits) { CompareAtTheLimits(c, std::less<>()); }

OP_TEST(aclnnLeScalar) { Compare(c, kScalar, std::less_equal<>()); }
OP_TEST(aclnnLeTensor) { Compare(c, kPlain, std::less_equal<>()); }
OP_TEST(aclnnInplaceLeScalar) { Compare(c, kInPlace | kScalar, std::less_equal<>()); }
OP_TEST(aclnnInplaceLeTensor) { Compare(c, kInPlace, std::less_equal<>()); }
OP_TEST(aclnnLessScalar) { Compare(c, kScalar, std::less_equal<>()); }
OP_EXAMPLE(aclnnLeScalar, AtTheLimits) { CompareAtTheLimits(c, std::less_equal<>()); }

OP_TEST(aclnnGtScalar) { Compare(c, kScalar, std::greater<>()); }
OP_TEST(aclnnGtTensor) { Compare(c, kPlain, std::greater<>()); }
OP_TEST(aclnnInplaceGtScalar) { Compare(c, kInPlace | kScalar, std::greater<>()); }
OP_TEST(aclnnInplaceGtTensor) { Compare(c, kInPlace, std::greater<>()); }
OP_EXAMPLE(aclnnGtScalar, AtTheLimits) { CompareAtTheLimits(c, std::greater<>()); }

OP_TEST(aclnnGeScalar) { Compare(c, kScalar, std::greater_equal<>()); }
OP_TEST(aclnnGeTensor) { Compare(c, kPlain, std::greater_equal<>()); }
OP_TEST(aclnnInplaceGeScalar) { Compare(c, kInPlace | kScalar, std::greater_equal<>()); }
OP_TEST(aclnnInplaceGeTensor) { Compare(c, kInPlace, std::greater_equal<>()); }
OP_EXAMPLE(aclnnGeScalar, AtTheLimits) { CompareAtTheLimits(c, std::greater_equal<>()); }

OP_EXAMPLE(aclnnGtScalar, RoundsARealScalarAndKeepsAWholeOne) {
  struct Row {
    aclDataType dtype;
    double element;
    aclDataType scalar_dtype;
    double scalar;
    bool exceeds;
  };
  const Row rows[] = {{ACL_FLOAT16, 0.3, ACL_DOUBLE, 0.3, false},
                      {ACL_BF16, 0.1, ACL_DOUBLE, 0.1, false},
                      {ACL_FLOAT16, kInf, ACL_FLOAT, 65520, false},
                      {ACL_FLOAT16, kInf, ACL_FLOAT, 65519, true},
                      {ACL_FLOAT16, 0x1p-24, ACL_FLOAT, 0x1.8p-25, false},
                      {ACL_UINT8, 3, ACL_INT64, -1, true},
                      {ACL_INT32, 3, ACL_INT64, 0x1p32, false}};
  c.Rounds(std::size(rows));
  const Row& row = rows[c.round()];
  c.In("self", row.dtype, {1}, Values({row.element}));
  c.Scalar("other", row.scalar, row.scalar_dtype);
  Argument& out = c.Out("out", ACL_BOOL, {1});
  if (c.Run()) out.Expect(0, Real(row.exceeds));
}

}  // namespace
}  // namespace foothill::test
