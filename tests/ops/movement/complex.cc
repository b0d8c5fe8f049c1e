// The operators that convert or make complex values.

#include "harness/complex.h"

#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_cat.h"
#include "aclnnop/aclnn_constant_pad_nd.h"
#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_fill_scalar.h"
#include "aclnnop/aclnn_index_fill_tensor.h"
#include "aclnnop/aclnn_masked_fill_scalar.h"
#include "aclnnop/aclnn_stack.h"
#include "movement/reference.h"

namespace foothill::test {
namespace {

// Two dtypes, of which at least one is complex.
std::pair<aclDataType, aclDataType> ComplexConversion(Call& c) {
  const aclDataType complex = c.Pick(kComplexes);
  const aclDataType any = c.Pick(AllDTypes());
  return c.Chance(0.5) ? std::pair(complex, any) : std::pair(any, complex);
}

Distribution ConvertedData() { return Mix(InBothParts(NearTies()), Specials(), 0.2); }

void ExpectConverted(Argument& out, const Argument& source) {
  const aclDataType from = PartOf(source.dtype);
  const aclDataType to = PartOf(out.dtype);
  int64_t i = 0;
  for (const Complex z : ComplexValues(source, out.shape)) {
    if (IsComplex(out.dtype)) {
      ExpectComplex(out, i++, {Converted(z.real(), from, to), Converted(z.imag(), from, to)});
    } else {
      out.Expect(i++, to == ACL_BOOL ? Real(z != Real{0}) : Converted(z.real(), from, to));
    }
  }
}

OP_TEST(aclnnCast, Complex) {
  const auto [from, to] = ComplexConversion(c);
  const Argument& self = c.In("self", from, c.AnyShape(), ConvertedData());
  c.Value("dtype", to);
  Argument& out = c.Out("out", to, self.shape).ExactShape();
  if (c.Run()) ExpectConverted(out, self);
}

OP_TEST(aclnnInplaceCopy, Complex) {
  const auto [from, to] = ComplexConversion(c);
  Argument& self = c.InOut("selfRef", to, c.AnyShape(), AnyBits());
  const Argument& source =
      c.In("src", from, c.Chance(0.6) ? self.shape : c.BroadcastSource(self.shape), ConvertedData())
          .RefusesShapes({{9999}});
  if (c.Run()) ExpectConverted(self, source);
}

OP_TEST(aclnnInplaceFillScalar, Complex) {
  Argument& self = c.InOut("selfRef", c.Pick(kComplexes), c.AnyShape(), AnyBits());
  Argument& value = ComplexScalar(c, "value");
  c.Refuses("value", [&] {
    self.dtype = c.round() % 2 == 0 ? ACL_COMPLEX64 : ACL_DOUBLE;
    value.dtype = ACL_COMPLEX128;
    value.imaginary = 1e40;
  });
  if (!c.Run()) return;
  int64_t i = 0;
  for (const Complex z : ComplexValues(value, self.shape, self.dtype)) ExpectComplex(self, i++, z);
}

OP_EXAMPLE(aclnnInplaceFillScalar, AComplexValueInAnotherDType) {
  c.Rounds(2);
  const bool is_truth = c.round() == 0;
  Argument& self = c.InOut("selfRef", is_truth ? ACL_BOOL : ACL_INT32, {1}, Values({0}));
  c.Scalar("value", is_truth ? 0 : 7, ACL_COMPLEX128).imaginary = is_truth ? 2 : 0;
  if (c.Run()) self.Expect(0, is_truth ? 1 : 7);
}

OP_TEST(aclnnInplaceMaskedFillScalar, Complex) {
  Argument& self = c.InOut("selfRef", c.Pick(kComplexes), c.AnyShape(), ConvertedData());
  const Argument& mask = c.In("mask", ACL_BOOL, c.BroadcastSource(self.shape), Truths());
  const Argument& value = ComplexScalar(c, "value");
  if (!c.Run()) return;
  const std::vector<Real> masked = mask.BroadcastTo(self.shape);
  const std::vector<Complex> before = ComplexValues(self, self.shape);
  const Complex filler = ComplexValues(value, {}, self.dtype)[0];
  for (int64_t i = 0; i < self.count(); ++i)
    ExpectComplex(self, i, masked[i] != 0 ? filler : before[i]);
}

// Two rows of any dtypes become one long row, or a matrix.
void JoinIntoComplex(Call& c, bool stacks) {
  const int64_t length = c.Length(100);
  c.List("tensors");
  const Argument& first = c.Item(c.Pick(kComplexes), {length}, ConvertedData());
  const Argument& second = c.Item(c.Pick(AllDTypes()), {length}, ConvertedData());
  c.Value("dim", 0);
  Argument& out = c.Out("out", c.Pick(kComplexes), stacks ? Shape{2, length} : Shape{2 * length})
                      .RefusesDTypes({ACL_DOUBLE});
  if (!c.Run()) return;
  int64_t i = 0;
  for (const Argument* item : {&first, &second}) {
    const aclDataType from = PartOf(item->dtype), to = PartOf(out.dtype);
    for (const Complex z : ComplexValues(*item, item->shape))
      ExpectComplex(out, i++, {Converted(z.real(), from, to), Converted(z.imag(), from, to)});
  }
}
OP_TEST(aclnnCat, Complex) { JoinIntoComplex(c, false); }
OP_TEST(aclnnStack, Complex) { JoinIntoComplex(c, true); }

OP_TEST(aclnnConstantPadNd, Complex) {
  const int64_t length = c.Length(100), before = c.Between(1, 3), after = c.Below(3);
  const Argument& self = c.In("self", c.Pick(kComplexes), {length}, ConvertedData());
  c.Integers("pad", {before, after});
  const Argument& value = ComplexScalar(c, "value");
  Argument& out = c.Out("out", self.dtype, {before + length + after});
  if (!c.Run()) return;
  std::vector<Complex> right = ComplexValues(value, out.shape, out.dtype);
  std::ranges::copy(ComplexValues(self, self.shape), right.begin() + before);
  for (int64_t i = 0; i < out.count(); ++i) ExpectComplex(out, i, right[i]);
}

OP_TEST(aclnnInplaceIndexFillTensor, Complex) {
  Argument& self = c.InOut("selfRef", c.Pick(kComplexes), {c.Length(100)}, ConvertedData());
  c.Value("dim", 0);
  const int64_t place = c.Below(self.shape[0]);
  c.Integers("index", {place});
  const Argument& value = ComplexScalar(c, "value");
  if (!c.Run()) return;
  std::vector<Complex> right = ComplexValues(self, self.shape);
  right[place] = ComplexValues(value, {}, self.dtype)[0];
  for (int64_t i = 0; i < self.count(); ++i) ExpectComplex(self, i, right[i]);
}

}  // namespace
}  // namespace foothill::test
