#pragma once

#include <cstdint>

// The further kernel tables of one family, each as X(Kind, member).
#define FOOTHILL_LINALG_TABLES(X) X(Recurrent, recurrent)

namespace foothill {
struct Step;
struct Factorize;
struct Fourier;
struct Recurrent;
struct RecurrentBackward;
}  // namespace foothill

// The Run, Cost and ScratchBytes of its further kinds of step, which are declared above.
namespace foothill::cpu {
struct Job;

void Run(const Job& job, const Factorize& kind);
void Run(const Job& job, const Fourier& kind);
void Run(const Job& job, const Recurrent& kind);
void Run(const Job& job, const RecurrentBackward& kind);

int64_t Cost(const Step& step, const Factorize& kind);
int64_t Cost(const Step& step, const Fourier& kind);
int64_t Cost(const Step& step, const Recurrent& kind);
int64_t Cost(const Step& step, const RecurrentBackward& kind);

int64_t ScratchBytes(const Step& step, const Recurrent& kind);
int64_t ScratchBytes(const Step& step, const RecurrentBackward& kind);
}  // namespace foothill::cpu
