// However tensors share memory, the result is that of reading all inputs before writing anything.

#include <cstdlib>
#include <functional>

#include "harness/verify.h"
#include "table_fixture.h"

namespace foothill::test {
namespace {

class Overlap : public RowTest {
 protected:
  // For each input and each output, verifies a case in which the two share a buffer.
  void VerifyPairs(const Shape& shape, const std::function<void(View& in, View& out)>& place) {
    for (size_t in = 0; in < op().tensors.size(); ++in) {
      for (size_t out = 0; out < op().tensors.size(); ++out) {
        if (op().tensors[in].role != Role::kIn || !op().tensors[out].Written()) continue;
        Case c = Any(shape, rng_.Pick(Dims(op(), shape)), {rng_.Pick(op().tensors[0].dtypes)});
        c.views[out].buffer = c.views[in].buffer;
        place(c.views[in], c.views[out]);
        Verify(c);
      }
    }
  }
};
FOR_ROWS(Table, Overlap, op.tensors.size() > 1);

const Shape kShapes[] = {{5}, {2100}, {37, 37}, {3, 1030}, {300, 3}};

TEST_P(Overlap, SameView) {
  for (const Shape& shape : kShapes) {
    for (const Layout layout : Layouts(true)) {
      VerifyPairs(shape, [&](View& in, View& out) {
        Rng twin = rng_;
        Arrange(in, layout, rng_);
        Arrange(out, layout, twin);
      });
    }
  }
}

TEST_P(Overlap, Shifted) {
  for (const Shape& shape : kShapes) {
    for (const Layout layout : {Layout::kDense, Layout::kStride2}) {
      for (const int64_t shift : {1, 2, 64, -1, -2, -64}) {
        VerifyPairs(shape, [&](View& in, View& out) {
          Arrange(in, layout, rng_);
          Arrange(out, layout, rng_);
          (shift > 0 ? out : in).offset = std::abs(shift);
        });
      }
    }
  }
}

TEST_P(Overlap, OnlyTheLastElement) {
  for (const Shape& shape : kShapes) {
    VerifyPairs(shape,
                [](View& in, View& out) { out.offset = (in.Reach() - 1) / SizeOf(out.dtype); });
    VerifyPairs(shape,
                [](View& in, View& out) { in.offset = (out.Reach() - 1) / SizeOf(in.dtype); });
  }
}

TEST_P(Overlap, DifferentLayouts) {
  for (const Shape& shape : kShapes) {
    for (const Layout layout : Layouts(false)) {
      VerifyPairs(shape, [&](View& in, View&) { Arrange(in, layout, rng_); });
    }
    VerifyPairs(shape, [&](View&, View& out) { Arrange(out, Layout::kScrambled, rng_); });
  }
}

TEST_P(Overlap, OutputOfAnotherDType) {
  const Parameter& last = op().tensors.back();
  for (const aclDataType from : op().tensors[0].dtypes) {
    for (const aclDataType to : last.dtypes.empty() ? DTypes{from} : last.dtypes) {
      DTypes dtypes(op().tensors.size(), from);
      dtypes.back() = to;
      Case c = Any({3, 700}, rng_.Below(2), dtypes);
      c.views.back().buffer = 0;
      Verify(c);
    }
  }
}

TEST_P(Overlap, LargeEnoughForThreads) {
  for (const int64_t offset : {0, 1}) {
    Case c = Any({401, 523}, rng_.Below(2), {ACL_FLOAT});
    c.views.back().buffer = 0;
    c.views[op().tensors[0].Written() ? 0 : c.views.size() - 1].offset = offset;
    Verify(c);
  }
}

class BroadcastOverlap : public Overlap {};
FOR_ROWS(Table, BroadcastOverlap, op.rule == ShapeRule::kBroadcast);

TEST_P(BroadcastOverlap, InputIsARowOrAnElementOfTheOutput) {
  for (int round = 0; round < 8; ++round) {
    VerifyPairs({40, 67}, [](View& in, View&) { in.Reshape({67}); });
    VerifyPairs({2100}, [](View& in, View&) { in.Reshape({}); });
  }
}

}  // namespace
}  // namespace foothill::test
