#include "indexing/arrivals.h"

#include <cmath>
#include <utility>

namespace foothill::test {
namespace {

Real CombinedPart(aclDataType dtype, Combining how, Real a, Real b) {
  if (how == Combining::kMax) return b > a || std::isnan(b) ? b : a;
  if (how == Combining::kMin) return b < a || std::isnan(b) ? b : a;
  const bool adds = how != Combining::kProduct;
  if (IsInteger(dtype)) {
    return Wrapped(dtype, adds ? Modular(a) + Modular(b) : Modular(a) * Modular(b));
  }
  const auto x = static_cast<double>(a);
  const auto y = static_cast<double>(b);
  return RoundedTo(Working(dtype), adds ? x + y : x * y);
}

Real MeanOfArrivals(aclDataType dtype, Real sum, int64_t count) {
  if (!IsInteger(dtype)) {
    return RoundedTo(Working(dtype), static_cast<double>(sum) / static_cast<double>(count));
  }
  const auto whole = static_cast<int64_t>(sum);
  const int64_t floored = whole / count - (whole % count < 0 ? 1 : 0);
  return floored;
}

}  // namespace

Shape PlacesOf(const Argument& index, int64_t length) {
  Shape places(index.count());
  for (int64_t i = 0; i < std::ssize(places); ++i) {
    places[i] = static_cast<int64_t>(index[i]);
    if (places[i] < 0) places[i] += length;
  }
  return places;
}

Arrivals SliceArrivals(const Shape& table, int64_t axis, const Shape& places) {
  const int64_t outer = Count({table.begin(), table.begin() + axis});
  const int64_t inner = Count({table.begin() + axis + 1, table.end()});
  Arrivals arrivals(outer * std::ssize(places) * inner);
  for (int64_t i = 0, from = 0; i < outer; ++i) {
    for (const int64_t place : places) {
      const int64_t first = (i * table[axis] + place) * inner;
      for (int64_t j = 0; j < inner; ++j, ++from) arrivals[from] = {from, first + j};
    }
  }
  return arrivals;
}

Distribution Indices(int64_t length, bool wraps) {
  return Formula("indices", [=](Draw& d) {
    return static_cast<double>(wraps ? d.rng.Below(2 * length) - length : d.rng.Below(length));
  });
}

Distribution TermsFor(aclDataType dtype, Combining how) {
  if (how == Combining::kAssign) return AnyBits();
  return dtype == ACL_BOOL ? OneOf({0, 1}) : InBothParts(Uniform(-3, 3));
}

Argument& ScatterTable(Call& c, bool in_place, aclDataType dtype, Shape shape, Combining how) {
  if (!in_place) return c.In("self", dtype, std::move(shape), TermsFor(dtype, how));
  Argument& table = c.InOut("selfRef", dtype, std::move(shape), TermsFor(dtype, how));
  // Otherwise the harness lets it overlap an input of its own dtype, which may be the index.
  return dtype == ACL_INT32 || dtype == ACL_INT64 ? table.AsDrawn() : table;
}

Argument& ScatterOut(Call& c, Argument& table) {
  return table.IsWritten() ? table : OutLike(c, table, table.shape);
}

Complex Combined(aclDataType dtype, Combining how, Complex a, Complex b) {
  const aclDataType part = PartOf(dtype);
  if (part == dtype) return CombinedPart(dtype, how, a.real(), b.real());
  const auto sum = [&](Real x, Real y) { return CombinedPart(part, Combining::kSum, x, y); };
  if (how != Combining::kProduct) return {sum(a.real(), b.real()), sum(a.imag(), b.imag())};
  const auto times = [&](Real x, Real y) { return CombinedPart(part, how, x, y); };
  return {sum(times(a.real(), b.real()), -times(a.imag(), b.imag())),
          sum(times(a.real(), b.imag()), times(a.imag(), b.real()))};
}

void ExpectAssigned(Argument& out, const Argument& table, const Arrivals& arrivals,
                    const std::function<Element(int64_t)>& bits) {
  Shape last(out.count(), -1);
  for (const auto [from, to] : arrivals) last[to] = from;
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    out.ExpectBits(i, last[i] < 0 ? table.Bits(i) : bits(last[i]));
  }
}

void ExpectCombined(Argument& out, std::vector<Complex> results, const Arrivals& arrivals,
                    const std::vector<Complex>& list, Combining how, bool includes_self) {
  const aclDataType part = PartOf(out.dtype);
  const bool is_extreme = how == Combining::kMax || how == Combining::kMin;
  const Complex identity = how == Combining::kProduct ? 1 : 0;
  Shape counts(results.size(), includes_self ? 1 : 0);
  for (const auto [from, to] : arrivals) {
    if (counts[to]++ == 0) results[to] = is_extreme ? list[from] : identity;
    results[to] = Combined(out.dtype, how, results[to], list[from]);
  }
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    const auto finish = [&](Real x) {
      const bool divides = how == Combining::kMean && counts[i] > 0;
      return RoundedTo(part, divides ? MeanOfArrivals(part, x, counts[i]) : x);
    };
    if (part == out.dtype) {
      out.Expect(i, finish(results[i].real()));
    } else {
      ExpectComplex(out, i, {finish(results[i].real()), finish(results[i].imag())});
    }
  }
}

void ExpectScattered(Argument& out, const Argument& table, const Arrivals& arrivals,
                     const Argument& list, Combining how, bool includes_self) {
  if (how == Combining::kAssign) {
    return ExpectAssigned(out, table, arrivals, [&](int64_t i) { return list.Bits(i); });
  }
  ExpectCombined(out, ComplexValues(table, table.shape), arrivals, ComplexValues(list, list.shape),
                 how, includes_self);
}

void ExpectSummed(Argument& out, const Arrivals& arrivals, const Argument& list) {
  ExpectCombined(out, std::vector<Complex>(out.count()), arrivals, ComplexValues(list, list.shape),
                 Combining::kSum);
}

}  // namespace foothill::test
