#include "cuda/dispatch.h"

#include <variant>

#include "cuda/job.h"

namespace foothill::cuda {

bool IsSupported(const Step& step) {
  if (const auto* reduce = std::get_if<Reduce>(&step.kind)) return reduce->op != ReduceOp::kNorm;
  return std::visit([]<class Kind>(const Kind&) { return HasKernels<Kind>; }, step.kind);
}

Status CheckSupported(const Step& step) {
  if (IsSupported(step)) return {};
  return Error(ACL_ERROR_API_NOT_SUPPORT,
               "this call has no CUDA kernel; expected FOOTHILL_BACKEND=cpu, or an operator that "
               "`foothill ops` lists for cuda");
}

void RecordSteps(Commands& commands, std::span<const Step> steps) {
  for (const Step& step : steps) {
    const Job job(commands, step);
    const auto run = [&]<class Kind>(const Kind& kind) {
      if constexpr (HasKernels<Kind>) Run(job, kind);
    };
    std::visit(run, step.kind);
  }
}

}  // namespace foothill::cuda
