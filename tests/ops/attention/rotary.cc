#include "aclnnop/aclnn_rotary_position_embedding.h"
#include "aclnnop/aclnn_rotary_position_embedding_grad.h"
#include "elementwise/operands.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

// Declares the first three arguments of either operator.
struct RopeOperands {
  RopeOperands(Call& c, const char* name)
      : x(c.In(name, c.DType(kReals), DrawShape(c), Uniform(-9, 9)).RefusesShapes({{}, {3}})),
        cos(Table(c, "cos")),
        sin(Table(c, "sin")) {}

  static Shape DrawShape(Call& c) {
    Shape shape = c.large() && c.round() >= 2 ? Shape{30, 4500} : c.AnyShape(1);
    shape.back() += shape.back() % 2;
    return shape;
  }

  Argument& Table(Call& c, const char* name) const {
    Shape own = c.BroadcastSource(x.shape);
    if (!own.empty() && c.Chance(0.8)) own.back() = x.shape.back();
    Argument& factors = c.In(name, PartnerType(c, x, kReals), own, Uniform(-1, 1));
    return factors.RefusesShapes({{x.shape.back() + 2}}).WithExtremes(factors.data);
  }

  void DeclareMode(Call& c) {
    const int64_t mode = c.large() ? c.round() / 2 ^ c.round() % 2 : c.Below(2);
    c.Value("mode", mode).Refuses({-1, 2, 3});
    apart = mode == 1 ? 1 : x.shape.back() / 2;
  }

  int64_t PartnerOf(int64_t i) const { return i / apart % 2 == 0 ? i + apart : i - apart; }
  // Of the term that element i gets from its partner.
  Real SignAt(int64_t i) const { return PartnerOf(i) > i ? -1 : 1; }

  void ExpectRotated(Argument& out, bool is_gradient) const {
    const aclDataType working =
        Working(Promoted(Promoted(x.dtype, out.dtype), Promoted(cos.dtype, sin.dtype)));
    const std::vector<Real> cosines = cos.BroadcastTo(x.shape), sines = sin.BroadcastTo(x.shape);
    for (int64_t i = 0; i < std::ssize(sines); ++i) {
      const int64_t target = is_gradient ? PartnerOf(i) : i;
      const Real own = x[i] * cosines[i];
      const Real turned = SignAt(target) * x[PartnerOf(i)] * sines[target];
      const auto size = static_cast<double>(std::fabs(own) + std::fabs(turned));
      ExpectNear(out, i, working, own + turned, kRounded, Ulp(working, size));
    }
  }

  Argument& x;
  const Argument& cos;
  const Argument& sin;
  int64_t apart = 1;
};

OP_TEST(aclnnRotaryPositionEmbedding) {
  c.Rounds(80, 4);
  RopeOperands rope(c, "x");
  rope.DeclareMode(c);
  Argument& out = OutFor(c, rope.x.dtype, rope.x.shape);
  if (c.Run()) rope.ExpectRotated(out, false);
}

// The number of the element of `table` that element i of a tensor of this shape meets.
int64_t TablePlace(const Shape& table, const Shape& shape, int64_t i) {
  int64_t place = 0, step = 1;
  for (int64_t back = 1; back <= std::ssize(table); ++back) {
    place += i % table.end()[-back] * step;
    step *= table.end()[-back];
    i /= shape.end()[-back];
  }
  return place;
}

OP_TEST(aclnnRotaryPositionEmbeddingGrad) {
  c.Rounds(60, 2);
  RopeOperands rope(c, "dy");
  const Argument& dy = rope.x.WithExtremes(ExtremeFactors());
  auto& x = c.In("x", dy.dtype, dy.shape, Uniform(-9, 9)).WithExtremes(ExtremeFactors()).Tied();
  x.Optional(c.Chance(0.8));
  rope.DeclareMode(c);
  auto& dx = c.Out("dx", c.DType(kReals), dy.shape);
  auto& dcos = c.Out("dcos", c.DType(kReals), rope.cos.shape).Optional(c.Chance(0.8));
  auto& dsin = c.Out("dsin", c.DType(kReals), rope.sin.shape).Optional(c.Chance(0.8));
  if (!x.given) {
    dcos.Lenient();
    dsin.Lenient();
  }
  if (!c.Run()) return;
  rope.ExpectRotated(dx, true);
  for (Argument* table : {&dcos, &dsin}) {
    if (table->given && !x.given) table->ExpectUnchanged();
    if (!table->given || !x.given) continue;
    std::vector<SumOfProducts> sums(table->count(), SumOfProducts(*table));
    for (int64_t i = 0, count = dy.count(); i < count; ++i) {
      const Real factor = table == &dcos ? x[i] : rope.SignAt(i) * x[rope.PartnerOf(i)];
      sums[TablePlace(table->shape, dy.shape, i)].Add(dy[i], factor);
    }
    const double roundoff = ProductTypes(dy.dtype, x.dtype, table->dtype).Roundoff();
    for (int64_t i = 0; i < std::ssize(sums); ++i) sums[i].Expect(i, roundoff);
  }
}

}  // namespace
}  // namespace foothill::test
