/* What this installation of Foothill offers. These calls are not part of AscendCL. */
#ifndef FOOTHILL_FOOTHILL_CATALOG_H_
#define FOOTHILL_FOOTHILL_CATALOG_H_

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Returns Foothill's release, such as "1.2.0". */
ACL_FUNC_VISIBILITY const char* foothillGetVersion(void);

/*
 * Returns the number of threads that the CPU back end uses for a large operator, or 0 if
 * FOOTHILL_THREADS is bad.
 */
ACL_FUNC_VISIBILITY int foothillGetThreadCount(void);

ACL_FUNC_VISIBILITY size_t foothillGetOperatorCount(void);

/*
 * Describes an operator. index counts the operators from 0, in the order of their names. The call
 * gives the name, such as "aclnnLogit", the dtypes of the first tensor, and the back ends that run
 * the operator, such as "cpu, cuda". The strings stay valid.
 */
ACL_FUNC_VISIBILITY aclError foothillGetOperator(size_t index, const char** name,
                                                 const char** dtypes, const char** backends);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_FOOTHILL_CATALOG_H_ */
