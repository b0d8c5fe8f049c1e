// The operators that cut tensors into pieces.

#include <algorithm>
#include <numeric>

#include "aclnnop/aclnn_chunk_cat.h"
#include "aclnnop/aclnn_split_tensor.h"
#include "aclnnop/aclnn_split_with_size.h"
#include "movement/reference.h"

namespace foothill::test {
namespace {

// Ends a row with the arguments `dim` and `out`.
void ExpectPieces(Call& c, const Argument& self, int64_t axis, const Shape& lengths) {
  c.Dim("dim", self.rank(), axis);
  c.List("out");
  std::vector<Argument*> pieces;
  Shape shape = self.shape;
  for (const int64_t length : lengths) {
    shape[axis] = length;
    pieces.push_back(&c.OutItem(self.dtype, shape).RefusesAllBut({self.dtype}).ExactShape());
  }
  if (!c.Run()) return;
  const int64_t inner = Count({shape.begin() + axis + 1, shape.end()});
  for (int64_t slice = 0, from = 0, count = self.count(); from < count; ++slice) {
    for (Argument* piece : pieces) {
      const int64_t run = piece->shape[axis] * inner;
      for (int64_t i = 0; i < run; ++i) piece->ExpectBits(slice * run + i, self.Bits(from++));
    }
  }
}

OP_TEST(aclnnSplitTensor) {
  auto& self = AnySelf(c, c.AnyShape(1)).RefusesShapes({{}});
  const int64_t axis = c.Axis(self.rank());
  const int64_t length = self.shape[axis];
  const int64_t section = c.Between(length / 4 + 1, length + 1);
  Shape lengths(length / section, section);
  if (lengths.empty() || (length % section > 0 && c.Chance(0.5))) lengths.push_back(0);
  lengths.back() += length % section;
  auto& sections = c.Value("splitSections", section);
  if (lengths.size() > 1) sections.Refuses({0, 0x1p63L});
  ExpectPieces(c, self, axis, lengths);
}

OP_TEST(aclnnSplitWithSize) {
  auto& self = AnySelf(c, c.AnyShape(1)).RefusesShapes({{}});
  const int64_t axis = c.Axis(self.rank());
  Shape lengths(c.Between(1, 4), self.shape[axis]);
  for (size_t i = 1; i < lengths.size(); ++i) lengths[i] = c.Between(0, self.shape[axis]);
  std::ranges::sort(lengths);
  std::adjacent_difference(lengths.begin(), lengths.end(), lengths.begin());
  const size_t count = lengths.size();
  c.Integers("splitSizes", lengths)
      .RefusesShapes({Shape(count + 1), Shape(count, -1), Shape(count, INT64_MAX)});
  ExpectPieces(c, self, axis, lengths);
}

OP_TEST(aclnnChunkCat) {
  Shape shape = c.FilledShape(1, 7);
  const int64_t axis = c.Axis(std::ssize(shape));
  const aclDataType from = c.DType(kWithBool);
  const aclDataType to = from == ACL_FLOAT16 ? c.Pick({ACL_FLOAT16, ACL_FLOAT}) : from;
  const int64_t chunks = c.Between(1, 5);
  c.List("tensors");
  std::vector<Argument*> items;
  Shape widths;
  for (int64_t count = c.Between(1, 3); count > 0; --count) {
    items.push_back(&c.Item(from, shape, from == ACL_BOOL ? OneOf({0, 1}) : Uniform(-99, 99)));
    const int64_t slices = (shape[axis] + chunks - 1) / chunks;
    widths.push_back(slices * Count({shape.begin() + axis + 1, shape.end()}));
    shape[axis] = c.Length(shape[axis] + 2);
  }
  c.Dim("dim", std::ssize(shape), axis);
  c.Value("numChunks", chunks).Refuses({0, -1});
  c.Refuses("tensors", [&] { items.back()->shape.back() = 0; });
  shape.resize(axis);
  const int64_t outer = Count(shape);
  shape.insert(shape.end(), {chunks, std::reduce(widths.begin(), widths.end())});
  auto& out = c.Out("out", to, shape).ExactShape();
  if (!c.Run()) return;
  for (int64_t chunk = 0, number = 0; chunk < outer * chunks; ++chunk) {
    for (size_t k = 0; k < items.size(); ++k) {
      const int64_t length = items[k]->count() / outer;
      for (int64_t i = chunk % chunks * widths[k], end = i + widths[k]; i < end; ++i) {
        out.Expect(number++, i < length ? (*items[k])[chunk / chunks * length + i] : 0);
      }
    }
  }
}

}  // namespace
}  // namespace foothill::test
