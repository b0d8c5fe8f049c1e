// A lane that fits in the cache is read from memory once: one sweep finds the maximum of the next
// lane, sums this one and writes the one before. A longer lane is read twice, first into a running
// sum and then for its results. The order of additions depends on the shape and strides alone.

#include <variant>

#include "cpu/kernels/lanes.h"
#include "cpu/kernels/lookup.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// The running sums of up to kMaxLanes lanes. Once they are finished, `sum` holds the finished
// value.
template <class Element>
struct Sums {
  std::array<Element, RowwiseKernels::kMaxLanes> maximum;
  std::array<Element, RowwiseKernels::kMaxLanes> sum;
  std::array<Element, RowwiseKernels::kMaxLanes> excess;
};
static_assert(sizeof(Sums<double>) == RowwiseKernels::kSumsBytes);

template <class Functor, class T>
class Family {
  using Io = Storage<T>;
  using V = typename Io::V;
  using Element = typename Io::Element;
  using Running = math::RunningSum<Functor, V>;
  static constexpr int64_t kWidth = kLanes<Element>;

  static Sums<Element>& SumsAt(std::byte* sums) { return *reinterpret_cast<Sums<Element>*>(sums); }
  static const Sums<Element>& SumsAt(const std::byte* sums) {
    return *reinterpret_cast<const Sums<Element>*>(sums);
  }

  // A column's sum has one lane of a vector, and a row's fills it.
  template <Along kAlong>
  static HWY_INLINE Running Get(const Sums<Element>& sums, int64_t lane) {
    const auto get = [&](const auto& field) FOOTHILL_INLINE {
      return kAlong == Along::kRows ? V(field[lane]) : V::Load(&field[lane]);
    };
    return {get(sums.maximum), {get(sums.sum), get(sums.excess)}};
  }

  template <Along kAlong>
  static HWY_INLINE void Put(const Running& running, Sums<Element>& sums, int64_t lane) {
    const auto put = [&](V value, auto& field) FOOTHILL_INLINE {
      if constexpr (kAlong == Along::kRows) {
        field[lane] = hn::GetLane(value.raw);
      } else {
        value.Store(&field[lane]);
      }
    };
    put(running.maximum, sums.maximum);
    put(running.total.sum, sums.sum);
    put(running.total.excess, sums.excess);
  }

  template <Along kAlong>
  static HWY_INLINE int64_t LaneOf(int64_t track, int half) {
    return kAlong == Along::kRows ? track : track * Io::kStep + half * kWidth;
  }

  template <Along kAlong>
  static void Whole(const Block& block, std::byte* terms) {
    const Tracks<Functor, T, kAlong> tracks(block, terms);
    const int64_t count = tracks.Count();
    typename Tracks<Functor, T, kAlong>::Values values{};
    const auto advance = [&]() FOOTHILL_INLINE {
      values.emit_shift = values.sum_shift;
      values.sum_shift = values.peak;
      values.finished[0] = Functor::Finish(values.sum[0]);
      values.finished[1] =
          kAlong == Along::kRows ? values.finished[0] : Functor::Finish(values.sum[1]);
    };

    tracks.template Sweep<kPeak>(0, 0, values);
    values.sum_shift = values.peak;
    for (int64_t track = 0; track < count; ++track) {
      const bool has_next = track + 1 < count;
      if (track > 0 && has_next) {
        tracks.template Sweep<kPeak | kSum | kEmit | kKeep>(track, 1, values);
      } else {
        if (track > 0) tracks.template Sweep<kEmit | kKeep>(track - 1, 0, values);
        tracks.template Sweep<kSum | kKeep>(track, 0, values);
        if (has_next) tracks.template Sweep<kPeak>(track + 1, 0, values);
      }
      advance();
    }
    tracks.template Sweep<kEmit | kKeep>(count - 1, 0, values);
  }

  template <Along kAlong>
  static void Accumulate(const Block& block, std::byte* bytes) {
    Sums<Element>& sums = SumsAt(bytes);
    const Tracks<Functor, T, kAlong> tracks(block);
    typename Tracks<Functor, T, kAlong>::Values values{};
    for (int64_t track = 0; track < tracks.Count(); ++track) {
      tracks.template Sweep<kPeak>(track, 0, values);
      std::array<Running, 2> running;
      for (int half = 0; half < 2; ++half) {
        running[half] = Get<kAlong>(sums, LaneOf<kAlong>(track, half));
        running[half].Raise(values.peak[half]);
        values.sum_shift[half] = running[half].Anchor();
      }
      tracks.template Sweep<kSum>(track, 0, values);
      for (int half = 0; half < 2; ++half) {
        running[half].total.Add(values.sum[half]);
        Put<kAlong>(running[half], sums, LaneOf<kAlong>(track, half));
      }
    }
  }

  template <Along kAlong>
  static void Emit(const Block& block, const std::byte* bytes) {
    const Tracks<Functor, T, kAlong> tracks(block);
    typename Tracks<Functor, T, kAlong>::Values values{};
    for (int64_t track = 0; track < tracks.Count(); ++track) {
      for (int half = 0; half < 2; ++half) {
        const Running running = Get<kAlong>(SumsAt(bytes), LaneOf<kAlong>(track, half));
        values.emit_shift[half] = running.maximum;
        values.finished[half] = running.total.sum;
      }
      tracks.template Sweep<kEmit>(track, 0, values);
    }
  }

  // Replaces each running sum by update(sum, first lane), in whole strips.
  template <class Update>
  static HWY_INLINE void ForEachSum(std::byte* bytes, int64_t lanes, const Update& update) {
    const int64_t padded = (lanes + Io::kStep - 1) / Io::kStep * Io::kStep;
    for (int64_t lane = 0; lane < padded; lane += kWidth) {
      Running running = Get<Along::kColumns>(SumsAt(bytes), lane);
      update(running, lane);
      Put<Along::kColumns>(running, SumsAt(bytes), lane);
    }
  }

  static void Clear(std::byte* sums, int64_t lanes) {
    ForEachSum(sums, lanes, [](Running& running, int64_t) FOOTHILL_INLINE { running = {}; });
  }

  static void Merge(std::byte* sums, const std::byte* more, int64_t lanes) {
    ForEachSum(sums, lanes, [&](Running& running, int64_t lane) FOOTHILL_INLINE {
      running.Merge(Get<Along::kColumns>(SumsAt(more), lane));
    });
  }

  static void Finish(std::byte* sums, int64_t lanes) {
    ForEachSum(sums, lanes, [](Running& running, int64_t) FOOTHILL_INLINE {
      running.total.sum = Functor::Finish(running.template Sum<Io::kPrecision>());
    });
  }

  template <Along kAlong>
  static constexpr RowwiseKernels::Direction kDirection = {Whole<kAlong>, Accumulate<kAlong>,
                                                           Emit<kAlong>};

 public:
  static_assert(RowwiseKernels::kMaxStrip % Io::kStep == 0);
  static constexpr RowwiseKernels kKernels = {kDirection<Along::kRows>, kDirection<Along::kColumns>,
                                              Clear, Merge, Finish};
};

}  // namespace

const RowwiseKernels& FindRowwise(const Rowwise::Functor& functor, DType dtype) {
  return *std::visit(
      [&]<class Functor>(const Functor&) {
        if (dtype == DType::kDouble) return &Family<Functor, double>::kKernels;
        return WithFloatType(
            dtype, []<class T>(std::type_identity<T>) { return &Family<Functor, T>::kKernels; });
      },
      functor);
}

}  // namespace foothill::cpu::FOOTHILL_ISA
