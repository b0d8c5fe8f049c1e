#pragma once

#include "api/two_phase.h"
#include "base/dtype.h"

namespace foothill {

// An operator's entry in the catalog, which it joins as the library loads.
struct OperatorDef {
  OperatorDef(const char* operator_name, DTypeSet first_dtypes, const char* its_backends) noexcept;

  const char* name;
  DTypeSet dtypes;
  const char* backends;
  const OperatorDef* next;
};

}  // namespace foothill

// Completes an operator whose phase one is defined: gives it phase two and lists it, with the
// dtypes of its first tensor.
#define FOOTHILL_OPERATOR(name, dtypes) FOOTHILL_OPERATOR_ON("cpu, cuda", name, dtypes)

#define FOOTHILL_OPERATOR_ON(backends, name, dtypes)                                 \
  static const ::foothill::OperatorDef listing_of_##name(#name, dtypes, backends);   \
  aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, \
                   aclrtStream stream) {                                             \
    return ::foothill::PhaseTwo(#name, workspace, workspaceSize, executor, stream);  \
  }
