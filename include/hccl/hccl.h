/*
 * Collectives among the ranks of a communicator, which are processes or threads with a device each.
 *
 * A collective is queued on a stream of the communicator's device, and the call returns at once.
 * All ranks must make the same calls on a communicator in the same order. If they differ in the
 * operation, count, data type, reduction or root, or if a rank dies or stays away, the communicator
 * fails for good. Waits on the device then return the reason, as do later calls on the
 * communicator.
 *
 * Counts and displacements are in elements, and their arrays have a uint64_t for each rank. Arrays
 * may be reused as soon as the call returns. A buffer may be null if no element of it is used. What
 * is sent may overlap what is received. aclGetRecentErrMsg says why a call has failed.
 */
#ifndef FOOTHILL_HCCL_HCCL_H_
#define FOOTHILL_HCCL_HCCL_H_

#include <string.h>

#include "acl/acl.h"
#include "hccl/hccl_types.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Opens the meeting place of one communicator in this process, which must live until all ranks have
 * joined. Pass the result to each rank, by any means. The first must come within
 * HCCL_CONNECT_TIMEOUT.
 */
ACL_FUNC_VISIBILITY HcclResult HcclGetRootInfo(HcclRootInfo* rootInfo);

/*
 * Joins as one of nRanks ranks, at most 1,024, with the thread's current device. It waits for the
 * others, for up to HCCL_CONNECT_TIMEOUT. Ranks in one process need different devices.
 */
ACL_FUNC_VISIBILITY HcclResult HcclCommInitRootInfo(uint32_t nRanks, const HcclRootInfo* rootInfo,
                                                    uint32_t rank, HcclComm* comm);
ACL_FUNC_VISIBILITY HcclResult HcclCommInitRootInfoConfig(uint32_t nRanks,
                                                          const HcclRootInfo* rootInfo,
                                                          uint32_t rank,
                                                          const HcclCommConfig* config,
                                                          HcclComm* comm);

/* Makes all ranks in this process. comms[i] is rank i, on devices[i]. One thread may drive them. */
ACL_FUNC_VISIBILITY HcclResult HcclCommInitAll(uint32_t ndev, int32_t* devices, HcclComm* comms);

/* Waits for no other rank. Collectives that have not finished fail, so synchronise first. */
ACL_FUNC_VISIBILITY HcclResult HcclCommDestroy(HcclComm comm);

/* If *asyncError is a failure, aclGetRecentErrMsg gives its reason on the calling thread. */
ACL_FUNC_VISIBILITY HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* asyncError);

ACL_FUNC_VISIBILITY HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank);
ACL_FUNC_VISIBILITY HcclResult HcclGetRankSize(HcclComm comm, uint32_t* rankSize);
/* Writes up to COMM_NAME_MAX_LENGTH bytes: the configured name, or else one that all ranks share.
 */
ACL_FUNC_VISIBILITY HcclResult HcclGetCommName(HcclComm comm, char* commName);

/* 3, by which clients know that a configuration may have a name. */
ACL_FUNC_VISIBILITY uint32_t HcclGetCommConfigCapability(void);
/* Has no effect, since results always repeat exactly. */
ACL_FUNC_VISIBILITY HcclResult HcclSetConfig(HcclConfig config, HcclConfigValue configValue);

static inline void HcclCommConfigInit(HcclCommConfig* config) {
  const size_t size = sizeof *config;
  const uint32_t magic_and_version[2] = {0xf0f0f0f0U, 10};
  if (!config) return;
  memset(config, 0, size);
  memcpy(config->reserved, &size, sizeof size);
  memcpy(config->reserved + sizeof size, magic_and_version, sizeof magic_and_version);
  config->hcclBufferSize = config->hcclDeterministic = config->hcclQos = 0xffffffffU;
  config->hcclRdmaTrafficClass = config->hcclRdmaServiceLevel = 0xffffffffU;
  config->hcclExecTimeOut = -1;
  config->reservedWord = 16;
}

/*
 * Reductions combine the ranks' elements two at a time, and round to the data type each time.
 * Integers wrap around, and a maximum or minimum is NaN if any element is.
 */

/* Every rank gets the same bits. */
ACL_FUNC_VISIBILITY HcclResult HcclAllReduce(void* sendBuf, void* recvBuf, uint64_t count,
                                             HcclDataType dataType, HcclReduceOp op, HcclComm comm,
                                             aclrtStream stream);

/* Only the root uses its recvBuf. */
ACL_FUNC_VISIBILITY HcclResult HcclReduce(void* sendBuf, void* recvBuf, uint64_t count,
                                          HcclDataType dataType, HcclReduceOp op, uint32_t root,
                                          HcclComm comm, aclrtStream stream);

/* sendBuf has recvCount elements for each rank, which gets their reduction over all ranks. */
ACL_FUNC_VISIBILITY HcclResult HcclReduceScatter(void* sendBuf, void* recvBuf, uint64_t recvCount,
                                                 HcclDataType dataType, HcclReduceOp op,
                                                 HcclComm comm, aclrtStream stream);
ACL_FUNC_VISIBILITY HcclResult HcclReduceScatterV(const void* sendBuf, const void* sendCounts,
                                                  const void* sendDispls, const void* recvBuf,
                                                  uint64_t recvCount, HcclDataType dataType,
                                                  HcclReduceOp op, HcclComm comm,
                                                  aclrtStream stream);

ACL_FUNC_VISIBILITY HcclResult HcclBroadcast(void* buf, uint64_t count, HcclDataType dataType,
                                             uint32_t root, HcclComm comm, aclrtStream stream);

/* recvBuf gets sendCount elements from each rank. */
ACL_FUNC_VISIBILITY HcclResult HcclAllGather(void* sendBuf, void* recvBuf, uint64_t sendCount,
                                             HcclDataType dataType, HcclComm comm,
                                             aclrtStream stream);
ACL_FUNC_VISIBILITY HcclResult HcclAllGatherV(const void* sendBuf, uint64_t sendCount,
                                              const void* recvBuf, const void* recvCounts,
                                              const void* recvDispls, HcclDataType dataType,
                                              HcclComm comm, aclrtStream stream);

/* Only the root uses its sendBuf, which has recvCount elements for each rank. */
ACL_FUNC_VISIBILITY HcclResult HcclScatter(void* sendBuf, void* recvBuf, uint64_t recvCount,
                                           HcclDataType dataType, uint32_t root, HcclComm comm,
                                           aclrtStream stream);

/* Each rank sends a part to each rank. The counts are those of one part. Both types are the same.
 */
ACL_FUNC_VISIBILITY HcclResult HcclAlltoAll(const void* sendBuf, uint64_t sendCount,
                                            HcclDataType sendType, const void* recvBuf,
                                            uint64_t recvCount, HcclDataType recvType,
                                            HcclComm comm, aclrtStream stream);
ACL_FUNC_VISIBILITY HcclResult HcclAlltoAllV(const void* sendBuf, const void* sendCounts,
                                             const void* sdispls, HcclDataType sendType,
                                             const void* recvBuf, const void* recvCounts,
                                             const void* rdispls, HcclDataType recvType,
                                             HcclComm comm, aclrtStream stream);
/* The matrix has a row for each sender and a column for each receiver. The parts have no gaps. */
ACL_FUNC_VISIBILITY HcclResult HcclAlltoAllVC(const void* sendBuf, const void* sendCountMatrix,
                                              HcclDataType sendType, const void* recvBuf,
                                              HcclDataType recvType, HcclComm comm,
                                              aclrtStream stream);

/* No rank's stream goes on until all have come to it. */
ACL_FUNC_VISIBILITY HcclResult HcclBarrier(HcclComm comm, aclrtStream stream);

/*
 * The sends to a rank meet its receives in order. A send ends only when its receive has started, so
 * two ranks that send to each other must do so in opposite orders, or in a batch or a group.
 */
ACL_FUNC_VISIBILITY HcclResult HcclSend(void* sendBuf, uint64_t count, HcclDataType dataType,
                                        uint32_t destRank, HcclComm comm, aclrtStream stream);
ACL_FUNC_VISIBILITY HcclResult HcclRecv(void* recvBuf, uint64_t count, HcclDataType dataType,
                                        uint32_t srcRank, HcclComm comm, aclrtStream stream);
/* The items start together. A rank may send to itself, if the batch also has the receive. */
ACL_FUNC_VISIBILITY HcclResult HcclBatchSendRecv(HcclSendRecvItem* sendRecvInfo, uint32_t itemNum,
                                                 HcclComm comm, aclrtStream stream);

/*
 * The sends and receives that a thread makes between these calls are queued by the outermost
 * HcclGroupEnd, and start together when all of their streams have come to them. Other collectives
 * are queued at once. In a capture, a group must keep to one stream.
 */
ACL_FUNC_VISIBILITY HcclResult HcclGroupStart(void);
ACL_FUNC_VISIBILITY HcclResult HcclGroupEnd(void);

#ifdef __cplusplus
}
#endif

#endif
