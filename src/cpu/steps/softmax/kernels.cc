// A slice that fits in the cache is read from memory once: one sweep finds the maximum of the next
// slice, sums this one and writes the one before. A longer slice is read twice, first into a
// running sum and then for its results. The order of additions depends on the shape and strides
// alone. A gradient's sum that comes near overflow is taken again, with scaled terms.

#include "cpu/steps/softmax/kernels.h"
#include "cpu/steps/softmax/tracks.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// The running sums of up to kMaxSlices slices. Once they are finished, `sum` holds the finished
// value.
template <class Element>
struct Sums {
  std::array<Element, SliceKernels::kMaxSlices> level;
  std::array<Element, SliceKernels::kMaxSlices> sum;
  std::array<Element, SliceKernels::kMaxSlices> excess;
};
static_assert(sizeof(Sums<double>) == SliceKernels::kSumsBytes);

template <class Functor, class T>
class Family {
  using Io = Storage<T, 2>;
  using V = typename Io::V;
  using Element = typename Io::Element;
  using Running = math::RunningSum<Functor, V>;

  static Sums<Element>& SumsAt(std::byte* sums) { return *reinterpret_cast<Sums<Element>*>(sums); }
  static const Sums<Element>& SumsAt(const std::byte* sums) {
    return *reinterpret_cast<const Sums<Element>*>(sums);
  }

  // A column's sum has one lane of a pack, and a row's fills it.
  template <Along kAlong>
  static HWY_INLINE Running Get(const Sums<Element>& sums, int64_t track) {
    const auto get = [&](const auto& field) FOOTHILL_INLINE {
      return kAlong == Along::kRows ? V(field[track]) : V::Load(&field[track * Io::kStep]);
    };
    return {get(sums.level), {get(sums.sum), get(sums.excess)}};
  }

  template <Along kAlong>
  static HWY_INLINE void Put(const Running& running, Sums<Element>& sums, int64_t track) {
    const auto put = [&](V value, auto& field) FOOTHILL_INLINE {
      if constexpr (kAlong == Along::kRows) {
        field[track] = hn::GetLane(value.raw[0]);
      } else {
        value.Store(&field[track * Io::kStep]);
      }
    };
    put(running.level, sums.level);
    put(running.total.sum, sums.sum);
    put(running.total.excess, sums.excess);
  }

  template <Along kAlong>
  static HWY_NOINLINE V ScaledSum(const Block& block, int64_t track) {
    Tracks<Functor, T, kAlong> tracks(block, nullptr);
    typename Tracks<Functor, T, kAlong>::Values values;
    tracks.template Sweep<kSum | kScaled>(track, values);
    return values.sum;
  }

  template <Along kAlong>
  static HWY_NOINLINE void EmitScaled(const Block& block, int64_t track, V sum, V level) {
    Tracks<Functor, T, kAlong> tracks(block, nullptr);
    typename Tracks<Functor, T, kAlong>::Values values = {.level = level, .finished = sum};
    tracks.template Sweep<kEmit | kScaled>(track, values);
  }

  template <Along kAlong>
  static void Whole(const Block& block, std::byte* terms) {
    Tracks<Functor, T, kAlong> tracks(block, terms);
    const int64_t count = tracks.Count();
    typename Tracks<Functor, T, kAlong>::Values values;
    bool written = false;  // whether the track before has been written already, in its scaled form
    for (int64_t track = -1; track <= count; ++track) {
      const bool pending = track > 0 && !written;
      if (pending && track + 1 < count) {
        tracks.template Sweep<kPeak | kSum | kEmit | kWholeSlices>(track, values);
      } else {
        if (pending) tracks.template Sweep<kEmit | kWholeSlices>(track - 1, values);
        if (track >= 0 && track < count) tracks.template Sweep<kSum | kWholeSlices>(track, values);
        if (track + 1 < count) tracks.template Sweep<kPeak | kWholeSlices>(track + 1, values);
      }
      if constexpr (Functor::kShifted) {
        values.level = values.sum_shift;
        values.sum_shift = values.peak;
      } else {
        const auto moderate = Functor::IsModerate(values.sum);
        written = !All(moderate) && track < count;
        if (written) [[unlikely]] {
          const V sum = Where(moderate, values.sum, ScaledSum<kAlong>(block, track));
          EmitScaled<kAlong>(block, track, sum, Where(moderate, V(0), V(1)));
        }
      }
      values.finished = Functor::Finish(values.sum);
    }
  }

  template <Along kAlong>
  static void Accumulate(const Block& block, std::byte* sums) {
    Tracks<Functor, T, kAlong> tracks(block, nullptr);
    typename Tracks<Functor, T, kAlong>::Values values;
    for (int64_t track = 0; track < tracks.Count(); ++track) {
      tracks.template Sweep<kPeak>(track, values);
      Running running = Get<kAlong>(SumsAt(sums), track);
      if constexpr (Functor::kShifted) {
        running.Admit(values.peak);
        values.sum_shift = running.Anchor();
      }
      tracks.template Sweep<kSum>(track, values);
      if constexpr (!Functor::kShifted) {
        const auto plain =
            (running.level == V(0)) & Functor::IsModerate(running.total.sum + values.sum);
        if (!All(plain)) [[unlikely]] {
          running.Raise(Where(plain, V(0), V(1)));
          values.sum = Where(plain, values.sum, ScaledSum<kAlong>(block, track));
        }
      }
      running.total.Add(values.sum);
      Put<kAlong>(running, SumsAt(sums), track);
    }
  }

  template <Along kAlong>
  static void Emit(const Block& block, const std::byte* sums) {
    Tracks<Functor, T, kAlong> tracks(block, nullptr);
    typename Tracks<Functor, T, kAlong>::Values values;
    for (int64_t track = 0; track < tracks.Count(); ++track) {
      const Running running = Get<kAlong>(SumsAt(sums), track);
      if constexpr (!Functor::kShifted) {
        if (!All(running.level == V(0))) [[unlikely]] {
          EmitScaled<kAlong>(block, track, running.total.sum, running.level);
          continue;
        }
      }
      values.level = running.level;
      values.finished = running.total.sum;
      tracks.template Sweep<kEmit>(track, values);
    }
  }

  // Calls update(sums of a strip of slices, number of the strip).
  template <class Update>
  static HWY_INLINE void ForEachSum(std::byte* sums, int64_t slices, const Update& update) {
    for (int64_t strip = 0; strip * Io::kStep < slices; ++strip) {
      Running running = Get<Along::kColumns>(SumsAt(sums), strip);
      update(running, strip);
      Put<Along::kColumns>(running, SumsAt(sums), strip);
    }
  }

  static void Clear(std::byte* sums, int64_t slices) {
    ForEachSum(sums, slices, [](Running& running, int64_t) FOOTHILL_INLINE { running = {}; });
  }

  static void Merge(std::byte* sums, const std::byte* more, int64_t slices) {
    ForEachSum(sums, slices, [&](Running& running, int64_t track) FOOTHILL_INLINE {
      running.Merge(Get<Along::kColumns>(SumsAt(more), track));
    });
  }

  static void Finish(std::byte* sums, int64_t slices) {
    ForEachSum(sums, slices, [](Running& running, int64_t) FOOTHILL_INLINE {
      running.total.sum = Functor::Finish(running.template Sum<Io::kPrecision>());
    });
  }

  template <Along kAlong>
  static constexpr SliceKernels::Direction kDirection = {Whole<kAlong>, Accumulate<kAlong>,
                                                         Emit<kAlong>};

 public:
  static_assert(SliceKernels::kMaxStrip % Io::kStep == 0);
  static constexpr SliceKernels kKernels = {kDirection<Along::kRows>, kDirection<Along::kColumns>,
                                            Clear, Merge, Finish};
};

const SliceKernels& FindSoftmax(Softmax::Form form, DType dtype) {
  return *math::WithSoftmaxFunctor(form, [&]<class Functor>(Functor) {
    if (dtype == DType::kDouble) return &Family<Functor, double>::kKernels;
    return WithFloatType(
        dtype, []<class T>(std::type_identity<T>) { return &Family<Functor, T>::kKernels; });
  });
}

}  // namespace

extern constinit const SoftmaxKernels kSoftmax = {FindSoftmax};

}  // namespace foothill::cpu::FOOTHILL_ISA
