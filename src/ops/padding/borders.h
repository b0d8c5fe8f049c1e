#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "base/status.h"
#include "base/view.h"
#include "plan/parameter.h"

namespace foothill {

// The geometry of a padding that takes its elements from the tensor itself. Each padded axis falls
// into the middle and two borders, and so the result into at most 27 boxes.
class Borders {
 public:
  static constexpr int kMostAxes = 3;

  enum class Source : uint8_t { kMirror, kEdge };

  // `inner` is the part of the tensor that the box `outer` of the result holds. Along the axes that
  // have a bit in `repeated`, it has one element for the whole box.
  using Visitor = std::function<Status(const View& inner, const View& outer, uint32_t repeated)>;

  Borders(Source source, int axes) : source_(source), axes_(axes) {}

  // This must succeed before anything else is called. `padding` begins with the last axis.
  Status Read(const View& self, const IntArray& padding);

  const Shape& padded() const { return padded_; }
  // Whether a negative padding cuts elements off.
  bool Cuts() const { return cuts_; }

  // The middle comes first. The views may have a further last axis.
  Status ForEachBox(const View& inner, const View& outer, const Visitor& visit) const {
    return Visit(0, inner, outer, 0, visit);
  }

 private:
  // The `count` elements of the result from `first` on are the tensor's from `from` on.
  struct Run {
    int64_t first = 0;
    int64_t count = 0;
    int64_t from = 0;
    int64_t step = 0;
  };

  Status ReadAxis(const View& self, int i, int64_t before, int64_t after);
  Status Visit(int i, const View& inner, const View& outer, uint32_t repeated,
               const Visitor& visit) const;
  int AxisAt(int i) const { return padded_.rank - 1 - i; }

  Source source_;
  int axes_;
  Shape padded_;
  bool cuts_ = false;
  std::array<std::array<Run, 3>, kMostAxes> runs_;  // in the order of the padding
};

}  // namespace foothill
