#include "cpu/drivers.h"

namespace foothill::cpu {

void Run(const Job& /*job*/, const PoolBackward& /*kind*/) {}
int64_t ScratchBytes(const Step& /*step*/, const PoolBackward& /*kind*/) { return 0; }
int64_t Cost(const Step& /*step*/, const PoolBackward& /*kind*/) { return 0; }

}  // namespace foothill::cpu
