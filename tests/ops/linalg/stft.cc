#include <array>
#include <numbers>

#include "aclnnop/acl_stft.h"
#include "linalg/matrices.h"

namespace foothill::test {
namespace {

// The sum that defines the transform, for one windowed frame.
class PlainTransform {
 public:
  explicit PlainTransform(int64_t length) {
    for (int64_t k = 0; k < length; ++k) {
      roots_.push_back(std::polar<Real>(1, -2 * std::numbers::pi_v<Real> * k / length));
    }
  }

  Complex Bin(const std::vector<Complex>& frame, int64_t bin) const {
    const auto* const x = reinterpret_cast<const Real*>(frame.data());
    const auto* const w = reinterpret_cast<const Real*>(roots_.data());
    const int64_t end = 2 * std::ssize(frame);
    Real real = 0, imaginary = 0;
    for (int64_t j = 0, k = 0; j < end; j += 2, k = (k + 2 * bin) % end) {
      real += x[j] * w[k] - x[j + 1] * w[k + 1];
      imaginary += x[j] * w[k + 1] + x[j + 1] * w[k];
    }
    return {real, imaginary};
  }

 private:
  std::vector<Complex> roots_;
};

OP_TEST(aclStft) {
  // Many frames, the lengths of speech models, and large prime factors with and without halving.
  constexpr std::array<std::array<int64_t, 2>, 4> kLarge = {
      {{16, 2100}, {400, 5}, {2 * 101, 5}, {509, 2}}};
  c.Rounds(60, kLarge.size());
  const auto [n, frames] =
      c.large() ? kLarge[c.round()] : std::array{c.Between(1, c.Pick({12, 80})), c.Length(6)};
  const int64_t hop = c.Length(n + 2);
  const int64_t width = c.Chance(0.5) ? n : c.Between(1, n);
  const int64_t length = n + (frames - 1) * hop + c.Below(hop);
  const Shape batch = c.Chance(0.5) ? Shape{} : Shape{c.large() ? 2 : LengthOrNone(c, 3)};
  const Distribution data = InBothParts(Uniform(-1, 1));
  Argument& self = c.In("self", c.DType(kInexact), Joined(batch, {length}), data);
  self.WithExtremes(InBothParts(ExtremeFactors())).RefusesShapes({{}, {1, 1, length}});
  Argument& window = c.In("window", c.DType(kInexact), {width}, data).Optional(c.Chance(0.7));
  window.WithExtremes(data).Tied().RefusesDTypes({ACL_INT32});
  const bool is_real = !IsComplex(self.dtype) && !(window.given && IsComplex(window.dtype));
  const bool onesided = is_real && c.Chance(0.6);
  const bool returns_complex = c.Chance(0.5);
  const aclDataType dtype = PartOf(self.dtype) == ACL_DOUBLE ? ACL_COMPLEX128 : ACL_COMPLEX64;
  const int64_t bins = onesided ? n / 2 + 1 : n;
  Argument& out =
      c.Out("out", returns_complex ? dtype : PartOf(dtype),
            Joined(batch, returns_complex ? Shape{bins, frames} : Shape{bins, frames, 2}));
  out.RefusesDTypes({ACL_FLOAT16, returns_complex ? ACL_FLOAT : ACL_COMPLEX64});
  c.Value("nFft", n).Refuses({0, length + 1.0L});
  c.Value("hopLength", hop).Refuses({0});
  c.Value("winLength", width).Refuses({0, n + 1.0L});
  const Real scale = c.Flag("normalized") ? 1 / std::sqrt(static_cast<Real>(n)) : 1;
  c.Value("onesided", onesided).Refuses(is_real ? std::vector<Real>{} : std::vector<Real>{1});
  c.Value("returnComplex", returns_complex);
  if (!c.Run()) return;

  const std::vector<Complex> samples = ComplexValues(self, self.shape);
  const std::vector<Complex> weights =
      window.given ? ComplexValues(window, window.shape) : std::vector<Complex>(width, 1);
  const PlainTransform transform(n);
  const int64_t left = (n - width) / 2;
  for (int64_t number = 0; number < Count(batch) * frames; ++number) {
    const int64_t signal = number / frames, place = number % frames;
    HostMatrix frame = {1, n, std::vector<Complex>(n)};
    for (int64_t j = 0; j < width; ++j) {
      frame(0, left + j) = samples[signal * length + place * hop + left + j] * weights[j] * scale;
    }
    const auto bound =
        static_cast<double>(4 * (std::log2(n) + 4) * RoundoffOf(dtype) * frame.Norm()) + 1e-300;
    for (int64_t bin = 0; bin < bins; ++bin) {
      const Complex right = transform.Bin(frame.values, bin);
      const int64_t i = (signal * bins + bin) * frames + place;
      if (returns_complex) {
        ExpectComplex(out, i, right, bound);
      } else {
        out.Expect(2 * i, right.real(), bound);
        out.Expect(2 * i + 1, right.imag(), bound);
      }
    }
  }
}

// A quadratic method would take minutes. The transform of an impulse at place 1 is the roots of 1.
OP_EXAMPLE(aclStft, LargePrimeLength) {
  constexpr int64_t kPrime = 100'003;
  c.In("self", ACL_FLOAT, {kPrime},
       Formula("an impulse", [](Draw& draw) { return draw.index == 1 ? 1.0 : 0.0; }));
  c.Null("window");
  Argument& out = c.Out("out", ACL_COMPLEX64, {kPrime / 2 + 1, 1});
  c.Value("nFft", kPrime);
  c.Value("hopLength", 1);
  c.Value("winLength", kPrime);
  c.Value("normalized", 0);
  c.Value("onesided", 1);
  c.Value("returnComplex", 1);
  if (!c.Run()) return;
  for (int64_t k = 0; k < out.count(); ++k) {
    const double angle = -2 * std::numbers::pi * static_cast<double>(k) / kPrime;
    ExpectComplex(out, k, std::polar(1.0, angle), 4 * (17 + 4) * 0x1p-24);
  }
}

}  // namespace
}  // namespace foothill::test
