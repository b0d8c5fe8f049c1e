#include "harness/distributions.h"

#include <cmath>
#include <utility>

namespace foothill::test {
namespace {

template <class T>
T InTurn(const std::vector<T>& list, const Draw& draw) {
  return list[(draw.slice * draw.length + draw.index) % std::ssize(list)];
}

// The bits of a real number, or of one part of a complex one.
uint64_t SpecialBits(aclDataType dtype, int64_t size, Rng& rng) {
  const uint64_t sign = uint64_t{1} << (8 * size - 1);
  if (IsInteger(dtype)) return rng.Pick({uint64_t{0}, sign}) + rng.Below(4) - 2;
  const uint64_t normal = uint64_t{1} << (Info(dtype).digits - 1);
  const uint64_t infinity = sign - normal;
  const uint64_t landmark = rng.Pick({uint64_t{0}, normal, Encode(dtype, 0.5).low,
                                      Encode(dtype, 1).low, infinity, infinity + normal / 2});
  const uint64_t magnitude = (landmark + rng.Pick({-1, 0, 0, 1})) & (sign - 1);
  return rng.Chance(0.4) ? magnitude | sign : magnitude;
}

double Probability(Draw& draw) {
  const double root = 1 - draw.rng.Unit();
  return std::fmin(1, 3 * root * root / static_cast<double>(draw.length));
}

}  // namespace

Distribution Formula(std::string name, std::function<double(Draw&)> value) {
  return {std::move(name),
          [value = std::move(value)](Draw& draw) { return Encode(draw.dtype, value(draw)); }};
}

Distribution Uniform(double low, double high) {
  return {"uniform from " + std::to_string(low) + " to " + std::to_string(high),
          [=](Draw& draw) { return Encode(draw.dtype, low + (high - low) * draw.rng.Unit()); }};
}

Distribution Values(std::vector<double> values) {
  return Formula("listed values",
                 [values = std::move(values)](Draw& draw) { return InTurn(values, draw); });
}

Distribution BitPatterns(std::vector<uint64_t> patterns) {
  return {"listed bits",
          [patterns = std::move(patterns)](Draw& draw) { return Element{InTurn(patterns, draw)}; }};
}

Distribution OneOf(std::vector<double> values) {
  std::string name = "one of";
  for (const double value : values) name += ' ' + std::to_string(value);
  return Formula(name, [values = std::move(values)](Draw& draw) { return draw.rng.Pick(values); });
}

Distribution Mix(Distribution usual, Distribution rare, double rare_share) {
  return {usual.name + ", with a share " + std::to_string(rare_share) + " of " + rare.name,
          [usual = std::move(usual.draw), rare = std::move(rare.draw), rare_share](Draw& draw) {
            return draw.rng.Chance(rare_share) ? rare(draw) : usual(draw);
          }};
}

Distribution AnyBits() {
  return {"any bits", [](Draw& draw) { return Element{draw.rng.Bits(), draw.rng.Bits()}; }};
}

Distribution Specials() {
  return {"special values", [](Draw& draw) {
            const bool complex = draw.dtype == ACL_COMPLEX64 || draw.dtype == ACL_COMPLEX128;
            const int64_t size = SizeOf(draw.dtype) / (complex ? 2 : 1);
            const uint64_t real = SpecialBits(draw.dtype, size, draw.rng);
            const uint64_t imaginary = SpecialBits(draw.dtype, size, draw.rng);
            if (draw.dtype == ACL_COMPLEX64) return Element{real | imaginary << 32};
            return Element{real, imaginary};
          }};
}

Distribution Truths() {
  return {"zeros and single bits", [](Draw& draw) {
            const int64_t bit = draw.rng.Below(8 * SizeOf(draw.dtype));
            const uint64_t word = (draw.rng.Bits() & 1) << (bit % 64);
            return bit < 64 ? Element{word, 0} : Element{0, word};
          }};
}

Distribution Ordered(std::string name, std::function<double(Draw&)> rank) {
  return {std::move(name), [rank = std::move(rank)](Draw& draw) {
            const double half_width = static_cast<double>(1ULL << (8 * SizeOf(draw.dtype) - 1));
            const double range = IsInteger(draw.dtype) ? 2 * half_width : 2000;
            return Encode(draw.dtype, (rank(draw) - (draw.dtype == ACL_UINT8 ? 0 : 0.5)) * range);
          }};
}

Distribution Probabilities() { return Formula("probabilities", Probability); }

Distribution LogProbabilities() {
  return Formula("log probabilities", [](Draw& draw) { return std::log(Probability(draw)); });
}

}  // namespace foothill::test
