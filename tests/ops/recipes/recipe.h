#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "aclnn/acl_meta.h"
#include "harness/rng.h"
#include "recipes/argument.h"

// Tests for operators of any signature. A recipe draws one valid call: it declares the arguments in
// the order of the prototype, runs the call, and judges each element of the outputs.
//
//   RECIPE(aclnnNeg, Any) {
//     auto& x = c.In("self", c.Pick(kReals), c.AnyShape(), Uniform(-9, 9)).WithSpecials();
//     auto& out = c.Out("out", x.dtype, x.shape);
//     if (!c.Run()) return;
//     for (int64_t i = 0; i < out.count(); ++i) out.Expect(i, -x[i]);
//   }
//
// From that follow calls in random layouts, with outputs over inputs, on a busy stream and on any
// number of threads, and calls that must be refused. All check that the workspace size is 0, that
// descriptors may go early, and that no byte is written but those of the outputs' elements.
// Each file in rows/ becomes a test program.
namespace foothill::test::recipes {

inline const DTypes kFloats = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16};
inline const DTypes kReals = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE};
inline const DTypes kIntegers = {ACL_INT8, ACL_UINT8, ACL_INT16, ACL_INT32, ACL_INT64};
inline const DTypes kNumbers = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16,  ACL_DOUBLE, ACL_INT8,
                                ACL_UINT8, ACL_INT16,   ACL_INT32, ACL_INT64};

class Call;

// An argument on its way to a C parameter of any type.
struct Word {
  void* pointer = nullptr;
  Real value = 0;
};

struct Recipe {
  const char* op;
  const char* name;
  bool is_example;
  size_t parameters;  // of phase one
  aclnnStatus (*phase_one)(const Word* words);
  aclnnStatus (*phase_two)(void*, uint64_t, aclOpExecutor*, aclrtStream);
  void (*body)(Call& c);
};

enum class Trial : uint8_t { kDense, kLayouts, kOverlap, kLarge, kDigest, kRefusals };

class Call : public Rng {
 public:
  Call(const Recipe& recipe, Trial trial, int round);

  // Whether the call should be large enough for threads: some 300,000 elements.
  bool large() const { return trial_ == Trial::kLarge || trial_ == Trial::kDigest; }
  // Counts the calls of one test from 0, so that a recipe can go through a list.
  int round() const { return round_; }
  // How many calls each test makes, if not 40 small ones and 1 large one, or 1 for an example.
  void Rounds(int small, int large_ones = 1);

  int64_t Between(int64_t low, int64_t high) { return low + Below(high - low + 1); }
  // From 1 to `limit`: often short, and often next to a power of two.
  int64_t Length(int64_t limit);
  // Up to 3,000 elements unless the call is large. AnyShape is sometimes empty.
  Shape FilledShape(int min_rank = 0, int max_rank = 8);
  Shape AnyShape(int min_rank = 0, int max_rank = 8);
  // A shape that broadcasts to this one.
  Shape BroadcastSource(Shape shape);

  // Data is drawn row by row. INT4, which is only read, is the low nibble of INT8 data.
  Argument& In(const char* name, aclDataType dtype, Shape shape, Distribution data);
  Argument& InOut(const char* name, aclDataType dtype, Shape shape, Distribution data);
  Argument& Out(const char* name, aclDataType dtype, Shape shape);
  // A list holds the items that follow it.
  Argument& List(const char* name);
  Argument& Item(aclDataType dtype, Shape shape, Distribution data);
  Argument& Scalar(const char* name, Real value, aclDataType dtype = ACL_FLOAT);
  Argument& Integers(const char* name, Shape values);
  Argument& Text(const char* name, const char* text);
  // An integer, a double, a bool or an enum.
  Argument& Value(const char* name, Real value);
  // An optional pointer of any type, left out.
  Argument& Null(const char* name);
  // Declares a random axis of a tensor of this rank, which may count from the end, and returns it
  // counted from 0. A value out of range must be refused.
  int64_t Dim(const char* name, int64_t rank);

  // After `spoil` has changed some arguments, the call must be refused with a message that holds
  // `word`. It runs within Run, and its changes are undone.
  void Refuses(const char* word, std::function<void()> spoil);
  // The data is bad, and the synchronisation must say so. The outputs are not judged.
  void FailsAtTheWait() { fails_at_the_wait_ = true; }

  // Makes the call. Returns whether the recipe is to judge the outputs.
  [[nodiscard]] bool Run();
  // Fails the test unless `holds`.
  static void Require(bool holds, const char* what);

 private:
  friend uint64_t Try(const Recipe& recipe, Trial trial);

  Argument& Add(const char* name, Argument::Kind kind);
  void LayOut();
  void ShareMemory();
  void CheckRefusals();

  const Recipe& recipe_;
  Trial trial_;
  int round_;
  int rounds_;
  bool ran_ = false;
  bool fails_at_the_wait_ = false;
  std::deque<Argument> arguments_;
  std::vector<std::pair<const char*, std::function<void()>>> spoilers_;
};

// Makes all the calls of one test, and throws at the first fault. Returns a hash of the outputs.
uint64_t Try(const Recipe& recipe, Trial trial);

// Adds the recipe's tests to the program.
bool Register(const Recipe& recipe) noexcept;

template <class T>
T FromWord(const Word& word) {
  if constexpr (std::is_pointer_v<T>) {
    return static_cast<T>(word.pointer);
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(word.value);
  } else {
    return static_cast<T>(static_cast<int64_t>(word.value));
  }
}

template <class... Parameters>
aclnnStatus Apply(aclnnStatus (*function)(Parameters...), const Word* words) {
  return [&]<size_t... kPlaces>(std::index_sequence<kPlaces...>) {
    return function(FromWord<Parameters>(words[kPlaces])...);
  }
  (std::index_sequence_for<Parameters...>());
}

template <class... Parameters>
constexpr size_t CountParameters(aclnnStatus (* /*function*/)(Parameters...)) {
  return sizeof...(Parameters);
}

}  // namespace foothill::test::recipes

// Each is followed by a function body, in which `c` is the Call. An operator may have several.
#define RECIPE(op, name) FOOTHILL_RECIPE(op, name, false)
// One particular call, which is dense unless it says otherwise. No other calls are derived from it.
#define EXAMPLE(op, name) FOOTHILL_RECIPE(op, name, true)

#define FOOTHILL_RECIPE(op, name, is_example)                                                      \
  void op##name##Body(Call& c);                                                                    \
  [[maybe_unused]] const bool op##name##Registered = Register(                                     \
      {#op, #name, is_example, CountParameters(op##GetWorkspaceSize),                              \
       [](const Word* words) { return Apply(op##GetWorkspaceSize, words); }, op, op##name##Body}); \
  void op##name##Body(Call& c)
