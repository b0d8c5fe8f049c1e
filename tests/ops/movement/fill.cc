// The fills whose value is a tensor, or whose places are a diagonal.

#include <algorithm>

#include "aclnnop/aclnn_eye.h"
#include "aclnnop/aclnn_fill_diagonal.h"
#include "aclnnop/aclnn_fill_tensor.h"
#include "aclnnop/aclnn_masked_fill_tensor.h"
#include "harness/complex.h"
#include "movement/reference.h"

namespace foothill::test {
namespace {

void FillFromTensor(Call& c, bool has_mask) {
  const aclDataType dtype = c.DType(AllDTypes());
  const Distribution data = dtype == ACL_BOOL ? OneOf({0, 1}) : InBothParts(NearTies());
  auto& self = c.InOut("selfRef", dtype, c.AnyShape(), data);
  const Argument* mask = nullptr;
  if (has_mask) {
    const Shape shape = c.Chance(0.5) ? self.shape : c.BroadcastSource(self.shape);
    mask = &c.In("mask", ACL_BOOL, shape, OneOf({0, 1}))
                .RefusesAllBut({ACL_BOOL})
                .RefusesShapes({{999999}});
  }
  const aclDataType from = c.Chance(0.5) ? dtype : c.Rng::Pick(kNumbers);
  auto& value = c.In(has_mask ? "value" : "other", from, Shape(c.Below(2), 1),
                     from == dtype ? data : NearTies())
                    .RefusesShapes({{2}, {0}});
  if (!c.Run()) return;
  const Complex given = ComplexValues(value, value.shape)[0];
  const Complex filler = {Converted(given.real(), PartOf(from), PartOf(dtype)), given.imag()};
  const std::vector<Real> fills = has_mask ? mask->BroadcastTo(self.shape) : std::vector<Real>();
  int64_t i = 0;
  for (Complex right : ComplexValues(self, self.shape)) {
    if (!has_mask || fills[i] != 0) right = filler;
    IsComplex(dtype) ? ExpectComplex(self, i, right) : self.Expect(i, right.real());
    ++i;
  }
}

OP_TEST(aclnnInplaceFillTensor) { FillFromTensor(c, false); }
OP_TEST(aclnnInplaceMaskedFillTensor) { FillFromTensor(c, true); }

OP_TEST(aclnnEye) {
  const Shape shape = c.AnyShape(2, 2);
  c.Value("n", shape[0]).Refuses({-1, shape[0] + 1.0L});
  c.Value("m", shape[1]).Refuses({-1, shape[1] + 1.0L});
  auto& out = c.Out("out", c.Pick(AllDTypes()), shape).ExactShape();
  if (!c.Run()) return;
  const Element one = Encode(out.dtype, 1);
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    out.ExpectBits(i, i / shape[1] == i % shape[1] ? one : Element());
  }
}

OP_TEST(aclnnInplaceFillDiagonal) {
  Shape shape = c.AnyShape(2, 2);
  if (!c.large() && c.Chance(0.2)) shape = Shape(c.Between(3, 5), c.Between(1, 4));
  auto& self = AnySelfRef(c, shape).RefusesShapes({{}, {4}, {2, 2, 3}});
  const Element value = AnyValue(c, self.dtype);
  const bool wraps = c.Flag("wrap");
  if (!c.Run()) return;
  const auto source = [&](Shape& at) {
    const int64_t row = wraps ? at[0] % (shape[1] + 1) : at[0];
    return std::count(at.begin() + 1, at.end(), row) == self.rank() - 1 ? -1 : Ravel(shape, at);
  };
  ExpectMoved(self, self, source, value);
}

}  // namespace
}  // namespace foothill::test
