// A block of searches advances one level at a time and without a branch, so that the loads of many
// are in flight at once. They probe the same elements as PyTorch's do, which matters only if a row
// holds NaN or is not sorted.

#include <algorithm>
#include <array>
#include <bit>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"

namespace foothill::cpu {
namespace {

constexpr int64_t kSearchBlock = 256;

struct Searches {
  const std::byte* table;
  int64_t length;   // of a row
  int64_t per_row;  // searches
  int64_t first;    // the number of the first search
  int64_t count;
  const std::byte* values;
  int64_t* places;  // which may be the very same memory as the values
};

template <class T, bool kRight>
void Bisect(const Searches& searches) {
  const auto* const table = reinterpret_cast<const T*>(searches.table);
  const auto* const values = reinterpret_cast<const T*>(searches.values);
  const int64_t count = searches.count;
  // Each search has `lengths` elements left, from `lows` on.
  std::array<int64_t, kSearchBlock> starts, lows, lengths;
  int64_t start = searches.first / searches.per_row * searches.length;
  for (int64_t i = 0, done = searches.first % searches.per_row; i < count; ++i, ++done) {
    if (done == searches.per_row) {
      done = 0;
      start += searches.length;
    }
    starts[i] = lows[i] = start;
    lengths[i] = searches.length;
  }
  const auto passes = [&](int64_t place, int64_t i) {
    return static_cast<int64_t>(kRight ? !(table[place] > values[i])
                                       : !(table[place] >= values[i]));
  };
  // No search ends before the last level, at which each has one element left or none.
  for (int64_t most = searches.length; most > 1; most /= 2) {
    for (int64_t i = 0; i < count; ++i) {
      const int64_t half = lengths[i] >> 1;
      const int64_t beyond = passes(lows[i] + half, i);
      lows[i] += (half + 1) & -beyond;
      lengths[i] = (lengths[i] - beyond) >> 1;
    }
  }
  for (int64_t i = 0; i < count; ++i) {
    const int64_t left = lengths[i];
    searches.places[i] = lows[i] - starts[i] + (left & passes(lows[i] & -left, i));
  }
}

using BisectKernel = void (*)(const Searches& searches);

template <bool kRight>
BisectKernel FindBisect(DType dtype) {
  if (dtype == DType::kFloat) return Bisect<float, kRight>;
  if (dtype == DType::kDouble) return Bisect<double, kRight>;
  return dtype == DType::kInt32 ? Bisect<int32_t, kRight> : Bisect<int64_t, kRight>;
}

int64_t LevelsOf(const Step& step) {
  return std::bit_width(static_cast<uint64_t>(step.inputs[0].shape[1]));
}

}  // namespace

void Run(const Job& job, const Search& search) {
  using Use = RowMajorBuffer::Use;
  const View& rows = job.step.inputs[0];
  const int64_t count = job.step.outputs[0].shape.Count();
  const auto bisect = search.right ? FindBisect<true>(rows.dtype) : FindBisect<false>(rows.dtype);
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    RowMajorBuffer values(job, job.step.inputs[1], rows.dtype, Use::kRead, arena, kSearchBlock);
    const RowMajorBuffer places(job, job.step.outputs[0], DType::kInt64, Use::kWrite, arena,
                                kSearchBlock);
    for (int64_t first = begin; first < end; first += kSearchBlock) {
      const Patch block = {first, 1, std::min(kSearchBlock, end - first)};
      bisect({job.launch.Address(rows), rows.shape[1], count / rows.shape[0], first, block.columns,
              values.Read(block).data, reinterpret_cast<int64_t*>(places.Target(block).data)});
      places.Commit(block);
    }
  };
  job.threads.Split(count, kGrain / LevelsOf(job.step), run);
}

int64_t Cost(const Step& step, const Search& /*search*/) {
  return std::min(step.outputs[0].shape.Count(), INT64_MAX / 64) * LevelsOf(step);
}

}  // namespace foothill::cpu
