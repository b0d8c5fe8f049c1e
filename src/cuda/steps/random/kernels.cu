// Picture the grid stream as rows of kRandomThreads elements: one Philox block gives the element of
// its column in four successive rows. A thread takes the columns of 16 bytes and uses all four
// words of each block, so a dense output gets four whole stores from it. keyed.h has the other
// stream.

#include <variant>

#include "cuda/device/elements.h"
#include "cuda/device/locator.h"
#include "cuda/job.h"
#include "cuda/steps/random/keyed.h"
#include "math/exponential.h"
#include "math/philox.h"

namespace foothill::cuda {
namespace {

constexpr int64_t kRow = math::kRandomThreads;

struct FillArguments {
  math::Exponential distribution;
  uint64_t first_counter;
  std::array<uint64_t, math::kPhiloxRounds> keys;  // each serves as the key of a round 0
  std::byte* base;
  Locator locate;
  bool chunked;  // whether a thread's columns are one aligned chunk of the output
  // The output's range, counted from the first element of the first counter.
  int64_t begin;
  int64_t end;
  // Columns are numbered on from one counter to the next.
  int64_t first_column;
  int64_t end_column;
};

template <class T>
FOOTHILL_DEVICE void StoreRow(const FillArguments& a, const Chunk<T>& values, int64_t start) {
  if (a.chunked && start >= a.begin && start + kChunkSize<T> <= a.end) {
    return Store(values, a.base + (start - a.begin) * sizeof(T));
  }
  FOOTHILL_UNROLL for (int j = 0; j < kChunkSize<T>; ++j) {
    const int64_t at = start + j;
    if (at >= a.begin && at < a.end) Store(values[j], a.base + a.locate(at - a.begin)[0]);
  }
}

template <class T>
__global__ void __launch_bounds__(kBlockThreads)
    DrawGrid(const __grid_constant__ FillArguments a, Guard guard) {
  if (guard.Stops()) return;
  constexpr int kWidth = kChunkSize<T>;
  static_assert(kRow % kWidth == 0);
  for (int64_t column = a.first_column + (int64_t{blockIdx.x} * blockDim.x + threadIdx.x) * kWidth;
       column < a.end_column; column += int64_t{gridDim.x} * blockDim.x * kWidth) {
    const int64_t counter = column / kRow;
    const auto thread = static_cast<uint32_t>(column - counter * kRow);
    std::array<ScalarPack<uint32_t>, 4> blocks[kWidth];
    FOOTHILL_UNROLL for (int j = 0; j < kWidth; ++j) {
      blocks[j] = math::PhiloxCounter(a.first_counter + counter, ScalarPack<uint32_t>(thread + j));
      FOOTHILL_UNROLL for (uint32_t round = 0; round < math::kPhiloxRounds; ++round) {
        math::PhiloxRound(blocks[j], a.keys[round], 0);
      }
    }
    Chunk<T> rows[4];
    FOOTHILL_UNROLL for (int word = 0; word < 4; ++word) {
      FOOTHILL_UNROLL for (int j = 0; j < kWidth; ++j) {
        rows[word][j] = Narrow<T>(a.distribution.Apply(blocks[j][word]));
      }
    }
    const int64_t start = counter * 4 * kRow + thread;
    if (a.chunked && start >= a.begin && start + 3 * kRow + kWidth <= a.end) {
      FOOTHILL_UNROLL for (int word = 0; word < 4; ++word) {
        Store(rows[word], a.base + (start - a.begin + word * kRow) * sizeof(T));
      }
    } else {
      FOOTHILL_UNROLL for (int word = 0; word < 4; ++word) {
        StoreRow<T>(a, rows[word], start + word * kRow);
      }
    }
  }
}

// A round turns a block of zeros into its own key.
std::array<uint64_t, math::kPhiloxRounds> RoundKeys(uint64_t seed) {
  std::array<uint64_t, math::kPhiloxRounds> keys;
  for (uint32_t round = 0; round < math::kPhiloxRounds; ++round) {
    std::array<ScalarPack<uint32_t>, 4> block{};
    math::PhiloxRound(block, seed, round);
    keys[round] = block[0].value | uint64_t{block[2].value} << 32;
  }
  return keys;
}

template <class T>
void RunAs(const Job& job, const Random& random,
           const distributions::GridExponential& exponential) {
  constexpr int kWidth = kChunkSize<T>;
  const IterationSpace space = IterationSpace::RowMajor(job.step);
  const int64_t begin = exponential.first + static_cast<int64_t>(random.offset % 4) * kRow;
  const int64_t end = begin + space.Count();
  int64_t first_column = begin / (4 * kRow) * kRow;
  int64_t end_column = DivideUp(end, 4 * kRow) * kRow;
  if (begin / kRow == (end - 1) / kRow) {  // within one row, most columns would give nothing
    end_column = first_column + (end - 1) % kRow + 1;
    first_column += begin % kRow / kWidth * kWidth;
  }
  std::byte* const base = job.Address(0);
  const bool chunked = space.rank() == 1 && space[0].strides[0] == sizeof(T) &&
                       (reinterpret_cast<uintptr_t>(base) - begin * sizeof(T)) % kChunkBytes == 0;
  const FillArguments a{{exponential.scale, exponential.power},
                        random.offset / 4,
                        RoundKeys(random.seed),
                        base,
                        Locator(space),
                        chunked,
                        begin,
                        end,
                        first_column,
                        end_column};
  job.Start(DrawGrid<T>, a, DivideUp(end_column - first_column, kBlockThreads * kWidth));
}

}  // namespace

void Run(const Job& job, const Random& random) {
  std::visit(
      [&]<class Its>(const Its& distribution) {
        if constexpr (std::is_same_v<Its, distributions::GridExponential>) {
          return WithFloatType(job.TypeOf(0), [&](auto type) {
            return RunAs<decltype(type)>(job, random, distribution);
          });
        } else {
          return RunKeyed(job, random, distribution);
        }
      },
      random.distribution);
}

}  // namespace foothill::cuda
