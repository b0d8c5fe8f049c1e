#include <vector>

#include "aclnnop/aclnn_foreach_copy.h"
#include "aclnnop/aclnn_foreach_zero_inplace.h"
#include "foreach/lists.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnForeachCopy) {
  const std::vector<Entry> entries = DrawEntries(c, kNumbers);
  std::vector<Argument*> sources, targets;
  c.List("src");
  for (const auto& [dtype, shape] : entries)
    sources.push_back(&c.Item(dtype, shape, Uniform(-9, 9)).WithSpecials());
  c.List("dst");
  for (const auto& [dtype, shape] : entries) {
    targets.push_back(&c.OutItem(c.Chance(0.5) ? dtype : c.Rng::Pick(kReals), shape));
    targets.back()->tied = false;  // a source broadcasts to a longer axis
  }
  if (!c.Run()) return;
  for (size_t k = 0; k < entries.size(); ++k) {
    Argument& target = *targets[k];
    for (int64_t i = 0; i < target.count(); ++i)
      target.Expect(i, RoundedTo(target.dtype, (*sources[k])[i]));
  }
}

OP_TEST(aclnnForeachZeroInplace) {
  std::vector<Argument*> tensors;
  c.List("x");
  for (const auto& [dtype, shape] : DrawEntries(c, AllDTypes()))
    tensors.push_back(&c.InOutItem(dtype, shape, AnyBits()));
  if (!c.Run()) return;
  for (Argument* tensor : tensors) {
    for (int64_t i = 0; i < tensor->count(); ++i) tensor->ExpectBits(i, {});
  }
}

}  // namespace
}  // namespace foothill::test
