#include "digests.h"

#include <functional>
#include <string_view>
#include <vector>

#include "harness/verify.h"

namespace foothill::test {
namespace {

struct Geometry {
  Shape shape;
  int64_t dim;
};

// Work may be split between slices, between columns, or within one slice.
std::vector<Geometry> Geometries(const Operator& op) {
  if (op.HasDim()) return {{{251, 1021}, 1}, {{2503, 101}, 0}, {{620003}, 0}, {{110017, 3}, 0}};
  if (op.Selects()) return {{{700001}, 0}};
  return {{{251, 1021}, 0}};
}

Case MakeCase(const Operator& op, const Geometry& geometry, Rng& rng) {
  // Narrow outputs would round away a change in the order of a sum.
  const bool sums = op.rule == ShapeRule::kAlongAxis;
  const aclDataType dtype = sums && rng.Chance(0.5) ? ACL_DOUBLE : ACL_FLOAT;
  Case c = DrawCase(op, {dtype}, geometry.shape, geometry.dim, rng);
  // Only ties leave a selection any freedom.
  if (op.Selects()) c.data[0] = OneOf({-1, -0.0, 0, 0, -0.0, 1});
  if (!sums && !op.Selects()) AddSpecials(c, 0.05);
  return c;
}

}  // namespace

std::string Digests(FloatMode mode) {
  Rng rng(1);
  std::string lines;
  for (const Operator* op : Operators()) {
    for (const Geometry& geometry : Geometries(*op)) {
      Case c = MakeCase(*op, geometry, rng);
      c.float_mode = mode;
      lines += op->name + Describe(geometry.shape);
      for (const Array& output : Execute(c)) {
        const Bytes& bytes = output.bytes();
        const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        lines += ' ' + std::to_string(std::hash<std::string_view>()(text));
      }
      lines += '\n';
    }
  }
  return lines;
}

}  // namespace foothill::test
