#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "cpu/simd/storage.h"
#include "cpu/steps/softmax/kernels.h"
#include "math/softmax.h"
#include "math/summation.h"

// The sweep that the Softmax kernels are made of.
namespace foothill::cpu::FOOTHILL_ISA {

// Where the slices of a Softmax step lie in a block.
enum class Along { kRows, kColumns };

// The jobs of one sweep.
enum Job : unsigned {
  kPeak = 1,         // find the maximum
  kSum = 2,          // sum the terms
  kEmit = 4,         // write the results
  kWholeSlices = 8,  // the block has all of each slice, so kSum can keep the terms for kEmit
  kScaled = 16,      // kSum takes the terms in their scaled form, and kEmit heeds the level
};

// A track is what one sweep walks along: a row, or a strip of columns with one lane of the pack for
// each. A sweep may do each of its jobs on another track, and so overlap reading one, the
// arithmetic of the one before, and writing the one before that.
template <class Functor, class T, Along kAlong>
class Tracks {
 public:
  using Io = Storage<T, 2>;
  using V = typename Io::V;
  using Element = typename Io::Element;

  // What a sweep takes and gives. For a row, all lanes of a pack hold the same value.
  struct Values {
    V peak = V(0);       // result of kPeak
    V sum_shift = V(0);  // subtracted by kSum
    V sum = V(0);        // result of kSum
    V level = V(0);      // of the finished sum, for kEmit
    V finished = V(0);   // the functor's finished sum, for kEmit
  };

  HWY_INLINE Tracks(const Block& block, std::byte* terms)
      : inputs_(block.inputs),
        output_(block.output),
        rows_(block.rows),
        columns_(block.columns),
        terms_(reinterpret_cast<Element*>(terms)),
        // Partial cache lines would make non-temporal stores slower than plain ones.
        bypass_cache_(block.bypass_cache && output_.pitch % kCacheLine == 0 &&
                      BytesToAlignment(output_.data, kCacheLine) == 0 &&
                      (kRows || Io::kStepBytes >= kCacheLine)),
        to_next_(block.to_next) {}

  HWY_INLINE int64_t Count() const {
    return kRows ? rows_ : (columns_ + Io::kStep - 1) / Io::kStep;
  }

  // Does all its jobs on `track`, unless it has all three: then kPeak is done on the next track and
  // kEmit on the one before.
  template <unsigned kAsked>
  HWY_INLINE void Sweep(int64_t track, Values& values) {
    constexpr unsigned kJobs = Functor::kShifted ? kAsked : kAsked & ~kPeak;
    Partial partial;
    if constexpr (kRows) {
      const int64_t steps = columns_ / Io::kStep;
      Steps<kJobs>(track, steps, Io::kStep, values, partial);
      if (const int64_t rest = columns_ % Io::kStep; rest > 0) {
        Step<kJobs>(track, steps, rest, rest, values, partial);
      }
    } else {
      const int64_t last = track + ((kJobs & kPeak) != 0 ? kLead<kJobs> : 0);
      if (const int64_t left = columns_ - last * Io::kStep; left >= Io::kStep) {
        Steps<kJobs>(track, rows_, Io::kStep, values, partial);
      } else {
        Steps<kJobs>(track, rows_, left % Io::kStep, values, partial);
      }
    }

    const Tag<Element> d;
    if constexpr ((kJobs & kPeak) != 0) {
      const V peak = partial.peak;
      values.peak = kRows ? V::Repeat(hn::MaxOfLanes(d, hn::Max(peak.raw[0], peak.raw[1]))) : peak;
    }
    if constexpr ((kJobs & kSum) != 0) {
      values.sum = AlongTrack(partial.earlier.sum + partial.recent);
      if constexpr (Functor::kOmitsPeak) {
        V term = V(Functor::kUnit);
        if constexpr ((kJobs & kWholeSlices) == 0) {
          term = Functor::template Term<Io::kPrecision, V>({ShiftedPeak<kJobs>(values)});
        }
        const int64_t slots = kRows ? (columns_ + Io::kStep - 1) / Io::kStep * Io::kStep : rows_;
        const V ties = V(static_cast<Element>(slots - 1)) - AlongTrack(partial.summed);
        values.sum = MulAdd(ties, term, values.sum);
      }
    }
  }

 private:
  static constexpr bool kRows = kAlong == Along::kRows;
  static constexpr Element kBlank = Functor::kShifted ? -math::kInfinity : 0;
  // Plain additions lose little over this many steps; the compensated sum takes over between them.
  static constexpr int64_t kStepsPerSum = 8;

  template <unsigned kJobs>
  static constexpr int64_t kLead = (kJobs & kSum) != 0 && (kJobs & kEmit) != 0 ? 1 : 0;

  using Arguments = std::array<V, Functor::kInputs>;

  struct Partial {
    V peak = V(kBlank);
    V recent = V(0);
    math::CompensatedSum<V> earlier;
    V summed = V(0);  // with kOmitsPeak, how many terms were added: all but those of the peaks
  };

  static HWY_INLINE V AlongTrack(V sum) {
    return kRows ? V::Repeat(hn::SumOfLanes(Tag<Element>(), hn::Add(sum.raw[0], sum.raw[1]))) : sum;
  }

  // The peak of the track that is being summed, less the shift.
  template <unsigned kJobs>
  static HWY_INLINE V ShiftedPeak(const Values& values) {
    return (kJobs & kWholeSlices) != 0 ? V(0) : values.peak - values.sum_shift;
  }

  static HWY_INLINE std::byte* At(const Rows& rows, int64_t track, int64_t step) {
    return rows.data + (kRows ? track : step) * rows.pitch +
           (kRows ? step : track) * Io::kStepBytes;
  }

  HWY_INLINE Arguments Load(int64_t track, int64_t step, int64_t count, V shift) const {
    Arguments x;
    FOOTHILL_FOR(Functor::kInputs, x[i] = Io::Load(At(inputs_[i], track, step), count, kBlank));
    if constexpr (Functor::kShifted) x[0] = x[0] - shift;
    return x;
  }

  // Requests one more step of the next block, in the order of its addresses. Memory serves that
  // order twice as fast as the order in which strips of columns are read.
  HWY_INLINE void PrefetchNextBlock() {
    FOOTHILL_FOR(Functor::kInputs, Prefetch<Io::kStepBytes, Cache::kSecondLevel>(
                                       inputs_[i].data, to_next_[i] + next_column_ * sizeof(T)));
    next_column_ += Io::kStep;
    if (next_column_ < columns_) return;
    next_column_ = 0;
    FOOTHILL_FOR(Functor::kInputs, to_next_[i] += inputs_[i].pitch);
  }

  HWY_INLINE void PrefetchTrack(int64_t track, int64_t step) const {
    FOOTHILL_FOR(Functor::kInputs, Prefetch<Io::kStepBytes>(At(inputs_[i], track, step), Ahead()));
  }

  static HWY_INLINE int64_t Ahead() {
    return kRows ? kTuning.prefetch_distance : 2 * Io::kStepBytes;
  }

  // `count` elements of the last track that the sweep is on, and `whole` of those before it.
  template <unsigned kJobs>
  HWY_INLINE void Step(int64_t track, int64_t step, int64_t count, int64_t whole,
                       const Values& values, Partial& partial) {
    constexpr bool kWhole = (kJobs & kWholeSlices) != 0;
    constexpr bool kKept = Functor::kKeepsTerms && kWhole;
    // Once for each element of the block, where there is arithmetic to hide it behind.
    if constexpr (kWhole ? !kRows && (kJobs & kSum) != 0 : (kJobs & kPeak) == 0)
      PrefetchNextBlock();
    Element* const terms = kKept ? terms_ + step * Io::kStep : nullptr;
    // All loads come first. The tracks often lie a multiple of 4 KiB apart, and then a load would
    // wait for a store that only seems to have its address.
    if constexpr ((kJobs & kPeak) != 0) {
      // A block of long columns is in the second cache by now, but no processor foresees a strip.
      if constexpr (kWhole || !kRows) PrefetchTrack(track + kLead<kJobs>, step);
      partial.peak =
          Max(partial.peak, Io::Load(At(inputs_[0], track + kLead<kJobs>, step), count, kBlank));
    }
    Arguments summed{};
    if constexpr ((kJobs & kSum) != 0) {
      if constexpr (!Functor::kShifted && kWhole) PrefetchTrack(track, step);
      summed = Load(track, step, (kJobs & kPeak) != 0 ? whole : count, values.sum_shift);
    }
    if constexpr ((kJobs & kEmit) != 0) {
      const int64_t n = (kJobs & kSum) != 0 ? whole : count;
      const Arguments x = kKept ? Arguments{} : Load(track - kLead<kJobs>, step, n, values.level);
      V term = V(0);
      if constexpr (Functor::kKeepsTerms)
        term = kKept ? V::Load(terms) : Functor::template Term<Io::kPrecision>(x);
      std::byte* const to = At(output_, track - kLead<kJobs>, step);
      if (!bypass_cache_)
        Prefetch<Io::kStepBytes>(to, kWhole ? Ahead() : kTuning.prefetch_distance);
      const V result = (kJobs & kScaled) != 0
                           ? math::ResultAtLevel<Functor>(x, term, values.finished, values.level)
                           : Functor::Result(x, term, values.finished);
      Io::Store(result, to, n, bypass_cache_);
    }
    if constexpr ((kJobs & kSum) != 0 && (kJobs & kScaled) != 0) {
      partial.recent = partial.recent + Functor::ScaledTerm(summed);
    } else if constexpr ((kJobs & kSum) != 0) {
      const V term = Functor::template Term<Io::kPrecision>(summed);
      if constexpr (kKept) term.Store(terms);
      if constexpr (Functor::kOmitsPeak) {
        const auto counts = !(summed[0] == ShiftedPeak<kJobs>(values));
        partial.recent = Where(counts, partial.recent + term, partial.recent);
        partial.summed = Where(counts, partial.summed + V(1), partial.summed);
      } else {
        partial.recent = partial.recent + term;
      }
    }
  }

  template <unsigned kJobs>
  HWY_INLINE void Steps(int64_t track, int64_t steps, int64_t count, const Values& values,
                        Partial& partial) {
    if constexpr ((kJobs & ~kWholeSlices) == 0) return;
    for (int64_t step = 0;;) {
      const int64_t end = (kJobs & kSum) != 0 ? std::min(steps, step + kStepsPerSum) : steps;
      for (; step < end; ++step) Step<kJobs>(track, step, count, Io::kStep, values, partial);
      if (step == steps) return;
      partial.earlier.Add(partial.recent);
      partial.recent = V(0);
    }
  }

  std::array<Rows, kMaxInputs> inputs_;
  Rows output_;
  int64_t rows_;
  int64_t columns_;
  Element* terms_;
  bool bypass_cache_;
  std::array<int64_t, kMaxInputs> to_next_;
  int64_t next_column_ = 0;
};

}  // namespace foothill::cpu::FOOTHILL_ISA
