#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "base/dtype.h"
#include "base/float_mode.h"
#include "cpu/tile.h"
#include "math/scalar_pack.h"
#include "math/summation.h"

// Arithmetic on single elements, for the rare rows whose intermediates leave the range of a kernel.
namespace foothill::cpu {

// No product of a few doubles overflows or underflows it. Code that uses it holds a
// DefaultFloatEnvironment.
using Extended = long double;
static_assert(std::numeric_limits<Extended>::max_exponent >= 16384);

class ExtendedSum {
 public:
  void Add(Extended term) { total_.Add(term); }
  Extended value() const { return total_.sum.value; }

 private:
  math::CompensatedSum<math::ScalarPack<Extended>> total_;
};

// One row of FLOAT or DOUBLE elements.
class RealRow {
 public:
  RealRow(const Rows& rows, DType dtype) : data_(rows.data), is_double_(dtype == DType::kDouble) {}

  bool IsNull() const { return data_ == nullptr; }

  double operator[](int64_t i) const {
    return is_double_ ? reinterpret_cast<const double*>(data_)[i]
                      : reinterpret_cast<const float*>(data_)[i];
  }

  void Set(int64_t i, Extended value) const {
    if (is_double_) {
      reinterpret_cast<double*>(data_)[i] = static_cast<double>(value);
    } else {
      reinterpret_cast<float*>(data_)[i] = static_cast<float>(value);
    }
  }

  // Whether the first `count` elements all pass the test.
  template <class Test>
  bool All(int64_t count, const Test& test) const {
    const auto all = [&](const auto* first) { return std::all_of(first, first + count, test); };
    return is_double_ ? all(reinterpret_cast<const double*>(data_))
                      : all(reinterpret_cast<const float*>(data_));
  }
  bool AllFinite(int64_t count) const {
    return All(count, [](auto element) { return std::isfinite(element); });
  }

 private:
  std::byte* data_;
  bool is_double_;
};

}  // namespace foothill::cpu
