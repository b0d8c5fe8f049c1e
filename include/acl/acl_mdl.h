/* Graph capture and replay. Models, and the update of task groups, are not provided. */
#ifndef FOOTHILL_ACL_ACL_MDL_H_
#define FOOTHILL_ACL_ACL_MDL_H_

#include "acl/acl_base.h"
#include "acl/acl_rt.h"

#ifdef __cplusplus
extern "C" {
#endif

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

/*
 * From now on, the stream's work is stored and not run. The same goes for any stream that waits for
 * an event recorded in the capture. Synchronising or querying such a stream or event is refused,
 * and the capture goes on. Every mode allows allocation and blocking copies.
 */
ACL_FUNC_VISIBILITY aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode);

/*
 * Gives the status ACTIVE and the graph being captured, or the status NONE and null. Either status
 * or modelRI may be null.
 */
ACL_FUNC_VISIBILITY aclError aclmdlRICaptureGetInfo(aclrtStream stream,
                                                    aclmdlRICaptureStatus* status,
                                                    aclmdlRI* modelRI);

/* Ends the capture that began on this stream, for all the streams in it. */
ACL_FUNC_VISIBILITY aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI);

/*
 * Submits the captured work to any stream, with the captured addresses, and records the captured
 * events again. A refused call submits nothing. If the host runs out of memory or threads after
 * part of the work has been submitted, the call returns ACL_ERROR_RT_INTERNAL_ERROR.
 */
ACL_FUNC_VISIBILITY aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream);

/*
 * Destroys the graph, after waiting for its replays that are not stalled. A stalled replay still
 * runs when its stall ends.
 */
ACL_FUNC_VISIBILITY aclError aclmdlRIDestroy(aclmdlRI modelRI);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACL_ACL_MDL_H_ */
