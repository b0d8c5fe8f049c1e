#include "cuda/dispatch.h"

#include <variant>

#include "cuda/job.h"

namespace foothill::cuda {
namespace {

template <class Kind>
concept HasDriver = requires(const Job& job, const Kind& kind) {
  Run(job, kind);
};

// Records the first of the steps, and any that can share its kernel. Returns how many those are.
template <class Kind>
size_t RecordFirst(const Job& job, const Kind& kind, std::span<const Step> steps) {
  if constexpr (requires { RunTogether(job, kind, steps); }) {
    const bool has_peer = steps.size() > 1 && std::holds_alternative<Kind>(steps[1].kind);
    if (const size_t count = has_peer ? RunTogether(job, kind, steps) : 0; count > 0) return count;
  }
  if constexpr (HasDriver<Kind>) Run(job, kind);
  return 1;
}

}  // namespace

bool IsSupported(const Step& step) {
  return std::visit(
      [&]<class Kind>(const Kind& kind) {
        if constexpr (requires { HasKernel(step, kind); }) return HasKernel(step, kind);
        return HasDriver<Kind>;
      },
      step.kind);
}

Status CheckSupported(const Step& step) {
  if (IsSupported(step)) return {};
  const char* const need = std::holds_alternative<Fourier>(step.kind)     ? "a Fourier transform"
                           : std::holds_alternative<Factorize>(step.kind) ? "a factorisation"
                                                                          : "a triangular solve";
  return Error(ACL_ERROR_API_NOT_SUPPORT, "this operator needs ", need,
               ", which has no CUDA kernel; expected FOOTHILL_BACKEND=cpu, or an operator that "
               "`foothill ops` lists for cuda");
}

void RecordSteps(Commands& commands, std::span<const Step> steps) {
  while (!steps.empty()) {
    const Job job(commands, steps.front());
    const auto record = [&](const auto& kind) { return RecordFirst(job, kind, steps); };
    steps = steps.subspan(std::visit(record, job.step.kind));
  }
}

}  // namespace foothill::cuda
