#pragma once

#include <array>
#include <cstdint>

#include "harness/call.h"

namespace foothill::test {

// Philox4x32-10. Exponential.TheReferenceGeneratorGivesTheKnownWords checks it.
std::array<uint32_t, 4> Philox(std::array<uint32_t, 4> words, uint64_t key);

// Declares a tensor that is filled. Any dtype but these and the `others` must be refused.
Argument& Overwritten(Call& c, const char* name, const DTypes& dtypes, DTypes others = {});

enum class KeyForm : uint8_t { kPlain, kTensors };

// Declares the arguments that hold a key, and after Call::Run gives the words of its stream.
class KeyedStream {
 public:
  KeyedStream(Call& c, KeyForm form);

  uint32_t Word(int64_t number);
  uint64_t WideWord(int64_t number);
  // The number in [0, 1) that an element of a uniform fill is made from.
  double Fraction(int64_t number, aclDataType dtype);

 private:
  const Argument* seed_ = nullptr;
  const Argument* offset_ = nullptr;
  const Argument* delta_ = nullptr;
  int64_t held_ = -1;
  std::array<uint32_t, 4> words_{};
};

}  // namespace foothill::test
