#include <array>
#include <cmath>
#include <string_view>

#include "aclnnop/aclnn_resize.h"
#include "api/operator.h"
#include "ops/resampling/resizer.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnResize, In(self, kRealTypes, kChannelsFirst), Floats(scales), Text(mode),
                  Out(out, kRealTypes, kChannelsFirst)) {
  const std::string_view name = mode;
  if (name != "nearest" && name != "bilinear") {
    return Invalid("mode is \"", mode, "\"; expected \"nearest\" or \"bilinear\"");
  }
  FOOTHILL_TRY(CheckRank(self, 4, 4));
  FOOTHILL_TRY(CheckRank(out, 4, 4));
  if (scales.size() != 4) return Invalid("scales has ", scales.size(), " values; expected 4");
  if (scales[0] != 1 || scales[1] != 1) {
    return Invalid("scales begins with ", scales[0], " and ", scales[1], "; expected 1 and 1");
  }
  for (const int axis : {2, 3}) {
    const double size = static_cast<double>(self.shape[axis]) * scales[axis];
    const auto found = static_cast<double>(out.shape[axis]);
    if (found >= 1 && (found == std::floor(size) || found == std::round(size))) continue;
    return Invalid("out has shape ", out.shape, "; expected a size of at least 1 at axis ", axis,
                   " that is ", size, " rounded, since self has shape ", self.shape,
                   " and scales holds ", scales[axis]);
  }
  const std::array<int64_t, 2> sides = {out.shape[2], out.shape[3]};
  FOOTHILL_TRY(CheckShape(out, Shape::Of({self.shape[0], self.shape[1], sides[0], sides[1]}),
                          "with the first two sizes of self"));
  const auto filter = name == "nearest" ? Resizing::Filter::kRatio : Resizing::Filter::kLinear;
  return Resizer(filter, {0, 0}).Forward(plan, self, {{sides}, out.name}, out);
}

}  // namespace foothill
