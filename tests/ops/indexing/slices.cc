// The operators whose indices name whole slices along one axis.

#include <algorithm>

#include "aclnnop/aclnn_coalesce_sparse.h"
#include "aclnnop/aclnn_gather_v2.h"
#include "aclnnop/aclnn_index_add.h"
#include "aclnnop/aclnn_index_copy.h"
#include "aclnnop/aclnn_index_fill.h"
#include "aclnnop/aclnn_index_fill_tensor.h"
#include "aclnnop/aclnn_index_select.h"
#include "indexing/arrivals.h"

namespace foothill::test {
namespace {

// Declares `index`, which has many duplicates, and returns it. `listed` has a slice for each.
Argument& AnyIndex(Call& c, const Argument& table, int64_t& axis, Shape& listed,
                   bool wraps = false) {
  axis = c.Dim("dim", table.rank());
  listed = AtLeast1D(table.shape);
  const int64_t length = listed[axis];
  if (!c.large()) listed[axis] = table.rank() == 0 ? 1 : c.Length(2 * length + 2);
  if (length == 0 || (c.round() == 9 && table.rank() > 0)) listed[axis] = 0;
  const Shape shape = listed[axis] == 1 && c.Chance(0.5) ? Shape{} : Shape{listed[axis]};
  if (table.rank() == 0) listed = {};
  return c.In("index", c.Pick({ACL_INT32, ACL_INT64}), shape, Indices(length, wraps))
      .RefusesDTypes({ACL_FLOAT, ACL_INT16})
      .RefusesShapes({{1, Count(shape)}});
}

Arrivals IndexArrivals(const Argument& table, int64_t axis, const Argument& index) {
  const Shape shape = AtLeast1D(table.shape);
  return SliceArrivals(shape, axis, PlacesOf(index, shape[axis]));
}

void ExpectSelected(Call& c, Argument& self, int64_t axis, const Argument& index,
                    const Shape& listed) {
  auto& out = OutLike(c, self, listed);
  out.exact_shape = index.rank() > 0;  // Otherwise GatherV2 takes two shapes.
  if (self.rank() > 0 && index.count() > 0) c.Refuses("index", [&] { self.shape[axis] = 0; });
  if (!c.Run()) return;
  for (const auto [to, from] : IndexArrivals(self, axis, index))
    out.ExpectBits(to, self.Bits(from));
}

OP_TEST(aclnnIndexSelect) {
  c.Rounds(40, 3);
  auto& self = AnySelf(c, c.AnyShape());
  int64_t axis = 0;
  Shape listed;
  auto& index = AnyIndex(c, self, axis, listed);
  ExpectSelected(c, self, axis, index, listed);
}

OP_TEST(aclnnGatherV2) {
  auto& self = AnySelf(c, c.AnyShape(1));
  const int64_t axis = c.Dim("dim", self.rank());
  const int64_t length = self.shape[axis];
  Shape shape(c.Between(length == 0 || c.large() ? 1 : 0, std::min<int64_t>(3, 9 - self.rank())));
  for (int64_t& size : shape) size = c.Between(1, c.large() ? 1 : 3);
  if (!shape.empty()) shape[0] = c.large() || length == 0 ? length : c.Length(length);
  auto& index = c.In("index", c.Pick({ACL_INT32, ACL_INT64}), shape, Indices(length, false));
  index.RefusesDTypes({ACL_FLOAT, ACL_INT16});
  if (shape.empty() && c.Chance(0.5)) shape = {1};
  Shape listed = self.shape;
  listed.insert(listed.erase(listed.begin() + axis), shape.begin(), shape.end());
  ExpectSelected(c, self, axis, index, listed);
}

void IndexCopyCall(Call& c, bool in_place) {
  c.Rounds(60, in_place ? 4 : 1);
  auto& self = ScatterTable(c, in_place, c.Pick(AllDTypes()), c.AnyShape(), Combining::kAssign);
  int64_t axis = 0;
  Shape listed;
  auto& index = AnyIndex(c, self, axis, listed);
  auto& source = c.In("source", self.dtype, listed, AnyBits()).Tied().RefusesAllBut({self.dtype});
  auto& out = ScatterOut(c, self);
  if (c.Run())
    ExpectScattered(out, self, IndexArrivals(self, axis, index), source, Combining::kAssign);
}

OP_TEST(aclnnIndexCopy) { IndexCopyCall(c, false); }
OP_TEST(aclnnInplaceIndexCopy) { IndexCopyCall(c, true); }

OP_TEST(aclnnIndexAdd) {
  c.Rounds(50);
  const aclDataType dtype = c.DType(AllDTypes());
  auto& self = ScatterTable(c, false, dtype, c.AnyShape(), Combining::kSum);
  int64_t axis = 0;
  Shape listed;
  auto& index = AnyIndex(c, self, axis, listed);
  auto& source = c.In("source", dtype, listed, TermsFor(dtype, Combining::kSum));
  source.Tied().RefusesAllBut({dtype});
  auto& alpha = c.Scalar("alpha", c.Pick({1.0, 1.0, 2.5, 0.3}),
                         IsComplex(dtype) ? ACL_COMPLEX128 : ACL_DOUBLE);
  if (IsComplex(dtype) && alpha.value != 1) alpha.imaginary = -0.75;
  if (Contains(kIntegers, dtype)) alpha.Refuses({kNan, 0x1p70});
  auto& out = ScatterOut(c, self);
  if (!c.Run()) return;
  std::vector<Complex> terms = ComplexValues(source, source.shape);
  if (alpha.value != 1) {
    const Complex factor = {Converted(alpha.value, ACL_DOUBLE, Working(PartOf(dtype))),
                            alpha.imaginary};
    for (Complex& term : terms) term = Combined(dtype, Combining::kProduct, term, factor);
  }
  ExpectCombined(out, ComplexValues(self, self.shape), IndexArrivals(self, axis, index), terms,
                 Combining::kSum);
}

OP_EXAMPLE(aclnnInplaceIndexCopy, TheIndexLiesInTheTable) {
  auto& self = c.InOut("selfRef", ACL_INT64, {3000}, Uniform(0, 3000)).Dense();
  c.Value("dim", 0);
  auto& index = c.In("index", ACL_INT64, {3000}, Uniform(0, 3000)).Over(self);
  auto& source = c.In("source", ACL_INT64, {3000}, AnyBits());
  if (c.Run())
    ExpectScattered(self, self, IndexArrivals(self, 0, index), source, Combining::kAssign);
}

// Its elements are distinct, though neither stride steps over the other axis.
OP_EXAMPLE(aclnnInplaceIndexCopy, TheTableInterleavesItsAxes) {
  auto& self = c.InOut("selfRef", ACL_FLOAT, {5, 4}, AnyBits()).Strided({4, 5});
  c.Value("dim", 0);
  auto& index = c.In("index", ACL_INT32, {2}, Values({3, 1}));
  auto& source = c.In("source", ACL_FLOAT, {2, 4}, AnyBits());
  if (c.Run())
    ExpectScattered(self, self, IndexArrivals(self, 0, index), source, Combining::kAssign);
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

void IndexFillCall(Call& c, bool in_place) {
  auto& self = ScatterTable(c, in_place, c.Pick(AllDTypes()), c.AnyShape(), Combining::kAssign);
  int64_t axis = 0;
  Shape listed;
  auto& index = AnyIndex(c, self, axis, listed, true);
  const Element value = AnyValue(c, self.dtype);
  auto& out = ScatterOut(c, self);
  if (c.Run())
    ExpectAssigned(out, self, IndexArrivals(self, axis, index), [&](int64_t) { return value; });
}

OP_TEST(aclnnIndexFill) { IndexFillCall(c, false); }
OP_TEST(aclnnInplaceIndexFill) { IndexFillCall(c, true); }

void HostIndexFillCall(Call& c, bool in_place) {
  auto& self = in_place ? AnySelfRef(c, c.AnyShape()) : AnySelf(c, c.AnyShape());
  const int64_t axis = c.Dim("dim", self.rank());
  const Shape shape = AtLeast1D(self.shape);
  const int64_t length = shape[axis];
  Shape places(c.Between(0, 2 * length));
  for (int64_t& place : places) place = c.Below(length);
  auto& index =
      c.Integers("index", places).RefusesShapes({{0, length}, {-length - 1}, {INT64_MIN}});
  for (int64_t& place : index.shape) place -= c.Chance(0.5) ? length : 0;
  const Element value = AnyValue(c, self.dtype);
  auto& out = ScatterOut(c, self);
  if (c.Run())
    ExpectAssigned(out, self, SliceArrivals(shape, axis, places), [&](int64_t) { return value; });
}

OP_TEST(aclnnIndexFillTensor) { HostIndexFillCall(c, false); }
OP_TEST(aclnnInplaceIndexFillTensor) { HostIndexFillCall(c, true); }

OP_TEST(aclnnCoalesceSparse) {
  const aclDataType dtype = c.DType(AllDTypes());
  Shape shape = c.AnyShape(1);
  const int64_t entries = shape[0];
  const int64_t merged = c.Length(entries + 1);
  const int64_t rank = c.Between(1, 3);
  c.In("uniqueLen", ACL_INT32, {merged}, AnyBits()).Tied();
  auto& rows =
      c.In("uniqueIndices", c.Pick({ACL_INT32, ACL_INT64}), {entries}, Indices(merged, false))
          .Tied();
  auto& indices = c.In("indices", c.Pick({ACL_INT32, ACL_INT64}), {entries, rank}, AnyBits());
  indices.RefusesShapes({{entries}, {entries + 1, rank}});
  auto& values = c.In("values", dtype, shape, TermsFor(dtype, Combining::kSum));
  shape[0] = merged;
  auto& new_indices =
      c.Out("newIndices", indices.dtype, {merged, rank}).RefusesAllBut({indices.dtype});
  auto& new_values = c.Out("newValues", dtype, shape).RefusesAllBut({dtype});
  if (!c.Run()) return;
  ExpectSummed(new_values, IndexArrivals(new_values, 0, rows), values);
  std::vector<Element> right(new_indices.count());
  for (const auto [from, to] : IndexArrivals(new_indices, 0, rows)) right[to] = indices.Bits(from);
  for (int64_t i = 0; i < std::ssize(right); ++i) new_indices.ExpectBits(i, right[i]);
}

}  // namespace
}  // namespace foothill::test
