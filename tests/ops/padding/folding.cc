#include "padding/folding.h"

#include <vector>

#include "harness/complex.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

void ExpectFoldedComplex(Argument& out, const Argument& terms, const Shape& targets) {
  const std::vector<Complex> values = ComplexValues(terms, terms.shape);
  std::vector<Complex> sums(out.count());
  std::vector<Real> sizes(sums.size()), counts(sums.size());
  for (size_t i = 0; i < targets.size(); ++i) {
    if (targets[i] < 0) continue;
    sums[targets[i]] += values[i];
    sizes[targets[i]] += std::abs(values[i]);
    ++counts[targets[i]];
  }
  const double roundoff = out.dtype == ACL_COMPLEX128 ? 0x1p-53 : 0x1p-24;
  for (int64_t i = 0; i < std::ssize(sums); ++i) {
    ExpectComplex(out, i, sums[i], static_cast<double>((counts[i] + 4) * sizes[i]) * roundoff);
  }
}

}  // namespace

Argument& FoldedTerms(Call& c, const char* name, const DTypes& dtypes, const Shape& shape) {
  const aclDataType dtype = c.DType(dtypes);
  const Distribution data = IsComplex(dtype)    ? InBothParts(Uniform(-2, 2))
                            : dtype == ACL_BOOL ? Truths()
                            : IsInteger(dtype)  ? AnyBits()
                                                : Uniform(-2, 2);
  Argument& terms = c.In(name, dtype, shape, data).ChannelsFirst().Tied();
  if (!Contains(kReals, dtype)) return terms.WithExtremes(data);
  return terms.WithSpecials(OneOf({kInf, kNan})).WithExtremes(ExtremeFactors());
}

void ExpectFolded(Argument& out, const Argument& terms, const Shape& targets) {
  if (IsComplex(out.dtype)) return ExpectFoldedComplex(out, terms, targets);
  std::vector<SumOfProducts> sums(out.count(), SumOfProducts(out));
  std::vector<bool> any(sums.size());
  for (int64_t i = 0; i < std::ssize(targets); ++i) {
    if (targets[i] < 0) continue;
    sums[targets[i]].Add(terms[i], 1);
    if (terms[i] != 0) any[targets[i]] = true;
  }
  const double roundoff = ProductTypes(out.dtype, out.dtype, out.dtype).Roundoff();
  for (int64_t i = 0; i < std::ssize(sums); ++i) {
    if (out.dtype == ACL_BOOL) {
      out.Expect(i, any[i] ? 1 : 0);
    } else {
      sums[i].Expect(i, roundoff);
    }
  }
}

}  // namespace foothill::test
