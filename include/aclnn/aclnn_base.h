/* What every operator header needs. */
#ifndef FOOTHILL_ACLNN_ACLNN_BASE_H_
#define FOOTHILL_ACLNN_ACLNN_BASE_H_

#include "acl/acl_base.h"
#include "aclnn/acl_meta.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Optional and repeatable. The first reports a bad environment and ignores configPath. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInit(const char* configPath);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFinalize(void);

/*
 * Frameworks bracket phase one with these to manage a per-thread arena, and some refuse to start
 * without them. Descriptors and executors own their memory here, so there is nothing to manage.
 */
ACL_FUNC_VISIBILITY int InitHugeMemThreadLocal(void* arena, bool sync);
ACL_FUNC_VISIBILITY void UnInitHugeMemThreadLocal(void* arena, bool sync);
ACL_FUNC_VISIBILITY void ReleaseHugeMem(void* arena, bool sync);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNN_ACLNN_BASE_H_ */
