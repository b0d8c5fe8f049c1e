#include <algorithm>
#include <cmath>
#include <numeric>

#include "aclnnop/aclnn_sort.h"
#include "aclnnop/aclnn_topk.h"
#include "movement/reference.h"

namespace foothill::test {
namespace {

Argument& KeysToSort(Call& c, aclDataType dtype, const Shape& shape, int64_t axis) {
  const Distribution rising = Ordered("rising", [](Draw& d) { return d.Progress(); });
  const Distribution data =
      c.Pick({AnyBits(), Uniform(-100, 100), OneOf({-1, -0.0, 0, 1}), Specials(), rising});
  auto& self = c.In("self", dtype, shape, dtype == ACL_BOOL ? OneOf({0, 1}) : data);
  if (dtype != ACL_BOOL) self.WithSpecials();
  return shape.empty() ? self : self.Along({axis});
}

// Declares both outputs, which hold the first `count` elements of each sorted slice.
void ExpectSorted(Call& c, const Argument& self, int64_t axis, int64_t count, bool descending) {
  Shape shape = self.shape;
  if (!shape.empty()) shape[axis] = count;
  auto& values = c.Out("values", self.dtype, shape).RefusesAllBut({self.dtype}).Along(self.axes);
  auto& indices = c.Out("indices", ACL_INT64, shape).RefusesAllBut({ACL_INT64}).Along(self.axes);
  if (!c.Run() || values.count() == 0) return;
  Shape order(AtLeast1D(self.shape)[axis]);
  for (int64_t first = 0, next = 0; first < self.count(); first += std::ssize(order)) {
    std::iota(order.begin(), order.end(), first);
    std::stable_sort(order.begin(), order.end(), [&](int64_t i, int64_t j) {
      const Real a = self[descending ? j : i];
      const Real b = self[descending ? i : j];
      return std::isnan(b) ? !std::isnan(a) : a < b;
    });
    for (int64_t i = 0; i < count; ++i, ++next) {
      values.ExpectBits(next, self.Bits(order[i]));
      indices.Expect(next, order[i] - first);
    }
  }
}

OP_TEST(aclnnSort) {
  c.Rounds(60, 2);
  const Shape shape = c.AnyShape();
  const int64_t axis = c.Axis(std::ssize(shape));
  auto& self = KeysToSort(c, c.DType(kWithBool), shape, axis);
  c.Flag("stable");
  c.Dim("dim", self.rank(), axis);
  ExpectSorted(c, self, axis, AtLeast1D(shape)[axis], c.Flag("descending"));
}

void TopkCall(Call& c, const Shape& shape, int64_t axis, int64_t k) {
  auto& self = KeysToSort(c, c.DType(kNumbers), shape, axis).RefusesDTypes({ACL_BOOL});
  c.Value("k", k).Refuses({-1, AtLeast1D(shape)[axis] + 1.0L});
  c.Dim("dim", self.rank(), axis);
  const bool largest = c.Flag("largest");
  c.Flag("sorted");
  ExpectSorted(c, self, axis, shape.empty() ? 1 : k, largest);
}

OP_TEST(aclnnTopk) {
  c.Rounds(100, 4);
  const Shape shape = c.AnyShape();
  const int64_t axis = c.Axis(std::ssize(shape));
  const int64_t length = AtLeast1D(shape)[axis];
  TopkCall(c, shape, axis, length == 0 || c.round() == 9 ? 0 : c.Length(length));
}

// On both sides of each size at which the method or its working space changes.
OP_EXAMPLE(aclnnTopk, EveryMethod) {
  constexpr std::pair<int64_t, int64_t> kLengthAndK[] = {
      {32, 2},    {33, 16},    {33, 17},      {4096, 128},    {4097, 129},    {4096, 257},
      {50257, 1}, {50257, 50}, {50257, 4097}, {70000, 35000}, {70000, 35001}, {300000, 8}};
  c.Rounds(3 * std::size(kLengthAndK));
  const auto [length, k] = kLengthAndK[c.round() / 3];
  TopkCall(c, {length > 70000 ? 1 : 2, length}, 1, k);
}

}  // namespace
}  // namespace foothill::test
