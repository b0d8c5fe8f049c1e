#pragma once

#include <cstdint>
#include <vector>

#include "base/status.h"
#include "base/view.h"
#include "plan/builder.h"

namespace foothill {

// The dtype of a seed or an offset in device memory.
inline constexpr DTypeSet kKeyTypes = {DType::kInt64};

// The seed and the offset that name a stream of random numbers.
class RandomKey {
 public:
  RandomKey(uint64_t seed, uint64_t offset) : seed_(seed), offset_(offset) {}
  // The key is read each time that the launch runs, and `delta` is added to its offset.
  RandomKey(const View& seed, const View& offset, uint64_t delta)
      : offset_(delta), tensors_{seed, offset} {}

  // Checks that each tensor has one element.
  Status Check() const;
  // Checks the key, and adds the step that fills `out`.
  Status Draw(PlanBuilder& plan, const Random::Distribution& distribution, const View& out) const;

 private:
  uint64_t seed_ = 0;
  uint64_t offset_ = 0;
  std::vector<View> tensors_;
};

// Numbers in [0, 1), for a DOUBLE view.
inline constexpr distributions::Uniform kFractions = {.most = 1 - 0x1p-53};

// Gives a DOUBLE temporary of such numbers.
Status DrawFractions(PlanBuilder& plan, const RandomKey& key, const Shape& shape, View* fractions);

// Gives a view like `out` in `dtype`, for random numbers that a Map then turns into `out`. It is
// `out` itself if that has the dtype, and otherwise a temporary.
Status AddPlaceForDraw(PlanBuilder& plan, const View& out, DType dtype, View* place);

// Turns a complex view into that of its parts, each of which is drawn as an element.
Status SplitComplexParts(View* view);

}  // namespace foothill
