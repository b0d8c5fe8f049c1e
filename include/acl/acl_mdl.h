/* The types of graph capture. Its calls are not provided. */
#ifndef FOOTHILL_ACL_ACL_MDL_H_
#define FOOTHILL_ACL_ACL_MDL_H_

#include "acl/acl_base.h"
#include "acl/acl_rt.h"

typedef void* aclmdlRI;

typedef enum aclmdlRICaptureMode FOOTHILL_ENUM_BASE {
  ACL_MODEL_RI_CAPTURE_MODE_GLOBAL = 0,
  ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL = 1,
  ACL_MODEL_RI_CAPTURE_MODE_RELAXED = 2
} aclmdlRICaptureMode;

typedef enum aclmdlRICaptureStatus FOOTHILL_ENUM_BASE {
  ACL_MODEL_RI_CAPTURE_STATUS_NONE = 0,
  ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE = 1,
  ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED = 2
} aclmdlRICaptureStatus;

#endif /* FOOTHILL_ACL_ACL_MDL_H_ */
