// Both phases of each operator that torch-npu may ask for and Foothill lacks. Without them, the
// client would turn to the graph compiler, and the error would name some other operator.

#include "torch_npu/refuse.h"

constexpr char kAbsentOperator[] =
    "Foothill does not have this operator; expected one that `foothill ops` lists";

#define FOOTHILL_ABSENT(name)            \
  FOOTHILL_REFUSE(name, kAbsentOperator) \
  FOOTHILL_REFUSE(name##GetWorkspaceSize, kAbsentOperator)

#include "absent_operators.inc"
