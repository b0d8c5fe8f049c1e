// The five families keep their bounds on finite inputs at the ends of the range.

#include "extremes.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "harness/verify.h"
#include "table_fixture.h"

namespace foothill::test {
namespace {

// Logarithms of probabilities, down to where no gradient could make up for the exponential.
Distribution DeepLogarithms(Rng& rng) {
  const double depth = rng.Pick({3, 100, 200, 760, 1500});
  return Formula("deep logarithms", [depth](Draw& draw) {
    return draw.rng.Chance(0.1) ? -std::fabs(AnyMagnitude(draw.dtype, draw.rng))
                                : -depth * draw.rng.Unit();
  });
}

class ExtremeInputs : public RowTest {
 protected:
  // Dense or in place, with all tensors of one dtype where they may be.
  void VerifyOn(const Shape& shape, int64_t dim, aclDataType dtype) {
    const std::string_view name = op().name;
    Case c = Any(shape, dim, {dtype});
    c.data[0] = Extremes(rng_);
    if (name == "aclnnLogSoftmaxBackward") {
      c.data[1] = DeepLogarithms(rng_);
    } else if (c.data.size() > 1 && (name != "aclnnSoftmaxBackward" || rng_.Chance(0.5))) {
      c.data[1] = Extremes(rng_);
    }
    c.attributes.lambda = std::ldexp(1 + rng_.Unit(), static_cast<int>(rng_.Below(330)) - 165);
    if (op().rule == ShapeRule::kAlongAxis && rng_.Chance(0.3)) c.views.back().buffer = 0;
    Verify(c);
  }

  static bool Takes(aclDataType dtype) {
    return std::ranges::count(op().tensors[0].dtypes, dtype) > 0;
  }
};
FOR_ROWS(Table, ExtremeInputs, true);

TEST_P(ExtremeInputs, ShortSlices) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE, ACL_BF16, ACL_FLOAT16}) {
    for (int round = 0; Takes(dtype) && round < (SizeOf(dtype) == 2 ? 10 : 60); ++round) {
      const Shape shape = {rng_.Pick({1, 2, 3, 19, 70}), rng_.Pick({1, 2, 3, 5, 33, 70})};
      VerifyOn(shape, rng_.Below(2), dtype);
    }
  }
}

class ExtremeLines : public ExtremeInputs {};
FOR_ROWS(Family, ExtremeLines, op.rule == ShapeRule::kAlongAxis);

TEST_P(ExtremeLines, ThatAreSummedInParts) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    for (int round = 0; round < 6; ++round) VerifyOn({1100, 17}, 0, dtype);
    for (int round = 0; round < 2; ++round) VerifyOn({4200, 17}, 0, dtype);
    VerifyOn({1, 270001}, 1, dtype);
  }
}

}  // namespace
}  // namespace foothill::test
