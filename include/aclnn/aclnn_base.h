/* What every operator header needs. */
#ifndef FOOTHILL_ACLNN_ACLNN_BASE_H_
#define FOOTHILL_ACLNN_ACLNN_BASE_H_

#include "acl/acl_base.h"
#include "aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Both calls are optional and may be repeated. aclnnInit reports a bad environment variable, and
 * ignores configPath.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInit(const char* configPath);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFinalize(void);

/*
 * Frameworks call these before and after phase one to manage a per-thread arena, and some refuse to
 * start without them. They do nothing in Foothill, where descriptors and executors own their
 * memory.
 */
ACL_FUNC_VISIBILITY int InitHugeMemThreadLocal(void* arena, bool sync);
ACL_FUNC_VISIBILITY void UnInitHugeMemThreadLocal(void* arena, bool sync);
ACL_FUNC_VISIBILITY void ReleaseHugeMem(void* arena, bool sync);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNN_ACLNN_BASE_H_ */
