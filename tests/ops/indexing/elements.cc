// The operators whose indices address single elements.

#include <algorithm>

#include "aclnnop/aclnn_gather.h"
#include "aclnnop/aclnn_index.h"
#include "aclnnop/aclnn_scatter.h"
#include "movement/reference.h"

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

// One step of a sum or product, rounded as the dtype in which it is computed does.
Real Combined(aclDataType dtype, bool adds, Real a, Real b) {
  if (IsInteger(dtype)) {
    return Wrapped(dtype, adds ? Modular(a) + Modular(b) : Modular(a) * Modular(b));
  }
  const auto x = static_cast<double>(a);
  const auto y = static_cast<double>(b);
  return RoundedTo(Working(dtype), adds ? x + y : x * y);
}

// The order and the working precision are promised, so the result is known exactly.
void ScatterCall(Call& c, bool assigns) {
  c.Rounds(100, 6);
  const aclDataType dtype = assigns ? c.Pick(AllDTypes()) : c.DType(kWithBool);
  const Distribution data = assigns             ? AnyBits()
                            : dtype == ACL_BOOL ? OneOf({0, 1})
                                                : Uniform(-3, 3);
  auto& self = c.In("self", dtype, c.AnyShape(), data);
  int64_t axis = 0;
  auto& index = ElementIndex(c, self, axis);
  Shape wider = index.shape;
  for (int64_t& size : wider) size += c.Chance(0.2) && index.rank() < 4 ? 1 : 0;
  auto& src = c.In("src", dtype, wider, data).RefusesAllBut({dtype});
  if (!assigns && dtype != ACL_BOOL) src.WithSpecials();
  if (index.count() > 1) src.RefusesShapes({Shape(index.rank(), 1)});
  const int64_t reduce = assigns ? 0 : c.Between(1, 2);
  c.Value("reduce", reduce).Refuses({-1, 3, Contains(kWithBool, dtype) ? 4.0L : 1.0L});
  auto& out = OutLike(c, self, self.shape);
  if (!c.Run()) return;

  Shape last(out.count(), -1);
  std::vector<Real> results(assigns ? 0 : out.count());
  for (int64_t i = 0; i < std::ssize(results); ++i) results[i] = self[i];
  for (int64_t i = 0; i < index.count(); ++i) {
    Shape place = Unravel(AtLeast1D(index.shape), i);
    const int64_t from = Ravel(AtLeast1D(src.shape), place);
    place[axis] = static_cast<int64_t>(index[i]);
    const int64_t to = Ravel(AtLeast1D(out.shape), place);
    last[to] = from;
    if (!assigns) results[to] = Combined(dtype, reduce == 1, results[to], src[from]);
  }
  for (int64_t i = 0; i < std::ssize(last); ++i) {
    if (assigns) {
      out.ExpectBits(i, last[i] < 0 ? self.Bits(i) : src.Bits(last[i]));
    } else {
      out.Expect(i, RoundedTo(dtype, results[i]));
    }
  }
}

OP_TEST(aclnnScatter) { ScatterCall(c, true); }
OP_TEST(aclnnScatter, Combining) { ScatterCall(c, false); }

// Declares the list `indices`, and returns its index for each leading axis, or null for a
// placeholder. They broadcast to `common`.
std::vector<const Argument*> AdvancedIndex(Call& c, const Argument& self, Shape& common) {
  std::vector<const Argument*> indices(c.Between(1, self.rank()));
  Bytes indexed(indices.size());
  for (auto& flag : indexed) flag = c.Chance(0.6) ? 1 : 0;
  if (c.round() != 7) indexed[c.Below(std::ssize(indexed))] = 1;
  int64_t places = 1;
  for (size_t axis = 0; axis < indexed.size(); ++axis) {
    places *= indexed[axis] != 0 ? self.shape[axis] : 1;
  }
  const int64_t kept = self.rank() - std::count(indexed.begin(), indexed.end(), 1);
  Shape shape(c.Between(c.large() || places == 0 ? 1 : 0, std::min<int64_t>(3, 8 - kept)));
  int64_t room = 2 * places + 2;
  for (int64_t& size : shape) {
    size = c.large() && &size == &shape.back() ? std::max<int64_t>(room / 2, 1) : c.Length(room);
    room /= size;
  }
  if (!shape.empty() && (places == 0 || c.round() == 9)) shape.back() = 0;

  c.List("indices");
  common = {};
  const aclDataType dtype = c.Pick({ACL_INT32, ACL_INT64});
  for (size_t axis = 0; axis < indexed.size(); ++axis) {
    if (indexed[axis] == 0) {
      c.Item(self.dtype, {0}, AnyBits());
      continue;
    }
    const auto length = static_cast<double>(self.shape[axis]);
    const bool whole = Count(shape) == 0 || c.Chance(0.5) || (c.large() && common.empty());
    indices[axis] = &c.Item(
        c.Chance(0.8) ? dtype : ACL_INT64, whole ? shape : c.BroadcastSource(shape),
        Formula("indices", [=](Draw& d) { return std::floor((2 * d.rng.Unit() - 1) * length); }));
    common = BroadcastOf(common, indices[axis]->shape);
  }
  return indices;
}

OP_TEST(aclnnIndex) {
  c.Rounds(150, 6);
  auto& self = AnySelf(c, c.AnyShape(1, 8));
  Shape common;
  std::vector<const Argument*> indices = AdvancedIndex(c, self, common);
  if (!c.large() && Count(common) > 0 && indices.back() != nullptr) {
    const size_t last = indices.size() - 1;
    c.Refuses("indices", [&self, last] { self.shape[last] = 0; });
    c.Refuses("indices", [&self, last] { self.Reshape(Shape(last, 1)); });
  }
  indices.resize(self.rank());
  Shape indexed;
  Shape kept;
  for (int64_t axis = 0; axis < self.rank(); ++axis) {
    (indices[axis] != nullptr ? indexed : kept).push_back(axis);
  }
  const bool adjacent = !indexed.empty() && indexed.back() - indexed[0] + 1 == std::ssize(indexed);
  const int64_t first = adjacent ? indexed[0] : 0;
  Shape shape;
  for (const int64_t axis : kept) shape.push_back(self.shape[axis]);
  shape.insert(shape.begin() + first, common.begin(), common.end());
  auto& out = OutLike(c, self, shape);
  if (!c.Run()) return;

  std::vector<std::vector<Real>> values;
  for (const int64_t axis : indexed) values.push_back(indices[axis]->BroadcastTo(common));
  ExpectMoved(out, self, [&](Shape& at) {
    const auto own = at.begin() + first;
    const int64_t number = Ravel(common, {own, own + std::ssize(common)});
    at.erase(own, own + std::ssize(common));
    Shape place(self.rank());
    for (size_t i = 0; i < kept.size(); ++i) place[kept[i]] = at[i];
    for (size_t i = 0; i < indexed.size(); ++i) {
      const auto index = static_cast<int64_t>(values[i][number]);
      place[indexed[i]] = index < 0 ? index + self.shape[indexed[i]] : index;
    }
    return Ravel(self.shape, place);
  });
}

OP_EXAMPLE(aclnnIndex, JustOutsideItsAxis) {
  c.Rounds(4);
  c.In("self", ACL_FLOAT, {3, 5}, AnyBits());
  c.List("indices");
  c.Item(ACL_INT64, {9}, Values({-3, 2, c.round() == 0 ? 3.0 : c.round() == 1 ? -4.0 : 0.0}));
  c.Item(ACL_INT32, {9}, Values({-5, 4, c.round() == 2 ? 5.0 : c.round() == 3 ? -6.0 : 0.0}));
  c.Out("out", ACL_FLOAT, {9});
  c.FailsAtTheWait();
  static_cast<void>(c.Run());
}

// The two entries look alike, and the shape of `out` tells which is the index.
OP_EXAMPLE(aclnnIndex, AnEmptyIndexOfIntegers) {
  c.Rounds(2);
  c.In("self", ACL_INT64, {3, 4}, AnyBits());
  c.List("indices");
  c.Item(ACL_INT64, {0}, AnyBits());
  c.Item(ACL_INT64, {0}, AnyBits());
  c.Out("out", ACL_INT64, c.round() == 0 ? Shape{0, 4} : Shape{3, 0}).RefusesShapes({{0, 3}});
  static_cast<void>(c.Run());
}

}  // namespace
}  // namespace foothill::test
