#pragma once

#include <cstdint>

// The further kernel tables of one family, each as X(Kind, member).
#define FOOTHILL_INDEXING_TABLES(X) X(Bag, bag)

namespace foothill {
struct Step;
struct Bag;
struct Nonzero;
struct NumberRuns;
struct Uncompact;
}  // namespace foothill

// The Run, Cost and ScratchBytes of its further kinds of step, which are declared above.
namespace foothill::cpu {
struct Job;

void Run(const Job& job, const Bag& bag);
void Run(const Job& job, const Nonzero& nonzero);
void Run(const Job& job, const NumberRuns& runs);
void Run(const Job& job, const Uncompact& uncompact);

int64_t Cost(const Step& step, const Bag& bag);
}  // namespace foothill::cpu
