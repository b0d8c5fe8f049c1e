// The operators whose indices follow a pattern: runs of equal indices, or sliding windows.

#include <algorithm>

#include "aclnnop/aclnn_repeat_interleave.h"
#include "aclnnop/aclnn_repeat_interleave_grad.h"
#include "aclnnop/aclnn_unfold_grad.h"
#include "indexing/arrivals.h"

namespace foothill::test {
namespace {

// The count of each slice, and the slice that each repeat comes from.
struct Repeats {
  // `elements` is the size of the whole tensor.
  Repeats(Call& c, int64_t slices, int64_t elements, bool may_share = true) : counts(slices) {
    shared = may_share && c.Chance(0.15);
    for (int64_t& count : counts) count = shared ? 2 : c.Below(c.large() ? 3 : 5);
    if (!shared && slices > 0)
      counts[c.Below(slices)] = c.Length(9 + 5000 * slices / (elements + 1) % 5000);
    for (int64_t i = 0; i < slices; ++i) sources.insert(sources.end(), counts[i], i);
  }

  Argument& Declare(Call& c) const {
    const aclDataType dtype = c.Pick({ACL_INT32, ACL_INT64});
    if (shared) return c.In("repeats", dtype, Shape(c.Below(2), 1), Values({2}));
    return c.In("repeats", dtype, {std::ssize(counts)}, Values({counts.begin(), counts.end()}))
        .AsDrawn()
        .RefusesDTypes({ACL_FLOAT})
        .RefusesShapes({{1, std::ssize(counts)}});
  }

  bool shared = false;
  Shape counts;
  Shape sources;
};

void RepeatByTensor(Call& c, bool flattens) {
  c.Rounds(30);
  auto& self = AnySelf(c, c.AnyShape());
  const Shape table = flattens ? Shape{self.count()} : AtLeast1D(self.shape);
  const int64_t axis = c.Axis(std::ssize(table));
  const Repeats repeats(c, table[axis], self.count());
  auto& counts = repeats.Declare(c);
  if (!repeats.shared) counts.RefusesShapes({{table[axis] + 2}});
  if (!flattens) c.Dim("dim", self.rank(), axis);
  Shape shape = table;
  shape[axis] = std::ssize(repeats.sources);
  c.Value("outputSize", shape[axis]).Refuses({-1, shape[axis] + 1.0L});
  auto& out = OutLike(c, self, shape);
  if (!c.Run()) return;
  for (const auto [to, from] : SliceArrivals(table, axis, repeats.sources)) {
    out.ExpectBits(to, self.Bits(from));
  }
}

OP_TEST(aclnnRepeatInterleave) { RepeatByTensor(c, true); }
OP_TEST(aclnnRepeatInterleaveWithDim) { RepeatByTensor(c, false); }

OP_TEST(aclnnRepeatInterleaveTensor) {
  const int64_t slices = Count(c.AnyShape(1, 1));
  const Repeats repeats(c, slices, slices, false);
  repeats.Declare(c);
  const int64_t total = std::ssize(repeats.sources);
  c.Value("outputSize", total).Refuses({-1, total + 1.0L});
  auto& out = c.Out("out", c.Pick({ACL_INT32, ACL_INT64}), {total}).RefusesDTypes({ACL_FLOAT});
  if (!c.Run()) return;
  for (int64_t i = 0; i < total; ++i) out.Expect(i, repeats.sources[i]);
}

OP_EXAMPLE(aclnnRepeatInterleaveTensor, CountsThatDoNotFillTheResult) {
  const std::vector<std::vector<double>> counts = {
      {2, 1, 1}, {2, 2, 2}, {3, -1, 3}, {1, 0x1p63, 4}};
  c.Rounds(std::ssize(counts));
  c.In("repeats", ACL_INT64, {3}, Values(counts[c.round()]));
  c.Value("outputSize", 5);
  c.Out("out", ACL_INT64, {5});
  c.FailsAtTheWait();
  static_cast<void>(c.Run());
}

OP_TEST(aclnnRepeatInterleaveGrad) {
  c.Rounds(30);
  const aclDataType dtype = c.DType(AllDTypes());
  const Shape table = c.AnyShape(1);
  const int64_t axis = c.Axis(std::ssize(table));
  const Repeats repeats(c, table[axis], Count(table));
  Shape shape = table;
  shape[axis] = std::ssize(repeats.sources);
  auto& grad = c.In("gradOutput", dtype, shape, TermsFor(dtype, Combining::kSum));
  const bool has_one_count = repeats.Declare(c).count() == 1;
  c.Dim("dim", grad.rank(), axis);
  auto& out = c.Out("gradInput", dtype, table).RefusesAllBut({dtype});
  out.tied = !has_one_count;
  if (c.Run()) ExpectSummed(out, SliceArrivals(table, axis, repeats.sources), grad);
}

OP_TEST(aclnnUnfoldGrad) {
  const aclDataType dtype = c.DType(AllDTypes());
  const Shape sizes = c.AnyShape(0, 7);
  const Shape table = AtLeast1D(sizes);
  const int64_t axis = c.Axis(std::ssize(sizes));
  const int64_t size = table[axis] == 0 || c.round() == 9 ? 0 : c.Length(table[axis]);
  const int64_t step = c.Between(size / (c.large() ? 2 : 6) + 1, size + 1);
  const int64_t windows = (table[axis] - size) / step + 1;
  Shape shape = sizes;
  if (!sizes.empty()) shape[axis] = windows;
  shape.push_back(size);
  // A sum of one term may be a copy, which keeps a -0.
  auto& grad = c.In("gradOutput", dtype, shape,
                    dtype == ACL_BOOL ? OneOf({0, 1}) : InBothParts(Uniform(1, 9)));
  grad.WithExtremes(OneOf({1e-7, 0.25, 30})).Tied();
  c.Integers("inputSizes", sizes).RefusesShapes({Shape(8, 1), {-1}});
  c.Dim("dim", std::ssize(sizes), axis);
  c.Value("size", size).Refuses({-1, table[axis] + 1.0L});
  c.Value("step", step).Refuses({0, -1});
  auto& out = c.Out("gradInput", dtype, sizes).RefusesAllBut({dtype}).ExactShape();
  if (!c.Run()) return;
  const int64_t inner = Count({table.begin() + axis + 1, table.end()});
  Arrivals arrivals(grad.count());
  for (int64_t i = 0; i < std::ssize(arrivals); ++i) {
    const int64_t window = i / size / inner;
    const int64_t place = window / windows * table[axis] + window % windows * step + i % size;
    arrivals[i] = {i, place * inner + i / size % inner};
  }
  ExpectSummed(out, arrivals, grad);
}

}  // namespace
}  // namespace foothill::test
