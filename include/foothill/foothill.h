/* Foothill's own calls, which are no part of AscendCL. */
#ifndef FOOTHILL_FOOTHILL_FOOTHILL_H_
#define FOOTHILL_FOOTHILL_FOOTHILL_H_

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Both return null if the environment is bad, and aclGetRecentErrMsg says why. */

/* The back end in use: "cpu". */
ACL_FUNC_VISIBILITY const char* foothillGetBackendName(void);

/* What its kernels were compiled for: "baseline", "avx2" or "avx512". */
ACL_FUNC_VISIBILITY const char* foothillGetInstructionSet(void);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_FOOTHILL_FOOTHILL_H_ */
