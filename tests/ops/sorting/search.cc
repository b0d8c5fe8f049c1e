#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_isin.h"
#include "aclnnop/aclnn_searchsorted.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

// The place of an element of a sorted row, which `sorter` finds if it is shuffled.
int64_t ShuffledPlace(int64_t index, int64_t length) {
  return index % 2 == 0 ? index / 2 : length - 1 - index / 2;
}

Argument& DeclareSequence(Call& c, const Shape& shape, bool is_shuffled) {
  const double step = c.Pick({0.01, 1.0, 7.0});
  const auto rising = [=](Draw& d) {
    const int64_t from_the_end = d.length - 1 - d.index;
    const int64_t rank = !is_shuffled ? d.index : std::min(2 * d.index, 2 * from_the_end + 1);
    const double share = static_cast<double>(rank) / static_cast<double>(d.length);
    return step * std::floor((90 * share + static_cast<double>(d.slice % 5) - 40) / step);
  };
  auto& sequence = c.In("sortedSequence", c.DType(kNumbers), shape, Formula("rising", rising));
  return sequence.AsDrawn().WithExtremes(sequence.data).RefusesAllBut(kNumbers).RefusesShapes({{}});
}

// The elements of a tensor or a scalar in the dtype that they are compared in.
std::vector<Real> ComparedValues(const Argument& a, aclDataType dtype) {
  return Entering(a, a.IsTensor() ? a.shape : Shape{}, dtype);
}

void ExpectPlaces(Call& c, const Argument& sequence, const Argument& self, bool is_shuffled) {
  const bool narrow = c.Flag("outInt32");
  const bool right = c.Flag("right");
  const auto place = [](Draw& d) { return static_cast<double>(ShuffledPlace(d.index, d.length)); };
  auto& sorter = c.In("sorter", ACL_INT64, sequence.shape, Formula("the sorter", place));
  sorter.AsDrawn().Optional(is_shuffled).Tied().RefusesDTypes({ACL_FLOAT});
  const aclDataType places = narrow ? ACL_INT32 : ACL_INT64;
  auto& out = c.Out("out", places, self.IsTensor() ? self.shape : Shape{}).RefusesAllBut({places});
  if (!c.Run()) return;
  const aclDataType dtype = ResultOf(sequence, self);
  std::vector<Real> rows = ComparedValues(sequence, dtype);
  const std::vector<Real> values = ComparedValues(self, dtype);
  const int64_t length = sequence.shape.back();
  const int64_t per_row = sequence.rank() == 1 ? out.count() : self.shape.back();
  for (int64_t i = 0; i < out.count(); ++i) {
    const auto first = rows.begin() + i / per_row * length;
    if (i % per_row == 0) std::sort(first, first + length);
    const auto found = right || std::isnan(values[i])
                           ? std::upper_bound(first, first + length, values[i])
                           : std::lower_bound(first, first + length, values[i]);
    out.Expect(i, found - first);
  }
}

OP_TEST(aclnnSearchSorted) {
  const Shape shape = c.AnyShape();
  Shape rows = shape.empty() || c.Chance(0.5) ? Shape{1} : shape;
  rows.back() = c.round() == 7
                    ? 0
                    : c.Length(std::max<int64_t>(3000 / (1 + Count(rows) / (1 + rows.back())), 2));
  const bool is_shuffled = c.Chance(0.3);
  auto& sequence = DeclareSequence(c, rows, is_shuffled);
  // One of rank 0 could wrap to the dtype of the sequence, or unsort it.
  const aclDataType dtype = shape.empty() ? sequence.dtype : c.DType(kNumbers);
  const Distribution data = Mix(Uniform(-60, 60), OneOf({-35, -7, 0, 1, 14}), 0.5);
  auto& self = c.In("self", dtype, shape, data).WithSpecials();
  if (rows.size() > 1) self.RefusesShapes({{3}});
  ExpectPlaces(c, sequence, self, is_shuffled);
}

Argument& DeclareSought(Call& c, const char* name) {
  if (c.Chance(0.5)) return c.Scalar(name, c.Pick({0, 1, 14, 257}), ACL_INT64);
  return c.Scalar(name, c.Pick({0.1, -0.0, 14.0, 2.5, kInf, kNan}), ACL_DOUBLE);
}

OP_TEST(aclnnSearchSorteds) {
  const bool is_shuffled = c.Chance(0.3);
  auto& sequence = DeclareSequence(c, c.AnyShape(1, 1), is_shuffled).RefusesShapes({{}, {2, 2}});
  ExpectPlaces(c, sequence, DeclareSought(c, "self"), is_shuffled);
}

OP_EXAMPLE(aclnnSearchSorteds, ABadSorterFails) {
  c.In("sortedSequence", ACL_FLOAT, {3}, Values({1, 2, 3}));
  c.Scalar("self", 2);
  c.Value("outInt32", false);
  c.Value("right", false);
  c.In("sorter", ACL_INT64, {3}, Values({0, 3, 2}));
  c.Out("out", ACL_INT64, {});
  c.FailsAtTheWait();
  static_cast<void>(c.Run());
}

// About half of the tensors hold any given one of the usual values.
Argument& DeclareMembers(Call& c, const char* name) {
  const Shape shape = c.AnyShape();
  const double share = c.Chance(0.5) ? 0.5 : 4 / static_cast<double>(Count(shape) + 4);
  const Distribution data = Mix(Uniform(20, 90), OneOf({0, 1, 0.1, 14, 2.5, kInf, kNan}), share);
  return c.In(name, c.DType(kNumbers), shape, data).RefusesAllBut(kNumbers);
}

// `out` tells whether each element equals the scalar or, if it has rank 0, whether any does.
void ExpectMembership(Call& c, const Argument& tensor, const Argument& scalar, const Shape& shape) {
  c.Flag("assumeUnique");
  const bool invert = c.Flag("invert");
  auto& out = c.Out("out", ACL_BOOL, shape).RefusesAllBut({ACL_BOOL});
  if (!c.Run()) return;
  const aclDataType dtype = ResultOf(tensor, scalar);
  const std::vector<Real> values = ComparedValues(tensor, dtype);
  const Real sought = ComparedValues(scalar, dtype)[0];
  for (int64_t i = 0; i < out.count(); ++i) {
    const bool found = shape.empty() ? std::ranges::count(values, sought) > 0 : values[i] == sought;
    out.Expect(i, found != invert ? 1 : 0);
  }
}

OP_TEST(aclnnIsInTensorScalar) {
  auto& elements = DeclareMembers(c, "elements");
  ExpectMembership(c, elements, DeclareSought(c, "testElement"), elements.shape);
}

OP_TEST(aclnnIsInScalarTensor) {
  auto& element = DeclareSought(c, "element");
  ExpectMembership(c, DeclareMembers(c, "testElements"), element, {});
}

}  // namespace
}  // namespace foothill::test
