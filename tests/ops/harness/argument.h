#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/distributions.h"
#include "harness/element.h"
#include "harness/view.h"

namespace foothill::test {

struct Case;

// One argument of a call, or one tensor of a list. Elements are numbered in row-major order. The
// `shape` of an array holds its values.
struct Argument : View {
  enum class Kind : uint8_t {
    kIn,
    kOut,
    kInOut,
    kList,
    kScalar,
    kScalars,
    kArray,
    kBools,
    kFloatArray,
    kText,
    kValue
  };
  using Derivation = std::function<std::vector<Real>(Case& call)>;

  // Before Call::Run, for any pointer.

  // It may be null, and is null unless `is_given`.
  Argument& Optional(bool is_given = true);

  // Before Call::Run, for a tensor.

  // Some calls have a share of these among the data.
  Argument& WithSpecials(Distribution values = Specials());
  // Extreme calls have this data in place of Extremes.
  Argument& WithExtremes(Distribution values);
  // Its elements are drawn and numbered slice by slice, as if these ascending axes came last.
  Argument& Along(Shape its_axes);
  // Its data must arrive as drawn, as distinct indices must: no layout repeats an element.
  Argument& AsDrawn();
  // Its elements follow from earlier arguments, as what a forward pass saved does. `derive` finds
  // those by name, as in call["self"][i], and must capture no argument by reference.
  Argument& Derived(Derivation derive);
  // Its shape follows from the other arguments, so a longer last axis must be refused. That is
  // taken for granted of an output.
  Argument& Tied();
  // Every other shape must be refused too, even one with the same elements.
  Argument& ExactShape();
  // Its axes have fixed meanings, so a format that puts the channels elsewhere must be refused.
  Argument& ChannelsFirst();
  // Neither its shape nor its strides are spoiled, since the operator forgives them.
  Argument& Lenient();
  // These fix the layout. Strides and offset count elements, which are nibbles for INT4.
  Argument& Dense();
  Argument& Strided(Shape its_strides, int64_t its_offset = 0);
  // It starts `bytes` into the memory of `other`, which is declared earlier and has a fixed layout.
  Argument& Over(const Argument& other, int64_t bytes = 0);
  // An output whose values are unspecified.
  Argument& Unchecked();
  // A dense output whose descriptor gets a shape that depends on the data. See ExpectShape.
  Argument& Resized();

  // Before Call::Run: each of these must be refused, with a message that names the argument.
  Argument& Refuses(const std::vector<Real>& values);  // of a plain value or a scalar
  Argument& RefusesDTypes(const DTypes& dtypes);       // of a tensor or a scalar
  Argument& RefusesAllBut(const DTypes& dtypes);       // of a tensor
  Argument& RefusesShapes(std::vector<Shape> shapes);  // of a tensor, or the values of an array

  // After Call::Run, for a tensor that is read: its elements before the call.

  Real operator[](int64_t number) const { return before[number]; }
  Real At(const Shape& index) const;
  Element Bits(int64_t number) const;
  std::vector<Real> BroadcastTo(const Shape& target) const;

  // After Call::Run, for a tensor that is written. Each element must be checked.

  Real Found(int64_t number) const { return after[number]; }
  // No tolerance also fixes the sign of zero.
  void Expect(int64_t number, Real right, double tolerance = 0);
  void Expect(int64_t number, const Bounded& right) {
    Expect(number, right.value, right.tolerance);
  }
  // Within `ulps` of the tensor's dtype, plus `slack`. An integer must be exact.
  void ExpectUlps(int64_t number, Real right, double ulps, double slack = 0);
  void ExpectBits(int64_t number, Element right);
  // No element was written.
  void ExpectUnchanged();
  // Of an output that is Resized. The elements beyond that shape need no check.
  void ExpectShape(const Shape& right);

  int64_t count() const { return Count(shape); }
  int64_t rank() const { return std::ssize(shape); }
  int64_t SliceLength() const;
  bool IsTensor() const { return kind <= Kind::kInOut; }
  bool IsRead() const { return kind == Kind::kIn || kind == Kind::kInOut; }
  bool IsWritten() const { return kind == Kind::kOut || kind == Kind::kInOut; }

  // What the operator is told. A row may read these, and change them before Call::Run.
  const char* name = "";
  Kind kind = Kind::kValue;
  bool given = true;
  Shape told_strides = {};         // unless empty, these stand in the descriptor for the true ones
  Shape storage = {};              // if empty, either (1) or the shape, as clients differ
  Real value = 0;                  // a scalar's is rounded to its dtype
  Real imaginary = 0;              // of a complex scalar, whose dtype must hold it
  std::vector<Real> scalars = {};  // of a list, likewise
  std::string text = {};

  // The rest is the harness's.
  Distribution data = {}, specials = {}, extremes = {};
  Derivation derivation = {};
  Shape axes = {}, found_shape = {};
  int place = 0;  // in its list
  bool wanted = false, resized = false;
  bool in_list = false, optional = false, as_drawn = false, tied = false, lenient = false;
  bool fixed = false, unchecked = false, channels_first = false, exact_shape = false;
  std::vector<Real> bad_values = {};
  DTypes bad_dtypes = {};
  std::vector<Shape> bad_shapes = {};
  int64_t displacement = 0;
  Array before{ACL_INT8, 0}, after{ACL_INT8, 0};
  Bytes checked = {};
};

// Shapes that resemble one of rank 2 or more. If its first two sizes differ and exceed 1, the first
// four do not broadcast with it, and only the last two can hold it.
std::vector<Shape> Lookalikes(const Shape& shape);

std::string Describe(const Argument& argument);

}  // namespace foothill::test
