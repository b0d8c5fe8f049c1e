// The harness must notice a fault. Here it is given rows that misdescribe their operator.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

#include "aclnnop/aclnn_matmul.h"
#include "foothill/catalog.h"
#include "harness/call.h"
#include "harness/refusal.h"
#include "harness/trial.h"
#include "unary/logit.h"

namespace foothill::test {
namespace {

TEST(Catalog, EveryOperatorHasARow) {
  ASSERT_GT(foothillGetOperatorCount(), 0);
  for (size_t i = 0; i < foothillGetOperatorCount(); ++i) {
    const char *name = nullptr, *dtypes = nullptr, *backends = nullptr;
    Must(foothillGetOperator(i, &name, &dtypes, &backends));
    EXPECT_TRUE(std::ranges::any_of(
        Rows(),
        [&](const Row& row) { return !row.is_example && row.op == std::string_view(name); }))
        << name << " has no OP_TEST";
  }
}

// Otherwise its row would be skipped everywhere.
TEST(Catalog, ListsTheOperatorOfEveryRow) {
  for (const Row& row : Rows()) {
    bool listed = false;
    for (size_t i = 0; i < foothillGetOperatorCount() && !listed; ++i) {
      const char *name = nullptr, *dtypes = nullptr, *backends = nullptr;
      Must(foothillGetOperator(i, &name, &dtypes, &backends));
      listed = row.op == std::string_view(name) && HasWord(backends, "cpu");
    }
    EXPECT_TRUE(listed) << row.op;
  }
}

TEST(Catalog, CudaLacksOnlyFactorisationsSolvesAndFourierTransforms) {
  std::set<std::string_view> lacking;
  for (size_t i = 0; i < foothillGetOperatorCount(); ++i) {
    const char *name = nullptr, *dtypes = nullptr, *backends = nullptr;
    Must(foothillGetOperator(i, &name, &dtypes, &backends));
    if (!HasWord(backends, "cuda")) lacking.insert(name);
  }
  EXPECT_EQ(lacking, (std::set<std::string_view>{"aclStft", "aclnnInverse", "aclnnLinalgCholesky",
                                                 "aclnnLinalgQr", "aclnnSlogdet", "aclnnSvd",
                                                 "aclnnTriangularSolve"}));
}

// The rows themselves show that the back end runs the operators that it lists.
TEST(Catalog, TheBackEndRefusesEveryOtherOperator) {
  for (const Row& row : Rows()) {
    if (row.is_example || BackEndRuns(row.op)) continue;
    const Case valid = DrawCase(row, {.large = true});
    Refusals(valid).Expect(
        "kernel", [](Case&) {}, ACL_ERROR_API_NOT_SUPPORT);
  }
}

Row WithBody(const char* op, void (*body)(Call& c)) {
  Row row = FindRow(op);
  row.body = body;
  return row;
}

bool Notices(const Trial& trial, const char* op, void (*body)(Call& c)) {
  const Row row = WithBody(op, body);
  try {
    Sweep(row, Survey(row), trial, {}).Run();
  } catch (const std::runtime_error&) {
    return true;
  }
  return false;
}

TEST(Harness, NoticesOneWrongValue) {
  const Row row = WithBody("aclnnLogit", [](Call& c) {
    auto& x = c.In("input", ACL_FLOAT, {100}, Uniform(0.1, 0.9));
    c.Value("eps", -1);
    auto& out = c.Out("out", ACL_FLOAT, {100});
    if (!c.Run()) return;
    for (int64_t i = 0; i < 100; ++i) {
      const Bounded right = Logit(x[i], -1, ACL_FLOAT);
      out.Expect(i, right.value + (i == 99 ? 2.5 * right.tolerance : 0), right.tolerance);
    }
  });
  const Case c = DrawCase(row, {});
  EXPECT_NO_THROW(Execute(c));
  EXPECT_THROW(Verify(c), std::runtime_error);
  EXPECT_THROW(VerifyRepeated(c, 250), std::runtime_error);
}

TEST(Harness, NoticesAWriteOutsideTheOutputs) {
  Case c = CaseOf("aclnnMedianDim", {ACL_FLOAT}, {1});
  EXPECT_NO_THROW(Execute(c));
  c["indicesOut"].kind = Argument::Kind::kIn;
  c["indicesOut"].data = Values({-1});
  EXPECT_THROW(Execute(c), std::runtime_error);
}

Argument& PlainOut(Call& c) { return c.Out("out", ACL_FLOAT, {9}); }
Argument& UncheckedOut(Call& c) { return PlainOut(c).Unchecked(); }
Argument& OutAsInput(Call& c) { return c.In("out", ACL_FLOAT, {9}, Values({7})); }
Argument& FussyOut(Call& c) { return UncheckedOut(c).RefusesShapes({{9}}); }

// Makes a call whose third argument is declared by `kDeclare`, and checks nothing.
template <Argument& (*kDeclare)(Call&)>
void Careless(Call& c) {
  c.In("input", ACL_FLOAT, {9}, Uniform(0.1, 0.4));
  c.Value("eps", -1);
  kDeclare(c);
  static_cast<void>(c.Run());
}

TEST(Harness, NoticesFaultsInItsTrials) {
  const Trial& refusals = RefusalTrials()[0];
  EXPECT_FALSE(Notices(refusals, "aclnnLogit", Careless<UncheckedOut>));
  EXPECT_TRUE(Notices(DenseTrial(), "aclnnLogit", Careless<PlainOut>));
  EXPECT_TRUE(Notices(DenseTrial(), "aclnnLogit", Careless<OutAsInput>));
  EXPECT_TRUE(Notices(refusals, "aclnnLogit", Careless<FussyOut>));
}

template <int kFaultInUlps>
void ProductRow(Call& c) {
  const auto [x, y] = c.BroadcastPair("self", "other", {ACL_FLOAT}, Uniform(-9, 9));
  c.ExpectElementwise("out", x, y, Ulps(kRounded),
                      [](Real a, Real b) { return a * b * (1 + kFaultInUlps * 0x1p-23L); });
}

TEST(Harness, HoldsAnElementwiseFormulaToItsBound) {
  EXPECT_FALSE(Notices(DenseTrial(), "aclnnMul", ProductRow<0>));
  EXPECT_TRUE(Notices(DenseTrial(), "aclnnMul", ProductRow<2>));
}

// A dot product is a loss whose terms are products.
template <int64_t kReduction>
void DotRow(Call& c) {
  auto& x = c.In("self", ACL_DOUBLE, {7}, Uniform(1, 9));
  auto& y = c.In("mat2", ACL_DOUBLE, {7}, Uniform(1, 9));
  c.ExpectLoss(kReduction, x, y, Ulps(kRounded), [](Real a, Real b) { return a * b; });
}

aclnnStatus PlanDot(const aclTensor* x, const aclTensor* y, aclTensor* out, uint64_t* size,
                    aclOpExecutor** executor) {
  return aclnnMatmulGetWorkspaceSize(x, y, out, 0, size, executor);
}

TEST(Harness, TellsTheSumOfALossFromItsMean) {
  const auto verify = [](void (*body)(Call & c)) {
    using Dot = Signature<decltype(PlanDot)>;
    const Row row = {"aclnnMatmul",
                     "Dot",
                     true,
                     Dot::kParameters,
                     Dot::Apply,
                     body,
                     reinterpret_cast<void*>(PlanDot),
                     aclnnMatmul};
    Verify(DrawCase(row, {}));
  };
  EXPECT_NO_THROW(verify(DotRow<2>));
  EXPECT_THROW(verify(DotRow<1>), std::runtime_error);
}

template <int kRank>
void LowerMiddleRow(Call& c) {
  auto& x = c.In("self", c.DType(kFloats), {2, 3}, Uniform(-9, 9));
  c.ExpectReduction(x, {0, 1}, false, Ulps(0), [](std::span<const Real> slice) {
    std::vector<Real> sorted(slice.begin(), slice.end());
    std::ranges::sort(sorted);
    return sorted[kRank];
  });
}

TEST(Harness, HoldsAReductionToItsFormula) {
  EXPECT_FALSE(Notices(DenseTrial(), "aclnnMedian", LowerMiddleRow<2>));
  EXPECT_TRUE(Notices(DenseTrial(), "aclnnMedian", LowerMiddleRow<3>));
}

TEST(Harness, TellsSpecialValuesApart) {
  EXPECT_FALSE(Matches(-0.0, {0}, ACL_FLOAT));
  EXPECT_FALSE(Matches(kNan, {1, 1}, ACL_FLOAT));
  EXPECT_FALSE(Matches(kInf, {kNan}, ACL_FLOAT));
  EXPECT_FALSE(Matches(kInf, {65504, 16}, ACL_FLOAT16));
  EXPECT_TRUE(Matches(kInf, {65520, 16}, ACL_FLOAT16));
}

}  // namespace
}  // namespace foothill::test
