// What the builder makes of a planner's steps, and of its mistakes.

#include <algorithm>
#include <memory>
#include <random>
#include <string>

#include "cpu/backend.h"
#include "plan/backend.h"
#include "probe.h"

namespace foothill::probe {
namespace {

class Builder : public testing::Test {
 protected:
  Builder() {
    for (const char* name : {"x", "y"}) {
      plan_.arguments.push_back(View{name, static_cast<int>(plan_.arguments.size()), DType::kFloat,
                                     0, Shape::Of({64, 64})}
                                    .Dense());
    }
    x_ = plan_.arguments[0];
    y_ = plan_.arguments[1];
  }

  Status Finish(bool forces_lowering = false) {
    std::unique_ptr<Backend> backend;
    FOOTHILL_TRY(cpu::OpenBackend(1, &backend));
    return builder_.Finish(*backend, {forces_lowering, true});
  }

  static void ExpectFault(const Status& status, const std::string& words) {
    EXPECT_EQ(status.code(), ACL_ERROR_INTERNAL_ERROR);
    EXPECT_NE(std::string(status.message()).find(words), std::string::npos) << status.message();
  }

  template <class Kind>
  bool Has() const {
    return std::ranges::any_of(
        plan_.steps, [](const Step& step) { return std::holds_alternative<Kind>(step.kind); });
  }

  Plan plan_;
  PlanBuilder builder_{plan_};
  View x_, y_;
};

TEST_F(Builder, AChainOfTemporariesNeedsRoomForTwo) {
  View link = x_;
  for (int i = 0; i < 10; ++i) ASSERT_TRUE(builder_.AddCopy(link, DType::kFloat, &link).ok());
  builder_.Add(Copy{}, {link}, {y_});
  ASSERT_TRUE(Finish().ok());
  EXPECT_EQ(plan_.temporary_bytes, 2 * x_.Bytes().end);
}

TEST_F(Builder, ABackEndsScratchSharesMemoryToo) {
  const View line = x_.At(0, 0).Slice(0, 0, 100000, 0);
  View positions;
  for (int i = 0; i < 2; ++i) {
    ASSERT_TRUE(builder_.AddTemporary("positions", DType::kInt64, line.shape, &positions).ok());
    builder_.Add(Sort{}, {line}, {positions});
  }
  ASSERT_TRUE(Finish().ok());
  const Step& step = plan_.steps[1];
  EXPECT_GE(step.scratch.begin, step.outputs[0].Bytes().end);
  EXPECT_GT(step.scratch.end, step.scratch.begin);
  EXPECT_EQ(plan_.temporary_bytes, step.scratch.end);
  EXPECT_EQ(plan_.steps[0].scratch.begin, step.scratch.begin);
}

TEST_F(Builder, ForcedLoweringLeavesOnlyGeneralSteps) {
  const View absent = {.slot = View::kNoSlot, .shape = Shape::Of({0})};
  builder_.Add(Normalize{64}, {x_, absent, absent}, {y_, absent, absent});
  builder_.Add(Pool{}, {x_}, {y_});
  builder_.Add(Rope{}, {x_, x_, x_}, {y_});
  builder_.Add(Triangle{}, {x_}, {y_});
  ASSERT_TRUE(Finish().ok());
  EXPECT_EQ(plan_.steps.size(), 4);
  ASSERT_TRUE(Finish(true).ok());
  EXPECT_FALSE(Has<Normalize>() || Has<Pool>() || Has<Rope>() || Has<Triangle>());
  EXPECT_TRUE(Has<Map>() && Has<Reduce>());
}

TEST_F(Builder, FindsOperandsThatDoNotSuitTheirStep) {
  builder_.Add(Copy{}, {x_.At(0, 0)}, {y_});
  ExpectFault(Finish(), "do not suit");
}

TEST_F(Builder, FindsAViewBeyondItsArgument) {
  builder_.Add(Copy{}, {x_.Narrow(0, 1, 64)}, {y_});
  ExpectFault(Finish(), "outside x");
}

TEST_F(Builder, FindsAnElementThatIsWrittenTwice) {
  builder_.Add(Copy{}, {x_}, {y_.Slice(0, 0, 64, 0)});
  ExpectFault(Finish(), "twice");
}

TEST_F(Builder, FindsATemporaryThatIsReadTooEarly) {
  View temporary;
  ASSERT_TRUE(builder_.AddTemporary("t", DType::kFloat, x_.shape, &temporary).ok());
  builder_.Add(Copy{}, {temporary}, {y_});
  ExpectFault(Finish(), "before it is written");
}

TEST_F(Builder, RefusesProgramsBeyondTheLimits) {
  const auto expect = [&](const char* words, const auto& write) {
    Program p(DType::kFloat);
    ExpectFault(builder_.Map(p, write(p, p.Load(x_)), y_), words);
  };
  const auto repeat = [](int count, const auto& next) {
    return [=](Program& p, Value value) {
      for (int i = 0; i < count; ++i) value = next(p, value);
      return value;
    };
  };
  expect("instructions",
         repeat(Bytecode::kMaxInstructions, [](Program&, const Value& x) { return x * x; }));
  expect("constants", [](Program&, Value x) {
    for (int i = 0; i <= Bytecode::kMaxConstants; ++i) x = Lerp(x, x, Scalar::Integer(i));
    return x;
  });
  expect("inputs",
         repeat(Bytecode::kMaxInputs, [&](Program& p, const Value& x) { return x * p.Load(x_); }));
  expect("at once", [](Program&, Value x) {
    std::vector<Value> kept;
    while (kept.size() < Bytecode::kMaxRegisters) kept.push_back(Abs(x));
    for (const Value& value : kept) x = x * value;
    return x;
  });
  expect("mixes types", [](Program&, const Value& x) { return x * Convert(x, DType::kDouble); });
  expect("lacks", [](Program&, const Value& x) { return Sqrt(Convert(x, DType::kInt32)); });
  expect("logic", [](Program&, const Value& x) { return x & (x < 1); });
  expect("no truth value", [](Program&, const Value& x) { return Where(x, x, 1); });
  expect("constants alone", [](Program&, const Value& x) { return x * Sqrt(Value(2)); });
  expect("constants alone", [](Program&, const Value& x) { return Where(Value(2) < 3, x, 1); });
  expect("fraction", [](Program&, const Value& x) { return Convert(x, DType::kInt32) <= 2.5; });
  expect("none of its inputs", [](Program&, const Value&) { return Value(1); });
}

TEST_F(Builder, RefusesAMeanOfIntegers) {
  Program p(DType::kInt64);
  ExpectFault(builder_.Reduce(Reduction::Mean(), {0}, p, p.Load(x_), y_), "integers");
}

TEST_F(Builder, RefusesToReduceMoreElementsThanCanBeCounted) {
  for (const int bits : {31, 32}) {
    const View column = x_.Narrow(1, 0, 1).Slice(0, 0, int64_t{1} << 32, 0);
    const View row = x_.Narrow(0, 0, 1).Slice(1, 0, int64_t{1} << bits, 0);
    Program p(DType::kFloat);
    const View out = y_.At(0, 0).At(0, 0);
    EXPECT_EQ(
        builder_.Reduce(Reduction::Sum(), kAllAxes, p, p.Load(column) - p.Load(row), out).code(),
        ACLNN_ERR_PARAM_INVALID);
  }
}

TEST(Constants, KeepTheirValuesInEveryFormula) {
  const Shape shape = Shape::Of({3});
  std::vector<Tensor> tensors = {Tensor::Of<int32_t>(DType::kInt32, shape, {-4, 1, 5})};
  tensors.resize(4, Tensor::Of<float>(DType::kFloat, shape, {0, 0, 0}));
  const auto planner = [](PlanBuilder& plan, std::span<const View> views) {
    const Scalar weight = Scalar::Real(0.25);
    Program p(DType::kFloat);
    const Value integer = p.Load(views[0], DType::kInt32);
    const Value x = p.Load(views[0]);
    return plan.Map(p,
                    {(1 - weight) * x + -weight * 2 / weight, integer * 2.0, (integer < 3) * 0.5},
                    {views[1], views[2], views[3]});
  };
  ASSERT_EQ(probe::Run(tensors, planner), ACL_SUCCESS) << aclGetRecentErrMsg();
  EXPECT_EQ(tensors[1].Values<float>(), std::vector<float>({-5, -1.25, 1.75}));
  EXPECT_EQ(tensors[2].Values<float>(), std::vector<float>({-8, 2, 10}));
  EXPECT_EQ(tensors[3].Values<float>(), std::vector<float>({0.5, 0.5, 0}));
}

// Each temporary carries one number for a random time, and then delivers it.
TEST(Temporaries, ThatShareMemoryKeepTheirValues) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    std::mt19937_64 engine(seed);
    constexpr int64_t kCount = 40;
    constexpr int64_t kLongest = 100;
    std::vector<int64_t> expected(kCount * kLongest, -1);
    std::vector<Tensor> tensors = {
        Tensor::Of(DType::kInt64, Shape::Of({kCount, kLongest}), expected)};
    const auto planner = [&](PlanBuilder& plan, std::span<const View> views) {
      std::vector<std::pair<View, int64_t>> live;
      for (int64_t next = 0; next < kCount || !live.empty();) {
        if (next < kCount && (live.empty() || engine() % 2 == 0)) {
          const int64_t length = 1 + static_cast<int64_t>(engine() % kLongest);
          View& view = live.emplace_back(View(), next).first;
          FOOTHILL_TRY(plan.AddTemporary("t", next % 2 == 0 ? DType::kInt8 : DType::kDouble,
                                         Shape::Of({length}), &view));
          plan.Add(Fill{Scalar::Integer(next)}, {}, {view});
          std::fill_n(expected.begin() + next * kLongest, length, next);
          ++next;
          continue;
        }
        const auto done = live.begin() + static_cast<int64_t>(engine() % live.size());
        const int64_t length = done->first.shape[0];
        plan.Add(Copy{}, {done->first.Slice(0, length - 1, length, -1)},
                 {views[0].At(0, done->second).Narrow(0, 0, length)});
        live.erase(done);
      }
      return Status();
    };
    ASSERT_EQ(probe::Run(tensors, planner), ACL_SUCCESS) << aclGetRecentErrMsg();
    EXPECT_EQ(tensors[0].Values<int64_t>(), expected) << "seed " << seed;
  }
}

}  // namespace
}  // namespace foothill::probe
