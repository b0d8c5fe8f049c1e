#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "cpu/steps/convolution/pairing.h"
#include "cpu/steps/convolution/phase.h"

namespace foothill::cpu::matmul {

// A number for the images, and one for each spatial axis.
using Place = std::array<int64_t, 1 + Convolution::kAxes>;

inline int64_t Volume(const Place& sizes) { return sizes[0] * sizes[1] * sizes[2] * sizes[3]; }

// Outputs that follow each other in row-major order, and may span images.
struct Box {
  Place first;
  Place sizes;
};

// Cuts outputs into even boxes of at most `most`.
class Boxes {
 public:
  Boxes(const Place& whole, int64_t most);

  int64_t count() const { return Volume(counts_); }
  const Place& largest() const { return largest_; }
  Box operator[](int64_t number) const;
  // The box that has this output, and the first output of a box, in row-major order.
  int64_t NumberAt(int64_t output) const;
  int64_t StartOf(const Box& box) const;

 private:
  Place whole_;
  Place largest_{};
  Place counts_{};
};

// Calls body(first, tile) on the runs of a box that one stride passes through. A tile has a row for
// each output and a column for each of the `channels` that follow those of `y`.
template <class Body>
void ForEachRunOfBox(const Box& box, const View& view, const Lattice& y, int64_t channels,
                     const Body& body) {
  const int64_t size = SizeOf(view.dtype);
  const Place strides = {view.strides[0] * size, y.strides[0], y.strides[1], y.strides[2]};
  Tile run = {nullptr, 1, channels, 0, view.strides[2] * size};
  for (int axis = Convolution::kAxes; axis >= 0; --axis) {
    if (run.rows == 1) run.row_stride = strides[axis];
    if (box.sizes[axis] > 1 && strides[axis] != run.rows * run.row_stride) break;
    run.rows *= box.sizes[axis];
  }
  for (int64_t first = 0; first < Volume(box.sizes); first += run.rows) {
    run.data = y.data;
    int64_t rest = first;
    for (int axis = Convolution::kAxes; axis >= 0; rest /= box.sizes[axis--]) {
      run.data += (box.first[axis] + rest % box.sizes[axis]) * strides[axis];
    }
    body(first, run);
  }
}

// One thread's copy of the inputs that a box sees in a few channels, padded and in the computed
// type. The input of an output and a term lies at the sum of their offsets, so none is unfolded.
class InputPatch {
 public:
  static constexpr int64_t kMostOutputs = 1024;
  static constexpr int64_t kMostTerms = 576;  // channels times taps

  // The most taps that a phase has, for filters of this shape, (G, O, I, ...).
  static int64_t MostTaps(const Shape& filters, const Convolution& kind);

  // The most outputs, up to `most`, that the boxes may have. It is 0 if the taps or the outputs lie
  // so far apart that a patch would take longer than unfolding.
  static int64_t FitOutputs(const Shape& filters, const Convolution& kind, const Place& whole,
                            int64_t channels, int64_t most);

  // The channels of `x` are its third axis.
  InputPatch(const Kernels& kernels, const View& x, DType compute_type, const Pairing& pairing,
             Arena& arena);

  // Makes room for a box and so many channels. The phase is that of the first image.
  void Frame(const Phase& phase, const Box& box, int64_t channels);
  void Load(Range channels) const;

  const std::byte* data() const { return data_; }
  // Valid offsets follow both lists, as an IndirectProduct needs.
  std::span<const int32_t> outputs() const { return outputs_; }
  std::span<const int32_t> Terms(int64_t channels) const { return terms_.first(channels * taps_); }

 private:
  static constexpr int64_t kMostBytes = int64_t{1} << 20;
  static constexpr int kChannels = 0;  // the axis before those of a Place
  static constexpr int kAxes = 2 + Convolution::kAxes;

  // An axis of the inputs that are no padding. Strides are in bytes.
  struct Axis {
    int64_t size = 1;
    int64_t from_stride = 0;
    int64_t to_stride = 0;
  };

  FactorReader reader_;
  const View& x_;
  int64_t size_;  // of the computed type
  std::byte* data_;
  std::span<int32_t> outputs_;
  std::span<int32_t> terms_;
  int64_t taps_ = 0;
  std::array<Axis, kAxes> axes_;
  int inner_ = kChannels;      // the axis that is dense in the patch
  std::byte* from_ = nullptr;  // null if all is padding
  std::byte* to_ = nullptr;
};

// The right factor of an IndirectProduct.
class Panels {
 public:
  static constexpr int64_t kMostRows = 384;
  static constexpr int64_t kMostRowBytes = 1024;

  Panels(const Kernels& kernels, const View& factor, DType compute_type, const Pairing& pairing,
         Arena& arena);

  void Resize(int64_t rows, int64_t columns);
  // Fills every `step`th row from `first` on.
  void Pack(const Tile& from, int64_t first, int64_t step = 1) const;

  const std::byte* data() const { return data_; }

 private:
  FactorReader reader_;
  int64_t size_;  // of the computed type
  int64_t panel_bytes_;
  std::byte* data_;
  int64_t rows_ = 0;
};

}  // namespace foothill::cpu::matmul
