#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "harness/argument.h"
#include "harness/case.h"
#include "harness/numbers.h"
#include "harness/rng.h"
#include "harness/row.h"

// A row tests an operator of any signature. It draws one valid call: it declares the arguments in
// the order of the prototype, runs the call, and states what each element of the outputs must be.
//
//   OP_TEST(aclnnNeg) {
//     auto& x = c.In("self", c.DType(kReals), c.AnyShape(), Uniform(-9, 9)).WithSpecials();
//     auto& out = c.Out("out", x.dtype, x.shape);
//     if (!c.Run()) return;
//     for (int64_t i = 0; i < out.count(); ++i) out.Expect(i, -x[i]);
//   }
//
// The harness steers the row's choices to derive the tests that trial.h lists. It runs the body
// twice for each call, once to learn the arguments and once to check the results, so a row must
// take all its randomness from `c`.
namespace foothill::test {

// An error bound, in units of the last place of the type that the result is computed in. With 0 the
// result is exact.
struct Ulps {
  explicit Ulps(double its_count) : count(its_count) {}
  double count;
};

class Call : public Rng {
 public:
  using BinaryFormula = std::function<Real(Real, Real)>;

  // Declares the arguments in `drawn`. If there are `results`, Run takes them over.
  Call(Case& drawn, Arguments* results);

  // What kind of call this is.

  // Whether it should be large enough for threads: some 300,000 elements.
  bool large() const { return request().large; }
  // Whether its floating-point inputs will be finite numbers at the ends of the range.
  bool extreme() const { return request().extreme; }
  // Counts the calls of one test from 0, so that a row can go through a list.
  int round() const { return request().round; }

  // How many random calls a test makes, if not 40 small ones and 1 large one, or 1 for an example.
  void Rounds(int small, int large_ones = 1);
  // The row gets every case of the derived tests, and not just a sample.
  void Exhaustive() { case_.traits.exhaustive = true; }

  // Choices. The harness steers those of dtypes, shapes and axes.

  // The first choice favours FLOAT, and later ones favour the first.
  aclDataType DType(const DTypes& dtypes);
  aclDataType DType(const DTypes& dtypes, aclDataType usual, double share_of_usual);
  using Rng::Pick;
  aclDataType Pick(const DTypes& dtypes) { return Steered(dtypes, Rng::Pick(dtypes)); }
  int64_t Between(int64_t low, int64_t high) { return low + Below(high - low + 1); }
  // From 1 to `limit`: often short, and often next to a power of two.
  int64_t Length(int64_t limit);
  // Some thousand elements at most, unless the call is large. AnyShape is sometimes empty.
  Shape FilledShape(int min_rank = 0, int max_rank = 8);
  Shape AnyShape(int min_rank = 0, int max_rank = 8);
  // A shape that broadcasts to this one.
  Shape BroadcastSource(Shape shape);
  // If `in_place`, the first shape is that of the result.
  Broadcast BroadcastShapes(bool in_place = false);
  // An axis of a tensor of this rank, or several in ascending order. A rank of 0 counts as 1.
  int64_t Axis(int64_t rank);
  Shape Axes(int64_t rank);

  // Arguments.

  // INT4, which is only read, is the low nibble of INT8 data.
  Argument& In(const char* name, aclDataType dtype, Shape shape, Distribution data);
  Argument& InOut(const char* name, aclDataType dtype, Shape shape, Distribution data);
  Argument& Out(const char* name, aclDataType dtype, Shape shape);
  // Two inputs that broadcast, each of any of the dtypes and no other, with special values.
  std::pair<Argument&, Argument&> BroadcastPair(const char* first, const char* second,
                                                const DTypes& dtypes, const Distribution& data,
                                                bool in_place = false);
  // A list holds the items that follow it.
  Argument& List(const char* name);
  Argument& Item(aclDataType dtype, Shape shape, Distribution data);
  Argument& InOutItem(aclDataType dtype, Shape shape, Distribution data);
  Argument& OutItem(aclDataType dtype, Shape shape);
  // An output that a Mask governs. If it is wanted, null must be refused. If not, it is null, of
  // shape (0) or whole, and is not checked.
  Argument& OutIf(bool wanted, const char* name, aclDataType dtype, Shape shape);
  Argument& Scalar(const char* name, Real value, aclDataType dtype = ACL_FLOAT);
  Argument& Scalars(const char* name, const std::vector<Real>& values,
                    aclDataType dtype = ACL_FLOAT);
  Argument& Integers(const char* name, Shape values);
  Argument& Bools(const char* name, Shape values);
  Argument& Floats(const char* name, const std::vector<Real>& values);  // kept in `scalars`
  Argument& Text(const char* name, const char* text);
  // A signed or unsigned integer, a double, a bool or an enum.
  Argument& Value(const char* name, Real value);
  Argument& Float(const char* name, Real value) { return Value(name, static_cast<float>(value)); }
  // An optional pointer of any type, left out.
  Argument& Null(const char* name);

  // These draw an argument, declare it and return its meaning. A value out of range must be
  // refused.

  int64_t Choice(const char* name, int64_t low, int64_t high);
  bool Flag(const char* name) { return Value(name, Below(2)).value != 0; }
  // An array of `count` flags, most of which are set. Any other length must be refused.
  std::vector<bool> Mask(const char* name, int count);
  // An axis, which the argument may count from the end. The result counts from 0.
  int64_t Dim(const char* name, int64_t rank) { return Dim(name, rank, Axis(rank)); }
  int64_t Dim(const char* name, int64_t rank, int64_t axis);
  // An array of axes in any order, which may be empty if it means all of them.
  Shape Dims(const char* name, int64_t rank) { return Dims(name, rank, Axes(rank)); }
  Shape Dims(const char* name, int64_t rank, const Shape& axes);

  // Other promises.

  // After `spoil` has changed some arguments, the call must be refused with a message that holds
  // `word`. It runs within Run, and its changes are undone.
  void Refuses(const char* word, std::function<void()> spoil);
  // The data is bad, and the synchronisation must say so. The outputs are not checked.
  void FailsAtTheWait() { case_.fails_at_the_wait = true; }
  // Without this, the workspace size must be 0.
  void AllowWorkspace(uint64_t bytes) { case_.workspace_limit = bytes; }

  // Makes the call. Returns whether the row is to check the outputs.
  [[nodiscard]] bool Run();
  bool ran() const { return ran_; }

  // These end a row: each declares the output, runs the call and checks every element.

  // The output has the promoted dtype of `x` and `y`, and the shape that they broadcast to.
  void ExpectElementwise(const char* name, const Argument& x, const Argument& y, Ulps bound,
                         const BinaryFormula& formula);
  // `out` is as above for a `reduction` of 0, and is the mean for 1 and the sum for 2. `bound` is
  // that of one term, and the bound of a sum is added to it.
  void ExpectLoss(int64_t reduction, const Argument& x, const Argument& y, Ulps bound,
                  const BinaryFormula& term);
  // `out` has the dtype of `x`, and one element for each slice along `axes`. A zero may have either
  // sign.
  void ExpectReduction(Argument& x, const Shape& axes, bool keep_dims, Ulps bound,
                       const std::function<Real(std::span<const Real> slice)>& formula);

 private:
  const Request& request() const { return case_.request; }
  aclDataType Steered(const DTypes& dtypes, aclDataType drawn);
  Shape RequestedShape(int min_rank, int max_rank);
  Argument& Add(const char* name, Argument::Kind kind);

  Case& case_;
  Arguments* results_;
  bool ran_ = false;
  int tensors_ = 0;
  aclDataType first_dtype_ = ACL_FLOAT;
  std::vector<std::pair<const char*, std::function<void()>>> spoilers_;
};

}  // namespace foothill::test
