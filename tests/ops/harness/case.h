#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "harness/distributions.h"
#include "harness/operator.h"
#include "harness/view.h"

namespace foothill::test {

// The floating-point mode of the calling thread.
enum class FloatMode : uint8_t { kDefault, kUpward, kDownward, kTowardZero, kFlushAndTrap };

// One call of an operator. `views` and `data` have an entry for each tensor.
struct Case {
  const Operator* op = nullptr;
  std::vector<View> views;
  std::vector<Distribution> data;
  Attributes attributes;
  uint64_t seed = 0;
  FloatMode float_mode = FloatMode::kDefault;
  bool busy_stream = false;  // Whether other work is queued first.

  // The axis that `dim` names.
  int64_t Axis() const;
  int64_t SliceLength() const;
  // A view of tensor `index` whose row-major order runs slice by slice.
  View BySlices(size_t index) const;
};

// A case with dense tensors in separate buffers and default attributes. `shape` is that of the
// inputs. A tensor beyond the end of `dtypes` takes the last of them if it can.
Case PlainCase(const Operator& op, const DTypes& dtypes, const Shape& shape, int64_t dim = -1);
// The same, with `data` in the first tensors.
Case Example(std::string_view op, const DTypes& dtypes, const Shape& shape,
             const std::vector<Distribution>& data, int64_t dim = -1);
// The same, with random attributes and a random seed.
Case DrawCase(const Operator& op, const DTypes& dtypes, const Shape& shape, int64_t dim, Rng& rng);

// Every valid choice of dtypes.
std::vector<DTypes> DTypeMixes(const Operator& op);
// `dtype` throughout, except that an output whose list starts with BOOL is often that.
DTypes DrawUnmixedDTypes(const Operator& op, aclDataType dtype, Rng& rng);
// Any valid choice. It favours the unmixed ones, which tend to have kernels of their own.
DTypes DrawDTypes(const Operator& op, Rng& rng);
// The dims from 0 up, or just one if the operator takes none.
Shape Dims(const Operator& op, const Shape& shape);

// Gives all tensors one layout, or each a random one.
void ArrangeAll(Case& c, Layout layout, Rng& rng);
void ArrangeAtRandom(Case& c, Rng& rng);
// Replaces a share of each input by its special values.
void AddSpecials(Case& c, double share);

// Enough to repeat the call by hand.
std::string Describe(const Case& c);

}  // namespace foothill::test
