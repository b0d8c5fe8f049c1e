// The operators whose indices address single elements.

#include <utility>

#include "aclnnop/aclnn_gather.h"
#include "aclnnop/aclnn_one_hot.h"
#include "aclnnop/aclnn_put.h"
#include "aclnnop/aclnn_scatter.h"
#include "aclnnop/aclnn_scatter_add.h"
#include "aclnnop/aclnn_scatter_reduce.h"
#include "aclnnop/aclnn_take.h"
#include "indexing/arrivals.h"

namespace foothill::test {
namespace {

// Declares `dim` and an `index` that has a value for each element, with many duplicates.
Argument& ElementIndex(Call& c, const Argument& self, int64_t& axis) {
  axis = c.Dim("dim", self.rank());
  Shape shape = AtLeast1D(self.shape);
  const int64_t length = shape[axis];
  if (!c.large() && self.count() > 0) {
    for (int64_t& size : shape) size = c.Chance(0.7) ? size : c.Between(1, size);
    shape[axis] = c.Length(2 * length + 2);
  }
  if (shape == Shape{1} && c.Chance(0.5)) shape = {};
  const bool empty = Count(shape) == 0;
  if (empty && c.Chance(0.3)) shape = {0};
  auto& index = c.In("index", c.Pick({ACL_INT32, ACL_INT64}), shape, Uniform(0, length));
  if (empty) return index;
  index.RefusesDTypes({ACL_FLOAT, ACL_INT16});
  shape = AtLeast1D(shape);
  if (shape.size() > 1) {
    const int64_t other = axis == 0 ? 1 : 0;
    shape[other] = self.shape[other] + 1;
    index.RefusesShapes({shape, {1}});
  }
  if (c.Chance(0.15)) {
    // As `expand` makes it, so that whole slices move.
    Shape strides(index.rank());
    if (index.rank() > 0) strides[axis] = 1;
    index.Strided(strides);
  }
  return index;
}

OP_TEST(aclnnGather) {
  c.Rounds(80, 4);
  auto& self = AnySelf(c, c.AnyShape());
  int64_t axis = 0;
  auto& index = ElementIndex(c, self, axis);
  auto& out = OutLike(c, self, index.shape);
  if (self.rank() > 0 && index.count() > 0) c.Refuses("index", [&] { self.shape[axis] = 0; });
  if (!c.Run()) return;
  int64_t number = 0;
  ExpectMoved(out, self, [&](Shape& place) {
    place[axis] = static_cast<int64_t>(index[number++]);
    return Ravel(AtLeast1D(self.shape), place);
  });
}

// `list` is the shape of the tensor that the elements come from.
Arrivals ElementArrivals(const Argument& table, int64_t axis, const Argument& index,
                         const Shape& list) {
  if (index.count() == 0) return {};
  const Shape shape = AtLeast1D(index.shape);
  Shape strides = DenseStrides(AtLeast1D(table.shape));
  const int64_t stride = std::exchange(strides[axis], 0);
  const Shape from = OffsetsOf(shape, DenseStrides(AtLeast1D(list)));
  const Shape to = OffsetsOf(shape, strides);
  Arrivals arrivals(from.size());
  for (int64_t i = 0; i < std::ssize(from); ++i) {
    arrivals[i] = {from[i], to[i] + static_cast<int64_t>(index[i]) * stride};
  }
  return arrivals;
}

// `reduce` is drawn from 0 to `most`, or is left out for a sum if that is 1.
void ScatterCall(Call& c, bool in_place, int64_t most) {
  c.Rounds(20 + 15 * static_cast<int>(most), in_place ? 1 : 3);
  const aclDataType dtype = c.DType(AllDTypes());
  auto how = static_cast<Combining>(most == 1 ? 1 : c.Between(0, most));
  const bool is_extreme = how == Combining::kMax || how == Combining::kMin;
  if (is_extreme ? IsComplex(dtype) : dtype == ACL_BOOL && how == Combining::kMean)
    how = Combining::kSum;
  auto& self = ScatterTable(c, in_place, dtype, c.AnyShape(), how);
  int64_t axis = 0;
  auto& index = ElementIndex(c, self, axis);
  Shape wider = index.shape;
  for (int64_t& size : wider) size += c.Chance(0.2) && index.rank() < 4 ? 1 : 0;
  auto& src = c.In("src", dtype, wider, TermsFor(dtype, how)).RefusesAllBut({dtype});
  if (dtype != ACL_BOOL) src.WithSpecials();
  if (index.count() > 1) src.RefusesShapes({Shape(index.rank(), 1)});
  if (most > 1) {
    const Real undefined = IsComplex(dtype) ? 3 : dtype == ACL_BOOL ? 5 : 6;
    c.Value("reduce", static_cast<int>(how)).Refuses({-1, most + 1.0L, undefined});
  }
  const bool includes_self = most < 5 || c.Flag("includeSelf");
  auto& out = ScatterOut(c, self);
  if (!c.Run()) return;
  ExpectScattered(out, self, ElementArrivals(self, axis, index, src.shape), src, how,
                  includes_self);
}

OP_TEST(aclnnScatter) { ScatterCall(c, false, 2); }
OP_TEST(aclnnInplaceScatter) { ScatterCall(c, true, 2); }
OP_TEST(aclnnScatterAdd) { ScatterCall(c, false, 1); }
OP_TEST(aclnnScatterReduce) { ScatterCall(c, false, 5); }
OP_TEST(aclnnInplaceScatterReduce) { ScatterCall(c, true, 5); }

void ScatterValueCall(Call& c, bool in_place) {
  const aclDataType dtype = c.DType(AllDTypes());
  const auto how = static_cast<Combining>(c.Below(3));
  auto& self = ScatterTable(c, in_place, dtype, c.AnyShape(), how);
  int64_t axis = 0;
  auto& index = ElementIndex(c, self, axis);
  const Element value = AnyValue(c, dtype);
  c.Value("reduce", static_cast<int>(how)).Refuses({-1, 3});
  auto& out = ScatterOut(c, self);
  if (!c.Run()) return;
  const Arrivals arrivals = ElementArrivals(self, axis, index, index.shape);
  if (how == Combining::kAssign)
    return ExpectAssigned(out, self, arrivals, [&](int64_t) { return value; });
  ExpectCombined(out, ComplexValues(self, self.shape), arrivals,
                 std::vector<Complex>(arrivals.size(), Decode(PartOf(dtype), &value)), how);
}

OP_TEST(aclnnScatterValue) { ScatterValueCall(c, false); }
OP_TEST(aclnnInplaceScatterValue) { ScatterValueCall(c, true); }

// Declares an `index` of any shape into all the elements of `self`.
Argument& FlatIndex(Call& c, Argument& self) {
  Shape shape = c.large() || self.count() == 0 ? self.shape : c.BroadcastSource(self.shape);
  if (self.count() == 0) shape.back() = 0;
  if (Count(shape) > 0) c.Refuses("index", [&self] { self.Reshape({0}); });
  return c.In("index", c.Pick({ACL_INT32, ACL_INT64}), shape, Indices(self.count(), true))
      .RefusesDTypes({ACL_FLOAT, ACL_INT16});
}

OP_TEST(aclnnTake) {
  auto& self = AnySelf(c, c.AnyShape());
  auto& index = FlatIndex(c, self);
  auto& out = OutLike(c, self, index.shape);
  if (!c.Run()) return;
  int64_t i = 0;
  for (const int64_t place : PlacesOf(index, self.count())) out.ExpectBits(i++, self.Bits(place));
}

OP_TEST(aclnnInplacePut) {
  const aclDataType dtype = c.DType(AllDTypes());
  const auto how = static_cast<Combining>(c.Below(2));
  auto& self = ScatterTable(c, true, dtype, c.AnyShape(), how);
  auto& index = FlatIndex(c, self);
  const Shape shape =
      c.Pick({index.shape, Shape(index.shape.rbegin(), index.shape.rend()), Shape{index.count()}});
  auto& source = c.In("source", dtype, shape, TermsFor(dtype, how)).Tied().RefusesAllBut({dtype});
  c.Value("accumulate", static_cast<int>(how));
  if (!c.Run()) return;
  ExpectScattered(self, self, SliceArrivals({self.count()}, 0, PlacesOf(index, self.count())),
                  source, how);
}

OP_TEST(aclnnOneHot) {
  const int64_t classes = c.Length(c.large() ? 3 : 20);
  auto& self = c.In("self", c.Pick(kIntegers), c.AnyShape(0, 7), Indices(classes, false));
  self.RefusesDTypes({ACL_FLOAT, ACL_BOOL});
  c.Value("numClasses", classes).Refuses({-1, classes + 1.0L});
  auto& on = c.In("onValue", c.Pick(AllDTypes()), {1}, AnyBits()).RefusesShapes({{2}});
  auto& off = c.In("offValue", on.dtype, Shape(c.Below(2), 1), AnyBits());
  off.RefusesAllBut({on.dtype}).RefusesShapes({{0}});
  const int64_t axis = c.Dim("axis", self.rank() + 1);
  Shape shape = self.shape;
  const int64_t inner = Count({shape.begin() + axis, shape.end()});
  shape.insert(shape.begin() + axis, classes);
  auto& out = OutLike(c, on, shape);
  if (!c.Run()) return;
  const Shape places = PlacesOf(self, classes);
  for (int64_t i = 0, count = out.count(); i < count; ++i) {
    const bool is_hot = places[i / inner / classes * inner + i % inner] == i / inner % classes;
    out.ExpectBits(i, (is_hot ? on : off).Bits(0));
  }
}

}  // namespace
}  // namespace foothill::test
