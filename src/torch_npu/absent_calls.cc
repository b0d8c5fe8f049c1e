// The other calls that torch-npu links and Foothill does not provide.

#include <cstdint>

#include "torch_npu/refuse.h"

constexpr char kNoDumps[] =
    "Foothill does not dump operators' data; expected FOOTHILL_TRACE instead";
FOOTHILL_REFUSE(aclmdlInitDump, kNoDumps)
FOOTHILL_REFUSE(aclmdlSetDump, kNoDumps)
FOOTHILL_REFUSE(aclmdlFinalizeDump, kNoDumps)

constexpr char kNoSharing[] = "Foothill does not share device memory between processes";
FOOTHILL_REFUSE(aclrtDeviceGetBareTgid, kNoSharing)
FOOTHILL_REFUSE(aclrtMemExportToShareableHandle, kNoSharing)
FOOTHILL_REFUSE(aclrtMemImportFromShareableHandle, kNoSharing)
FOOTHILL_REFUSE(aclrtMemSetPidToShareableHandle, kNoSharing)

constexpr char kNoKernels[] = "Foothill does not run compiled Ascend kernels";
FOOTHILL_REFUSE(aclrtBinaryGetFunction, kNoKernels)
FOOTHILL_REFUSE(aclrtBinaryLoadFromData, kNoKernels)
FOOTHILL_REFUSE(aclrtGetFunctionAddr, kNoKernels)
FOOTHILL_REFUSE(rtDevBinaryRegister, kNoKernels)
FOOTHILL_REFUSE(rtFunctionRegister, kNoKernels)
FOOTHILL_REFUSE(rtGetC2cCtrlAddr, kNoKernels)
FOOTHILL_REFUSE(rtKernelLaunch, kNoKernels)

constexpr char kNoProfiler[] = "Foothill has no Ascend profiler; expected FOOTHILL_TRACE instead";
FOOTHILL_REFUSE(MsprofRegisterCallback, kNoProfiler)
FOOTHILL_REFUSE(MsprofReportAdditionalInfo, kNoProfiler)
FOOTHILL_REFUSE(MsprofReportApi, kNoProfiler)
FOOTHILL_REFUSE(MsprofReportCompactInfo, kNoProfiler)
// These two cannot fail.
extern "C" ACL_FUNC_VISIBILITY uint64_t MsprofGetHashId() { return 0; }
extern "C" ACL_FUNC_VISIBILITY uint64_t MsprofSysCycleTime() { return 0; }
