// Random programs, in a Map and in a Reduce, against the same formulas in C++.

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "probe.h"

namespace foothill::probe {
namespace {

using Engine = std::mt19937_64;

int64_t Below(Engine& engine, size_t limit) { return static_cast<int64_t>(engine() % limit); }

// Some are long enough for threads, or for a GPU to cut a slice into parts.
Shape DrawShape(Engine& engine) {
  const Shape shapes[] = {{},
                          Shape::Of({7}),
                          Shape::Of({1537}),
                          Shape::Of({33, 5}),
                          Shape::Of({3, 700}),
                          Shape::Of({5, 1, 9, 4}),
                          Shape::Of({130, 3, 17}),
                          Shape::Of({2, 3, 2, 3, 2, 3, 2, 3})};
  if (Below(engine, 30) == 0)
    return Below(engine, 2) == 0 ? Shape::Of({2, 40003}) : Shape::Of({20001, 4});
  return shapes[Below(engine, std::size(shapes))];
}

// Where the element with this number in `shape` lies in a dense tensor that broadcasts to it.
int64_t PlaceOf(int64_t number, const Shape& shape, const Shape& source) {
  int64_t place = 0;
  for (int64_t axis = shape.rank - 1, step = 1; axis >= 0;
       number /= shape[axis], step *= source[axis--]) {
    place += number % shape[axis] % source[axis] * step;
  }
  return place;
}

template <class T>
bool Same(T a, T b) {
  return a == b || (std::isnan(a) && std::isnan(b));
}

// Integers wrap around.
template <class T>
using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

// A random formula of up to eight inputs, written into a program and evaluated at the same time.
template <class T>
class Formula {
 public:
  struct Term {
    Value value;
    std::vector<T> elements;
  };

  // With `exact`, the inputs are small integers, so that no order of a reduction rounds.
  Formula(uint64_t seed, bool exact) : engine_(seed), shape_(DrawShape(engine_)), exact_(exact) {
    for (int64_t k = Below(engine_, Bytecode::kMaxInputs); k >= 0; --k) {
      Shape source = shape_;
      for (int axis = 0; axis < source.rank && !tensors.empty(); ++axis) {
        if (Below(engine_, 3) == 0) source.sizes[axis] = 1;
      }
      std::vector<T> values(source.Count());
      for (T& value : values) value = DrawElement();
      tensors.push_back(Tensor::Of(kDTypeOf<T>, source, values));
    }
    inputs_ = tensors.size();
  }

  const Shape& shape() const { return shape_; }
  Engine& engine() { return engine_; }

  // Every term but the loads depends on the first input, which has the whole shape.
  std::vector<Term> Write(Program& p, std::span<const View> views) {
    std::vector<Term> terms;
    for (size_t k = 0; k < inputs_; ++k) {
      const std::vector<T> values = tensors[k].template Values<T>();
      Term& term = terms.emplace_back(Term{p.Load(views[k]), std::vector<T>(shape_.Count())});
      for (int64_t i = 0; i < shape_.Count(); ++i)
        term.elements[i] = values[PlaceOf(i, shape_, tensors[k].shape)];
    }
    std::vector<Term> chain = {terms[0]};
    for (int64_t steps = Below(engine_, 4); steps > 0; --steps) {
      const Term next = Combine(chain.back(), terms[Below(engine_, terms.size())],
                                terms[Below(engine_, terms.size())]);
      terms.push_back(chain.emplace_back(next));
    }
    return chain;
  }

  std::vector<Tensor> tensors;

 private:
  T DrawElement() {
    using Limits = std::numeric_limits<T>;
    const auto small = static_cast<T>(Below(engine_, 5) - 2);
    if (exact_ || Below(engine_, 2) == 0) return small;
    const T specials[] = {Limits::max(), Limits::lowest(), Limits::quiet_NaN(), Limits::infinity()};
    if (Below(engine_, 20) == 0) return specials[Below(engine_, std::size(specials))];
    return static_cast<T>(static_cast<double>(Below(engine_, 1 << 24) - (1 << 23)) / 7);
  }

  Term Combine(const Term& x, const Term& y, const Term& z) {
    using W = Wrapping<T>;
    const auto make = [&](const Value& value, const auto& function) {
      Term term = {value, x.elements};
      for (size_t i = 0; i < x.elements.size(); ++i) {
        term.elements[i] = static_cast<T>(function(x.elements[i], y.elements[i], z.elements[i]));
      }
      return term;
    };
    const Value &a = x.value, &b = y.value, &c = z.value;
    switch (Below(engine_, 10)) {
      case 0:
        return make(a + b * c, [](W u, W v, W w) { return u + v * w; });
      case 1:
        return make(3 * b - a, [](W u, W v, W) { return 3 * v - u; });
      case 2:
        return make(-Minimum(a, b),
                    [](T u, T v, T) { return -W(std::isnan(v) ? v : std::min(u, v)); });
      case 3:
        return make(Maximum(c, a), [](T u, T, T w) { return std::isnan(u) ? u : std::max(w, u); });
      case 4:
        return make(Where(a < b, c, 2), [](T u, T v, T w) { return u < v ? w : 2; });
      case 5:
        return make(Where((a >= b) & (b != c), a, c),
                    [](T u, T v, T w) { return u >= v && !(v == w) ? u : w; });
      case 6:
        return make(Where((a > 0) | (c <= 1), 1, -1),
                    [](T u, T, T w) { return u > 0 || w <= 1 ? 1 : -1; });
      case 7:
        return make(Where(Convert(a, DType::kBool) & Convert(b, DType::kBool), c, b),
                    [](T u, T v, T w) { return u != 0 && v != 0 ? w : v; });
      case 8:
        return make(Where(a != b, a <= c, b), [](T u, T v, T w) { return u != v ? T(u <= w) : v; });
      default:
        return make(Where(Convert(a, DType::kDouble) < 0.5, b, c),
                    [](T u, T v, T w) { return static_cast<double>(u) < 0.5 ? v : w; });
    }
  }

  Engine engine_;
  Shape shape_;
  bool exact_;
  size_t inputs_;
};

template <class T>
class Programs : public testing::Test {};
using ValueTypes = testing::Types<float, double, int32_t, int64_t>;
TYPED_TEST_SUITE(Programs, ValueTypes);

TYPED_TEST(Programs, MapGivesEachOutputItsValue) {
  using T = TypeParam;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Formula<T> formula(seed, false);
    const size_t first_output = formula.tensors.size();
    formula.tensors.resize(first_output + 4, formula.tensors[0]);
    size_t places[] = {first_output, first_output + 1, first_output + 2, first_output + 3};
    // One output often replaces the first input, which later instructions may still read.
    if (seed % 3 != 0) places[seed % 2 == 0 ? 0 : seed / 2 % 4] = 0;
    std::vector<std::vector<T>> expected;
    const auto planner = [&](PlanBuilder& plan, std::span<const View> views) {
      Program p(kDTypeOf<T>);
      const auto chain = formula.Write(p, views);
      const auto take = [&](size_t back) {
        const auto& term = chain[chain.size() - 1 - back % chain.size()];
        expected.push_back(term.elements);
        return term.value;
      };
      if (seed % 2 == 0) return plan.Map(p, take(0), views[places[0]]);
      return plan.Map(p, {take(0), take(1), take(2), take(3)},
                      {views[places[0]], views[places[1]], views[places[2]], views[places[3]]});
    };
    ASSERT_EQ(probe::Run(formula.tensors, planner), ACL_SUCCESS) << aclGetRecentErrMsg();
    for (size_t k = 0; k < expected.size(); ++k) {
      EXPECT_TRUE(
          std::ranges::equal(formula.tensors[places[k]].template Values<T>(), expected[k], Same<T>))
          << "seed " << seed << ", output " << k;
    }
  }
}

// The elements of each slice, in row-major order.
template <class T>
std::vector<std::vector<T>> SlicesOf(const std::vector<T>& elements, const Shape& shape,
                                     const Shape& kept) {
  std::vector<std::vector<T>> slices(kept.Count());
  for (int64_t i = 0; i < shape.Count(); ++i)
    slices[PlaceOf(i, shape, kept)].push_back(elements[i]);
  return slices;
}

template <class T>
T Reduced(ReduceOp op, const std::vector<T>& slice) {
  const auto nan = std::ranges::find_if(slice, [](T x) { return std::isnan(x); });
  const auto extreme = nan != slice.end()     ? nan
                       : op == ReduceOp::kMin ? std::ranges::min_element(slice)
                                              : std::ranges::max_element(slice);
  if (op == ReduceOp::kArgMax) return static_cast<T>(extreme - slice.begin());
  if (op == ReduceOp::kMin || op == ReduceOp::kMax) return *extreme;
  using Wide = std::conditional_t<std::is_integral_v<T>, uint64_t, double>;
  Wide total = op == ReduceOp::kSum || op == ReduceOp::kNorm ? 0 : 1;
  for (const T x : slice) {
    const auto term = static_cast<Wide>(x);
    total = op == ReduceOp::kProduct ? total * term
                                     : total + (op == ReduceOp::kNorm ? term * term : term);
  }
  return op == ReduceOp::kNorm ? static_cast<T>(std::sqrt(total)) : static_cast<T>(total);
}

TYPED_TEST(Programs, ReduceTakesTheValuesAlongAnyAxes) {
  using T = TypeParam;
  const Reduction reductions[] = {Reduction::Sum(), Reduction::Product(), Reduction::Min(),
                                  Reduction::Max(), Reduction::ArgMax(),  Reduction::Norm(2)};
  for (uint64_t seed = 0; seed < 150; ++seed) {
    const Reduction reduction = reductions[seed % std::size(reductions)];
    const ReduceOp op = reduction.op;
    if (op == ReduceOp::kNorm && std::is_integral_v<T>) continue;
    Formula<T> formula(seed,
                       op == ReduceOp::kSum || op == ReduceOp::kProduct || op == ReduceOp::kNorm);
    const Shape shape = formula.shape();
    const auto bits = static_cast<uint32_t>(
        op == ReduceOp::kArgMax ? 1 << Below(formula.engine(), std::max(shape.rank, 1))
                                : Below(formula.engine(), 256));
    Shape kept = shape;
    for (int axis = 0; axis < shape.rank; ++axis)
      kept.sizes[axis] = (bits >> axis & 1) != 0 ? 1 : shape[axis];
    formula.tensors.push_back(Tensor::Of(kDTypeOf<T>, kept, std::vector<T>(kept.Count(), 77)));

    std::vector<T> expected;
    const auto planner = [&](PlanBuilder& plan, std::span<const View> views) {
      Program p(kDTypeOf<T>);
      auto term = formula.Write(p, views).back();
      if (op == ReduceOp::kProduct) {
        // Powers of two keep a product exact, and only a short one may grow.
        const int most = shape.Count() / kept.Count() <= 60 ? 2 : 1;
        term.value = Where(term.value < 0, -1, most);
        for (T& x : term.elements) x = x < 0 ? -1 : most;
      }
      for (const auto& slice : SlicesOf(term.elements, shape, kept))
        expected.push_back(Reduced(op, slice));
      return plan.Reduce(reduction, {bits, true}, p, term.value, views.back());
    };
    ASSERT_EQ(probe::Run(formula.tensors, planner), ACL_SUCCESS) << aclGetRecentErrMsg();
    EXPECT_TRUE(std::ranges::equal(formula.tensors.back().template Values<T>(), expected, Same<T>))
        << "seed " << seed;
  }
}

// Runs a formula on every pair of these numbers, and compares it with a function of them.
template <class T, class Formula, class Function>
void ExpectOnPairs(const std::vector<T>& numbers, const Formula& formula,
                   const Function& function) {
  const int64_t count = std::ssize(numbers);
  std::vector<Tensor> tensors = {
      Tensor::Of(kDTypeOf<T>, Shape::Of({count, 1}), numbers),
      Tensor::Of(kDTypeOf<T>, Shape::Of({count}), numbers),
      Tensor::Of(kDTypeOf<T>, Shape::Of({count, count}), std::vector<T>(count * count))};
  const auto planner = [&](PlanBuilder& plan, std::span<const View> views) {
    Program p(kDTypeOf<T>);
    return plan.Map(p, formula(p.Load(views[0]), p.Load(views[1])), views[2]);
  };
  ASSERT_EQ(probe::Run(tensors, planner), ACL_SUCCESS) << aclGetRecentErrMsg();
  const std::vector<T> found = tensors[2].Values<T>();
  for (int64_t i = 0; i < count * count; ++i) {
    const T a = numbers[i / count], b = numbers[i % count];
    EXPECT_TRUE(Same<T>(found[i], function(a, b))) << a << " and " << b << " give " << found[i];
  }
}

template <class T>
class IntegerPrograms : public testing::Test {};
using IntegerTypes = testing::Types<int32_t, int64_t>;
TYPED_TEST_SUITE(IntegerPrograms, IntegerTypes);

TYPED_TEST(IntegerPrograms, ShiftByAnyCount) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  const std::vector<T> numbers = {Limits::min(), -77,          -1, 0, 1, 5, 30, 31, 32, 33, 63, 64,
                                  256,           Limits::max()};
  const auto of = [](Opcode opcode) {
    return [opcode](const Value& a, const Value& b) { return Apply(opcode, {a, b}); };
  };
  const auto fits = [](T n) { return n >= 0 && n <= Limits::digits; };
  ExpectOnPairs(numbers, of(Opcode::kShiftLeft),
                [&](T x, T n) { return fits(n) ? static_cast<T>(Wrapping<T>(x) << n) : 0; });
  ExpectOnPairs(numbers, of(Opcode::kShiftRight),
                [&](T x, T n) { return x >> (fits(n) ? n : Limits::digits); });
  ExpectOnPairs(numbers, of(Opcode::kBitwiseXor), std::bit_xor<T>());
}

template <class T>
class RealPrograms : public testing::Test {};
using RealTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(RealPrograms, RealTypes);

// Each row and each column has the odd element in another place.
TYPED_TEST(RealPrograms, AnExtremeIsFoundInEveryPlace) {
  using T = TypeParam;
  constexpr T kNotANumber = std::numeric_limits<T>::quiet_NaN();
  struct Case {
    Reduction reduction;
    T odd;
    T expected;
  };
  const Case cases[] = {{Reduction::Max(), -1, -1},
                        {Reduction::Min(), -3, -3},
                        {Reduction::Norm(HUGE_VAL), -3, 3},
                        {Reduction::Norm(-HUGE_VAL), -1, 1},
                        {Reduction::Max(), kNotANumber, kNotANumber},
                        {Reduction::Min(), kNotANumber, kNotANumber},
                        {Reduction::Norm(-HUGE_VAL), kNotANumber, kNotANumber}};
  for (const int64_t side : {1, 3, 8, 9, 17, 32, 33, 64, 75}) {
    for (const Case& c : cases) {
      std::vector<T> elements(side * side, -2);
      for (int64_t i = 0; i < side; ++i) elements[i * side + i] = c.odd;
      for (const int axis : {0, 1}) {
        std::vector<Tensor> tensors = {
            Tensor::Of(kDTypeOf<T>, Shape::Of({side, side}), elements),
            Tensor::Of(kDTypeOf<T>, Shape::Of({side}), std::vector<T>(side, 77))};
        const auto planner = [&](PlanBuilder& plan, std::span<const View> views) {
          Program p(kDTypeOf<T>);
          return plan.Reduce(c.reduction, Axes::One(axis, false), p, p.Load(views[0]), views[1]);
        };
        ASSERT_EQ(probe::Run(tensors, planner), ACL_SUCCESS) << aclGetRecentErrMsg();
        EXPECT_TRUE(
            std::ranges::equal(tensors[1].Values<T>(), std::vector<T>(side, c.expected), Same<T>))
            << "side " << side << ", axis " << axis << ", case " << &c - cases;
      }
    }
  }
}

TYPED_TEST(RealPrograms, FloorTakesAnyNumber) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  ExpectOnPairs<T>(
      {-2.5, -1, -0.25, 0, 0.75, 0x1p23 - 0.5, -0x1p40, Limits::max(), Limits::infinity()},
      [](const Value& a, const Value& b) { return Floor(a - b); },
      [](T a, T b) { return std::floor(a - b); });
}

// A mask that is loaded as BOOL is loaded again in the type of the numbers.
TYPED_TEST(RealPrograms, WhereTakesAnyByteOfAMaskButZeroForTrue) {
  using T = TypeParam;
  const Shape shape = Shape::Of({4});
  std::vector<Tensor> tensors = {Tensor::Of<uint8_t>(DType::kBool, shape, {0, 1, 255, 0}),
                                 Tensor::Of<T>(kDTypeOf<T>, shape, {1, 2, 3, 4}),
                                 Tensor::Of<T>(kDTypeOf<T>, shape, {5, 6, 7, 8})};
  const auto planner = [](PlanBuilder& plan, std::span<const View> views) {
    Program p(kDTypeOf<T>);
    const Value mask = p.Load(views[0], DType::kBool);
    return plan.Map(p, Where(mask, p.Load(views[1]), p.Load(views[2])), views[2]);
  };
  ASSERT_EQ(probe::Run(tensors, planner), ACL_SUCCESS);
  EXPECT_EQ(tensors[2].Values<T>(), (std::vector<T>{5, 2, 3, 8}));
}

TYPED_TEST(RealPrograms, ExponentAndLdexpTakeEveryNumberApart) {
  using T = TypeParam;
  using Limits = std::numeric_limits<T>;
  std::vector<T> numbers = {0, Limits::infinity(), Limits::quiet_NaN(), Limits::max()};
  for (int exponent = Limits::min_exponent - Limits::digits; exponent < Limits::max_exponent;
       ++exponent) {
    for (const T fraction : {T{1}, T{-1.5}}) numbers.push_back(std::scalbn(fraction, exponent));
  }
  std::vector<Tensor> tensors(3,
                              Tensor::Of(kDTypeOf<T>, Shape::Of({std::ssize(numbers)}), numbers));
  const auto planner = [](PlanBuilder& plan, std::span<const View> views) {
    Program p(kDTypeOf<T>);
    const Value x = p.Load(views[0]);
    return plan.Map(p, {Exponent(x), Ldexp(x, -Exponent(x))}, {views[1], views[2]});
  };
  ASSERT_EQ(probe::Run(tensors, planner), ACL_SUCCESS);
  const std::vector<T> exponents = tensors[1].Values<T>();
  const std::vector<T> fractions = tensors[2].Values<T>();
  for (size_t i = 0; i < numbers.size(); ++i) {
    const int exponent = numbers[i] != 0 && std::isfinite(numbers[i]) ? std::ilogb(numbers[i]) : 0;
    EXPECT_EQ(exponents[i], exponent) << numbers[i];
    EXPECT_TRUE(Same(fractions[i], std::scalbn(numbers[i], -exponent))) << numbers[i];
  }
}

}  // namespace
}  // namespace foothill::probe
