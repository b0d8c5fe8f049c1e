#pragma once

#include <cstdint>

// The further kernel tables of one family, each as X(Kind, member).
#define FOOTHILL_LOSS_TABLES(X) \
  X(Ctc, ctc)                   \
  X(Distance, distance)         \
  X(MultilabelMargin, multilabel_margin)

namespace foothill {
struct Step;
struct Ctc;
struct CtcBackward;
struct Distance;
struct DistanceBackward;
struct Likelihood;
struct MultilabelMargin;
}  // namespace foothill

// The Run, Cost and ScratchBytes of its further kinds of step, which are declared above.
namespace foothill::cpu {
struct Job;

void Run(const Job& job, const Ctc& kind);
void Run(const Job& job, const CtcBackward& kind);
void Run(const Job& job, const Distance& kind);
void Run(const Job& job, const DistanceBackward& kind);
void Run(const Job& job, const Likelihood& kind);
void Run(const Job& job, const MultilabelMargin& kind);

int64_t ScratchBytes(const Step& step, const Ctc& kind);
int64_t ScratchBytes(const Step& step, const CtcBackward& kind);
int64_t ScratchBytes(const Step& step, const Likelihood& kind);

int64_t Cost(const Step& step, const Ctc& kind);
int64_t Cost(const Step& step, const CtcBackward& kind);
int64_t Cost(const Step& step, const Distance& kind);
int64_t Cost(const Step& step, const DistanceBackward& kind);
int64_t Cost(const Step& step, const Likelihood& kind);
}  // namespace foothill::cpu
