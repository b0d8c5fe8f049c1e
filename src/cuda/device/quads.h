#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cuda/device/elements.h"

// Four neighbouring elements as floats. They take one access if they are dense and aligned, and the
// values are the same if they are not.
namespace foothill::cuda {

inline constexpr int kQuadSize = 4;
using Quad = std::array<float, kQuadSize>;

inline constexpr DTypeSet kQuadTypes = kFloatTypes | DTypeSet{DType::kBool};

struct QuadPlace {
  // Fetching and decoding are apart, so that several loads can be in flight.
  FOOTHILL_DEVICE uint4 Fetch() const {
    if (dtype == DType::kFloat) return FetchAs<uint32_t>();
    return dtype == DType::kBool ? FetchAs<uint8_t>() : FetchAs<uint16_t>();
  }

  // The elements beyond the count are 0.
  static FOOTHILL_DEVICE Quad Decode(uint4 bits, DType dtype) {
    if (dtype == DType::kFloat) return BitCast<Quad>(bits);
    Quad quad;
    FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
      const auto half = static_cast<uint16_t>((i < 2 ? bits.x : bits.y) >> 16 * (i % 2));
      if (dtype == DType::kBool) {
        quad[i] = (bits.x >> 8 * i & 0xFF) != 0 ? 1 : 0;
      } else {
        quad[i] = dtype == DType::kFloat16 ? Widen<float>(Float16{half}).value
                                           : Widen<float>(BFloat16{half}).value;
      }
    }
    return quad;
  }

  FOOTHILL_DEVICE Quad Read() const { return Decode(Fetch(), dtype); }

  FOOTHILL_DEVICE void Write(const Quad& quad) const {
    if (dtype == DType::kFloat) return WriteAs(quad);
    if (dtype == DType::kBool) {
      std::array<uint8_t, kQuadSize> truths;
      FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) truths[i] = quad[i] != 0 ? 1 : 0;
      return WriteAs(truths);
    }
    std::array<uint16_t, kQuadSize> halves;
    FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
      const ScalarPack<float> x = quad[i];
      halves[i] = dtype == DType::kFloat16 ? static_cast<uint16_t>(Narrow<Float16>(x))
                                           : static_cast<uint16_t>(Narrow<BFloat16>(x));
    }
    WriteAs(halves);
  }

  std::byte* at;
  int64_t stride;  // in bytes
  int count;       // from 0 to 4
  DType dtype;

 private:
  template <class T>
  FOOTHILL_DEVICE bool IsWhole() const {
    return count == kQuadSize && stride == sizeof(T) && IsAligned(at, kQuadSize * sizeof(T));
  }

  template <class Word>
  FOOTHILL_DEVICE uint4 FetchAs() const {
    std::array<Word, kQuadSize> words = {};
    WordOf<sizeof(words)> packed;
    if (IsWhole<Word>()) {
      packed = Load<decltype(packed)>(at);
    } else {
      FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
        if (i < count) words[i] = Load<Word>(at + i * stride);
      }
      packed = BitCast<decltype(packed)>(words);
    }
    if constexpr (sizeof(Word) == 4) {
      return packed;
    } else {
      return {static_cast<unsigned>(packed), static_cast<unsigned>(uint64_t{packed} >> 32), 0, 0};
    }
  }

  template <class T>
  FOOTHILL_DEVICE void WriteAs(const std::array<T, kQuadSize>& elements) const {
    if (IsWhole<T>()) return Store(elements, at);
    FOOTHILL_UNROLL for (int i = 0; i < kQuadSize; ++i) {
      if (i < count) Store(elements[i], at + i * stride);
    }
  }
};

// How many of the `length` elements of a row lie in its quad with this number.
constexpr int CountInQuad(int64_t length, int64_t quad) {
  const int64_t left = length - kQuadSize * quad;
  return left < 0 ? 0 : left < kQuadSize ? static_cast<int>(left) : kQuadSize;
}

}  // namespace foothill::cuda
