#include "unary/expected.h"

namespace foothill::test::unary {

void ExpectFunction(const Argument& self, Argument& out, const Function& function) {
  const aclDataType working = Working(Defaulted(Floating(self.dtype), self.dtype, out));
  const std::vector<Real> x = Entering(self, self.shape, working);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Expected v = function(x[i]);
    const double slack = v.flushes ? SubnormalSlack(working, v.value) : 0;
    ExpectNear(out, i, working, v.value, v.ulps, slack + static_cast<double>(v.slack));
  }
}

Argument& Input(Call& c, const DTypes& dtypes, Form form, double reach) {
  const aclDataType dtype = c.DType(dtypes);
  const Shape shape = c.AnyShape();
  Argument& self =
      Self(c, form == kInPlace, dtype, shape, reach > 0 ? reach : c.Pick({1, 6, 6, 150, 800}));
  if (&dtypes == &kReals) self.RefusesDTypes({ACL_INT32});
  return &dtypes == &kWithBool ? self : self.RefusesDTypes({ACL_BOOL});
}

void Finish(Call& c, Argument& self, const Function& function) {
  Argument& out = self.IsWritten() ? self : OutFor(c, Floating(self.dtype), self.shape);
  if (c.Run()) ExpectFunction(self, out, function);
}

void FinishAlike(Call& c, const Argument& self, const Function& function) {
  Argument& out = c.Out("out", self.dtype, self.shape);
  if (c.Run()) ExpectFunction(self, out, function);
}

void FinishExact(Call& c, Argument& self, const std::function<Real(Real)>& function) {
  Argument& out = self.IsWritten() ? self : OutFor(c, self.dtype, self.shape);
  if (!c.Run()) return;
  const std::vector<Real> x = Entering(self, self.shape, self.dtype);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Real right = function(x[i]);
    // Only the negated lowest INT64 is beyond RoundedTo.
    ExpectNear(out, i, self.dtype,
               right == 0x1p63 && IsInteger(self.dtype) ? -right : RoundedTo(self.dtype, right));
  }
}

void Sweep(Call& c, const Function& function) {
  c.Rounds(4);
  const aclDataType dtype = kReals[c.round()];
  const Distribution all = {"every pattern",
                            [next = uint64_t{0}](Draw&) mutable { return Element{next++}; }};
  const Distribution sizes = Formula("any size", [](Draw& draw) {
    const double fraction = 2 * draw.rng.Unit() - 1;
    const auto exponent = static_cast<int>(draw.rng.Below(72));
    if (exponent < 48) return std::ldexp(fraction, exponent / 2 - 12);
    const double gap =
        std::ldexp(fraction, (48 - exponent) * (draw.dtype == ACL_DOUBLE ? 9 : 4) / 4);
    return draw.rng.Below(2) == 0 ? gap + 1 : gap - 1;
  });
  const bool half = SizeOf(dtype) == 2;
  FinishAlike(c,
              c.In("self", dtype, {half ? 65536 : 30000}, half ? all : Mix(sizes, AnyBits(), 0.1)),
              function);
}

Argument& ExtremeInput(Call& c, const char* name) {
  c.Rounds(80);
  const aclDataType dtype = c.Pick({ACL_FLOAT, ACL_FLOAT, ACL_DOUBLE, ACL_DOUBLE, ACL_BF16});
  const double reach = c.Pick({15, 20, 30, 56, 100, 200, 760, 1500});
  const Distribution tails = Mix(Uniform(-reach, -reach / 2), Extremes(c), c.Pick({0.1, 0.5, 1.0}));
  return c.In(name, dtype, {2, 500}, tails);
}

}  // namespace foothill::test::unary
