#include <cmath>

#include "aclnnop/aclnn_cumprod.h"
#include "aclnnop/aclnn_prod.h"
#include "reduction/slices.h"

namespace foothill::test {
namespace {

// Integers are odd, so that their product never wraps to 0. No product of the other numbers leaves
// the range of FLOAT16.
Argument& DeclareFactors(Call& c) {
  const auto factor = [](Draw& d) {
    if (d.dtype == ACL_BOOL) return Encode(d.dtype, d.rng.Chance(0.7 / d.length) ? 0 : 1);
    if (IsInteger(d.dtype)) return Element{d.rng.Bits() | 1};
    const double size = std::exp((d.rng.Unit() - 0.5) / std::sqrt(d.length));
    return Encode(d.dtype, d.rng.Chance(0.5) ? size : -size);
  };
  auto& x = c.In("self", c.DType(kWithBool), c.AnyShape(), {"factors", factor});
  if (IsInteger(x.dtype)) return x;
  return x.WithSpecials(OneOf({kInf, -kInf, kNan, -0.0})).WithExtremes(x.data);
}

// `out` holds the product of each slice or, if it `scans`, every running product.
void ExpectProducts(Call& c, const Argument& x, const Shape& shape, bool scans) {
  aclDataType dtype =
      c.Chance(0.5) ? x.dtype : c.Rng::Pick(IsInteger(x.dtype) ? kIntegers : kReals);
  if (!scans && c.Chance(0.1)) dtype = ACL_BOOL;
  if (scans && dtype == ACL_BOOL) dtype = ACL_INT64;
  c.Value("dtype", dtype).Refuses({ACL_UINT16, -1});
  auto& out = c.Out("out", dtype, shape).Along(scans ? x.axes : Shape{});
  if (!c.Run() || out.count() == 0) return;
  const int64_t length = x.SliceLength();
  for (int64_t slice = 0; slice < (scans ? out.count() / length : out.count()); ++slice) {
    Real product = 1;
    uint64_t bits = 1;
    const auto expect = [&](int64_t number) {
      if (IsInteger(dtype) || product == 0) {
        return out.Expect(number, IsInteger(dtype) ? Wrapped(dtype, bits) : product);
      }
      out.ExpectUlps(number, product, 0.51,
                     static_cast<double>(0x1p-53 * length * std::fabs(product)));
    };
    int64_t number = slice * length;
    for (const Real factor : SliceOf(x, slice)) {
      if (IsInteger(dtype)) {
        bits *= dtype == ACL_BOOL ? static_cast<uint64_t>(factor != 0) : Modular(factor);
      } else {
        product *= dtype == x.dtype ? factor : RoundedTo(dtype, factor);
      }
      if (scans) expect(number++);
    }
    if (!scans) expect(slice);
  }
}

OP_TEST(aclnnProd) {
  auto& x = DeclareFactors(c);
  ExpectProducts(c, x.Along(EveryAxisOf(x)), {}, false);
}

OP_TEST(aclnnProdDim) {
  auto& x = DeclareFactors(c);
  x.Along({c.Dim("dim", x.rank())});
  ExpectProducts(c, x, ReducedShape(x.shape, x.axes, c.Flag("keepDim")), false);
}

OP_TEST(aclnnCumprod) {
  auto& x = DeclareFactors(c);
  const int64_t axis = c.Axis(x.rank());
  const int64_t from_the_end = c.Below(2) * std::max<int64_t>(x.rank(), 1);
  c.Scalar("dim", axis - from_the_end, ACL_INT64).Refuses({8, -9}).RefusesDTypes({ACL_FLOAT});
  ExpectProducts(c, x.Along({axis}), x.shape, true);
}

// Every running product is in range, although that of the middle two factors is not.
OP_EXAMPLE(aclnnCumprod, FactorsAtTheEndsOfTheRange) {
  auto& x = c.In("self", ACL_DOUBLE, {70}, Values({1, 0x1p-900, 0x1p900, 0x1p900, 0x1p-900}));
  c.Scalar("dim", 0, ACL_INT64);
  c.Value("dtype", ACL_DOUBLE);
  auto& out = c.Out("out", ACL_DOUBLE, x.shape);
  if (!c.Run()) return;
  Real product = 1;
  for (int64_t i = 0; i < out.count(); ++i) out.Expect(i, product *= x[i]);
}

}  // namespace
}  // namespace foothill::test
