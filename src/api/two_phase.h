#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "aclnn/acl_meta.h"
#include "base/status.h"
#include "plan/builder.h"
#include "plan/parameter.h"

// What an operator's two C functions call.
namespace foothill {

inline constexpr size_t kMaxParameters = 64;

// An argument as the caller passed it.
union Word {
  const void* pointer;
  int64_t integer;
  double real;
};

// An argument once it has been checked. Its parameter's kind tells which member is set.
union Argument {
  struct Slots {
    size_t first;
    size_t count;
  };

  Argument() {}  // NOLINT(modernize-use-equals-default): clearing them would slow small calls

  Slots slots;
  ScalarArgument scalar;
  ScalarList scalars;
  IntArray integers;
  BoolArray flags;
  FloatArray reals;
  Word word;
};

struct OperatorDef {
  const char* name;  // such as "aclnnSoftmax"
  bool cpu_only;
  std::span<const Parameter> parameters;
  Status (*planner)(PlanBuilder& plan, const Argument* arguments);
};

// Whether the argument counts as null, whatever it is.
inline bool IsSkipped(const OperatorDef& def, const Word* words, size_t place) {
  return def.parameters[place].Has(kOnlyIfTrue) && words[place - 1].integer == 0;
}

// An operator's entry in the catalog, which it joins as the library loads.
struct Registration {
  explicit Registration(const OperatorDef& its_def) noexcept;

  const OperatorDef& def;
  const Registration* next;
};

// Phase one. It checks for nulls and then each argument in turn, runs the planner in the default
// floating-point mode and hands out an executor.
aclnnStatus PlanOperator(const OperatorDef& def, const Word* words, uint64_t* workspace_size,
                         aclOpExecutor** executor);

// Phase two.
aclnnStatus LaunchOperator(const OperatorDef& def, void* workspace, uint64_t workspace_size,
                           aclOpExecutor* executor, aclrtStream stream);

// For a LayoutAdapter: whether a launch would refuse the view for its addresses. False while `data`
// is null.
bool LeavesItsAllocation(const void* data, const View& view);

}  // namespace foothill
