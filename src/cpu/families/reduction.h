#pragma once

#include <cstdint>

// The further kernel tables of one family, each as X(Kind, member).
#define FOOTHILL_REDUCTION_TABLES(X)

namespace foothill {
struct Search;
struct SortSlices;
struct Step;
}  // namespace foothill

// The Run, Cost and ScratchBytes of its further kinds of step, which are declared above.
namespace foothill::cpu {
struct Job;

void Run(const Job& job, const Search& search);
void Run(const Job& job, const SortSlices& sort);
int64_t Cost(const Step& step, const Search& search);
int64_t Cost(const Step& step, const SortSlices& sort);
int64_t ScratchBytes(const Step& step, const SortSlices& sort);
}  // namespace foothill::cpu
