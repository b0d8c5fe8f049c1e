#include <algorithm>
#include <array>
#include <string_view>

#include "base/environment.h"
#include "cpu/execute.h"
#include "cpu/kernels.h"

namespace foothill::cpu {

namespace baseline {
extern const Kernels kKernels;
}
namespace avx2 {
extern const Kernels kKernels;
}
namespace avx512 {
extern const Kernels kKernels;
}

namespace {

constexpr std::array<std::string_view, 3> kNames = {"baseline", "avx2", "avx512"};

// `cap` is an index into kNames.
const Kernels& BestKernels([[maybe_unused]] ptrdiff_t cap) {
#ifdef FOOTHILL_ONLY_ISA
  return FOOTHILL_ONLY_ISA::kKernels;
#else
#ifdef __x86_64__
  __builtin_cpu_init();
  // Every processor with these also has the rest of x86-64-v3, or of v4.
  const bool v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                  __builtin_cpu_supports("bmi2");
  const bool v4 = v3 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq");
  if (v4 && cap >= 2) return avx512::kKernels;
  if (v3 && cap >= 1) return avx2::kKernels;
#endif
  return baseline::kKernels;
#endif
}

}  // namespace

Status ChooseKernels(const Kernels** kernels) {
  const EnvironmentVariable variable("FOOTHILL_ISA");
  const auto* cap = std::find(kNames.begin(), kNames.end(), variable.Word(kNames.back()));
  if (cap == kNames.end()) return variable.Expected("baseline, avx2 or avx512");
  *kernels = &BestKernels(cap - kNames.begin());
  return {};
}

const char* InstructionSetOf(const Kernels& kernels) { return kernels.instruction_set; }

}  // namespace foothill::cpu
