#include "cpu/steps/kth_value/selector.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstring>
#include <limits>
#include <mutex>

#include "cpu/drivers.h"
#include "math/order.h"

namespace foothill::cpu {
namespace {

constexpr int64_t kBlockKeys = 4096;
constexpr int64_t kDirectKeys = 8 * kBlockKeys;  // of a block that needs no buffer
constexpr int64_t kMaxSamples = int64_t{1} << 16;

// The band reaches this many times the root of the sample size to either side: 4 standard
// deviations.
constexpr double kReach = 2;

int64_t SampleCount(int64_t length) {
  const double root = std::cbrt(static_cast<double>(length));
  // Beyond the caches, a kept key costs more.
  const double factor = length > (int64_t{1} << 23) ? 0.3 : 0.15;
  return std::min(static_cast<int64_t>(factor * root * root) + 1, kMaxSamples);
}

// Scatters the samples within their strata, so that periodic data does not mislead them. A
// pattern in selection_test.cc follows these places.
uint64_t Scramble(uint64_t number) {
  number *= 0x9E3779B97F4A7C15;
  return ((number ^ (number >> 32)) * 0xD6E8FEB86659FD93) >> 32;
}

template <class Key>
Key* TakeKeys(Arena& arena, int64_t count) {
  return reinterpret_cast<Key*>(arena.Take((count + KeyKernels<Key>::kSlack) * sizeof(Key)));
}

// Calls body(keys, count) on blocks of the elements [begin, end), until it returns false.
template <class Key, class Body>
void ForEachBlock(const Line& line, TileBuffer buffer, Arena& arena, int64_t begin, int64_t end,
                  const Body& body) {
  buffer.Attach(arena, kBlockKeys);
  const bool is_direct =
      line.space.rank() == 1 && buffer.IsDirect(line.space[0].strides[line.operand]);
  for (int64_t at = begin; at < end;) {
    const Tile tile =
        TileAt(line.space, line.operand, line.base, at, end, is_direct ? kDirectKeys : kBlockKeys);
    if (!body(reinterpret_cast<const Key*>(buffer.Read(tile).data), tile.Count())) return;
    at += tile.Count();
  }
}

}  // namespace

template <class Key>
int64_t Selector<Key>::KeptCapacity(int64_t length) {
  const double share = 2 * kReach / std::sqrt(static_cast<double>(SampleCount(length)));
  return static_cast<int64_t>(std::min(2 * share, 1.0) * static_cast<double>(length));
}

template <class Key>
auto Selector<Key>::BandFromSample(const Line& line, std::byte* scratch) const -> Band {
  const int64_t length = line.space.Count();
  const int64_t samples = SampleCount(length);
  const int64_t stratum = length / samples;
  Arena arena(scratch);
  std::byte* const elements = arena.Take(samples * element_bytes_);
  // Addresses come first, so that the loads follow each other closely and wait for memory together.
  std::array<int64_t, 256> offsets{};
  for (int64_t first = 0; first < samples; first += std::ssize(offsets)) {
    const int64_t count = std::min(std::ssize(offsets), samples - first);
    for (int64_t i = 0; i < count; ++i) {
      const auto jitter =
          static_cast<int64_t>(Scramble(first + i) * std::min<uint64_t>(stratum, 1U << 31) >> 32);
      offsets[i] = line.space.Locate((first + i) * stratum + jitter)[line.operand];
    }
    for (int64_t i = 0; i < count; ++i) {
      CopyElement(line.base + offsets[i], elements + (first + i) * element_bytes_, element_bytes_);
    }
  }
  TileBuffer buffer = buffer_;
  buffer.Attach(arena, samples);
  const auto* keys =
      reinterpret_cast<const Key*>(buffer.Read({elements, 1, samples, 0, element_bytes_}).data);

  Band band{math::kLeastKey<Key>, math::kGreatestKey<Key>, false};
  Key* const spare = TakeKeys<Key>(arena, samples);
  const int64_t numbers = kernels_.sift(keys, samples, band, spare).kept;
  const int64_t middle =
      kth_value_.rule == KthValue::Rule::kPlace
          ? static_cast<int64_t>(static_cast<double>(kth_value_.place) /
                                 static_cast<double>(length) * static_cast<double>(samples))
          : kth_value_.PlaceAmong(samples, numbers);
  const auto reach =
      static_cast<int64_t>(
          kReach * std::sqrt(kth_value_.rule == KthValue::Rule::kPlace ? samples : numbers)) +
      1;
  const int64_t low = std::min(middle - reach, numbers - 1);
  const int64_t high = middle + reach;

  // Each pick spoils the copy. The second needs only the keys from the first one up.
  if (low >= 0) band.low = kernels_.pick(spare, numbers, low).value;
  const Tally upper = kernels_.sift(keys, samples, band, spare);
  if (high < numbers) band.high = kernels_.pick(spare, upper.kept, high - upper.below).value;
  // Many equal keys would swell the band, and a zero's sign may take a pass of its own.
  const Tally inside = kernels_.sift(keys, samples, {band.low, band.high, true}, spare);
  band.counts_ends = inside.at_low + inside.at_high > reach / 4 + 2;
  return band;
}

template <class Key>
auto Selector<Key>::Sift(const Line& line, const Band& band, const ThreadPool* threads,
                         std::byte* scratch) const -> Tally {
  // Threads append in no fixed order, which the selection does not depend on.
  std::atomic<int64_t> kept = 0;
  std::mutex mutex;
  Tally total;
  const auto add = [](Tally& sum, const Tally& more) {
    sum = {sum.nans + more.nans,       sum.below + more.below,
           sum.kept + more.kept,       sum.at_low + more.at_low,
           sum.at_high + more.at_high, sum.negative_zeros + more.negative_zeros};
  };
  const auto sift_range = [&](int64_t begin, int64_t end, std::byte* own_scratch) {
    Arena arena(own_scratch);
    Key* const buffer = TakeKeys<Key>(arena, kBlockKeys + kDirectKeys);
    int64_t buffered = 0;
    const auto flush = [&] {
      const int64_t at = kept.fetch_add(buffered, std::memory_order_relaxed);
      if (at + buffered <= capacity_) std::copy_n(buffer, buffered, kept_ + at);
      buffered = 0;
    };
    Tally own;
    ForEachBlock<Key>(line, buffer_, arena, begin, end, [&](const Key* keys, int64_t count) {
      const Tally tally = kernels_.sift(keys, count, band, buffer + buffered);
      add(own, tally);
      buffered += tally.kept;
      if (buffered > kBlockKeys / 2) flush();
      return true;
    });
    flush();
    const std::lock_guard lock(mutex);
    add(total, own);
  };
  if (threads != nullptr) {
    threads->Split(line.space.Count(), 2 * kGrain, sift_range);
  } else {
    sift_range(0, line.space.Count(), scratch);
  }
  if (band.low == band.high) total.at_high = 0;
  return total;
}

template <class Key>
auto Selector<Key>::Choose(const Line& line, const ThreadPool* threads, std::byte* scratch) const
    -> Outcome {
  const auto beside = [](Key key, int64_t step) {
    return math::KeyAt<Key>(math::OrdinalOf(key) + step);
  };
  const int64_t length = line.space.Count();
  // The answer lies from `least` to `greatest`.
  Key least = math::kLeastKey<Key>;
  Key greatest = math::kGreatestKey<Key>;
  for (Band band = BandFromSample(line, scratch);;) {
    const Tally tally = Sift(line, band, threads, scratch);
    const bool unsure = !band.counts_ends || tally.negative_zeros > 0;
    const int64_t numbers = length - tally.nans;
    const int64_t place = kth_value_.PlaceAmong(length, numbers);
    const int64_t first_kept = tally.below + tally.at_low;
    const int64_t first_high = first_kept + tally.kept;

    if (place >= numbers) return {{std::numeric_limits<Key>::quiet_NaN(), place - numbers}, false};
    if (place < tally.below) {
      greatest = beside(band.low, -1);
    } else if (place < first_kept) {
      return {{band.low, place - tally.below}, unsure};
    } else if (place < first_high) {
      if (tally.kept <= capacity_)
        return {kernels_.pick(kept_, tally.kept, place - first_kept), unsure};
      least = band.low;
      greatest = band.high;
    } else if (place < first_high + tally.at_high) {
      return {{band.high, place - first_high}, unsure};
    } else {
      least = beside(band.high, 1);
    }
    if (least > greatest) {  // the program changed the input between two passes
      least = math::kLeastKey<Key>;
      greatest = math::kGreatestKey<Key>;
    }
    band = {math::Between(least, greatest, 1, 3), math::Between(least, greatest, 2, 3), true};
  }
}

template <class Key>
int64_t Selector<Key>::Find(const Line& line, Pick pick, std::byte* scratch) const {
  Arena arena(scratch);
  int64_t position = 0;
  ForEachBlock<Key>(line, buffer_, arena, 0, line.space.Count(),
                    [&](const Key* keys, int64_t count) {
                      const int64_t found = kernels_.find(keys, count, &pick);
                      position += found < 0 ? count : found;
                      return found < 0;
                    });
  // Only a program that changes the input meanwhile makes the search fail.
  return std::min(position, line.space.Count() - 1);
}

template class Selector<float>;
template class Selector<double>;
template class Selector<int32_t>;
template class Selector<int64_t>;

}  // namespace foothill::cpu
