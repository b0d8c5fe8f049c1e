#include "ops/random/key.h"

#include "plan/checks.h"
#include "plan/complex.h"

namespace foothill {

Status RandomKey::Check() const {
  for (const View& tensor : tensors_) FOOTHILL_TRY(CheckOneElement(tensor));
  return {};
}

Status RandomKey::Draw(PlanBuilder& plan, const Random::Distribution& distribution,
                       const View& out) const {
  FOOTHILL_TRY(Check());
  plan.Add(Random{distribution, seed_, offset_}, tensors_, {out});
  return {};
}

Status DrawFractions(PlanBuilder& plan, const RandomKey& key, const Shape& shape, View* fractions) {
  FOOTHILL_TRY(plan.AddTemporary("random numbers", DType::kDouble, shape, fractions));
  return key.Draw(plan, kFractions, *fractions);
}

Status AddPlaceForDraw(PlanBuilder& plan, const View& out, DType dtype, View* place) {
  *place = out;
  return out.dtype == dtype ? Status()
                            : plan.AddTemporary("random numbers", dtype, out.shape, place);
}

Status SplitComplexParts(View* view) {
  if (!IsComplex(*view)) return {};
  FOOTHILL_TRY(CheckRank(*view, 0, kMaxRank - 1));
  *view = PairsOf(*view);
  return {};
}

}  // namespace foothill
