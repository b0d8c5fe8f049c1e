#pragma once

#include <cstdint>
#include <span>

#include "harness/element.h"
#include "harness/operator.h"

// The right results, from the plain formulas in higher precision, each with its error bound.
namespace foothill::test {

// One position of an elementwise operator.
struct Point {
  const Attributes& attributes;
  aclDataType dtype;  // Of the output.
  int64_t index;      // In row-major order.
  Real a;             // The first input.
  Real b;             // The last input.
};

Reference Elementwise(Expected (*reference)(const Point&));

Expected Logit(const Point& point);
Expected LogitGrad(const Point& point);
Expected Truth(bool value);

// The random word that an element of the exponential fill is made from.
uint32_t ExponentialWord(int64_t seed, int64_t offset, int64_t index);
Expected Exponential(const Point& point);

void Softmax(const Slice& slice, std::span<Expected> results);
void LogSoftmax(const Slice& slice, std::span<Expected> results);
void SoftmaxBackward(const Slice& slice, std::span<Expected> results);
void LogSoftmaxBackward(const Slice& slice, std::span<Expected> results);

// These give the value, and then its index if `results` has room.
void Median(const Slice& slice, std::span<Expected> results);
void NanMedian(const Slice& slice, std::span<Expected> results);
void Kthvalue(const Slice& slice, std::span<Expected> results);

}  // namespace foothill::test
