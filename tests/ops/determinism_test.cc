// The same call gives the same bits, whatever surrounds it.

#include <string>
#include <vector>

#include "digests.h"
#include "harness/child.h"
#include "harness/device.h"
#include "harness/verify.h"
#include "table_fixture.h"

namespace foothill::test {
namespace {

void GivesSameBits(const Case& c, const Outputs& first) {
  const Outputs again = Execute(c);
  for (size_t i = 0; i < first.size(); ++i) {
    if (again[i].bytes() != first[i].bytes()) Fail(c, "the bits differ from the first run's");
  }
}

class SameBits : public RowTest {
 protected:
  std::vector<Case> Cases() {
    std::vector<Case> cases;
    for (const Shape& shape : {Shape{5003}, {29, 67}, {211, 3}}) {
      for (const int64_t dim : Dims(op(), shape)) {
        cases.push_back(Any(shape, dim, {ACL_FLOAT}));
        AddSpecials(cases.emplace_back(Any(shape, dim)), op().HasDim() ? 0.002 : 0.3);
      }
    }
    return cases;
  }
};
FOR_ROWS(Table, SameBits, true);

TEST_P(SameBits, AtAnyAddress) {
  for (Case& c : Cases()) {
    const Outputs first = Execute(c);
    for (int round = 0; round < 4; ++round) {
      for (View& view : c.views) view.offset = rng_.Below(64);
      GivesSameBits(c, first);
    }
  }
}

TEST_P(SameBits, InAnyFloatingPointMode) {
  std::vector<Case> cases = Cases();
  for (const aclDataType dtype : op().tensors[0].dtypes) {
    AddSpecials(cases.emplace_back(Any({300, 3}, -1, {dtype})), 0.7);
  }
  for (Case& c : cases) {
    const Outputs first = Execute(c);
    for (const FloatMode mode :
         {FloatMode::kFlushAndTrap,
          rng_.Pick({FloatMode::kUpward, FloatMode::kDownward, FloatMode::kTowardZero})}) {
      c.float_mode = mode;
      GivesSameBits(c, first);
    }
  }
}

std::string DigestsOfChild(int threads, FloatMode mode) {
  return OutputOfChild(threads, std::string(kDigestsFlag) + std::to_string(static_cast<int>(mode)));
}

// The modes vary too, since only a new process starts its threads under the caller's mode.
TEST(Threads, AnyCountGivesTheSameBits) {
  const std::string one = DigestsOfChild(1, FloatMode::kDefault);
  ASSERT_FALSE(one.empty());
  EXPECT_EQ(DigestsOfChild(2, FloatMode::kDefault), one);
  EXPECT_EQ(DigestsOfChild(3, FloatMode::kUpward), one);
  EXPECT_EQ(DigestsOfChild(7, FloatMode::kFlushAndTrap), one);
}

}  // namespace
}  // namespace foothill::test
