/*
 * Devices, contexts, streams, events, callbacks and memory.
 *
 * A stream runs its work in order. The null stream is the current device's default stream, and its
 * work precedes whatever is submitted to that device later. A stream is stalled while it waits for
 * a blocking callback or an external event, itself or through another stream. Timeouts are in
 * milliseconds, and -1 is none. A wait that could never end returns
 * ACL_ERROR_RT_STREAM_NOT_COMPLETE.
 *
 * If queued work fails, a wait for it returns the failure, on its own stream and on each that
 * waited for it. Until a wait has done so, queries and blocking copies of its results return it
 * too.
 */
#ifndef FOOTHILL_ACL_ACL_RT_H_
#define FOOTHILL_ACL_ACL_RT_H_

#include "acl/acl_base.h"
#include "acl/acl_rt_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Devices and contexts */

/* How many devices are visible. It starts nothing, so a fork may follow. */
ACL_FUNC_VISIBILITY aclError aclrtGetDeviceCount(uint32_t* count);

/* Makes the device's default context current on this thread. */
ACL_FUNC_VISIBILITY aclError aclrtSetDevice(int32_t deviceId);

/* This thread's device, or ACL_ERROR_RT_CONTEXT_NULL if it has none. */
ACL_FUNC_VISIBILITY aclError aclrtGetDevice(int32_t* deviceId);

/*
 * Waits for the device's work that is not stalled. Once there have been as many resets as calls of
 * aclrtSetDevice, and no created context is left, it drops the work that stays stalled. Memory,
 * handles and bindings stay valid.
 */
ACL_FUNC_VISIBILITY aclError aclrtResetDevice(int32_t deviceId);

/* Waits for every stream of the current device. */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeDevice(void);

/* The same, or ACL_ERROR_RT_STREAM_SYNC_TIMEOUT. */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout);

/* 1 if the first device can address the memory of the second, else 0. */
ACL_FUNC_VISIBILITY aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId,
                                                      int32_t peerDeviceId);

/* Lets the current device address a peer's memory. flags is 0. Repeats succeed. */
ACL_FUNC_VISIBILITY aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags);

/* Makes a context and makes it current. The contexts of a device share its default stream. */
ACL_FUNC_VISIBILITY aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId);

/* Waits for the device's work that is not stalled. A default context is refused. */
ACL_FUNC_VISIBILITY aclError aclrtDestroyContext(aclrtContext context);

/* Binds this thread to the context and so to its device. */
ACL_FUNC_VISIBILITY aclError aclrtSetCurrentContext(aclrtContext context);

/* This thread's context, or ACL_ERROR_RT_CONTEXT_NULL if it has none. */
ACL_FUNC_VISIBILITY aclError aclrtGetCurrentContext(aclrtContext* context);

/* Always ACL_HOST. */
ACL_FUNC_VISIBILITY aclError aclrtGetRunMode(aclrtRunMode* runMode);

/* The code of this thread's latest failed call. Get resets it to ACL_SUCCESS; Peek does not. */
ACL_FUNC_VISIBILITY aclError aclrtGetLastError(aclrtLastErrLevel level);
ACL_FUNC_VISIBILITY aclError aclrtPeekAtLastError(aclrtLastErrLevel level);

/* A result that overflows is infinite, so ACL_RT_OVERFLOW_MODE_SATURATION is refused. */
ACL_FUNC_VISIBILITY aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode);

/* Checked and accepted, to no effect: results are always deterministic, and no work times out. */
ACL_FUNC_VISIBILITY aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value);
ACL_FUNC_VISIBILITY aclError aclrtSetOpExecuteTimeOut(uint32_t timeout);
ACL_FUNC_VISIBILITY aclError aclrtSetOpWaitTimeout(uint32_t timeout);

/* Streams */

/* Makes a stream on the current device. */
ACL_FUNC_VISIBILITY aclError aclrtCreateStream(aclrtStream* stream);

/* The same. The priority and the ACL_STREAM_FAST_* flags have no effect. */
ACL_FUNC_VISIBILITY aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority,
                                                         uint32_t flag);

/* Waits for the stream and destroys it. Then it returns a failure that no wait has reported. */
ACL_FUNC_VISIBILITY aclError aclrtDestroyStream(aclrtStream stream);

/* The same, but drops stalled work and callbacks that have not started. */
ACL_FUNC_VISIBILITY aclError aclrtDestroyStreamForce(aclrtStream stream);

/* Waits for the work submitted so far, and reports a failure that it met. */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeStream(aclrtStream stream);

/* The same, or ACL_ERROR_RT_STREAM_SYNC_TIMEOUT. */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout);

/* Whether all submitted work has finished. Never waits. */
ACL_FUNC_VISIBILITY aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status);

/* A number that no other stream of the process has. */
ACL_FUNC_VISIBILITY aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId);

/*
 * With ACL_STOP_ON_FAILURE, the stream skips the launches, copies and fills behind a failure that
 * are submitted before a wait has reported it. The default is ACL_CONTINUE_ON_FAILURE.
 */
ACL_FUNC_VISIBILITY aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode);

/* Takes 0 or 1. It changes no result, and no call that reads the overflow status is provided. */
ACL_FUNC_VISIBILITY aclError aclrtSetStreamOverflowSwitch(aclrtStream stream, uint32_t flag);

/* Events */

/* Makes an event, for the streams of any device. Until it is recorded it counts as complete. */
ACL_FUNC_VISIBILITY aclError aclrtCreateEvent(aclrtEvent* event);

/* The same. Of the ACL_EVENT_* flags only ACL_EVENT_EXTERNAL has an effect. */
ACL_FUNC_VISIBILITY aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag);
ACL_FUNC_VISIBILITY aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag);

/* Never waits. Waits for a pending record still hold; waits for a future record end. */
ACL_FUNC_VISIBILITY aclError aclrtDestroyEvent(aclrtEvent event);

/* Points the event at the work submitted to the stream so far. It may be recorded again. */
ACL_FUNC_VISIBILITY aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);

/* Makes the event unrecorded for the calls that follow. */
ACL_FUNC_VISIBILITY aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);

/*
 * Later work on the stream waits for the event's latest record. If an external event is
 * unrecorded, the stream stalls until its next record.
 */
ACL_FUNC_VISIBILITY aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);

/* Waits for the event's latest record. */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeEvent(aclrtEvent event);

/* Whether the latest record is complete. The two enums number their answers oppositely. */
ACL_FUNC_VISIBILITY aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status);
ACL_FUNC_VISIBILITY aclError aclrtQueryEventStatus(aclrtEvent event,
                                                   aclrtEventRecordedStatus* status);

/* Whether the record that the latest aclrtStreamWaitEvent waits for is complete. */
ACL_FUNC_VISIBILITY aclError aclrtQueryEventWaitStatus(aclrtEvent event,
                                                       aclrtEventWaitStatus* status);

/*
 * Milliseconds from one record to the other. An unrecorded event gets
 * ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID and a pending one ACL_ERROR_RT_EVENT_NOT_COMPLETE.
 */
ACL_FUNC_VISIBILITY aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent,
                                                   aclrtEvent endEvent);

/* Callbacks */

/* Names the pthread_t that runs the stream's callbacks. A stream has one such thread at most. */
ACL_FUNC_VISIBILITY aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream);

/*
 * Ends that, once the thread has started the stream's remaining callbacks. If it does not, the call
 * returns ACL_ERROR_RT_STREAM_NOT_COMPLETE, and ends the subscription only if the thread has ended.
 */
ACL_FUNC_VISIBILITY aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream);

/*
 * fn(userData) is due once the work before it has finished. ACL_CALLBACK_BLOCK stalls the stream
 * until it returns. The stream must be subscribed.
 */
ACL_FUNC_VISIBILITY aclError aclrtLaunchCallback(aclrtCallback fn, void* userData,
                                                 aclrtCallbackBlockType blockType,
                                                 aclrtStream stream);

/* Runs this thread's next callback when it is due, or returns ACL_ERROR_RT_REPORT_TIMEOUT. */
ACL_FUNC_VISIBILITY aclError aclrtProcessReport(int32_t timeout);

/* Memory */

/*
 * Allocates on the current device, aligned to 512 bytes. size, which must be above 0, is rounded
 * up to a multiple of 32, and 32 is added. The policy has no effect. On failure *devPtr is null.
 */
ACL_FUNC_VISIBILITY aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy);

/* The same, without the added 32 bytes. */
ACL_FUNC_VISIBILITY aclError aclrtMallocAlign32(void** devPtr, size_t size,
                                                aclrtMemMallocPolicy policy);

/* Host memory that asynchronous copies access in stream order. It needs no current device. */
ACL_FUNC_VISIBILITY aclError aclrtMallocHost(void** hostPtr, size_t size);

/* Work submitted earlier, stalled or not, may still use the memory. Null is accepted. */
ACL_FUNC_VISIBILITY aclError aclrtFree(void* devPtr);
ACL_FUNC_VISIBILITY aclError aclrtFreeHost(void* hostPtr);

/*
 * Makes host memory like that of aclrtMallocHost, and fit for tensors, at the address *devPtr,
 * which is ptr. Registered ranges may not overlap. It needs no current device.
 */
ACL_FUNC_VISIBILITY aclError aclrtHostRegister(void* ptr, uint64_t size, aclrtHostRegisterType type,
                                               void** devPtr);

/* Waits as aclrtFree does. It is refused while stalled work uses the memory. */
ACL_FUNC_VISIBILITY aclError aclrtHostUnregister(void* ptr);

/* The current device's bytes, whatever the attribute. FOOTHILL_MEMORY caps both. */
ACL_FUNC_VISIBILITY aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total);

/*
 * Waits for the device's work that is not stalled, then copies count bytes. destMax is the room
 * at dst. The addresses decide the direction, whatever kind says.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                                         aclrtMemcpyKind kind);

/*
 * Copies in stream order. Host memory that is neither from aclrtMallocHost nor registered has been
 * read, or written, when the call returns. A capture refuses such memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src,
                                              size_t count, aclrtMemcpyKind kind,
                                              aclrtStream stream);

/* The same, but the copy has finished on return if either side is such memory. */
ACL_FUNC_VISIBILITY aclError aclrtMemcpyAsyncWithCondition(void* dst, size_t destMax,
                                                           const void* src, size_t count,
                                                           aclrtMemcpyKind kind,
                                                           aclrtStream stream);

/*
 * Copy height rows of width bytes, as aclrtMemcpy and aclrtMemcpyAsync do. A pitch is the bytes
 * from the start of one row to that of the next, and at least width.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch,
                                           size_t width, size_t height, aclrtMemcpyKind kind);
ACL_FUNC_VISIBILITY aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src,
                                                size_t spitch, size_t width, size_t height,
                                                aclrtMemcpyKind kind, aclrtStream stream);

/* Sets count bytes of device or host memory to value's low byte. Each waits as its copy does. */
ACL_FUNC_VISIBILITY aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value,
                                         size_t count);
ACL_FUNC_VISIBILITY aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value,
                                              size_t count, aclrtStream stream);

/* Virtual memory. Sizes are rounded up to the granularity. No call needs a current device. */

/* 2 MiB, for every device and option. */
ACL_FUNC_VISIBILITY aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop,
                                                              aclrtMemGranularityOptions option,
                                                              size_t* granularity);

/*
 * Reserves addresses, aligned to the granularity, with no memory behind them. alignment is 0 or a
 * power of two up to the granularity, and flags 0 or 1. expectPtr has no effect.
 */
ACL_FUNC_VISIBILITY aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment,
                                                    void* expectPtr, uint64_t flags);

/* Refused while anything is mapped there. */
ACL_FUNC_VISIBILITY aclError aclrtReleaseMemAddress(void* virPtr);

/* Allocates memory with no address, on the device prop->location.id. flags is 0. */
ACL_FUNC_VISIBILITY aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                                                 const aclrtPhysicalMemProp* prop, uint64_t flags);

/* Ends the handle. The memory lasts until its last mapping is gone too. */
ACL_FUNC_VISIBILITY aclError aclrtFreePhysical(aclrtDrvMemHandle handle);

/*
 * Maps all of the handle's memory at a multiple of the granularity into a reservation: size is the
 * handle's, and offset and flags are 0. Tensors and copies may span mappings that lie side by side.
 */
ACL_FUNC_VISIBILITY aclError aclrtMapMem(void* virPtr, size_t size, size_t offset,
                                         aclrtDrvMemHandle handle, uint64_t flags);

/* Removes the mapping that starts there, and waits as aclrtFree does. The contents are kept. */
ACL_FUNC_VISIBILITY aclError aclrtUnmapMem(void* virPtr);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACL_ACL_RT_H_ */
