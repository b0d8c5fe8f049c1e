/*
 * Devices, contexts, streams, events, callbacks and memory.
 *
 * A stream runs its work in order. The null stream is the current device's default stream, and its
 * work precedes whatever is submitted to that device later. A stream is stalled while it waits for
 * a blocking callback or an external event, either directly or through another stream. Timeouts are
 * in milliseconds, and -1 means no timeout. A wait that could never end returns
 * ACL_ERROR_RT_STREAM_NOT_COMPLETE.
 *
 * If queued work fails, a wait for that work returns the failure. This holds for the work's own
 * stream and for every stream that waited for it. Until a wait has reported the failure, queries
 * and blocking copies of the work's results return it too.
 */
#ifndef FOOTHILL_ACL_ACL_RT_H_
#define FOOTHILL_ACL_ACL_RT_H_

#include "acl/acl_base.h"
#include "acl/acl_rt_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Devices and contexts */

/* Gives the number of visible devices. It starts nothing, so the process may still fork. */
ACL_FUNC_VISIBILITY aclError aclrtGetDeviceCount(uint32_t* count);

/* Makes the device's default context current on this thread. */
ACL_FUNC_VISIBILITY aclError aclrtSetDevice(int32_t deviceId);

/* Gives this thread's device, or returns ACL_ERROR_RT_CONTEXT_NULL if it has none. */
ACL_FUNC_VISIBILITY aclError aclrtGetDevice(int32_t* deviceId);

/*
 * Waits for the device's work that is not stalled. The last reset also drops the work that stays
 * stalled. A reset is the last once there have been as many resets as calls of aclrtSetDevice and
 * no created context is left. Memory, handles and the threads' current devices stay valid.
 */
ACL_FUNC_VISIBILITY aclError aclrtResetDevice(int32_t deviceId);

/*
 * Sets active to 1 from the device's first aclrtSetDevice or aclrtCreateContext until its last
 * reset, and otherwise to 0. flags may be null, and is set to 0.
 */
ACL_FUNC_VISIBILITY aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags,
                                                     int32_t* active);

/* Waits for every stream of the current device. */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeDevice(void);

/* The same, but returns ACL_ERROR_RT_STREAM_SYNC_TIMEOUT if the timeout passes first. */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout);

/* Gives 1 if the first device can address the memory of the second, and otherwise 0. */
ACL_FUNC_VISIBILITY aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId,
                                                      int32_t peerDeviceId);

/* Lets the current device address a peer's memory. flags must be 0. A repeated call succeeds. */
ACL_FUNC_VISIBILITY aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags);

/* Makes a context and makes it current. The contexts of a device share its default stream. */
ACL_FUNC_VISIBILITY aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId);

/*
 * Waits for the device's work that is not stalled, and destroys the context. A device's default
 * context is refused.
 */
ACL_FUNC_VISIBILITY aclError aclrtDestroyContext(aclrtContext context);

/* Binds this thread to the context and so to its device. */
ACL_FUNC_VISIBILITY aclError aclrtSetCurrentContext(aclrtContext context);

/* Gives this thread's context, or returns ACL_ERROR_RT_CONTEXT_NULL if it has none. */
ACL_FUNC_VISIBILITY aclError aclrtGetCurrentContext(aclrtContext* context);

/* Always gives ACL_HOST. */
ACL_FUNC_VISIBILITY aclError aclrtGetRunMode(aclrtRunMode* runMode);

/*
 * Both return the code of this thread's latest failed call. aclrtGetLastError also resets that code
 * to ACL_SUCCESS.
 */
ACL_FUNC_VISIBILITY aclError aclrtGetLastError(aclrtLastErrLevel level);
ACL_FUNC_VISIBILITY aclError aclrtPeekAtLastError(aclrtLastErrLevel level);

/* A result that overflows is infinite, so ACL_RT_OVERFLOW_MODE_SATURATION is refused. */
ACL_FUNC_VISIBILITY aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode);

/*
 * These three check their arguments but have no effect, because results are always deterministic
 * and no work times out.
 */
ACL_FUNC_VISIBILITY aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value);
ACL_FUNC_VISIBILITY aclError aclrtSetOpExecuteTimeOut(uint32_t timeout);
ACL_FUNC_VISIBILITY aclError aclrtSetOpWaitTimeout(uint32_t timeout);

/* The process's options are stored and have no effect either. Each is 0 at first. */
ACL_FUNC_VISIBILITY aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value);
ACL_FUNC_VISIBILITY aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value);

/* Streams */

/* Makes a stream on the current device. */
ACL_FUNC_VISIBILITY aclError aclrtCreateStream(aclrtStream* stream);

/* The same. The priority and the ACL_STREAM_FAST_* flags have no effect. */
ACL_FUNC_VISIBILITY aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority,
                                                         uint32_t flag);

/*
 * Waits for the stream and destroys it. If the stream has a failure that no wait has reported, the
 * call still destroys it, and returns that failure.
 */
ACL_FUNC_VISIBILITY aclError aclrtDestroyStream(aclrtStream stream);

/* The same, but drops stalled work and callbacks that have not started. */
ACL_FUNC_VISIBILITY aclError aclrtDestroyStreamForce(aclrtStream stream);

/* Waits for the work submitted so far, and returns its failure if there was one. */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeStream(aclrtStream stream);

/* The same, but returns ACL_ERROR_RT_STREAM_SYNC_TIMEOUT if the timeout passes first. */
ACL_FUNC_VISIBILITY aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout);

/* Tells whether all submitted work has finished. It never waits. */
ACL_FUNC_VISIBILITY aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status);

/* Gives a number that no other stream of the process has. */
ACL_FUNC_VISIBILITY aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId);

/*
 * With ACL_STOP_ON_FAILURE, the stream skips the launches, copies and fills that follow a failure,
 * unless they are submitted after a wait has reported it. The default is ACL_CONTINUE_ON_FAILURE.
 */
ACL_FUNC_VISIBILITY aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode);

/*
 * Accepts ACL_STREAM_ATTR_CACHE_OP_INFO, which has no effect because there is no profiler. Any
 * other attribute gives ACL_ERROR_API_NOT_SUPPORT.
 */
ACL_FUNC_VISIBILITY aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr attr,
                                                     aclrtStreamAttrValue* value);

/* flag is 0 or 1. It changes no result, and Foothill has no call that reads the overflow status. */
ACL_FUNC_VISIBILITY aclError aclrtSetStreamOverflowSwitch(aclrtStream stream, uint32_t flag);

/* Events */

/*
 * Makes an event that the streams of any device may use. It counts as complete until it is
 * recorded.
 */
ACL_FUNC_VISIBILITY aclError aclrtCreateEvent(aclrtEvent* event);

/* The same. Of the ACL_EVENT_* flags only ACL_EVENT_EXTERNAL has an effect. */
ACL_FUNC_VISIBILITY aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag);
ACL_FUNC_VISIBILITY aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag);

/*
 * Destroys the event without waiting. A stream that waits for a pending record keeps waiting for
 * it. A stream that waits for a future record of an external event stops waiting.
 */
ACL_FUNC_VISIBILITY aclError aclrtDestroyEvent(aclrtEvent event);

/* Makes the event stand for the work submitted to the stream so far. It may be recorded again. */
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

/*
 * Both tell whether the latest record is complete. Note that 0 means complete in aclrtEventStatus,
 * but not ready in aclrtEventRecordedStatus.
 */
ACL_FUNC_VISIBILITY aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status);
ACL_FUNC_VISIBILITY aclError aclrtQueryEventStatus(aclrtEvent event,
                                                   aclrtEventRecordedStatus* status);

/* Tells whether the record that the latest aclrtStreamWaitEvent waits for is complete. */
ACL_FUNC_VISIBILITY aclError aclrtQueryEventWaitStatus(aclrtEvent event,
                                                       aclrtEventWaitStatus* status);

/*
 * Gives the milliseconds between the two records. It returns ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID
 * if an event is unrecorded, and ACL_ERROR_RT_EVENT_NOT_COMPLETE if one is still pending.
 */
ACL_FUNC_VISIBILITY aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent,
                                                   aclrtEvent endEvent);

/* Callbacks */

/* Names the pthread_t that runs the stream's callbacks. A stream has one such thread at most. */
ACL_FUNC_VISIBILITY aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream);

/*
 * Ends the subscription, once the thread has started the stream's remaining callbacks. If the
 * thread does not start them, the call returns ACL_ERROR_RT_STREAM_NOT_COMPLETE. The subscription
 * then stays, unless the thread has ended.
 */
ACL_FUNC_VISIBILITY aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream);

/*
 * Queues fn(userData), which becomes due once the work before it has finished. With
 * ACL_CALLBACK_BLOCK the stream stalls until fn returns. The stream must have a subscribed thread.
 */
ACL_FUNC_VISIBILITY aclError aclrtLaunchCallback(aclrtCallback fn, void* userData,
                                                 aclrtCallbackBlockType blockType,
                                                 aclrtStream stream);

/* Runs this thread's next callback when it is due, or returns ACL_ERROR_RT_REPORT_TIMEOUT. */
ACL_FUNC_VISIBILITY aclError aclrtProcessReport(int32_t timeout);

/* Memory */

/*
 * Allocates memory on the current device, aligned to 512 bytes. size must be above 0. It is rounded
 * up to a multiple of 32, and 32 more bytes are added. The policy has no effect. On failure *devPtr
 * is null.
 */
ACL_FUNC_VISIBILITY aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy);

/* The same, without the added 32 bytes. */
ACL_FUNC_VISIBILITY aclError aclrtMallocAlign32(void** devPtr, size_t size,
                                                aclrtMemMallocPolicy policy);

/*
 * Allocates host memory that asynchronous copies access in stream order. It needs no current
 * device.
 */
ACL_FUNC_VISIBILITY aclError aclrtMallocHost(void** hostPtr, size_t size);

/*
 * Both free a block, and accept null. Work that was submitted earlier may still use the block, even
 * if that work is stalled.
 */
ACL_FUNC_VISIBILITY aclError aclrtFree(void* devPtr);
ACL_FUNC_VISIBILITY aclError aclrtFreeHost(void* hostPtr);

/*
 * Registers the program's own host memory, so that it behaves like that of aclrtMallocHost and may
 * hold tensors. *devPtr receives its device address, which equals ptr. Registered ranges may not
 * overlap. The call needs no current device.
 */
ACL_FUNC_VISIBILITY aclError aclrtHostRegister(void* ptr, uint64_t size, aclrtHostRegisterType type,
                                               void** devPtr);

/*
 * Ends a registration, and waits as aclrtFree does. It is refused while stalled work uses the
 * memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtHostUnregister(void* ptr);

/*
 * Gives the current device's free and total bytes, for any attr. FOOTHILL_MEMORY caps both. Memory
 * that other code and other processes use is not free.
 */
ACL_FUNC_VISIBILITY aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total);

/*
 * Waits for the device's work that is not stalled, and then copies count bytes. destMax is the size
 * of the buffer at dst. The addresses decide the direction, whatever kind says.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                                         aclrtMemcpyKind kind);

/*
 * Copies in stream order. Ordinary host memory, which is neither from aclrtMallocHost nor
 * registered, has already been read or written when the call returns. A capture refuses such
 * memory.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src,
                                              size_t count, aclrtMemcpyKind kind,
                                              aclrtStream stream);

/* The same, but if either side is ordinary host memory, the copy has finished on return. */
ACL_FUNC_VISIBILITY aclError aclrtMemcpyAsyncWithCondition(void* dst, size_t destMax,
                                                           const void* src, size_t count,
                                                           aclrtMemcpyKind kind,
                                                           aclrtStream stream);

/*
 * These copy height rows of width bytes, as aclrtMemcpy and aclrtMemcpyAsync do. A pitch is the
 * distance in bytes from the start of one row to the start of the next, and is at least width.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch,
                                           size_t width, size_t height, aclrtMemcpyKind kind);
ACL_FUNC_VISIBILITY aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src,
                                                size_t spitch, size_t width, size_t height,
                                                aclrtMemcpyKind kind, aclrtStream stream);

/*
 * These set count bytes of device or host memory to the low byte of value. They wait as aclrtMemcpy
 * and aclrtMemcpyAsync do.
 */
ACL_FUNC_VISIBILITY aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value,
                                         size_t count);
ACL_FUNC_VISIBILITY aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value,
                                              size_t count, aclrtStream stream);

/* Virtual memory. Sizes are rounded up to the granularity. No call needs a current device. */

/* Gives 2 MiB, for every device and option. */
ACL_FUNC_VISIBILITY aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop,
                                                              aclrtMemGranularityOptions option,
                                                              size_t* granularity);

/*
 * Reserves addresses, aligned to the granularity, with no memory behind them. alignment is 0 or a
 * power of two up to the granularity. flags is 0 or 1. expectPtr has no effect.
 */
ACL_FUNC_VISIBILITY aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment,
                                                    void* expectPtr, uint64_t flags);

/* Releases a reservation. It is refused while anything is mapped there. */
ACL_FUNC_VISIBILITY aclError aclrtReleaseMemAddress(void* virPtr);

/* Allocates memory with no address, on the device prop->location.id. flags is 0. */
ACL_FUNC_VISIBILITY aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                                                 const aclrtPhysicalMemProp* prop, uint64_t flags);

/* Destroys the handle. Its memory lasts until its last mapping is gone too. */
ACL_FUNC_VISIBILITY aclError aclrtFreePhysical(aclrtDrvMemHandle handle);

/*
 * Maps all of the handle's memory into a reservation, at a multiple of the granularity. size must
 * be the handle's size, and offset and flags must be 0. Tensors and copies may span adjacent
 * mappings.
 */
ACL_FUNC_VISIBILITY aclError aclrtMapMem(void* virPtr, size_t size, size_t offset,
                                         aclrtDrvMemHandle handle, uint64_t flags);

/*
 * Removes the mapping that starts at virPtr, and waits as aclrtFree does. The physical memory keeps
 * its contents.
 */
ACL_FUNC_VISIBILITY aclError aclrtUnmapMem(void* virPtr);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACL_ACL_RT_H_ */
