#include "movement/reference.h"

#include <algorithm>
#include <cmath>

namespace foothill::test {

Distribution NearTies() {
  return {"near ties", [](Draw& draw) {
            Rng& rng = draw.rng;
            const int digits = rng.Pick({1, 4, 9, 12, 25, 54});
            const auto odd = static_cast<int64_t>(rng.Bits() >> (64 - digits) | 1);
            const int64_t few_bits = rng.Chance(0.5) ? odd : -odd;
            uint64_t bits = static_cast<uint64_t>(few_bits) << rng.Below(65 - digits);
            if (!IsInteger(draw.dtype)) {
              const int top = rng.Pick({-150, -25, 0, 0, 20, 55, 120}) + rng.Below(18);
              bits = Encode(draw.dtype, std::ldexp(few_bits, top - digits)).low;
            }
            return Element{bits + rng.Pick({-1, 0, 0, 1})};
          }};
}

Real Converted(Real value, aclDataType from, aclDataType to) {
  if (from == to) return value;
  if (from == ACL_BOOL || to == ACL_BOOL) return value != 0 ? 1 : 0;
  if (!IsInteger(to)) return RoundedTo(to, value);
  if (!IsInteger(from)) {
    const Real limit = to == ACL_INT64 ? 0x1p63L : 0x1p31L;
    value = std::isnan(value) ? 0 : std::clamp(value, -limit, limit - 1);
  }
  const auto whole = static_cast<int64_t>(value);
  return Decode(to, &whole);
}

Argument& AnySelf(Call& c, Shape shape) {
  return c.In("self", c.Pick(AllDTypes()), std::move(shape), AnyBits());
}

Argument& AnySelfRef(Call& c, Shape shape) {
  return c.InOut("selfRef", c.Pick(AllDTypes()), std::move(shape), AnyBits());
}

Argument& OutLike(Call& c, const Argument& self, Shape shape) {
  return c.Out("out", self.dtype, std::move(shape)).RefusesAllBut({self.dtype}).ExactShape();
}

Element AnyValue(Call& c, aclDataType dtype) {
  const bool bounded = IsInteger(dtype) && dtype != ACL_BOOL;
  const aclDataType kind = c.Pick({ACL_FLOAT, ACL_DOUBLE, ACL_INT64});
  Real value = c.Pick({0.0, 1.0, 2.7, 127.0});
  if (!bounded && kind != ACL_INT64)
    value = c.Pick({0.1, -0.0, -kInf, 1e-6, dtype == ACL_FLOAT16 ? 65519 : 1e10, -3.0});
  if (dtype != ACL_UINT8 || kind == ACL_INT64) value *= c.Pick({1, -1});
  if (dtype == ACL_INT64 && kind == ACL_INT64) value += 0x1p62L + 1;
  auto& scalar = c.Scalar("value", value, kind);
  if (bounded && kind != ACL_INT64)
    scalar.Refuses({kNan, -kInf, std::ldexp(1.0, 8 * SizeOf(dtype))});
  if (bounded && kind == ACL_INT64 && dtype != ACL_INT64) scalar.Refuses({0x1p31, -0x1p31 - 1});
  if (dtype == ACL_COMPLEX64) dtype = ACL_FLOAT;
  if (dtype == ACL_COMPLEX128) dtype = ACL_DOUBLE;
  if (dtype == ACL_FLOAT16) scalar.Refuses({65520, -1e9});
  if (kind == ACL_DOUBLE && (dtype == ACL_FLOAT || dtype == ACL_BF16)) scalar.Refuses({0x1p128});
  return EncodeScalar(dtype, Converted(scalar.value, kind, dtype));
}

Shape DenseStrides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

Shape OffsetsOf(const Shape& shape, const Shape& strides) {
  Shape offsets(Count(shape));
  int64_t done = 1;
  for (size_t axis = shape.size(); axis-- > 0 && !offsets.empty(); done *= shape[axis]) {
    for (int64_t i = done; i < done * shape[axis]; ++i)
      offsets[i] = offsets[i - done] + strides[axis];
  }
  return offsets;
}

Shape BroadcastNumbers(const Shape& source, const Shape& shape) {
  const View dense = {.shape = source, .strides = DenseStrides(source)};
  return OffsetsOf(shape, dense.BroadcastTo(shape).strides);
}

void ExpectMoved(Argument& out, const Argument& self, const std::function<int64_t(Shape&)>& source,
                 Element filler) {
  const Shape shape = AtLeast1D(out.shape);
  Shape index(shape.size());
  Shape lent;
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    const int64_t number = source(lent = index);
    out.ExpectBits(i, number < 0 ? filler : self.Bits(number));
    for (size_t axis = shape.size(); axis-- > 0 && ++index[axis] == shape[axis];) index[axis] = 0;
  }
}

}  // namespace foothill::test
