#include "ops/random/key.h"

#include "plan/checks.h"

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
  return key.Draw(plan, distributions::Uniform{.most = 1 - 0x1p-53}, *fractions);
}

}  // namespace foothill
