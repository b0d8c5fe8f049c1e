// The operators that pack the elements which a mask selects, or unpack them.

#include "aclnnop/aclnn_masked_scatter.h"
#include "aclnnop/aclnn_masked_select.h"
#include "aclnnop/aclnn_nonzero.h"
#include "aclnnop/aclnn_nonzero_v2.h"
#include "movement/reference.h"

namespace foothill::test {
namespace {

// `out` is no Resized output here, so that the rest of it is checked too. The runtime suite checks
// the shape that it is given.
OP_TEST(aclnnMaskedSelect) {
  const Broadcast shapes = c.BroadcastShapes();
  auto& x = c.In("self", c.DType(AllDTypes()), shapes.first, AnyBits());
  auto& mask = c.In("mask", ACL_BOOL, shapes.second, Truths()).RefusesAllBut({ACL_BOOL});
  const int64_t count = Count(shapes.result);
  auto& out = c.InOut("out", x.dtype, {count + c.Below(2)}, AnyBits()).Lenient();
  out.RefusesShapes({{1, count}});
  if (count > 0) out.RefusesShapes({{count - 1}});
  if (!c.Run()) return;

  const std::vector<Real> keep = mask.BroadcastTo(shapes.result);
  const Shape sources = BroadcastNumbers(x.shape, shapes.result);
  int64_t next = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (keep[i] != 0) out.ExpectBits(next++, x.Bits(sources[i]));
  }
  for (; next < out.count(); ++next) out.ExpectBits(next, out.Bits(next));
}

OP_TEST(aclnnInplaceMaskedScatter) {
  const Broadcast shapes = c.BroadcastShapes(true);
  auto& self = AnySelfRef(c, shapes.first);
  auto& mask = c.In("mask", ACL_BOOL, shapes.second, Truths()).RefusesAllBut({ACL_BOOL});
  if (self.rank() > 0) mask.RefusesShapes({{self.shape.back() + 2}});
  const Shape shape = c.Chance(0.5) ? self.shape : Shape{self.count() + c.Below(3)};
  auto& source = c.In("source", self.dtype, shape, AnyBits()).RefusesAllBut({self.dtype});
  if (!c.Run()) return;
  int64_t i = 0;
  int64_t next = 0;
  for (const Real takes : mask.BroadcastTo(self.shape)) {
    self.ExpectBits(i, takes != 0 ? source.Bits(next++) : self.Bits(i));
    ++i;
  }
}

OP_EXAMPLE(aclnnInplaceMaskedScatter, JustEnoughOrTooFewElements) {
  c.Rounds(3);
  auto& self = c.InOut("selfRef", ACL_FLOAT, {100}, AnyBits());
  c.In("mask", ACL_BOOL, {100}, Values({1, 0}));
  auto& source = c.In("source", ACL_FLOAT, {Shape{50, 49, 0}[c.round()]}, AnyBits());
  if (c.round() > 0) c.FailsAtTheWait();
  if (!c.Run()) return;
  for (int64_t i = 0; i < 100; ++i)
    self.ExpectBits(i, i % 2 == 0 ? source.Bits(i / 2) : self.Bits(i));
}

void NonzeroCall(Call& c, bool transposed) {
  const auto oriented = [&](int64_t count, int64_t rank) {
    return transposed ? Shape{rank, count} : Shape{count, rank};
  };
  const Distribution data = Mix(Values({0}), Truths(), c.Pick({1.0, 1.0, 0.01}));
  auto& self = c.In("self", c.DType(AllDTypes()), c.AnyShape(), data).WithSpecials();
  const int64_t rank = self.rank();
  auto& out = c.Out("out", ACL_INT64, oriented(self.count() + c.Below(2), rank)).Resized();
  out.RefusesAllBut({ACL_INT64}).RefusesShapes({{self.count()}, oriented(self.count(), rank + 1)});
  if (rank > 0 && self.count() > 0)
    c.Refuses("out", [&] { out.Reshape(oriented(self.count() - 1, rank)); });
  if (!c.Run()) return;
  Shape numbers;
  for (int64_t i = 0, count = self.count(); i < count; ++i) {
    if (self[i] != 0) numbers.push_back(i);
  }
  const int64_t found = std::ssize(numbers);
  out.ExpectShape(oriented(found, rank));
  for (int64_t i = 0; i < found; ++i) {
    for (int64_t axis = rank - 1, rest = numbers[i]; axis >= 0; rest /= self.shape[axis--]) {
      out.Expect(transposed ? axis * found + i : i * rank + axis, rest % self.shape[axis]);
    }
  }
}

OP_TEST(aclnnNonzero) { NonzeroCall(c, false); }
OP_TEST(aclnnNonzeroV2) { NonzeroCall(c, true); }

}  // namespace
}  // namespace foothill::test
