/*
 * Descriptors of operator arguments, and executors.
 *
 * An operator takes two calls. aclnnXGetWorkspaceSize checks the arguments and returns an executor,
 * without reading any tensor data. aclnnX submits the executor to a stream, and frees it if that
 * succeeds. Descriptors may be destroyed as soon as the first call returns.
 *
 * Each aclCreate call copies its arguments, except a tensor's data, and returns null on failure.
 * Each aclDestroy call accepts null.
 */
#ifndef FOOTHILL_ACLNN_ACL_META_H_
#define FOOTHILL_ACLNN_ACL_META_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int aclnnStatus;

#define ACLNN_SUCCESS 0
#define ACLNN_ERR_PARAM_NULLPTR 161001
#define ACLNN_ERR_PARAM_INVALID 161002
#define ACLNN_STRESS_BIT_FAIL 574006
#define ACLNN_CLEAR_DEVICE_STATE_FAIL 574007
#define ACLNN_STRESS_LOW_BIT_FAIL 574008
#define ACLNN_STRESS_HIGH_BIT_FAIL 574009

typedef struct aclTensor aclTensor;
typedef struct aclScalar aclScalar;
typedef struct aclIntArray aclIntArray;
typedef struct aclFloatArray aclFloatArray;
typedef struct aclBoolArray aclBoolArray;
typedef struct aclTensorList aclTensorList;
typedef struct aclScalarList aclScalarList;
typedef struct aclOpExecutor aclOpExecutor;

/*
 * stride and offset count elements from tensorData; a null stride means row-major order. The
 * storage shape is ignored. tensorData may be null until aclSetTensorAddr gives an address.
 * Sizes, dataType and format are checked by the operator that takes the tensor.
 */
ACL_FUNC_VISIBILITY aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum,
                                               aclDataType dataType, const int64_t* stride,
                                               int64_t offset, aclFormat format,
                                               const int64_t* storageDims, uint64_t storageDimsNum,
                                               void* tensorData);
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyTensor(const aclTensor* tensor);

/*
 * Makes addr the tensor's data address for the executors that are planned from now on. The tensor's
 * offset stays. No other thread may use the tensor meanwhile.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr);

/* Gives the tensor's sizes, in an array that the caller frees with delete[]. */
ACL_FUNC_VISIBILITY aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims,
                                                uint64_t* viewDimsNum);

/* value points at one element of dataType, whose size must be a whole number of bytes. */
ACL_FUNC_VISIBILITY aclScalar* aclCreateScalar(void* value, aclDataType dataType);
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyScalar(const aclScalar* scalar);

/* An array may be empty, and value may then be null. */
ACL_FUNC_VISIBILITY aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size);
ACL_FUNC_VISIBILITY aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size);
ACL_FUNC_VISIBILITY aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size);
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyIntArray(const aclIntArray* array);
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyFloatArray(const aclFloatArray* array);
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyBoolArray(const aclBoolArray* array);

/* A list owns its members: destroying it destroys them. A member may be null. */
ACL_FUNC_VISIBILITY aclTensorList* aclCreateTensorList(const aclTensor* const* value,
                                                       uint64_t size);
ACL_FUNC_VISIBILITY aclScalarList* aclCreateScalarList(const aclScalar* const* value,
                                                       uint64_t size);
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyTensorList(const aclTensorList* array);
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyScalarList(const aclScalarList* array);

/* Lets the executor be launched any number of times, until aclDestroyAclOpExecutor. */
ACL_FUNC_VISIBILITY aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);

/* Frees an executor that is repeatable or was not launched. Queued launches still run. */
ACL_FUNC_VISIBILITY aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);

/*
 * Makes addr the data address of a tensor with which the executor was planned, for later launches
 * of this executor. The tensor's offset stays. If the tensor was given for several parameters,
 * index chooses one, counting the operator's tensor parameters from 0.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index,
                                                 aclTensor* tensor, void* addr);

/* The same, where index counts only the tensors that are read, or only those that are written. */
ACL_FUNC_VISIBILITY aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index,
                                                      aclTensor* tensor, void* addr);
ACL_FUNC_VISIBILITY aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index,
                                                       aclTensor* tensor, void* addr);

/* The same as aclSetTensorAddr, for the tensor at position relativeIndex of a list. */
ACL_FUNC_VISIBILITY aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                                        size_t relativeIndex,
                                                        aclTensorList* tensors, void* addr);

/* These are older spellings of the calls above. */
ACL_FUNC_VISIBILITY aclnnStatus AclSetTensorAddr(aclOpExecutor* executor, size_t index,
                                                 aclTensor* tensor, void* addr);
ACL_FUNC_VISIBILITY aclnnStatus AclSetInputTensorAddr(aclOpExecutor* executor, size_t index,
                                                      aclTensor* tensor, void* addr);
ACL_FUNC_VISIBILITY aclnnStatus AclSetOutputTensorAddr(aclOpExecutor* executor, size_t index,
                                                       aclTensor* tensor, void* addr);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNN_ACL_META_H_ */
