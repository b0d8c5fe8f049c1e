#include "harness/argument.h"

#include <algorithm>
#include <cstring>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace foothill::test {
namespace {

Element BitsOf(const Array& array, int64_t number) {
  Element element;
  const int64_t size = SizeOf(array.dtype());
  CopyElements(reinterpret_cast<uint8_t*>(&element), 0, &array.bytes()[number * size], 0, 1, size);
  return element;
}

std::string NameOf(const Argument& a) {
  return a.in_list ? a.name + ('[' + std::to_string(a.place) + ']') : a.name;
}

template <class... Parts>
[[noreturn]] void Wrong(const Argument& tensor, int64_t number, const Parts&... parts) {
  std::ostringstream text;
  text << "element " << Describe(Unravel(tensor.WithAxesLast(tensor.axes).shape, number)) << " of "
       << NameOf(tensor);
  (text << ... << parts);
  throw std::runtime_error(text.str());
}

}  // namespace

Argument& Argument::Optional(bool is_given) {
  optional = true;
  given = is_given;
  return *this;
}

Argument& Argument::WithSpecials(Distribution values) {
  specials = std::move(values);
  return *this;
}

Argument& Argument::WithExtremes(Distribution values) {
  extremes = std::move(values);
  return *this;
}

Argument& Argument::Along(Shape its_axes) {
  axes = std::move(its_axes);
  return *this;
}

Argument& Argument::AsDrawn() {
  as_drawn = true;
  return *this;
}

Argument& Argument::Derived(Derivation derive) {
  derivation = std::move(derive);
  return AsDrawn();
}

Argument& Argument::Tied() {
  tied = true;
  return *this;
}

Argument& Argument::ExactShape() {
  exact_shape = true;
  return Tied();
}

Argument& Argument::ChannelsFirst() {
  channels_first = true;
  return *this;
}

Argument& Argument::Lenient() {
  lenient = true;
  return *this;
}

Argument& Argument::Dense() {
  View view;
  view.Reshape(shape);
  return Strided(view.strides);
}

Argument& Argument::Strided(Shape its_strides, int64_t its_offset) {
  strides = std::move(its_strides);
  offset = its_offset;
  fixed = true;
  return *this;
}

Argument& Argument::Over(const Argument& other, int64_t bytes) {
  buffer = other.buffer;
  displacement = other.displacement + bytes;
  return fixed ? *this : Dense();
}

Argument& Argument::Unchecked() {
  unchecked = true;
  return *this;
}

Argument& Argument::Resized() {
  resized = true;
  tied = false;
  return Dense();
}

Argument& Argument::Refuses(const std::vector<Real>& values) {
  bad_values = values;
  return *this;
}

Argument& Argument::RefusesDTypes(const DTypes& dtypes) {
  bad_dtypes = dtypes;
  return *this;
}

Argument& Argument::RefusesAllBut(const DTypes& dtypes) {
  bad_dtypes = AllDTypes();
  std::erase_if(bad_dtypes, [&](aclDataType any) { return Contains(dtypes, any); });
  return *this;
}

Argument& Argument::RefusesShapes(std::vector<Shape> shapes) {
  bad_shapes = std::move(shapes);
  return *this;
}

int64_t Argument::SliceLength() const {
  if (shape.empty()) return 1;
  int64_t length = axes.empty() ? shape.back() : 1;
  for (const int64_t axis : axes) length *= shape[axis];
  return length;
}

Real Argument::At(const Shape& index) const { return before[Ravel(shape, index)]; }

Element Argument::Bits(int64_t number) const { return BitsOf(before, number); }

std::vector<Real> Argument::BroadcastTo(const Shape& target) const {
  View view{.dtype = before.dtype(), .shape = {}, .strides = {}};
  view.Reshape(shape);
  const Array wide = Gather(view.BroadcastTo(target), before.bytes().data());
  std::vector<Real> values(wide.size());
  for (int64_t i = 0; i < std::ssize(values); ++i) values[i] = wide[i];
  return values;
}

void Argument::Expect(int64_t number, Real right, double tolerance) {
  checked.at(number) = 1;
  if (right == 0 && IsInteger(dtype)) right = 0;
  if (Matches(after[number], {right, tolerance}, dtype)) return;
  Wrong(*this, number, Mismatch(after[number], {right, tolerance}));
}

void Argument::ExpectUlps(int64_t number, Real right, double ulps, double slack) {
  if (IsInteger(dtype)) return Expect(number, right);
  Expect(number, right, ulps * Ulp(dtype, static_cast<double>(right)) + slack);
}

void Argument::ExpectBits(int64_t number, Element right) {
  checked.at(number) = 1;
  const Element found = BitsOf(after, number);
  if (std::memcmp(&found, &right, SizeOf(dtype)) == 0) return;
  Wrong(*this, number, " has the bits ", std::hex, found.low, "; expected ", right.low);
}

void Argument::ExpectUnchanged() {
  for (int64_t number = 0; number < after.size(); ++number) ExpectBits(number, Bits(number));
}

void Argument::ExpectShape(const Shape& right) {
  if (found_shape != right) {
    throw std::runtime_error(NameOf(*this) + " was given the shape " + Describe(found_shape) +
                             "; expected " + Describe(right));
  }
  std::fill(checked.begin() + std::min(Count(right), std::ssize(checked)), checked.end(), 1);
}

std::vector<Shape> Lookalikes(const Shape& shape) {
  std::vector<Shape> all(9, shape);
  ++all[0][0];
  all[1][0] = 0;
  std::swap(all[2][0], all[2][1]);
  all[3] = {Count(shape)};
  all[4][0] = 1;
  all[5].erase(all[5].begin());
  all[6] = {};
  all[7].insert(all[7].begin(), 1);
  all[8].push_back(1);
  std::erase(all, shape);
  return all;
}

std::string Describe(const Argument& a) {
  using Kind = Argument::Kind;
  std::ostringstream text;
  text.precision(19);
  text << NameOf(a) << ": ";
  if (!a.given) return text.str() + "null";
  if (a.IsTensor() || a.kind == Kind::kScalar || a.kind == Kind::kScalars) {
    text << (a.dtype == ACL_INT4 ? "INT4" : a.dtype < 0 ? "no dtype" : Info(a.dtype).name) << ' ';
  }
  if (a.IsTensor() || a.kind == Kind::kArray || a.kind == Kind::kBools) text << Describe(a.shape);
  if (a.IsTensor()) {
    text << ", strides " << Describe(a.strides) << ", offset " << a.offset << ", buffer "
         << a.buffer;
  }
  if (!a.axes.empty()) text << ", numbered along " << Describe(a.axes);
  if (a.IsRead()) text << ", " << (a.derivation ? "derived" : a.data.name);
  for (const Real value : a.scalars) text << value << ' ';
  if (a.kind == Kind::kScalar || a.kind == Kind::kValue) text << a.value;
  if (a.imaginary != 0) text << " + " << a.imaginary << " i";
  return text.str() + a.text;
}

}  // namespace foothill::test
