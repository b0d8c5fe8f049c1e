#pragma once

#include <gtest/gtest.h>

#include "harness/case.h"
#include "harness/operator.h"
#include "harness/rng.h"

namespace foothill::test {

// A test that runs once for each row of the table. It draws the same cases in every run.
class RowTest : public testing::TestWithParam<const Operator*> {
 protected:
  static const Operator& op() { return *GetParam(); }

  // A dense case with random attributes and data, and random dtypes unless they are given.
  Case Any(const Shape& shape, int64_t dim = -1, const DTypes& dtypes = {}) {
    return DrawCase(op(), dtypes.empty() ? DrawDTypes(op(), rng_) : dtypes, shape, dim, rng_);
  }

  Rng rng_{std::string_view(op().name).size()};
};

}  // namespace foothill::test

// Runs the tests of `suite` for the rows `op` that meet `condition`.
#define FOR_ROWS(prefix, suite, condition)                                                         \
  INSTANTIATE_TEST_SUITE_P(                                                                        \
      prefix, suite,                                                                               \
      testing::ValuesIn(Operators([]([[maybe_unused]] const Operator& op) { return condition; })), \
      testing::PrintToStringParamName())
