#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "cpu/kernels.h"
#include "cpu/kernels/storage.h"
#include "math/summation.h"

// The sweep that the Rowwise kernels are made of.
namespace foothill::cpu::FOOTHILL_ISA {

// Where the lanes of a Rowwise step lie in a block.
enum class Along { kRows, kColumns };

// The jobs of one sweep.
enum Job : unsigned {
  kPeak = 1,  // find the maximum
  kSum = 2,   // sum the terms
  kEmit = 4,  // write the results
  kKeep = 8,  // kSum leaves the terms in a buffer, and kEmit takes them from there
};

// A track is what one sweep walks along: a row, or a strip of Io::kStep columns with a lane of the
// vectors for each. A sweep may do each of its jobs on another track, and so overlap reading one,
// the arithmetic of the one before, and writing the one before that.
template <class Functor, class T, Along kAlong>
class Tracks {
 public:
  using Io = Storage<T>;
  using V = typename Io::V;
  using Pair = typename Io::Pair;
  using Element = typename Io::Element;

  // The registers of a sweep. For a row, every lane holds the same value.
  struct Values {
    Pair peak;        // result of kPeak
    Pair sum_shift;   // subtracted by kSum
    Pair sum;         // result of kSum
    Pair emit_shift;  // subtracted by kEmit
    Pair finished;    // the functor's finished sum, for kEmit
  };

  explicit Tracks(const Block& block, std::byte* terms = nullptr)
      : block_(block), terms_(reinterpret_cast<Element*>(terms)) {
    // Partial cache lines would make non-temporal stores slower than plain ones.
    block_.bypass_cache = block.bypass_cache && block.output.pitch % kCacheLine == 0 &&
                          BytesToAlignment(block.output.data, kCacheLine) == 0 &&
                          (kAlong == Along::kRows || Io::kStepBytes >= kCacheLine);
  }

  int64_t Count() const {
    return kAlong == Along::kRows ? block_.rows : (block_.columns + Io::kStep - 1) / Io::kStep;
  }

  // Does kSum on `track`, kPeak on the track `lead` after it, and kEmit on the one `lead` before.
  template <unsigned kJobs>
  HWY_INLINE void Sweep(int64_t track, int64_t lead, Values& values) const {
    constexpr unsigned kNeeded = Functor::kShifted ? kJobs : kJobs & ~kPeak;
    if constexpr ((kNeeded & ~kKeep) != 0) Walk<kNeeded>(track, lead, values);
  }

 private:
  static constexpr int kInputs = Functor::kInputs;
  using Inputs = std::array<const std::byte*, kInputs>;
  using Arguments = std::array<std::array<V, kInputs>, 2>;

  // Plain additions lose little over this many steps; the compensated sum takes over between them.
  static constexpr int64_t kStepsPerSum = 8;
  static constexpr Element kBlank = Functor::kShifted ? -math::kInfinity : 0;

  static HWY_INLINE std::byte* Start(const Rows& rows, int64_t track) {
    return rows.data + track * (kAlong == Along::kRows ? rows.pitch : Io::kStepBytes);
  }
  static HWY_INLINE int64_t Stride(const Rows& rows) {
    return kAlong == Along::kRows ? Io::kStepBytes : rows.pitch;
  }
  HWY_INLINE int64_t Width(int64_t track) const {
    return std::min(Io::kStep, block_.columns - track * Io::kStep);
  }

  HWY_INLINE Arguments Load(int64_t track, int64_t step, int64_t count, const Pair& shift) const {
    Arguments x;
    for (int k = 0; k < kInputs; ++k) {
      const Rows& rows = block_.inputs[k];
      const Pair pair = Io::Load(Start(rows, track) + step * Stride(rows), count, kBlank);
      x[0][k] = Functor::kShifted ? pair[0] - shift[0] : pair[0];
      x[1][k] = Functor::kShifted ? pair[1] - shift[1] : pair[1];
    }
    return x;
  }

  HWY_INLINE void PrefetchInputs(int64_t track, int64_t step) const {
    for (int k = 0; k < kInputs; ++k) {
      const Rows& rows = block_.inputs[k];
      const int64_t ahead = kAlong == Along::kRows ? kPrefetchDistance : 8 * rows.pitch;
      Prefetch<Io::kStepBytes>(Start(rows, track) + step * Stride(rows), ahead);
    }
  }

  template <unsigned kJobs>
  HWY_NOINLINE void Walk(int64_t track, int64_t lead, Values& values) const {
    constexpr bool kKept = Functor::kKeepsTerms && (kJobs & kKeep) != 0;
    const Tracks self = *this;  // a local copy, which stores cannot change
    const Values given = values;
    Pair peak = {V(kBlank), V(kBlank)};
    Pair partial = {V(0), V(0)};
    std::array<math::CompensatedSum<V>, 2> total;

    // `count` elements of the last track of the sweep, and `whole` of those before it.
    const auto step_on = [&](int64_t step, int64_t count, int64_t whole) FOOTHILL_INLINE {
      Element* const terms = kKept ? self.terms_ + step * Io::kStep : nullptr;
      if constexpr ((kJobs & kEmit) != 0) {
        const int64_t n = (kJobs & kSum) != 0 ? whole : count;
        const Arguments x = self.Load(track - lead, step, n, given.emit_shift);
        const auto result = [&](int half) FOOTHILL_INLINE {
          const V term = kKept ? V::Load(terms + half * kLanes<Element>)
                               : Functor::template Term<Io::kPrecision>(x[half]);
          return Functor::Result(x[half], term, given.finished[half]);
        };
        const Rows& output = self.block_.output;
        Io::Store({result(0), result(1)}, Start(output, track - lead) + step * Stride(output), n,
                  self.block_.bypass_cache);
      }
      if constexpr ((kJobs & kSum) != 0) {
        if constexpr (!Functor::kShifted) self.PrefetchInputs(track, step);
        const Arguments x =
            self.Load(track, step, (kJobs & kPeak) != 0 ? whole : count, given.sum_shift);
        const auto add = [&](int half) FOOTHILL_INLINE {
          const V term = Functor::template Term<Io::kPrecision>(x[half]);
          if constexpr (kKept) term.Store(terms + half * kLanes<Element>);
          partial[half] = partial[half] + term;
        };
        add(0);
        add(1);
      }
      if constexpr ((kJobs & kPeak) != 0) {
        self.PrefetchInputs(track + lead, step);
        const Rows& rows = self.block_.inputs[0];
        const Pair x = Io::Load(Start(rows, track + lead) + step * Stride(rows), count, kBlank);
        peak = {Max(peak[0], x[0]), Max(peak[1], x[1])};
      }
    };
    const auto steps_on = [&](int64_t steps, int64_t count) FOOTHILL_INLINE {
      for (int64_t step = 0; step < steps;) {
        const int64_t end = (kJobs & kSum) != 0 ? std::min(steps, step + kStepsPerSum) : steps;
        for (; step < end; ++step) step_on(step, count, Io::kStep);
        if (step == steps) break;
        if constexpr (kAlong == Along::kRows) {
          total[0].Add(partial[0] + partial[1]);
        } else {
          total[0].Add(partial[0]);
          total[1].Add(partial[1]);
        }
        partial = {V(0), V(0)};
      }
    };

    const Tag<Element> d;
    if constexpr (kAlong == Along::kRows) {
      const int64_t steps = self.block_.columns / Io::kStep;
      const int64_t rest = self.block_.columns % Io::kStep;
      steps_on(steps, Io::kStep);
      if (rest > 0) step_on(steps, rest, rest);
      if constexpr ((kJobs & kPeak) != 0) {
        values.peak.fill(hn::MaxOfLanes(d, Max(peak[0], peak[1]).raw));
      }
      if constexpr ((kJobs & kSum) != 0) {
        values.sum.fill(hn::SumOfLanes(d, (total[0].sum + (partial[0] + partial[1])).raw));
      }
    } else {
      const int64_t last = (kJobs & kPeak) != 0  ? track + lead
                           : (kJobs & kSum) != 0 ? track
                                                 : track - lead;
      const int64_t width = self.Width(last);
      if (width == Io::kStep) {
        steps_on(self.block_.rows, Io::kStep);
      } else {
        steps_on(self.block_.rows, width % Io::kStep);
      }
      if constexpr ((kJobs & kPeak) != 0) values.peak = peak;
      if constexpr ((kJobs & kSum) != 0)
        values.sum = {total[0].sum + partial[0], total[1].sum + partial[1]};
    }
  }

  Block block_;
  Element* terms_;
};

}  // namespace foothill::cpu::FOOTHILL_ISA
