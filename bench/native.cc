// The contestants that have no library of their own, compiled for the machine at hand.

// Without this, Highway would take the slow form of compress on AMD processors.
#ifdef __AVX512BF16__
#define HWY_WANT_AVX3_ZEN4 1
#endif

#include <hwy/contrib/sort/vqsort-inl.h>
#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <string>

namespace {

namespace hn = hwy::HWY_NAMESPACE;

// `count` is a multiple of the vector length.
template <class T>
void Median(const T* keys, size_t count, T* spare, T* median) {
  const hn::ScalableTag<T> d;
  size_t numbers = 0;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto vector = hn::LoadU(d, keys + i);
    if constexpr (hwy::IsFloat<T>()) {
      const auto keep = hn::Not(hn::IsNaN(vector));
      hn::StoreU(hn::Compress(vector, keep), d, spare + numbers);
      numbers += hn::CountTrue(d, keep);
    } else {
      hn::StoreU(vector, d, spare + numbers);
      numbers += hn::Lanes(d);
    }
  }
  const size_t place = (numbers - 1) / 2;
  hn::VQSelectStatic(spare, numbers, place, hwy::SortAscending());
  *median = spare[place];
}

}  // namespace

extern "C" {

const char* HighwayVersion() {
  static const std::string version = std::to_string(HWY_MAJOR) + "." + std::to_string(HWY_MINOR);
  return version.c_str();
}

void MedianOfFloat(const float* keys, size_t count, float* spare, float* median) {
  Median(keys, count, spare, median);
}
void MedianOfInt32(const int32_t* keys, size_t count, int32_t* spare, int32_t* median) {
  Median(keys, count, spare, median);
}
void MedianOfInt64(const int64_t* keys, size_t count, int64_t* spare, int64_t* median) {
  Median(keys, count, spare, median);
}

// Reads each source and writes the target, side by side. All are aligned, and each source is a
// whole multiple of the target, unless that is a single element.
void Transfer(const uint8_t* const* sources, int source_count, size_t source_bytes, uint8_t* target,
              size_t target_bytes) {
  const hn::ScalableTag<uint8_t> d;
  constexpr size_t kChunk = 512;
  constexpr size_t kAhead = 2048;
  constexpr size_t kBeyondCaches = size_t{32} << 20;
  const size_t chunks = HWY_MAX(target_bytes / kChunk, 1);
  const size_t share = source_bytes / chunks;
  auto seen = hn::Zero(d);
  for (size_t chunk = 0; chunk < chunks; ++chunk) {
    for (int k = 0; k < source_count; ++k) {
      const uint8_t* from = sources[k] + chunk * share;
      for (size_t i = 0; i < share; i += hn::Lanes(d)) {
        __builtin_prefetch(from + i + kAhead);
        seen = hn::Xor(seen, hn::Load(d, from + i));
      }
    }
    if (target_bytes < kChunk) break;
    for (size_t i = chunk * kChunk; i < (chunk + 1) * kChunk; i += hn::Lanes(d)) {
      target_bytes >= kBeyondCaches ? hn::Stream(seen, d, target + i)
                                    : hn::Store(seen, d, target + i);
    }
  }
  hwy::FlushStream();
  *target = hn::ReduceMax(d, seen);
}

}  // extern "C"
