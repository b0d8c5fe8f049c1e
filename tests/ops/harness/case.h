#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/argument.h"
#include "harness/device.h"
#include "harness/row.h"

// A case is one call that a row has drawn. A test may change its layouts and data, and any value
// that the row reads only after Call::Run, before it verifies the case.
namespace foothill::test {

// Two shapes, and the one that they broadcast to.
struct Broadcast {
  explicit Broadcast(const Shape& all) : first(all), second(all), result(all) {}
  Broadcast(Shape a, Shape b, Shape both)
      : first(std::move(a)), second(std::move(b)), result(std::move(both)) {}

  Shape first, second, result;
};

// What a test asks of a row. The row draws everything else, and follows this as far as it can.
struct Request {
  uint64_t seed = 0;
  int round = 0;
  std::optional<Shape> shape = {};
  std::optional<int64_t> dim = {};
  DTypes dtypes = {};  // for each choice of a dtype in turn; the last also serves all further ones
  std::optional<Broadcast> broadcast = {};
  bool large = false;
  bool extreme = false;
  bool refusals = false;
};

// What the harness has learnt about a row from a call.
struct Traits {
  int rounds = 40;
  int large_rounds = 1;
  bool exhaustive = false;
  bool takes_shape = false;
  bool takes_dim = false;
  bool broadcasts = false;
  std::vector<DTypes> dtype_choices = {};
};

using Arguments = std::deque<Argument>;

struct Case {
  // The tensors that are given, in the order of the prototype.
  std::vector<Argument*> Tensors();
  Argument& tensor(size_t index) { return *Tensors().at(index); }
  Argument& last_tensor() { return *Tensors().back(); }
  Argument& operator[](std::string_view name);

  const Row* row = nullptr;
  Request request = {};
  Traits traits = {};
  Arguments arguments = {};
  uint64_t workspace_limit = 0;
  bool fails_at_the_wait = false;
  // On request, the arguments after each Call::Refuses, and the word that the message must hold.
  std::vector<std::pair<const char*, Arguments>> refusals = {};

  uint64_t seed = 0;  // of the data, and of the habits in which clients differ
  FloatMode float_mode = FloatMode::kDefault;
  bool busy_stream = false;  // whether other work is queued first
};

// Thrown when a row or a test cannot make a valid call of what was drawn. The case is left out.
struct Declined {};
void Assume(bool holds);

// The case has dense tensors in separate buffers, unless the row says otherwise.
Case DrawCase(const Row& row, const Request& request);
// A case of the operator's unnamed row, with `data` in its first tensors.
Case CaseOf(std::string_view op, const DTypes& dtypes, const Shape& shape,
            const std::vector<Distribution>& data = {}, int64_t dim = -1);

// The tensors whose layout the row leaves open.
std::vector<Argument*> Movable(Case& c);
const std::vector<Layout>& LayoutsFor(const Argument& tensor);
// Gives all of those one layout, or each a random one.
void ArrangeAll(Case& c, Layout layout, Rng& rng);
void ArrangeAtRandom(Case& c, Rng& rng);
// Replaces a share of each input by its special values.
void AddSpecials(Case& c, double share);
// Gives the floating-point inputs finite values at the ends of the range.
void MakeExtreme(Case& c, Rng& rng);
// Sometimes adds special values to a small case, and on request draws layouts in one of several
// ways.
void Vary(Case& c, bool mixes_layouts, Rng& rng);

// Fails the running test, with enough about the case to repeat the call by hand.
[[noreturn]] void Fail(const Case& c, const std::string& what);

}  // namespace foothill::test
