#pragma once

#include <cstdint>
#include <cstdlib>

#include "cuda/device/each.h"
#include "cuda/device/locator.h"
#include "cuda/device/quads.h"
#include "cuda/device/tensor.h"

// The walk that a normalisation and its gradient share. A team takes two sums over a run, in
// double, and then reads the run again, mostly from the cache, for its results. If the runs are too
// few to fill the GPU, they are cut into segments, whose sums meet in scratch memory between
// launches.
namespace foothill::cuda {

struct TwoSums {
  friend FOOTHILL_DEVICE TwoSums operator+(const TwoSums& a, const TwoSums& b) {
    return {a.first + b.first, a.second + b.second};
  }

  double first = 0;
  double second = 0;
};

inline constexpr int kRunOperands = 4;
using RunOffsets = BasicOffsets<kRunOperands>;

// A quad of a run.
struct RunQuad {
  RunOffsets offsets;
  int count;
};

// Operands that have one shape, of which a run is all the axes from `first` on.
struct Runs {
  Runs(const Job& job, const std::array<View, kRunOperands>& views, int first)
      : runs(views[0].shape, (1U << first) - 1, views) {
    for (int k = 0; k < kRunOperands; ++k) operands[k] = Numbers(job, views[k]);
    const BasicLocator<kRunOperands> within(views[0].shape, kEveryAxis << first, views);
    row = within.axis(0);
    for (int i = 1; i < within.rank(); ++i) rows.Append(within.axis(i));
    quads_in_row = DivideUp(row.size, kQuadSize);
    by_row = Divisor(quads_in_row);
    length = static_cast<double>(within.count());
  }

  constexpr int64_t quads() const { return quads_in_row * rows.count(); }

  FOOTHILL_DEVICE RunQuad QuadAt(RunOffsets offsets, int64_t number) const {
    if (rows.rank() > 0) {
      const int64_t outer = by_row.Divide(number);
      number -= outer * quads_in_row;
      const RunOffsets down = rows(outer);
      FOOTHILL_UNROLL for (int k = 0; k < kRunOperands; ++k) offsets[k] += down[k];
    }
    FOOTHILL_UNROLL for (int k = 0; k < kRunOperands; ++k) {
      offsets[k] += number * kQuadSize * row.strides[k];
    }
    return {offsets, CountInQuad(row.size, number)};
  }

  // An absent operand reads as zeros.
  FOOTHILL_DEVICE QuadPlace Place(const RunQuad& quad, int k) const {
    return {operands[k].base + quad.offsets[k], row.strides[k],
            operands[k].Exists() ? quad.count : 0, operands[k].dtype};
  }

  Numbers operands[kRunOperands];
  BasicLocator<kRunOperands> runs;
  BasicLocator<kRunOperands> rows;  // of a run
  BasicAxis<kRunOperands> row;
  int64_t quads_in_row;
  Divisor by_row;
  double length;
};

// Whether the operands are floats, and threads that share a run read neighbouring elements.
inline bool SuitsRuns(const Step& step, const View& x, int first) {
  const auto is_float = [](const View& its) {
    return its.Empty() || kFloatTypes.Contains(its.dtype);
  };
  const int64_t along = BasicLocator<1>(x.shape, kEveryAxis << first, {x}).axis(0).strides[0];
  const int64_t across = BasicLocator<1>(x.shape, (1U << first) - 1, {x}).axis(0).strides[0];
  return std::ranges::all_of(step.inputs, is_float) &&
         std::ranges::all_of(step.outputs, is_float) &&
         (across == 0 || std::abs(along) <= std::abs(across));
}

enum class RunPass { kAll, kSum, kEmit, kReport };

template <class Formula>
struct RunArguments {
  Runs runs;
  Formula formula;
  Teams teams;
  RunPass pass;
  int64_t segments;
  int64_t segment_quads;
  TwoSums* partial_sums;              // by run, then by segment
  typename Formula::Origin* origins;  // by run
};

// A Formula reads its first kSummed operands for the sums, and the first three for the last one.
//   Origin Open(runs, run, offsets)              what the terms of a run are measured from
//   void Add(runs, origin, inputs, count, sums)  takes the terms of a quad
//   Factors Finish(runs, origin, sums)
//   Quad Emit(runs, factors, inputs)
//   void Report(runs, run, origin, sums)         writes what a run has one of
template <class Formula>
__global__ void __launch_bounds__(kBlockThreads, 3)
    NormalizeRuns(const __grid_constant__ RunArguments<Formula> a, Guard guard) {
  if (guard.Stops()) return;
  const Runs& runs = a.runs;
  const int64_t lines = runs.runs.count() * (a.pass == RunPass::kReport ? 1 : a.segments);
  const int per_block = kBlockThreads >> a.teams.size_bits;
  for (int64_t first = int64_t{blockIdx.x} * per_block; first < lines;
       first += int64_t{gridDim.x} * per_block) {
    const Team team = {a.teams, Min(first + a.teams.Number(), lines - 1),
                       first + a.teams.Number() < lines};
    const int64_t segment = lines == runs.runs.count() ? 0 : team.line / runs.runs.count();
    const int64_t run = team.line - segment * runs.runs.count();
    const int64_t begin = segment * a.segment_quads;
    const int64_t end = team.exists ? Min(begin + a.segment_quads, runs.quads()) : begin;
    const RunOffsets offsets = runs.runs(run);

    // Calls use(quad, inputs) for this thread's quads, with the loads of two in flight.
    const auto for_each_quad = [&](int operands, const auto& use) {
      constexpr int kAtOnce = 2;
      constexpr int kInputs = kRunOperands - 1;
      for (int64_t at = begin + a.teams.Member(); at < end; at += kAtOnce * a.teams.size()) {
        uint4 bits[kAtOnce][kInputs] = {};
        FOOTHILL_UNROLL for (int i = 0; i < kAtOnce; ++i) {
          if (at + i * a.teams.size() >= end) break;
          const RunQuad quad = runs.QuadAt(offsets, at + i * a.teams.size());
          FOOTHILL_UNROLL for (int k = 0; k < kInputs; ++k) {
            if (k < operands) bits[i][k] = runs.Place(quad, k).Fetch();
          }
        }
        FOOTHILL_UNROLL for (int i = 0; i < kAtOnce; ++i) {
          if (at + i * a.teams.size() >= end) break;
          std::array<Quad, kInputs> inputs;
          FOOTHILL_UNROLL for (int k = 0; k < kInputs; ++k) {
            inputs[k] = QuadPlace::Decode(bits[i][k], runs.operands[k].dtype);
          }
          use(runs.QuadAt(offsets, at + i * a.teams.size()), inputs);
        }
      }
    };

    const bool sums_terms = a.pass == RunPass::kAll || a.pass == RunPass::kSum;
    const auto origin = sums_terms ? a.formula.Open(runs, run, offsets) : a.origins[run];
    TwoSums sums;
    if (sums_terms) {
      for_each_quad(Formula::kSummed, [&](const RunQuad& quad, const auto& inputs) {
        a.formula.Add(runs, origin, inputs, quad.count, sums);
      });
    } else {
      team.Share(a.segments,
                 [&](int64_t i) { sums = sums + a.partial_sums[run * a.segments + i]; });
    }
    sums = team.Sum(sums);
    if (a.pass == RunPass::kSum) {
      if (team.Leads()) a.partial_sums[run * a.segments + segment] = sums;
      if (team.Leads() && segment == 0) a.origins[run] = origin;
      continue;
    }
    if (a.pass != RunPass::kReport && runs.operands[kRunOperands - 1].Exists()) {
      const auto factors = a.formula.Finish(runs, origin, sums);
      for_each_quad(kRunOperands - 1, [&](const RunQuad& quad, const auto& inputs) {
        runs.Place(quad, kRunOperands - 1).Write(a.formula.Emit(runs, factors, inputs));
      });
    }
    if (a.pass == RunPass::kEmit) continue;
    // A statistic may take the place of a weight, so the whole team must have read that.
    team.Sum(0);
    if (team.Leads()) a.formula.Report(runs, run, origin, sums);
  }
}

template <class Formula>
void StartRuns(const Job& job, const Runs& runs, const Formula& formula) {
  constexpr int64_t kQuadsPerMember = 4;
  constexpr int64_t kWantedBlocks = 1024;
  constexpr int64_t kShortestSegment = 8 * kBlockThreads;
  const int64_t count = runs.runs.count();
  RunArguments<Formula> a = {runs, formula, {}, RunPass::kAll, 1, runs.quads(), nullptr, nullptr};
  a.teams.size_bits = BitsFor(Min(DivideUp(runs.quads(), kQuadsPerMember), kBlockThreads));
  const int64_t segments = Min(kWantedBlocks / count, runs.quads() / kShortestSegment);
  if (segments <= 1) {
    return job.Start(NormalizeRuns<Formula>, a, DivideUp(count, kBlockThreads / a.teams.size()));
  }
  a.segment_quads = DivideUp(runs.quads(), segments);
  a.segments = DivideUp(runs.quads(), a.segment_quads);
  a.partial_sums = job.Take<TwoSums>(count * a.segments);
  a.origins = job.Take<typename Formula::Origin>(count);
  for (const RunPass pass : {RunPass::kSum, RunPass::kEmit, RunPass::kReport}) {
    a.pass = pass;
    job.Start(NormalizeRuns<Formula>, a, pass == RunPass::kReport ? count : count * a.segments);
  }
}

}  // namespace foothill::cuda
