// Radix selection: the wanted key is found digit by digit, from the top, by counting the keys that
// agree with it so far. What is left of the place then says which of its ties is meant. Nothing is
// sorted or moved, and only integers are added, so the result does not depend on timing.
//
// A short line sits in the registers of part of a warp, and its digits are single bits. A longer
// one has a block, which counts 11-bit digits in shared memory. If such lines are too few to fill
// the GPU, each is cut into segments, whose counts meet in scratch memory between launches.

#include "cuda/device/team.h"
#include "cuda/job.h"
#include "cuda/steps/kth_value/lines.h"

namespace foothill::cuda {
namespace {

constexpr int kHeldKeys = 16;

// Wide enough that the first digit of a float tells NaN from infinity. That of a double does not,
// so one more counter after the bins has its NaNs.
constexpr int kDigitBits = 11;
constexpr int kBins = 1 << kDigitBits;
constexpr int kCounters = kBins + 1;
// The counters in shared memory have 32 bits.
constexpr int64_t kMostCounted = int64_t{1} << 30;
constexpr int64_t kShortestSegment = 8192;

// The wanted element is number `place` among those whose keys begin with `prefix`.
struct Search {
  uint64_t prefix;
  int64_t place;
};

// What the segments of a line share.
struct Tally {
  unsigned long long bins[kCounters];
  Search search;
};

struct KthValueArguments {
  Lines lines;
  Teams teams;  // of short lines

  Tally* tallies;  // for the lines from `first_line` on
  int64_t first_line;
  int64_t tally_count;
  int64_t segments;
  int64_t segment_length;
  int open_bits;  // how many of the key's low bits are still unknown
};

template <class Word>
__global__ void __launch_bounds__(kBlockThreads)
    ShortLines(const __grid_constant__ KthValueArguments a, Guard guard) {
  if (guard.Stops()) return;
  using Key = typename Line<Word>::Key;
  constexpr Key kLast = Line<Word>::kLastKey;
  const int size = a.teams.size();
  const int member = a.teams.Member();
  const int held = static_cast<int>(a.lines.length + size - 1) >> a.teams.size_bits;
  const int per_block = kBlockThreads >> a.teams.size_bits;
  for (int64_t first = int64_t{blockIdx.x} * per_block; first < a.lines.count;
       first += int64_t{gridDim.x} * per_block) {
    const int64_t number = first + a.teams.Number();
    const bool real = number < a.lines.count;
    const Line<Word> line(a.lines, real ? number : 0);
    Key keys[kHeldKeys];
    FOOTHILL_UNROLL for (int i = 0; i < kHeldKeys; ++i) {
      const int position = i * size + member;
      keys[i] = real && position < a.lines.length ? line.KeyAt(position) : kLast;
    }
    const auto count_below = [&](Key bound) {
      int count = 0;
      FOOTHILL_UNROLL for (int i = 0; i < kHeldKeys; ++i) {
        if (i % 4 == 0 && i >= held) break;
        count += keys[i] < bound ? 1 : 0;
      }
      return ReduceLanes(count, 1, size, [](int x, int y) { return x + y; });
    };

    const int place = static_cast<int>(line.Place(a.lines.length - count_below(kLast)));
    Key key = 0;
    for (Key bit = kLast / 2 + 1; bit != 0; bit /= 2) {
      if (count_below(key | bit) <= place) key |= bit;
    }

    int tie = place - count_below(key);
    const unsigned first_lane = threadIdx.x % kWarp - member;
    FOOTHILL_UNROLL for (int i = 0; i < kHeldKeys; ++i) {
      if (i > 0 && i >= held) break;  // an empty tensor gives its first padding, a NaN
      const unsigned ties =
          __ballot_sync(kWholeWarp, keys[i] == key) >> first_lane & kWholeWarp >> (kWarp - size);
      if (real && keys[i] == key && __popc(ties & ((1U << member) - 1)) == tie) {
        line.Emit(key, i * size + member);
      }
      tie -= __popc(ties);
    }
  }
}

constexpr int OpenAfterDigit(int open_bits) {
  return open_bits > kDigitBits ? open_bits - kDigitBits : 0;
}

// Counts the next digit of the elements [begin, end) that are still in the search.
template <class Word>
FOOTHILL_DEVICE void CountDigits(const Line<Word>& line, const Walk& walk, int64_t begin,
                                 int64_t end, uint64_t prefix, int open_bits, uint32_t* bins) {
  using Key = typename Line<Word>::Key;
  for (int bin = threadIdx.x; bin < kCounters; bin += kBlockThreads) bins[bin] = 0;
  __syncthreads();
  const Key open = Line<Word>::kLastKey >> (Line<Word>::kBits - open_bits);
  const int shift = OpenAfterDigit(open_bits);
  line.ForEachKey(walk, begin, end, [&](Key key) {
    const Key rest = key ^ static_cast<Key>(prefix);
    if (rest <= open) atomicAdd(&bins[rest >> shift], 1U);
    if (sizeof(Word) == 8 && key == Line<Word>::kLastKey) atomicAdd(&bins[kBins], 1U);
  });
  __syncthreads();
}

// Gives the bin that holds element `place` as the prefix, with the element's place in that bin.
template <class Count>
FOOTHILL_DEVICE Search FindBin(const Count* bins, int64_t place) {
  constexpr int kOwn = kBins / kBlockThreads;
  __shared__ Search found;
  uint64_t bin = threadIdx.x * kOwn;
  int64_t own = 0;
  FOOTHILL_UNROLL for (int i = 0; i < kOwn; ++i) own += bins[bin + i];
  place -= ScanBlock(own).before;
  if (place >= 0 && place < own) {
    while (place >= static_cast<int64_t>(bins[bin])) place -= bins[bin++];
    found = {bin, place};
  }
  __syncthreads();
  return found;
}

template <class Word, class Count>
FOOTHILL_DEVICE Search TakeDigit(const Line<Word>& line, const Count* bins, Search search,
                                 int open_bits) {
  if (open_bits == Line<Word>::kBits) {
    search.place = line.Place(bins[sizeof(Word) == 8 ? kBins : kBins - 1]);
  }
  const Search digit = FindBin(bins, search.place);
  return {search.prefix | digit.prefix << OpenAfterDigit(open_bits), digit.place};
}

// Writes the result, given the whole key and its place among the ties from position `begin` on.
template <class Word>
FOOTHILL_DEVICE void Finish(const Line<Word>& line, int64_t begin, int64_t end, Search search) {
  constexpr int kOwn = 8;
  const auto key = static_cast<typename Line<Word>::Key>(search.prefix);
  if (!line.NeedsPosition(key)) {
    if (threadIdx.x == 0) line.Emit(key, 0);
    return;
  }
  for (; begin < end && search.place >= 0; begin += kOwn * kBlockThreads) {
    const int64_t first = begin + threadIdx.x * kOwn;
    unsigned ties = 0;
    FOOTHILL_UNROLL for (int i = 0; i < kOwn; ++i) {
      if (first + i < end && line.KeyAt(first + i) == key) ties |= 1U << i;
    }
    const BlockScan scan = ScanBlock(__popc(ties));
    int64_t skipped = search.place - scan.before;
    if (skipped >= 0 && skipped < __popc(ties)) {
      for (; skipped > 0; --skipped) ties &= ties - 1;
      line.Emit(key, first + __ffs(static_cast<int>(ties)) - 1);
    }
    search.place -= scan.total;
  }
}

template <class Word>
__global__ void __launch_bounds__(kBlockThreads)
    BlockLines(const __grid_constant__ KthValueArguments a, Guard guard) {
  if (guard.Stops()) return;
  __shared__ uint32_t bins[kCounters];
  for (int64_t number = blockIdx.x; number < a.lines.count; number += gridDim.x) {
    const Line<Word> line(a.lines, number);
    Search search = {};
    for (int open = Line<Word>::kBits; open > 0; open = OpenAfterDigit(open)) {
      CountDigits(line, a.lines.stored, 0, a.lines.length, search.prefix, open, bins);
      search = TakeDigit(line, bins, search, open);
    }
    Finish(line, 0, a.lines.length, search);
  }
}

// Counts the next digit in each segment. Once the key is known, it counts the key's ties instead,
// with one bin for each segment.
template <class Word>
__global__ void __launch_bounds__(kBlockThreads)
    CountSegments(const __grid_constant__ KthValueArguments a, Guard guard) {
  if (guard.Stops()) return;
  using Key = typename Line<Word>::Key;
  __shared__ uint32_t bins[kCounters];
  for (int64_t tile = blockIdx.x; tile < a.tally_count * a.segments; tile += gridDim.x) {
    const int64_t segment = tile / a.tally_count;
    Tally& tally = a.tallies[tile % a.tally_count];
    const Line<Word> line(a.lines, a.first_line + tile % a.tally_count);
    const auto prefix = static_cast<Key>(tally.search.prefix);
    const int64_t begin = segment * a.segment_length;
    const int64_t end = begin + Min(a.segment_length, a.lines.length - begin);
    if (a.open_bits > 0) {
      for (int64_t at = begin; at < end; at += kMostCounted) {
        CountDigits(line, a.lines.stored, at, at + Min(kMostCounted, end - at), prefix, a.open_bits,
                    bins);
        for (int bin = threadIdx.x; bin < kCounters; bin += kBlockThreads) {
          if (bins[bin] != 0) atomicAdd(&tally.bins[bin], bins[bin]);
        }
      }
    } else if (line.NeedsPosition(prefix)) {
      int64_t ties = 0;
      line.ForEachKey(a.lines.ordered, begin, end, [&](Key key) { ties += key == prefix ? 1 : 0; });
      ties = ScanBlock(ties).total;
      if (threadIdx.x == 0) tally.bins[segment] = ties;
    }
  }
}

// Acts on what CountSegments has found, and clears the bins for its next launch.
template <class Word>
__global__ void __launch_bounds__(kBlockThreads)
    ReadTallies(const __grid_constant__ KthValueArguments a, Guard guard) {
  if (guard.Stops()) return;
  for (int64_t number = blockIdx.x; number < a.tally_count; number += gridDim.x) {
    Tally& tally = a.tallies[number];
    const Line<Word> line(a.lines, a.first_line + number);
    Search search = tally.search;
    if (a.open_bits > 0) {
      search = TakeDigit(line, tally.bins, search, a.open_bits);
      if (threadIdx.x == 0) tally.search = search;
      for (int bin = threadIdx.x; bin < kCounters; bin += kBlockThreads) tally.bins[bin] = 0;
      continue;
    }
    Search segment = {};
    if (line.NeedsPosition(static_cast<typename Line<Word>::Key>(search.prefix))) {
      segment = FindBin(tally.bins, search.place);
    }
    Finish(line, static_cast<int64_t>(segment.prefix) * a.segment_length, a.lines.length,
           {search.prefix, segment.place});
  }
}

template <class Word>
void StartSegments(const Job& job, KthValueArguments a) {
  constexpr int64_t kMostTallies = 64;
  const View tallies =
      job.AddTemporary(DType::kUint8, Shape::Of({Min(kMostTallies, a.lines.count), sizeof(Tally)}));
  a.tallies = reinterpret_cast<Tally*>(job.Address(tallies));
  for (; a.first_line < a.lines.count; a.first_line += a.tally_count) {
    a.tally_count = Min(kMostTallies, a.lines.count - a.first_line);
    const int64_t wanted = Min(DivideUp(2 * job.FullGrid(), a.tally_count), kBins);
    a.segment_length = std::max(DivideUp(a.lines.length, wanted), kShortestSegment);
    a.segments = DivideUp(a.lines.length, a.segment_length);
    job.RunStep(Fill{}, {}, {tallies});
    for (a.open_bits = Line<Word>::kBits;; a.open_bits = OpenAfterDigit(a.open_bits)) {
      job.Start(CountSegments<Word>, a, a.tally_count * a.segments);
      job.Start(ReadTallies<Word>, a, a.tally_count);
      if (a.open_bits == 0) break;
    }
  }
}

template <class Word>
void StartLines(const Job& job, const Lines& lines) {
  KthValueArguments a = {};
  a.lines = lines;
  if (lines.length <= kHeldKeys * kWarp) {
    a.teams.size_bits = BitsFor(DivideUp(lines.length, kHeldKeys));
    return job.Start(ShortLines<Word>, a, DivideUp(lines.count, kBlockThreads / a.teams.size()));
  }
  const bool few = lines.count < job.FullGrid() / 4 && lines.length >= 4 * kShortestSegment;
  if (few || lines.length > kMostCounted) return StartSegments<Word>(job, a);
  job.Start(BlockLines<Word>, a, lines.count);
}

uint64_t InfinityOf(DType dtype) {
  if (dtype == DType::kDouble) return 0x7FF0000000000000;
  if (dtype == DType::kFloat) return 0x7F800000;
  if (dtype == DType::kFloat16) return 0x7C00;
  return dtype == DType::kBFloat16 ? 0x7F80 : 0;
}

}  // namespace

void Run(const Job& job, const KthValue& kth_value) {
  const Step& step = job.step;
  const int source = job.OperandCount() - 1;
  const DType dtype = job.TypeOf(source);
  const int size = SizeOf(dtype);
  const bool whole = kth_value.axis == KthValue::kWholeTensor;
  const IterationSpace lines =
      whole ? IterationSpace() : IterationSpace::MemoryOrder(step, source, kth_value.axis);
  const IterationSpace ordered =
      whole ? IterationSpace::RowMajor(step) : IterationSpace::Line(AxisOf(step, kth_value.axis));
  const auto walk = [&](const IterationSpace& space) {
    return Walk{Locator(space), space.rank() == 1 && space[0].strides[source] == size};
  };
  const uint64_t sign = dtype == DType::kUint8 ? 0 : uint64_t{1} << (8 * size - 1);
  const uint64_t infinity = InfinityOf(dtype);
  const Lines all{kth_value,
                  job.Address(0),
                  whole ? nullptr : job.Address(1),
                  job.Address(source),
                  Locator(lines),
                  lines.Count(),
                  ordered.Count(),
                  walk(whole ? IterationSpace::MemoryOrder(step, source) : ordered),
                  walk(ordered),
                  sign,
                  infinity,
                  infinity != 0 ? sign : 0,
                  infinity != 0 ? sign - 1 : 0};
  WithWord(size, [&](auto word) { return StartLines<decltype(word)>(job, all); });
}

}  // namespace foothill::cuda
