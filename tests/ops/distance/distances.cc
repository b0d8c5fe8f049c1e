#include <algorithm>
#include <cmath>
#include <vector>

#include "aclnnop/aclnn_cdist.h"
#include "aclnnop/aclnn_cdist_backward.h"
#include "aclnnop/aclnn_pdist.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

// Two sets of points, whose sizes leave a cheap reference.
struct PointSets {
  explicit PointSets(Call& c)
      : power(c.large() ? c.Pick({1.0, 2.0}) : c.Pick({2.0, 2.0, 1.0, 0.0, kInf, 3.0, 0.5, 2.5})),
        batch(c.large() ? 1 : c.Pick({0, 0, 1, 2, 6})) {
    c.Rounds(60);
    int64_t room = power > 2 || power == 0.5 ? 2000 : 12000;
    std::vector<int64_t*> sizes = {&n, &m, &depth};
    std::swap(sizes[0], sizes[c.Below(3)]);
    for (int64_t& size : batch) room /= size = room > 1000 ? c.Between(1, 2) : 1;
    for (int64_t* size : sizes) room /= * size = c.Length(std::min<int64_t>(room, 300));
    if (c.Chance(0.05)) *sizes[1] = 0;
    if (c.large()) {
      batch = {1};
      n = 260;
      m = 257;
      depth = 3;
    }
  }

  static Shape Matrices(Shape shape, int64_t rows, int64_t columns) {
    shape.insert(shape.end(), {rows, columns});
    return shape;
  }

  // Coordinates are often equal, or close beside their size.
  Argument& Declare(Call& c, const char* name, const Shape& leading, int64_t points) const {
    const Distribution data = Mix(Uniform(-3, 3), OneOf({1, 1 + 0x1p-7}), 0.3);
    return c.In(name, c.DType(kReals), Matrices(leading, points, depth), data)
        .WithSpecials(OneOf({kNan, kInf, 0}))
        .WithExtremes(OneOf({1e-4, -3e-4, 0, 3e4}))
        .RefusesDTypes({ACL_INT32})
        .RefusesShapes({{depth}});
  }

  static Real SumRoundings(int64_t terms) {
    return std::min<int64_t>(terms, 128) + terms / Real{128};
  }

  void DeclarePower(Call& c) const { c.Float("p", power).Refuses({-1, kNan}); }

  Real Distance(const Real* a, const Real* b) const {
    Real total = 0;
    for (int64_t k = 0; k < depth; ++k) {
      const Real d = std::fabs(a[k] - b[k]);
      if (power == kInf) {
        total = std::isnan(d) || d > total ? d : total;
      } else {
        total += power == 0   ? Real(d != 0)
                 : power == 1 ? d
                 : power == 2 ? d * d
                              : std::pow(d, power);
      }
    }
    return power == 0 || power == 1 || power == kInf ? total
           : power == 2                              ? std::sqrt(total)
                                                     : std::pow(total, 1 / Real{power});
  }

  void Expect(Argument& out, int64_t i, Real right, bool in_double) const {
    if (power == 0 || right == 0 || !std::isfinite(right))
      return out.Expect(i, RoundedTo(out.dtype, right));
    Real roundings = 2 + SumRoundings(depth) / power;
    if (power != 1 && power != 2 && power != kInf) {
      roundings += 12 * std::fabs(std::log(right)) + (16 + 6 * std::log(depth)) / power;
    }
    out.ExpectUlps(i, right, 0.51,
                   static_cast<double>(roundings * (in_double ? 0x1p-53 : 0x1p-24) * right));
  }

  double power;
  Shape batch;
  int64_t n = 1, m = 1, depth = 1;
};

bool AnyIsDouble(std::initializer_list<const Argument*> tensors) {
  return std::ranges::any_of(tensors, [](const Argument* a) { return a->dtype == ACL_DOUBLE; });
}

OP_TEST(aclnnCdist) {
  const PointSets sets(c);
  const Shape part = c.BroadcastSource(sets.batch);
  const bool first_is_whole = c.Chance(0.5);
  auto& x1 = sets.Declare(c, "x1", first_is_whole ? sets.batch : part, sets.n);
  auto& x2 = sets.Declare(c, "x2", first_is_whole ? part : sets.batch, sets.m).Tied();
  sets.DeclarePower(c);
  c.Choice("mode", 0, 2);
  auto& out = c.Out("out", c.DType(kReals), PointSets::Matrices(sets.batch, sets.n, sets.m));
  if (!c.Run()) return;
  const std::vector<Real> a = x1.BroadcastTo(PointSets::Matrices(sets.batch, sets.n, sets.depth));
  const std::vector<Real> b = x2.BroadcastTo(PointSets::Matrices(sets.batch, sets.m, sets.depth));
  const bool in_double = AnyIsDouble({&x1, &x2, &out});
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    const int64_t point = i / sets.m, other = point / sets.n * sets.m + i % sets.m;
    sets.Expect(out, i, sets.Distance(a.data() + point * sets.depth, b.data() + other * sets.depth),
                in_double);
  }
}

OP_TEST(aclnnPdist) {
  const PointSets sets(c);
  const int64_t n = c.large() ? 390 : static_cast<int64_t>(std::sqrt(2 * sets.n * sets.m));
  auto& x = sets.Declare(c, "self", {}, n).RefusesShapes({{1, n, sets.depth}});
  sets.DeclarePower(c);
  auto& out = c.Out("out", c.DType(kReals), {n * (n - 1) / 2});
  if (!c.Run()) return;
  const std::vector<Real> a = x.BroadcastTo(x.shape);
  for (int64_t i = 0, next = 0; i < n; ++i) {
    for (int64_t j = i + 1; j < n; ++j) {
      sets.Expect(out, next++, sets.Distance(a.data() + i * sets.depth, a.data() + j * sets.depth),
                  AnyIsDouble({&x, &out}));
    }
  }
}

OP_TEST(aclnnCdistBackward) {
  const PointSets sets(c);
  const Shape pairs = PointSets::Matrices(sets.batch, sets.n, sets.m);
  auto& gradient = c.In("grad", c.DType(kReals), pairs, Uniform(-2, 2)).Tied();
  gradient.WithExtremes(OneOf({1e-3, -9}));
  // These have exact differences, so that an infinite power finds the greatest.
  const Distribution grid = OneOf({-2, -1.25, 0, 0.5, 0.75, 3});
  auto& x1 = sets.Declare(c, "x1", sets.batch, sets.n);
  auto& x2 = sets.Declare(c, "x2", sets.batch, sets.m).Tied();
  for (Argument* x : {&x1, &x2}) {
    if (sets.power == kInf) x->data = grid;
    x->WithSpecials(OneOf({0})).WithExtremes(sets.power == kInf ? grid : OneOf({1e-2, 0, -1}));
  }
  const auto distances = [sets](Case& call) {
    const std::vector<Real> a = call["x1"].BroadcastTo(call["x1"].shape);
    const std::vector<Real> b = call["x2"].BroadcastTo(call["x2"].shape);
    std::vector<Real> values(Count(sets.batch) * sets.n * sets.m);
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      const int64_t other = i / sets.m / sets.n * sets.m + i % sets.m;
      values[i] = std::min<Real>(
          sets.Distance(a.data() + i / sets.m * sets.depth, b.data() + other * sets.depth), 6e4);
    }
    return values;
  };
  auto& saved = c.In("cdist", c.DType(kReals), pairs, {}).Derived(distances).Tied();
  sets.DeclarePower(c);
  auto& out = c.Out("gradX1", c.DType(kReals), x1.shape);
  if (!c.Run()) return;
  const Real p = sets.power,
             unit = AnyIsDouble({&gradient, &x1, &x2, &saved, &out}) ? 0x1p-53 : 0x1p-24;
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    const int64_t point = i / sets.depth;
    Real sum = 0, error = 0;
    for (int64_t j = 0; j < sets.m && p != 0; ++j) {
      const Real d = x1[i] - x2[(point / sets.n * sets.m + j) * sets.depth + i % sets.depth];
      const Real distance = saved[point * sets.m + j], ratio = std::fabs(d) / distance;
      if (d == 0 || distance == 0) continue;
      const Real size = p == kInf ? Real(ratio == 1)
                        : p == 1  ? 1
                        : p == 2  ? ratio
                                  : std::pow(ratio, p - 1);
      const Real term = std::copysign(size, d) * gradient[point * sets.m + j];
      sum += term;
      const bool is_simple = p == 1 || p == 2 || p == kInf;
      error += std::fabs(term) * (4 + PointSets::SumRoundings(sets.m) +
                                  (is_simple ? 0 : 4 + 2 * p + 8 * std::fabs(std::log(size))));
    }
    out.ExpectUlps(i, sum, 0.51, static_cast<double>(unit * error));
  }
}

}  // namespace
}  // namespace foothill::test
