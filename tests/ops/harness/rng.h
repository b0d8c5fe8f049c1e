#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace foothill::test {

// SplitMix64. Unlike the distributions of <random>, it draws the same cases with every C++ library.
class Rng {
 public:
  explicit Rng(uint64_t seed) : state_(seed) {}

  uint64_t Bits() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  // In [0, 1).
  double Unit() { return static_cast<double>(static_cast<int64_t>(Bits() >> 11)) * 0x1p-53; }
  // In [0, limit).
  int64_t Below(int64_t limit) { return static_cast<int64_t>(Unit() * static_cast<double>(limit)); }
  bool Chance(double probability) { return Unit() < probability; }

  template <class List>
  const auto& Pick(const List& list) {
    return std::data(list)[Below(std::ssize(list))];
  }
  template <class T>
  T Pick(std::initializer_list<T> list) {
    return list.begin()[Below(std::ssize(list))];
  }

 private:
  uint64_t state_;
};

}  // namespace foothill::test
