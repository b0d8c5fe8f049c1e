#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/element.h"
#include "harness/rng.h"

// What the suite fills its inputs with. A tensor is filled slice by slice, where a slice runs along
// its last axis, or along those given to Argument::Along.
namespace foothill::test {

// The element that is being drawn.
struct Draw {
  Rng rng;
  aclDataType dtype;
  int64_t length;  // Of a slice.
  int64_t slice = 0;
  int64_t index = 0;  // Within the slice.

  // How far along the slice the element lies, in [0, 1).
  double Progress() const { return static_cast<double>(index) / static_cast<double>(length); }
};

struct Distribution {
  std::string name;
  std::function<Element(Draw&)> draw;
};

Distribution Formula(std::string name, std::function<double(Draw&)> value);
Distribution Uniform(double low, double high);

// These repeat their list for as long as the tensor lasts.
Distribution Values(std::vector<double> values);
Distribution BitPatterns(std::vector<uint64_t> patterns);

Distribution OneOf(std::vector<double> values);
Distribution Mix(Distribution usual, Distribution rare, double rare_share);

// Every bit pattern is equally likely.
Distribution AnyBits();
// Zeros, infinities, NaNs of every kind, subnormals, the ends of the range, and the neighbours of
// 0.5 and 1. For integers, the ends of the range and the neighbours of 0.
Distribution Specials();
// Half are zero. The others have one bit set, which for a float may make -0.
Distribution Truths();
// Spreads `rank`, in [0, 1], over negative and positive values, or the range of an integer dtype.
Distribution Ordered(std::string name, std::function<double(Draw&)> rank);
// What a softmax might have produced: positive, and a slice sums to about 1.
Distribution Probabilities();
Distribution LogProbabilities();

}  // namespace foothill::test
