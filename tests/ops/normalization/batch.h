#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/call.h"

// What the rows of the batch norms share.
namespace foothill::test {

struct Batch {
  Batch(Call& c, bool training) {
    // Long planes, short planes, and channels that share cache lines.
    const std::array<Shape, 5> large = {
        {{3, 12, 71, 73}, {90, 30, 7, 7}, {3003, 37}, {300, 70, 2, 2}, {131, 803}}};
    c.Rounds(60, large.size());
    shape = c.large() ? large[c.round()] : c.AnyShape(2);
    Assume(!training || Count(shape) > 0);
    channels = {shape[1]};
    area = Count(Shape(shape.begin() + 2, shape.end()));
  }

  int64_t ChannelOf(int64_t element) const { return element / area % shape[1]; }

  Shape shape;
  Shape channels;
  int64_t area;
};

// The statistics of each channel. Differences from its first element are exact here.
class ChannelMoments {
 public:
  ChannelMoments(const Batch& batch, const Argument& x)
      : variances(batch.shape[1]), batch_(batch), x_(x), offsets_(batch.shape[1]) {
    const int64_t count = x.count();
    const Real length = static_cast<Real>(count) / batch.shape[1];
    for (int64_t i = 0; i < count; ++i) {
      offsets_[batch.ChannelOf(i)] += x[i] - Origin(batch.ChannelOf(i));
    }
    for (Real& offset : offsets_) offset /= length;
    for (int64_t i = 0; i < count; ++i) {
      const Real centred = Centred(i);
      variances[batch.ChannelOf(i)] += centred * centred / length;
    }
  }

  Real Mean(int64_t channel) const { return Origin(channel) + offsets_[channel]; }
  Real Centred(int64_t i) const {
    const int64_t channel = batch_.ChannelOf(i);
    return x_[i] - Origin(channel) - offsets_[channel];
  }

  std::vector<Real> variances;

 private:
  Real Origin(int64_t channel) const { return x_[channel * batch_.area]; }

  const Batch& batch_;
  const Argument& x_;
  std::vector<Real> offsets_;
};

}  // namespace foothill::test
