#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

// Fourier transforms of many frames of one length, from Eigen's KISS FFT.
namespace foothill::cpu::eigen {

// Strides are in bytes.
struct Frames {
  struct Place {
    const std::byte* samples;
    std::byte* spectrum;
  };

  int64_t length = 0;
  bool is_complex = false;  // for the samples and the window
  int64_t sample_stride = 0;
  const std::byte* window = nullptr;  // dense
  int64_t bins = 0;
  int64_t bin_stride = 0;
  int64_t part_stride = 0;  // from a bin's real part to its imaginary part
  std::function<Place(int64_t frame)> locate;
};

// Transforms the frames [begin, end), whose parts are float or double. Each result depends on its
// own frame alone. It allocates memory in proportion to the length.
template <class T>
void TransformFrames(const Frames& frames, int64_t begin, int64_t end);

}  // namespace foothill::cpu::eigen
