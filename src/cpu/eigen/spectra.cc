// KISS FFT is scalar code, so its numbers here are vectors with a lane for each of a few frames. A
// real frame of even length is transformed as a complex one of half that length. A length with
// large prime factors, for which KISS FFT would take quadratic time, goes through Bluestein's
// convolution.

#include "cpu/eigen/spectra.h"

#include <algorithm>
#include <array>
#include <complex>
#include <numbers>
#include <unsupported/Eigen/FFT>
#include <vector>

namespace foothill::cpu::eigen {
namespace {

// As wide as a register of the baseline instruction sets.
template <class T>
struct Lanes {
  static constexpr int kCount = 16 / sizeof(T);
  using Vector [[gnu::vector_size(16)]] = T;

  Lanes() = default;
  // NOLINTBEGIN(google-explicit-constructor): formulas mix vectors and constants
  Lanes(Vector vector) : raw(vector) {}
  Lanes(double value) : raw(static_cast<T>(value) - Vector{}) {}
  // NOLINTEND(google-explicit-constructor)

  friend Lanes operator-(Lanes a) { return -a.raw; }
  friend Lanes operator+(Lanes a, Lanes b) { return a.raw + b.raw; }
  friend Lanes operator-(Lanes a, Lanes b) { return a.raw - b.raw; }
  friend Lanes operator*(Lanes a, Lanes b) { return a.raw * b.raw; }
  Lanes& operator+=(Lanes other) { return *this = *this + other; }
  Lanes& operator-=(Lanes other) { return *this = *this - other; }
  Lanes& operator*=(Lanes other) { return *this = *this * other; }

  Vector raw;
};

// exp(-2 pi i k / n)
std::complex<double> Root(int64_t k, int64_t n) {
  const double turns = static_cast<double>(2 * k > n ? k - n : k) / static_cast<double>(n);
  return std::polar(1.0, -2 * std::numbers::pi * turns);
}

// KISS FFT has butterflies for 2, 3 and 5. Any other factor p costs p products for each element.
bool HasLargeFactors(int64_t n) {
  constexpr int64_t kMostProducts = 32;
  int64_t products = 0;
  for (int64_t p = 2; p <= kMostProducts; ++p) {
    for (; n % p == 0; n /= p) products += p > 5 ? p : 0;
  }
  return n > 1 || products > kMostProducts;
}

// The least power of two, alone or times 3 or 5, that is not below n.
int64_t QuickLength(int64_t n) {
  int64_t best = INT64_MAX;
  for (int64_t length : {1, 3, 5}) {
    while (length < n) length *= 2;
    best = std::min(best, length);
  }
  return best;
}

// A complex transform of any length.
template <class T>
class Transform {
 public:
  using Number = std::complex<Lanes<T>>;

  explicit Transform(int64_t length) : length_(length) {
    const bool convolves = HasLargeFactors(length);
    const int64_t size = convolves ? QuickLength(2 * length - 1) : length;
    Eigen::internal::kiss_cpx_fft<double> precise;
    precise.make_twiddles(static_cast<int>(size), false);
    for (const auto& root : precise.m_twiddles) kiss_.m_twiddles.push_back(Repeated(root));
    kiss_.m_inverse = false;
    kiss_.factorize(static_cast<int>(size));
    if (!convolves) return;

    padded_.resize(size);
    product_.resize(size);
    filter_.resize(size);
    for (int64_t k = 0; k < length; ++k) {
      const std::complex<double> root = Root(k * k % (2 * length), 2 * length);
      chirp_.push_back(Repeated(root));
      padded_[k] = padded_[(size - k) % size] = Repeated(conj(root) / static_cast<double>(size));
    }
    RunKiss(padded_.data(), filter_.data());
  }

  static Number Repeated(std::complex<double> z) { return {z.real(), z.imag()}; }

  void Run(const Number* from, Number* to) {
    if (length_ == 1) {
      *to = *from;
    } else if (chirp_.empty()) {
      RunKiss(from, to);
    } else {
      for (int64_t k = 0; k < length_; ++k) padded_[k] = from[k] * chirp_[k];
      std::fill(padded_.begin() + length_, padded_.end(), Repeated(0));
      RunKiss(padded_.data(), product_.data());
      // Between two conjugations, the transform is the inverse one.
      for (size_t k = 0; k < product_.size(); ++k) product_[k] = conj(product_[k] * filter_[k]);
      RunKiss(product_.data(), padded_.data());
      for (int64_t k = 0; k < length_; ++k) to[k] = conj(padded_[k]) * chirp_[k];
    }
  }

 private:
  void RunKiss(const Number* from, Number* to) { kiss_.work(0, to, from, 1, 1); }

  int64_t length_;
  Eigen::internal::kiss_cpx_fft<Lanes<T>> kiss_;
  std::vector<Number> chirp_, filter_, padded_, product_;  // for Bluestein's convolution
};

// Transforms as many frames at a time as there are lanes.
template <class T>
class FrameGroup {
 public:
  static constexpr int kCount = Lanes<T>::kCount;
  using Places = std::array<Frames::Place, kCount>;

  explicit FrameGroup(const Frames& frames)
      : frames_(frames),
        halves_(!frames.is_complex && frames.length % 2 == 0),
        size_(halves_ ? frames.length / 2 : frames.length),
        transform_(size_),
        samples_(size_),
        spectrum_(frames.length) {
    for (int64_t k = 0; halves_ && 2 * k <= size_; ++k) {
      roots_.push_back(transform_.Repeated(Root(k, frames.length) * std::complex(0.0, -0.5)));
    }
  }

  // Later frames will store `ahead` bytes after the first of these.
  void Run(const Places places, int64_t ahead) {
    Read(places);
    transform_.Run(samples_.data(), spectrum_.data());
    if (halves_) Separate();
    const int64_t bin_stride = frames_.bin_stride;
    const int64_t part_stride = frames_.part_stride;
    for (int64_t k = 0; k < frames_.bins; ++k) {
      const Number bin = spectrum_[k];
      // In the usual layout each bin is a stream, and there are too many for the processor to
      // follow.
      __builtin_prefetch(places[0].spectrum + k * bin_stride + ahead, 1);
#pragma GCC unroll 4
      for (int lane = 0; lane < kCount; ++lane) {
        std::byte* const to = places[lane].spectrum + k * bin_stride;
        *reinterpret_cast<T*>(to) = bin.real().raw[lane];
        *reinterpret_cast<T*>(to + part_stride) = bin.imag().raw[lane];
      }
    }
  }

 private:
  using Number = typename Transform<T>::Number;

  void Read(const Places places) {
    const auto* const window = reinterpret_cast<const T*>(frames_.window);
    const int64_t stride = frames_.sample_stride;
    const auto at = [&](int64_t offset) -> Lanes<T> {
      const auto of = [&](int lane) {
        return *reinterpret_cast<const T*>(places[lane].samples + offset);
      };
      if constexpr (kCount == 4) {
        return typename Lanes<T>::Vector{of(0), of(1), of(2), of(3)};
      } else {
        return typename Lanes<T>::Vector{of(0), of(1)};
      }
    };
    const auto windowed = [&](int64_t k) { return at(k * stride) * window[k]; };
    for (int64_t k = 0; k < size_; ++k) {
      if (halves_) {
        samples_[k] = {windowed(2 * k), windowed(2 * k + 1)};
      } else if (frames_.is_complex) {
        samples_[k] = Number(at(k * stride), at(k * stride + int64_t{sizeof(T)})) *
                      Number(window[2 * k], window[2 * k + 1]);
      } else {
        samples_[k] = {windowed(k), 0.0};
      }
    }
  }

  // From the transform of the even samples plus i times the odd ones, makes that of all.
  void Separate() {
    const Number first = spectrum_[0];
    spectrum_[0] = {first.real() + first.imag(), 0.0};
    spectrum_[size_] = {first.real() - first.imag(), 0.0};
    for (int64_t k = 1; 2 * k <= size_; ++k) {
      const Number mirrored = conj(spectrum_[size_ - k]);
      const Number even = (spectrum_[k] + mirrored) * Lanes<T>(0.5);
      const Number odd = (spectrum_[k] - mirrored) * roots_[k];
      spectrum_[k] = even + odd;
      spectrum_[size_ - k] = conj(even - odd);
    }
    for (int64_t k = size_ + 1; k < frames_.bins; ++k)
      spectrum_[k] = conj(spectrum_[2 * size_ - k]);
  }

  const Frames& frames_;
  bool halves_;
  int64_t size_;
  Transform<T> transform_;
  std::vector<Number> samples_, spectrum_, roots_;
};

}  // namespace

template <class T>
void TransformFrames(const Frames& frames, int64_t begin, int64_t end) {
  FrameGroup<T> group(frames);
  for (int64_t first = begin; first < end; first += group.kCount) {
    // The last frame stands in for those beyond it.
    typename FrameGroup<T>::Places places;
    for (int lane = 0; lane < group.kCount; ++lane) {
      places[lane] = frames.locate(std::min(first + lane, end - 1));
    }
    const int64_t later = std::min(first + 3 * group.kCount, end - 1);
    group.Run(places, frames.locate(later).spectrum - places[0].spectrum);
  }
}

template void TransformFrames<float>(const Frames&, int64_t, int64_t);
template void TransformFrames<double>(const Frames&, int64_t, int64_t);

}  // namespace foothill::cpu::eigen
