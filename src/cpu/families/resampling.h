#pragma once

#include <cstdint>

// The further kernel tables of one family, each as X(Kind, member).
#define FOOTHILL_RESAMPLING_TABLES(X) \
  X(GridSample, grid_sample)          \
  X(Interpolate, interpolate)         \
  X(TokenFilter, token_filter)

namespace foothill {
struct Step;
struct ApplyMask;
struct GridSample;
struct Interpolate;
struct Permutation;
struct TokenFilter;
}  // namespace foothill

// The Run, Cost and ScratchBytes of its further kinds of step, which are declared above.
namespace foothill::cpu {
struct Job;

void Run(const Job& job, const ApplyMask& kind);
void Run(const Job& job, const GridSample& kind);
void Run(const Job& job, const Interpolate& kind);
void Run(const Job& job, const Permutation& kind);
void Run(const Job& job, const TokenFilter& kind);

int64_t ScratchBytes(const Step& step, const Interpolate& kind);
int64_t ScratchBytes(const Step& step, const TokenFilter& kind);

int64_t Cost(const Step& step, const GridSample& kind);
}  // namespace foothill::cpu
