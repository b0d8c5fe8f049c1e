// Runs Compact, Uncompact and Nonzero steps. Each thread takes one share of the mask. A first pass
// counts the mask, which tells each thread where its part of the packed elements starts.

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <vector>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/compact/kernels.h"

namespace foothill::cpu {
namespace {

class MaskShares {
 public:
  static constexpr int64_t kRun = RowMajorBuffer::kBlock;

  // Takes a run of the mask, its bytes, and the number of true elements before it. Returns the
  // number of those within it.
  using Visit = std::function<int64_t(const Patch& run, const std::byte* flags, int64_t position)>;

  // Unless it `needs_total` from the start, the last share is not counted.
  MaskShares(const Job& job, const View& mask, bool needs_total)
      : job_(job),
        mask_(mask),
        shares_(std::clamp<int64_t>(mask.shape.Count() / kGrain, 1, job.threads.size())),
        starts_(shares_ + 1) {
    job.threads.Split(needs_total ? shares_ : shares_ - 1, 1,
                      [&](int64_t begin, int64_t end, std::byte* scratch) {
                        for (int64_t share = begin; share < end; ++share) {
                          starts_[share + 1] = Walk(share, Arena(scratch), 0, Counter());
                        }
                      });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  // The number of true elements.
  int64_t total() const { return starts_.back(); }

  // Each thread gets its Visit from `prepare`.
  void ForEachRun(const std::function<Visit(Arena& arena)>& prepare) {
    int64_t total = 0;
    job_.threads.Split(shares_, 1, [&](int64_t begin, int64_t end, std::byte* scratch) {
      Arena arena(scratch);
      const Visit visit = prepare(arena);
      for (int64_t share = begin; share < end; ++share) {
        const int64_t position = Walk(share, arena, starts_[share], visit);
        if (share == shares_ - 1) total = position;
      }
    });
    starts_.back() = total;
  }

 private:
  Visit Counter() const {
    return [this](const Patch& run, const std::byte* flags, int64_t /*position*/) {
      return job_.kernels.compact.count(flags, run.columns);
    };
  }

  int64_t Walk(int64_t share, Arena arena, int64_t position, const Visit& visit) const {
    RowMajorBuffer flags(job_, mask_, DType::kBool, RowMajorBuffer::Use::kRead, arena, kRun);
    const int64_t length = DivideUp(mask_.shape.Count(), shares_);
    const int64_t end = std::min(mask_.shape.Count(), (share + 1) * length);
    for (int64_t first = share * length; first < end; first += kRun) {
      const Patch run = {first, 1, std::min(kRun, end - first)};
      position += visit(run, flags.Read(run).data, position);
    }
    return position;
  }

  const Job& job_;
  const View& mask_;
  int64_t shares_;
  std::vector<int64_t> starts_;  // of each share among the true elements, and then their end
};

RowMajorBuffer RunReader(const Job& job, const View& view, Arena& arena) {
  return {job, view, view.dtype, RowMajorBuffer::Use::kRead, arena, MaskShares::kRun};
}

RowMajorBuffer RunWriter(const Job& job, Arena& arena) {
  const View& view = job.step.outputs[0];
  return {job, view, view.dtype, RowMajorBuffer::Use::kWrite, arena, MaskShares::kRun};
}

// Room for a run of elements of this size, and for what the kernels touch beyond it.
std::byte* TakeRun(Arena& arena, int64_t size) {
  return arena.Take(MaskShares::kRun * size + CompactKernels::kSpareBytes);
}

}  // namespace

void Run(const Job& job, const Compact& /*compact*/) {
  const View& values = job.step.inputs[0];
  const CompactKernel pack = job.kernels.compact.pack(SizeOf(values.dtype));
  MaskShares shares(job, job.step.inputs[1], false);
  shares.ForEachRun([&](Arena& arena) {
    return [&, from = RunReader(job, values, arena), to = RunWriter(job, arena),
            packed = TakeRun(arena, SizeOf(values.dtype))](const Patch& run, const std::byte* flags,
                                                           int64_t position) mutable {
      const int64_t kept = pack(from.Read(run).data, flags, run.columns, packed);
      if (kept > 0) to.Write({position, 1, kept}, packed);
      return kept;
    };
  });
  if (job.launch.count != nullptr) *job.launch.count = shares.total();
}

void Run(const Job& job, const Uncompact& /*uncompact*/) {
  const View& values = job.step.inputs[0];
  const View& mask = job.step.inputs[1];
  const int size = SizeOf(values.dtype);
  const int64_t supply = values.shape.Count();
  MaskShares shares(job, mask, true);
  if (shares.total() > supply) {
    job.result = {.argument = mask.name,
                  .real = static_cast<double>(shares.total()),
                  .expected = "no more true elements than there are values to move"};
    return;
  }
  const UncompactKernel unpack = job.kernels.compact.unpack(size);
  shares.ForEachRun([&](Arena& arena) {
    return
        [&, from = RunReader(job, values, arena), old = RunReader(job, job.step.outputs[0], arena),
         to = RunWriter(job, arena), packed = TakeRun(arena, size)](
            const Patch& run, const std::byte* flags, int64_t position) mutable {
          // The limit matters only if a program that races with the stream changes the mask.
          const int64_t used =
              std::min(job.kernels.compact.count(flags, run.columns), supply - position);
          if (used <= 0) return int64_t{0};
          std::memcpy(packed, from.Read({position, 1, used}).data, used * size);
          unpack(packed, flags, run.columns, old.Read(run).data, to.Target(run).data);
          to.Commit(run);
          return used;
        };
  });
}

void Run(const Job& job, const Nonzero& nonzero) {
  const View& input = job.step.inputs[0];
  const int rank = input.shape.rank;
  const CompactKernel pack = job.kernels.compact.pack(sizeof(int32_t));
  MaskShares shares(job, input, nonzero.joins_rows && rank > 1);
  const int64_t pitch = nonzero.joins_rows ? shares.total() : job.step.outputs[0].shape[1];
  shares.ForEachRun([&](Arena& arena) {
    std::byte* const offsets = TakeRun(arena, sizeof(int32_t));
    std::iota(reinterpret_cast<int32_t*>(offsets),
              reinterpret_cast<int32_t*>(offsets) + std::min(MaskShares::kRun, input.shape.Count()),
              0);
    std::array<int64_t*, kMaxRank> rows{};
    for (int axis = 0; axis < rank; ++axis) {
      rows[axis] = reinterpret_cast<int64_t*>(TakeRun(arena, sizeof(int64_t)));
    }
    return [&, offsets, rows, to = RunWriter(job, arena), packed = TakeRun(arena, sizeof(int32_t))](
               const Patch& run, const std::byte* flags, int64_t position) {
      const int64_t kept = pack(offsets, flags, run.columns, packed);
      job.kernels.compact.unravel(reinterpret_cast<const int32_t*>(packed), kept, run.first,
                                  input.shape, rows.data());
      for (int axis = 0; axis < rank && kept > 0; ++axis) {
        to.Write({axis * pitch + position, 1, kept}, rows[axis]);
      }
      return kept;
    };
  });
  *job.launch.count = shares.total();
}

}  // namespace foothill::cpu
