// A recipe for an operator that the table covers too, and proof that recipes notice faults.

#include <cmath>
#include <stdexcept>

#include "aclnnop/aclnn_logit.h"
#include "recipes/recipe.h"

namespace foothill::test::recipes {
namespace {

// `fault` is added to the last right value.
void LogitCall(Call& c, const Shape& shape, double fault = 0) {
  auto& x = c.In("input", c.Pick(kFloats), shape, Uniform(0.1, 0.4)).RefusesDTypes({ACL_INT32});
  c.Value("eps", -1);
  auto& out = c.Out("out", x.dtype, x.shape);
  c.Refuses("out", [&] { out.dtype = x.dtype == ACL_FLOAT ? ACL_FLOAT16 : ACL_FLOAT; });
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    out.ExpectUlps(i, std::log(x[i] / (1 - x[i])) + (i == out.count() - 1 ? fault : 0), 4);
  }
}

RECIPE(aclnnLogit, Any) { LogitCall(c, c.AnyShape()); }

bool Notices(Trial trial, void (*body)(Call& c)) {
  const auto phase_one = [](const Word* words) { return Apply(aclnnLogitGetWorkspaceSize, words); };
  try {
    Try({"aclnnLogit", "Faulty", true, 5, phase_one, aclnnLogit, body}, trial);
  } catch (const std::runtime_error&) {
    return true;
  }
  return false;
}

// Makes a call whose third argument is declared by `declare`, and judges nothing.
void Unjudging(Call& c, Argument& (*declare)(Call& c)) {
  c.In("input", ACL_FLOAT, {9}, Uniform(0.1, 0.4));
  c.Value("eps", -1);
  declare(c);
  Call::Require(c.Run(), "the outputs are to be judged");
}

Argument& PlainOut(Call& c) { return c.Out("out", ACL_FLOAT, {9}); }
Argument& UnjudgedOut(Call& c) { return PlainOut(c).Unjudged(); }
Argument& OutAsInput(Call& c) { return c.In("out", ACL_FLOAT, {9}, Values({7})); }
Argument& FussyOut(Call& c) { return UnjudgedOut(c).RefusesShapes({{9}}); }

EXAMPLE(aclnnLogit, FaultsAreNoticed) {
  Call::Require(!Notices(Trial::kRefusals, [](Call& d) { Unjudging(d, UnjudgedOut); }),
                "a sound recipe passes");
  Call::Require(Notices(Trial::kDense, [](Call& d) { LogitCall(d, {99}, 0.2); }),
                "a wrong value is noticed");
  Call::Require(Notices(Trial::kDense, [](Call& d) { Unjudging(d, PlainOut); }),
                "an element without a verdict is noticed");
  Call::Require(Notices(Trial::kDense, [](Call& d) { Unjudging(d, OutAsInput); }),
                "a stray write is noticed");
  Call::Require(Notices(Trial::kRefusals, [](Call& d) { Unjudging(d, FussyOut); }),
                "a missing refusal is noticed");
  LogitCall(c, {99});
}

}  // namespace
}  // namespace foothill::test::recipes
