// Advanced indexing, as in NumPy.

#include <algorithm>

#include "aclnnop/aclnn_index.h"
#include "aclnnop/aclnn_index_put_impl.h"
#include "indexing/arrivals.h"

namespace foothill::test {
namespace {

// Declares the list `indices`, and returns its index for each leading axis, or null for a
// placeholder. They broadcast to `common`.
std::vector<const Argument*> AdvancedIndex(Call& c, const Argument& self, Shape& common,
                                           bool assigns) {
  std::vector<const Argument*> indices(c.Between(1, self.rank()));
  Bytes indexed(indices.size());
  for (auto& flag : indexed) flag = c.Chance(0.6) ? 1 : 0;
  // Without `out`, nothing tells a placeholder at the end from an empty index.
  if (assigns) indexed.back() = 1;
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
    const bool whole = Count(shape) == 0 || c.Chance(0.5) || (c.large() && common.empty());
    indices[axis] =
        &c.Item(c.Chance(0.8) ? dtype : ACL_INT64, whole ? shape : c.BroadcastSource(shape),
                Indices(self.shape[axis], true));
    common = BroadcastOf(common, indices[axis]->shape);
  }
  return indices;
}

// Declares the list `indices`, and knows the elements of `self` that they select.
class Selection {
 public:
  Selection(Call& c, Argument& self)
      : self_(self), indices_(AdvancedIndex(c, self, common_, self.IsWritten())) {
    if (!c.large() && Count(common_) > 0 && indices_.back() != nullptr) {
      const size_t last = indices_.size() - 1;
      // Without `out`, an earlier placeholder could pass for an empty index.
      if (!self.IsWritten()) c.Refuses("indices", [&self, last] { self.shape[last] = 0; });
      c.Refuses("indices", [&self, last] { self.Reshape(Shape(last, 1)); });
    }
    indices_.resize(self.rank());
    const Shape dense = DenseStrides(self.shape);
    for (int64_t axis = 0; axis < self.rank(); ++axis) {
      if (indices_[axis] != nullptr) {
        indexed_.push_back(axis);
      } else {
        shape_.push_back(self.shape[axis]);
        strides_.push_back(dense[axis]);
      }
    }
    if (!indexed_.empty() && indexed_.back() - indexed_[0] + 1 == std::ssize(indexed_))
      first_ = indexed_[0];
    shape_.insert(shape_.begin() + first_, common_.begin(), common_.end());
    strides_.insert(strides_.begin() + first_, common_.size(), 0);
  }

  const Shape& shape() const { return shape_; }

  // After Call::Run: the number in `self` of each selected element.
  Shape Numbers() const {
    Shape numbers = OffsetsOf(shape_, strides_);
    const Shape dense = DenseStrides(self_.shape);
    for (const int64_t axis : indexed_) {
      Shape padded = indices_[axis]->shape;
      padded.resize(padded.size() + shape_.size() - first_ - common_.size(), 1);
      const Shape places = PlacesOf(*indices_[axis], self_.shape[axis]);
      int64_t i = 0;
      for (const int64_t k : BroadcastNumbers(padded, shape_))
        numbers[i++] += places[k] * dense[axis];
    }
    return numbers;
  }

 private:
  const Argument& self_;
  Shape common_;
  std::vector<const Argument*> indices_;
  Shape indexed_;
  int64_t first_ = 0;  // of the indices' axes in the shape
  Shape shape_;
  Shape strides_;  // of the axes that are kept
};

OP_TEST(aclnnIndex) {
  c.Rounds(150, 6);
  auto& self = AnySelf(c, c.AnyShape(1, 8));
  const Selection selection(c, self);
  auto& out = OutLike(c, self, selection.shape());
  if (!c.Run()) return;
  int64_t i = 0;
  for (const int64_t number : selection.Numbers()) out.ExpectBits(i++, self.Bits(number));
}

OP_TEST(aclnnIndexPutImpl) {
  c.Rounds(80, 3);
  const aclDataType dtype = c.DType(AllDTypes());
  const auto how = static_cast<Combining>(c.Below(2));
  auto& self = ScatterTable(c, true, dtype, c.AnyShape(1, 8), how);
  const Selection selection(c, self);
  const Shape& shape = selection.shape();
  auto& values =
      c.In("values", dtype, c.Chance(0.6) ? shape : c.BroadcastSource(shape), TermsFor(dtype, how));
  values.RefusesAllBut({dtype}).RefusesShapes({{999999}});
  c.Value("accumulate", static_cast<int>(how));
  c.Flag("unsafe");
  if (!c.Run()) return;
  const Shape from = BroadcastNumbers(values.shape, shape);
  Arrivals arrivals;
  for (const int64_t to : selection.Numbers()) arrivals.push_back({from[arrivals.size()], to});
  ExpectScattered(self, self, arrivals, values, how);
}

// The empty index looks like a placeholder in x[empty], x[:, empty] and x[empty, a column].
OP_EXAMPLE(aclnnIndexPutImpl, AnEmptyIndexOfIntegers) {
  c.Rounds(3);
  auto& self = c.InOut("selfRef", ACL_INT64, {2, 4}, AnyBits());
  c.List("indices");
  c.Item(ACL_INT64, {0}, AnyBits());
  if (c.round() > 0) c.Item(ACL_INT64, c.round() == 1 ? Shape{0} : Shape{3, 1}, Values({1}));
  c.In("values", ACL_INT64, c.round() < 2 ? Shape{} : Shape{3, 0}, Values({5}));
  c.Value("accumulate", 0);
  c.Value("unsafe", 0);
  if (c.Run()) self.ExpectUnchanged();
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
