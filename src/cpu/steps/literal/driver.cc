#include <cstring>

#include "cpu/drivers.h"

namespace foothill::cpu {

void Run(const Job& job, const Literal& literal) {
  std::memcpy(job.Address(0), job.launch.plan->literals.data() + literal.first,
              job.step.outputs[0].shape[0] * sizeof(int64_t));
}

}  // namespace foothill::cpu
