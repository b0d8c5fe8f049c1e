#ifndef FOOTHILL_ACLNNOP_ACLNN_CHUNK_CAT_H_
#define FOOTHILL_ACLNNOP_ACLNN_CHUNK_CAT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Pads each tensor with zeros along dim to a multiple of numChunks, cuts it into that many chunks,
 * flattens each chunk from dim on, and joins the results along their last axis. out has the axes
 * before dim, which the tensors share, then one of length numChunks, and then the joined one. No
 * tensor is empty, and a negative dim needs tensors of one rank.
 * The tensors are floating-point, integer, BOOL or complex, and are converted to the dtype of out
 * as by aclnnCat.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnChunkCatGetWorkspaceSize(const aclTensorList* tensors,
                                                              int64_t dim, int64_t numChunks,
                                                              aclTensor* out,
                                                              uint64_t* workspaceSize,
                                                              aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnChunkCat(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_CHUNK_CAT_H_ */
