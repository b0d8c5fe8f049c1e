#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "harness/case.h"
#include "harness/verify.h"

namespace foothill::test {

// A particular test that several operators share. It draws the same cases in every run.
class OperatorTest : public testing::TestWithParam<const char*> {
 protected:
  // A dense case of the operator's unnamed row, with random dtypes unless they are given.
  Case Any(const Shape& shape, int64_t dim = -1, const DTypes& dtypes = {}) {
    return DrawCase(row_, {.seed = rng_.Bits(), .shape = shape, .dim = dim, .dtypes = dtypes});
  }

  const Row& row_ = FindRow(GetParam());
  const Traits traits_ = DrawCase(row_, {.shape = Shape{1}}).traits;
  const DTypes& first_dtypes_ = traits_.dtype_choices[0];
  Rng rng_{std::string_view(GetParam()).size()};
};

}  // namespace foothill::test

// Runs the tests of `suite` for each of the operators that are named.
#define FOR_OPERATORS(prefix, suite, ...)                               \
  INSTANTIATE_TEST_SUITE_P(prefix, suite, testing::Values(__VA_ARGS__), \
                           [](const auto& test) { return std::string(test.param); })
