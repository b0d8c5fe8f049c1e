#include <cmath>

#include "aclnnop/aclnn_transform_bias_rescale_qkv.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnTransformBiasRescaleQkv) {
  const int64_t batches = c.large() ? 2 : LengthOrNone(c, 3);
  const int64_t tokens = c.large() ? 150 : LengthOrNone(c, 9);
  const int64_t heads = c.large() ? 4 : c.Length(4);
  const int64_t depth = c.large() ? 64 : LengthOrNone(c, 40);
  const int64_t joined = 3 * heads * depth;
  auto& x = c.In("qkv", c.DType(kReals), {batches, tokens, joined}, Uniform(-9, 9));
  x.WithSpecials(OneOf({kInf, kNan})).WithExtremes(ExtremeFactors()).RefusesShapes({{1, joined}});
  auto& bias = c.In("qkvBias", c.DType(kReals), {joined}, Uniform(-9, 9)).Tied();
  bias.WithExtremes(ExtremeFactors());
  c.Value("numHeads", heads).Refuses({0, 997});
  std::vector<Argument*> parts;
  for (const char* name : {"q", "k", "v"}) {
    parts.push_back(&c.Out(name, c.DType(kReals), {batches, heads, tokens, depth}));
  }
  if (!c.Run()) return;
  for (int64_t i = 0, count = x.count(); i < count; ++i) {
    const int64_t token = i / joined;
    const int64_t part = i % joined / (heads * depth);
    const int64_t head = token / tokens * heads + i / depth % heads;
    const Real sum = x[i] + bias[i % joined];
    ExpectNear(*parts[part], (head * tokens + token % tokens) * depth + i % depth,
               Promoted(x.dtype, bias.dtype), part == 0 ? sum / std::sqrt(Real(depth)) : sum,
               part == 0 ? 2.5 : kRounded);
  }
}

}  // namespace
}  // namespace foothill::test
