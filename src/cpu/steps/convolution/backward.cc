#include "cpu/drivers.h"

namespace foothill::cpu {

void Run(const Job& /*job*/, const ConvolutionBackward& /*kind*/) {}
int64_t ScratchBytes(const Step& /*step*/, const ConvolutionBackward& /*kind*/) { return 0; }
int64_t Cost(const Step& /*step*/, const ConvolutionBackward& /*kind*/) { return 0; }

}  // namespace foothill::cpu
