#include <algorithm>
#include <cstdlib>

#include "aclnnop/aclnn_reflection_pad1d_backward.h"
#include "aclnnop/aclnn_reflection_pad2d.h"
#include "aclnnop/aclnn_reflection_pad2d_backward.h"
#include "aclnnop/aclnn_reflection_pad3d.h"
#include "aclnnop/aclnn_reflection_pad3d_backward.h"
#include "aclnnop/aclnn_replication_pad1d.h"
#include "aclnnop/aclnn_replication_pad1d_backward.h"
#include "aclnnop/aclnn_replication_pad2d.h"
#include "aclnnop/aclnn_replication_pad2d_backward.h"
#include "aclnnop/aclnn_replication_pad3d.h"
#include "aclnnop/aclnn_replication_pad3d_backward.h"
#include "movement/reference.h"
#include "padding/folding.h"

namespace foothill::test {
namespace {

enum PadMode : uint8_t { kReflect, kReplicate };

struct PadSizes {
  PadSizes(Call& c, PadMode its_mode, int axes)
      : mode(its_mode), inner(c.FilledShape(axes + 1, axes + 2)) {
    if (c.round() == 9) inner[0] = 0;
    if (c.large()) inner[0] = inner[0] / 3 + 1;
    outer = inner;
    for (int back = 1; back <= axes; ++back) {
      const int64_t size = inner.end()[-back];
      const int64_t limit = mode == kReflect ? size - 1 : size + 1;
      const int64_t most = c.large() || c.Chance(0.7) ? std::min<int64_t>(limit, 3) : limit;
      const bool cuts = !c.large() && c.Chance(0.25);
      int64_t before = c.Between(cuts ? 1 - size - most : 0, most);
      int64_t after = c.Between(cuts ? 1 - size - before : 0, most);
      if (c.Chance(0.5)) std::swap(before, after);
      padding.insert(padding.end(), {before, after});
      outer.end()[-back] += before + after;
    }
  }

  void DeclarePadding(Call& c) const {
    const auto beginning_with = [&](int64_t before, int64_t after) {
      Shape values = padding;
      values[0] = before;
      values[1] = after;
      return values;
    };
    const int64_t width = inner.back();
    c.Integers("padding", padding)
        .RefusesShapes({{0},
                        beginning_with(-width, 0),
                        beginning_with(INT64_MIN, INT64_MIN),
                        beginning_with(0, mode == kReflect ? width : INT64_MAX)});
  }

  // For each element of the padded tensor, the number of the element that it repeats.
  Shape Sources() const {
    Shape sources = {0};
    for (size_t axis = 0; axis < outer.size(); ++axis) {
      const size_t place = 2 * (outer.size() - 1 - axis);
      const int64_t before = place < padding.size() ? padding[place] : 0;
      const int64_t last = inner[axis] - 1;
      Shape finer;
      for (const int64_t source : sources) {
        for (int64_t i = -before; i < outer[axis] - before; ++i) {
          const int64_t index = mode == kReflect ? last - std::abs(last - std::abs(i))
                                                 : std::clamp<int64_t>(i, 0, last);
          finer.push_back(source * inner[axis] + index);
        }
      }
      sources.swap(finer);
    }
    return sources;
  }

  PadMode mode;
  Shape inner, outer, padding;
};

void PadCall(Call& c, PadMode mode, int axes) {
  const PadSizes sizes(c, mode, axes);
  auto& self = AnySelf(c, sizes.inner).ChannelsFirst();
  self.RefusesShapes({Shape(axes, 5), Shape(axes + 3, 5), Shape(axes + 1, 0)});
  sizes.DeclarePadding(c);
  auto& out = OutLike(c, self, sizes.outer).ChannelsFirst();
  if (!c.Run()) return;
  const Shape sources = sizes.Sources();
  for (int64_t i = 0; i < std::ssize(sources); ++i) out.ExpectBits(i, self.Bits(sources[i]));
}
OP_TEST(aclnnReflectionPad2d) { PadCall(c, kReflect, 2); }
OP_TEST(aclnnReflectionPad3d) { PadCall(c, kReflect, 3); }
OP_TEST(aclnnReplicationPad1d) { PadCall(c, kReplicate, 1); }
OP_TEST(aclnnReplicationPad2d) { PadCall(c, kReplicate, 2); }
OP_TEST(aclnnReplicationPad3d) { PadCall(c, kReplicate, 3); }

void PadGradientCall(Call& c, PadMode mode, int axes) {
  const PadSizes sizes(c, mode, axes);
  const DTypes dtypes = {ACL_FLOAT,  ACL_FLOAT16,   ACL_BF16,
                         ACL_DOUBLE, ACL_COMPLEX64, ACL_COMPLEX128};
  auto& dy = FoldedTerms(c, "gradOutput", dtypes, sizes.outer).RefusesAllBut(dtypes);
  c.In("self", dy.dtype, sizes.inner, AnyBits()).ChannelsFirst().RefusesShapes({Shape(axes, 5)});
  sizes.DeclarePadding(c);
  auto& dx = c.Out("gradInput", dy.dtype, sizes.inner).ChannelsFirst().RefusesAllBut({dy.dtype});
  if (c.Run()) ExpectFolded(dx, dy, sizes.Sources());
}
OP_TEST(aclnnReflectionPad1dBackward) { PadGradientCall(c, kReflect, 1); }
OP_TEST(aclnnReflectionPad2dBackward) { PadGradientCall(c, kReflect, 2); }
OP_TEST(aclnnReflectionPad3dBackward) { PadGradientCall(c, kReflect, 3); }
OP_TEST(aclnnReplicationPad1dBackward) { PadGradientCall(c, kReplicate, 1); }
OP_TEST(aclnnReplicationPad2dBackward) { PadGradientCall(c, kReplicate, 2); }
OP_TEST(aclnnReplicationPad3dBackward) { PadGradientCall(c, kReplicate, 3); }

}  // namespace
}  // namespace foothill::test
