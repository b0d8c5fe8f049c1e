#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "aclnnop/aclnn_unique.h"
#include "aclnnop/aclnn_unique2.h"
#include "aclnnop/aclnn_unique_consecutive.h"
#include "aclnnop/aclnn_unique_dim.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

struct UniqueCall {
  bool sorts = true;
  std::optional<int64_t> axis = {};  // without one, the slices are single elements
  bool wants_inverse = true;
  std::optional<bool> wants_counts = {};  // nothing if there is no such output
};

// Most elements of the last distribution are equal, so that whole slices are too.
Argument& DeclareRepeats(Call& c, const Shape& shape) {
  const aclDataType dtype = c.DType(kWithBool);
  const Distribution few = OneOf({-1, -0.0, 0, 1});
  const double share = 1 / std::sqrt(static_cast<double>(Count(shape) + 1));
  const Distribution data = c.Pick({Uniform(-50, 50), few, Mix(Values({1}), few, share)});
  auto& self = c.In("self", dtype, shape, dtype == ACL_BOOL ? OneOf({0, 1}) : data);
  return (dtype == ACL_BOOL ? self : self.WithSpecials()).RefusesAllBut(kWithBool);
}

// The elements in row-major order, as `length` slices across the middle of three axes.
class SlicedValues {
 public:
  SlicedValues(const Argument& self, std::optional<int64_t> axis)
      : length(axis ? self.shape[*axis] : self.count()),
        inner(axis ? Count(Shape(self.shape.begin() + *axis + 1, self.shape.end())) : 1),
        width(length == 0 ? 0 : self.count() / length),
        keys_(self.count()) {
    for (int64_t i = 0; i < self.count(); ++i) {
      keys_[i] = self[Number(i / width, i % width, length)];
    }
  }

  // The number of a slice's element in a tensor that has so many slices.
  int64_t Number(int64_t slice, int64_t element, int64_t slices) const {
    return (element / inner * slices + slice) * inner + element % inner;
  }
  bool Equal(int64_t a, int64_t b) const { return std::equal(Of(a), Of(a + 1), Of(b)); }
  bool Precedes(int64_t a, int64_t b) const {
    return std::lexicographical_compare(Of(a), Of(a + 1), Of(b), Of(b + 1), [](Real x, Real y) {
      return std::isnan(y) ? !std::isnan(x) : x < y;
    });
  }

  const int64_t length, inner, width;

 private:
  const Real* Of(int64_t slice) const { return keys_.data() + slice * width; }

  std::vector<Real> keys_;
};

Argument& DeclareUniqueOutput(Call& c, const char* name, bool wanted, const Shape& shape) {
  auto& out = c.Out(name, ACL_INT64, wanted ? shape : Shape{0}).RefusesDTypes({ACL_INT32});
  return wanted ? out : out.Lenient();
}

void ExpectUnique(Call& c, const Argument& self, const UniqueCall& call) {
  const Shape line = {call.axis ? self.shape[*call.axis] : self.count()};
  auto& values = c.Out("values", self.dtype, call.axis ? self.shape : line).Resized().Tied();
  values.RefusesAllBut({self.dtype});
  auto& inverse =
      DeclareUniqueOutput(c, "inverse", call.wants_inverse, call.axis ? line : self.shape);
  Argument* const counts =
      call.wants_counts ? &DeclareUniqueOutput(c, "counts", *call.wants_counts, line) : nullptr;
  const bool has_counts = call.wants_counts.value_or(false);
  if (has_counts) counts->Resized().Tied();
  if (!c.Run()) return;

  const SlicedValues slices(self, call.axis);
  Shape order(slices.length), firsts, sizes;
  std::iota(order.begin(), order.end(), 0);
  if (call.sorts) {
    std::stable_sort(order.begin(), order.end(),
                     [&](int64_t a, int64_t b) { return slices.Precedes(a, b); });
  }
  for (const int64_t slice : order) {
    if (firsts.empty() || !slices.Equal(firsts.back(), slice)) {
      firsts.push_back(slice);
      sizes.push_back(0);
    }
    ++sizes.back();
    if (call.wants_inverse) inverse.Expect(slice, firsts.size() - 1);
  }
  const int64_t found = std::ssize(firsts);
  Shape shape = values.shape;
  shape[call.axis.value_or(0)] = found;
  values.ExpectShape(shape);
  if (has_counts) counts->ExpectShape({found});
  for (int64_t run = 0; run < found; ++run) {
    if (has_counts) counts->Expect(run, sizes[run]);
    for (int64_t i = 0; i < slices.width; ++i) {
      values.ExpectBits(slices.Number(run, i, found),
                        self.Bits(slices.Number(firsts[run], i, slices.length)));
    }
  }
}

// Sorting so many long doubles would take long.
Shape DrawUniqueShape(Call& c) { return c.large() ? Shape{35001, 2} : c.AnyShape(); }

// A shape whose slices across the axis are not empty.
Shape DrawSlicedShape(Call& c, int64_t* axis) {
  Shape shape = c.large() ? Shape{35001, 2} : c.FilledShape(1);
  *axis = c.large() ? 0 : c.Axis(std::ssize(shape));
  if (c.round() == 9) shape[*axis] = 0;
  return shape;
}

OP_TEST(aclnnUnique) {
  auto& self = DeclareRepeats(c, DrawUniqueShape(c));
  c.Flag("sorted");
  ExpectUnique(c, self, {.wants_inverse = c.Flag("returnInverse")});
}

OP_TEST(aclnnUnique2) {
  auto& self = DeclareRepeats(c, DrawUniqueShape(c));
  c.Flag("sorted");
  ExpectUnique(c, self,
               {.wants_inverse = c.Flag("returnInverse"), .wants_counts = c.Flag("returnCounts")});
}

OP_TEST(aclnnUniqueConsecutive) {
  const bool has_dim = c.Chance(0.5);
  int64_t axis = 0;
  auto& self = DeclareRepeats(c, has_dim ? DrawSlicedShape(c, &axis) : DrawUniqueShape(c));
  UniqueCall call = {false, {}, c.Flag("returnInverse"), c.Flag("returnCounts")};
  if (has_dim) {
    call.axis = c.Dim("dim", self.rank(), axis);
  } else {
    c.Value("dim", 1000);
  }
  ExpectUnique(c, self, call);
}

OP_TEST(aclnnUniqueDim) {
  int64_t axis = 0;
  auto& self = DeclareRepeats(c, DrawSlicedShape(c, &axis)).RefusesShapes({{}});
  c.Flag("sorted");
  const bool wants_inverse = c.Flag("returnInverse") || c.Chance(0.5);
  ExpectUnique(c, self, {true, c.Dim("dim", self.rank(), axis), wants_inverse, true});
}

}  // namespace
}  // namespace foothill::test
