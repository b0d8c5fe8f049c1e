// The operators that take indices.

#include "aclnnop/aclnn_gather_v2.h"
#include "aclnnop/aclnn_index_copy.h"
#include "aclnnop/aclnn_index_fill_tensor.h"
#include "aclnnop/aclnn_index_select.h"
#include "movement/reference.h"

namespace foothill::test {
namespace {

// Declares `index`, which has many duplicates, and returns it. `listed` has a slice for each.
Argument& AnyIndex(Call& c, const Argument& table, int min_rank, int64_t& axis, Shape& listed) {
  axis = c.Dim("dim", table.rank());
  listed = AtLeast1D(table.shape);
  const int64_t length = listed[axis];
  if (!c.large()) listed[axis] = table.rank() == 0 ? 1 : c.Length(2 * length + 2);
  if (length == 0 || (c.round() == 9 && table.rank() > 0)) listed[axis] = 0;
  const Shape shape = listed[axis] == 1 && min_rank == 0 ? Shape{} : Shape{listed[axis]};
  if (table.rank() == 0) listed = {};
  return c.In("index", c.Pick({ACL_INT32, ACL_INT64}), shape, Uniform(0, length))
      .RefusesDTypes({ACL_FLOAT, ACL_INT16})
      .RefusesShapes({{1, Count(shape)}});
}

void GatherCall(Call& c, int min_rank) {
  c.Rounds(40, 3);
  auto& self = AnySelf(c, c.AnyShape());
  int64_t axis = 0;
  Shape listed;
  auto& index = AnyIndex(c, self, min_rank, axis, listed);
  auto& out = OutLike(c, self, listed);
  if (self.rank() > 0) c.Refuses("index", [&] { self.shape[axis] = 0; });
  if (!c.Run()) return;
  ExpectMoved(out, self, [&](Shape& place) {
    place[axis] = static_cast<int64_t>(index[place[axis]]);
    return Ravel(self.shape, place);
  });
}

OP_TEST(aclnnGatherV2) { GatherCall(c, 1); }
OP_TEST(aclnnIndexSelect) { GatherCall(c, 0); }

void ExpectScattered(Argument& self, int64_t axis, const Argument& index, const Argument& source) {
  const Shape shape = AtLeast1D(self.shape);
  Shape last(shape[axis], -1);
  for (int64_t i = 0; i < index.count(); ++i) last[static_cast<int64_t>(index[i])] = i;
  const int64_t inner = Count({shape.begin() + axis + 1, shape.end()});
  for (int64_t i = 0, count = self.count(); i < count; ++i) {
    const int64_t slice = last[i / inner % shape[axis]];
    const int64_t number = (i / inner / shape[axis] * index.count() + slice) * inner + i % inner;
    self.ExpectBits(i, slice < 0 ? self.Bits(i) : source.Bits(number));
  }
}

OP_TEST(aclnnInplaceIndexCopy) {
  c.Rounds(60, 4);
  // The harness lets selfRef overlap an input of its own dtype, which must not be the index.
  const aclDataType dtype = c.Pick({ACL_INT8, ACL_FLOAT16, ACL_FLOAT, ACL_DOUBLE, ACL_COMPLEX128});
  auto& self = c.InOut("selfRef", dtype, c.AnyShape(), AnyBits());
  int64_t axis = 0;
  Shape listed;
  auto& index = AnyIndex(c, self, 0, axis, listed);
  auto& source = c.In("source", dtype, listed, AnyBits()).Tied().RefusesDTypes({ACL_INT32});
  if (c.Run()) ExpectScattered(self, axis, index, source);
}

OP_EXAMPLE(aclnnInplaceIndexCopy, TheIndexLiesInTheTable) {
  auto& self = c.InOut("selfRef", ACL_INT64, {3000}, Uniform(0, 3000)).Dense();
  c.Value("dim", 0);
  auto& index = c.In("index", ACL_INT64, {3000}, Uniform(0, 3000)).Over(self);
  auto& source = c.In("source", ACL_INT64, {3000}, AnyBits());
  if (c.Run()) ExpectScattered(self, 0, index, source);
}

// Its elements are distinct, though neither stride steps over the other axis.
OP_EXAMPLE(aclnnInplaceIndexCopy, TheTableInterleavesItsAxes) {
  auto& self = c.InOut("selfRef", ACL_FLOAT, {5, 4}, AnyBits()).Strided({4, 5});
  c.Value("dim", 0);
  auto& index = c.In("index", ACL_INT32, {2}, Values({3, 1}));
  auto& source = c.In("source", ACL_FLOAT, {2, 4}, AnyBits());
  if (c.Run()) ExpectScattered(self, 0, index, source);
}

OP_EXAMPLE(aclnnIndexSelect, OneBadIndexAnywhere) {
  c.Rounds(60);
  c.In("self", ACL_FLOAT, {7}, AnyBits());
  c.Value("dim", 0);
  const aclDataType dtype = c.Pick({ACL_INT32, ACL_INT64});
  const double bad = c.Pick({-1.0, 7.0, dtype == ACL_INT64 ? 0x1p32 : 0x1p30, -0x1p63});
  const int64_t count = c.Length(3000);
  const int64_t place = c.Pick({int64_t{0}, count - 1, c.Below(count)});
  c.In("index", dtype, {count},
       Formula("one bad", [=](Draw& d) { return d.index == place ? bad : 6; }));
  c.Out("out", ACL_FLOAT, {count});
  c.FailsAtTheWait();
  static_cast<void>(c.Run());
}

OP_TEST(aclnnInplaceIndexFillTensor) {
  auto& self = AnySelfRef(c, c.AnyShape());
  const int64_t axis = c.Dim("dim", self.rank());
  const int64_t length = AtLeast1D(self.shape)[axis];
  Shape indices(c.Between(0, 2 * length));
  Bytes filled(length);
  for (int64_t& index : indices) {
    index = c.Between(-length, length - 1);
    filled[(index + length) % length] = 1;
  }
  c.Integers("index", indices).RefusesShapes({{0, length}, {-length - 1}, {INT64_MIN}});
  const Element value = AnyValue(c, self.dtype);
  if (!c.Run()) return;
  ExpectMoved(
      self, self, [&](Shape& at) { return filled[at[axis]] != 0 ? -1 : Ravel(self.shape, at); },
      value);
}

}  // namespace
}  // namespace foothill::test
