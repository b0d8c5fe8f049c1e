// The smallest shapes at which a GPU divides its work in another way: among part of a warp, a
// block, or several blocks, and with or without 16-byte accesses.

#include "harness/verify.h"
#include "table_fixture.h"

namespace foothill::test {
namespace {

class Tiles : public RowTest {};
FOR_ROWS(Grid, Tiles, !op.HasDim() && !op.Selects());

TEST_P(Tiles, DenseWithATailAndPaddedRows) {
  for (const aclDataType dtype : op().tensors[0].dtypes) {
    DTypes dtypes(op().tensors.size(), dtype);
    if (op().rule == ShapeRule::kBroadcast && op().tensors.back().role == Role::kOut) {
      Verify(Any({1043}, -1, dtypes));
      dtypes.back() = ACL_BOOL;
    }
    Verify(Any({1043}, -1, dtypes));
    Case padded = Any({3, 48}, -1, dtypes);
    for (View& view : padded.views) view.strides[0] = 64;
    Verify(padded);
  }
  Case many = Any({12301}, -1, {ACL_FLOAT});
  Verify(many);
  ArrangeAll(many, Layout::kStride2, rng_);
  Verify(many);
}

class Teams : public RowTest {};
FOR_ROWS(Grid, Teams, op.rule == ShapeRule::kAlongAxis);

TEST_P(Teams, Rows) {
  for (const aclDataType dtype : op().tensors[0].dtypes) {
    for (const Shape& shape : {Shape{700, 8}, {9, 136}, {3, 2056}, {1, 16384}, {1, 32776}}) {
      Case c = Any(shape, 1, {dtype});
      Verify(c);
      if (shape[1] > 2056) continue;
      ArrangeAll(c, Layout::kMisaligned, rng_);
      Verify(c);
    }
  }
  Verify(Any({2, 4099}, 1));
  Verify(Any({1, 32771}, 1));
}

TEST_P(Teams, Columns) {
  for (const Shape& shape : {Shape{5, 700}, {100, 35}, {500, 35}, {1000, 19}, {2050, 19}}) {
    Verify(Any(shape, 0, {ACL_FLOAT}));
    Verify(Any(shape, 0));
  }
  Verify(Any({520, 260}, 0, {ACL_DOUBLE}));
}

class Digits : public RowTest {};
FOR_ROWS(Grid, Digits, op.Selects());

TEST_P(Digits, ShortLongAndSegmentedLines) {
  const Distribution ties = OneOf({-1, -0.0, 0, 0, -0.0, 1});
  const Distribution holes = Mix(AnyBits(), Values({kNan}), 0.2);
  for (const aclDataType dtype : op().tensors[0].dtypes) {
    for (const Shape& shape : {Shape{2, 15}, {70, 40}, {1, 512}, {6, 513}, {2, 32771}}) {
      Case c = Any(shape, 1, {dtype});
      c.data[0] = rng_.Pick({ties, holes, AnyBits()});
      if (rng_.Chance(0.4)) ArrangeAtRandom(c, rng_);
      Verify(c);
    }
  }
}

// The result goes to a temporary, and is copied from there.
TEST(Grid, AnOutputThatOverlapsItsInput) {
  for (const aclDataType dtype : {ACL_BOOL, ACL_FLOAT16, ACL_FLOAT, ACL_DOUBLE}) {
    Case c = Example("aclnnLogicalNot", {dtype}, {6007}, {});
    c.views[1].buffer = 0;
    c.views[1].offset = 1;
    Verify(c);
  }
}

// Each row starts between the elements of the one before, but no two elements coincide.
TEST(Grid, AnOutputWithInterleavedRows) {
  Case c = Example("aclnnLogit", {ACL_FLOAT}, {7, 5}, {});
  for (View& view : c.views) view.strides = {5, 7};
  Verify(c);
}

// On a large GPU these are few enough to be segmented, but too many for one turn of the scratch.
TEST(Grid, ManySegmentedLines) {
  Verify(Example("aclnnMedianDim", {ACL_INT8}, {65, 32771}, {}, 1));
}

// A large GPU cuts these into more segments than a column has threads.
TEST(Grid, ManySegments) {
  Verify(Example("aclnnSoftmax", {ACL_FLOAT}, {9001, 33}, {}, 0));
  Verify(Example("aclnnNanMedian", {ACL_FLOAT}, {300007}, {OneOf({-1, -0.0, 0, 0, -0.0, 1})}));
}

}  // namespace
}  // namespace foothill::test
