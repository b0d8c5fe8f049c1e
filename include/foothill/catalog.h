/* What this installation of Foothill offers. These calls are no part of AscendCL. */
#ifndef FOOTHILL_FOOTHILL_CATALOG_H_
#define FOOTHILL_FOOTHILL_CATALOG_H_

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Foothill's release, such as "1.2.0". */
ACL_FUNC_VISIBILITY const char* foothillGetVersion(void);

/* The threads that the CPU back end gives a large operator. */
ACL_FUNC_VISIBILITY int foothillGetThreadCount(void);

ACL_FUNC_VISIBILITY size_t foothillGetOperatorCount(void);

/* Describes the operator with this number, counted from 0 in the order of their names: its name,
 * such as "aclnnLogit", the dtypes of its first tensor, and the back ends that run it, such as
 * "cpu, cuda". The texts stay valid. */
ACL_FUNC_VISIBILITY aclError foothillGetOperator(size_t index, const char** name,
                                                 const char** dtypes, const char** backends);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_FOOTHILL_CATALOG_H_ */
