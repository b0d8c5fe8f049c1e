#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/view.h"

namespace foothill {

// The operands of a step. Each kind's Fits tells whether they suit it.
struct Operands {
  const std::vector<View>& in;
  const std::vector<View>& out;

  bool Count(size_t inputs, size_t outputs) const {
    return in.size() == inputs && out.size() == outputs;
  }
  bool OneShape() const { return AllHave(in, out[0].shape) && AllHave(out, out[0].shape); }
  bool OneDType() const { return in[0].dtype == out[0].dtype; }
  bool HasAxis(int axis) const { return axis >= 0 && axis < rank(); }
  int rank() const { return out[0].shape.rank; }

  // Whether the first input and output differ at most along the axes that have a bit.
  bool AgreeBeside(uint32_t axes) const {
    for (int axis = 0; axis < rank(); ++axis) {
      if ((axes >> axis & 1) == 0 && in[0].shape[axis] != out[0].shape[axis]) return false;
    }
    return in[0].shape.rank == rank();
  }
  bool AgreeBeforePlanes() const { return rank() >= 2 && AgreeBeside(3U << (rank() - 2)); }

  static bool IsIndexFor(const View& index, const View& listed) {
    return index.shape == listed.shape &&
           (index.dtype == DType::kInt32 || index.dtype == DType::kInt64);
  }
  static bool AllHave(const std::vector<View>& views, const Shape& shape) {
    return std::all_of(views.begin(), views.end(),
                       [&](const View& view) { return view.shape == shape; });
  }
};

}  // namespace foothill
