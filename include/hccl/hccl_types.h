/* The types of the collectives. */
#ifndef FOOTHILL_HCCL_HCCL_TYPES_H_
#define FOOTHILL_HCCL_HCCL_TYPES_H_

#include <stdint.h>

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers from 100 on are Foothill's own, so compare with the names. */
typedef enum HcclResult FOOTHILL_ENUM_BASE {
  HCCL_SUCCESS = 0,
  HCCL_E_INTERNAL = 4,      /* any cause that has no other code */
  HCCL_E_PARA = 100,        /* a bad argument or variable, or ranks that disagree */
  HCCL_E_PTR = 101,         /* a null pointer */
  HCCL_E_MEMORY = 102,      /* too little memory */
  HCCL_E_NOT_SUPPORT = 103, /* a forked process, or a build without Gloo */
  HCCL_E_TIMEOUT = 104,     /* a rank that does not join, or does not make its call */
  HCCL_E_REMOTE = 105       /* a rank that has died, left, given up or cannot be reached */
} HcclResult;

typedef void* HcclComm;

typedef enum HcclReduceOp FOOTHILL_ENUM_BASE {
  HCCL_REDUCE_SUM = 0,
  HCCL_REDUCE_PROD = 1,
  HCCL_REDUCE_MAX = 2,
  HCCL_REDUCE_MIN = 3
} HcclReduceOp;

typedef enum HcclDataType FOOTHILL_ENUM_BASE {
  HCCL_DATA_TYPE_INT8 = 0,
  HCCL_DATA_TYPE_INT16 = 1,
  HCCL_DATA_TYPE_INT32 = 2,
  HCCL_DATA_TYPE_FP16 = 3,
  HCCL_DATA_TYPE_FP32 = 4,
  HCCL_DATA_TYPE_INT64 = 5,
  HCCL_DATA_TYPE_UINT64 = 6,
  HCCL_DATA_TYPE_UINT8 = 7,
  HCCL_DATA_TYPE_UINT16 = 8,
  HCCL_DATA_TYPE_UINT32 = 9,
  HCCL_DATA_TYPE_FP64 = 10,
  HCCL_DATA_TYPE_BFP16 = 11,
  HCCL_DATA_TYPE_FP8E4M3 = 15, /* These two can be moved, but not reduced. */
  HCCL_DATA_TYPE_FP8E5M2 = 16
} HcclDataType;

#define HCCL_ROOT_INFO_BYTES 4108
#define COMM_NAME_MAX_LENGTH 128

/* Where the ranks of one communicator meet, and the secret that admits them. */
typedef struct HcclRootInfoDef {
  char internal[HCCL_ROOT_INFO_BYTES];
} HcclRootInfo;

/* Fill it with HcclCommConfigInit. Foothill uses only hcclCommName and hcclExecTimeOut. */
typedef struct HcclCommConfigDef {
  char reserved[24]; /* It starts with the size of the struct, beyond which nothing is read. */
  uint32_t hcclBufferSize;
  uint32_t hcclDeterministic;
  char hcclCommName[COMM_NAME_MAX_LENGTH];
  char hcclUdi[128];
  uint32_t hcclOpExpansionMode;
  uint32_t hcclRdmaTrafficClass;
  uint32_t hcclRdmaServiceLevel;
  uint32_t hcclWorldRankID;
  uint64_t hcclJobID;
  uint8_t reservedByte;
  int32_t hcclExecTimeOut; /* in seconds; 0 for never, and -1 for HCCL_EXEC_TIMEOUT's value */
  char hcclAlgo[1600];
  char hcclRetryEnable[50];
  char hcclRetryParams[128];
  char hcclBufferName[128];
  uint32_t hcclQos;
  uint64_t reservedWord;
} HcclCommConfig;

typedef enum HcclConfig FOOTHILL_ENUM_BASE { HCCL_DETERMINISTIC = 0 } HcclConfig;

typedef union HcclConfigValue {
  int32_t value;
} HcclConfigValue;

typedef enum HcclSendRecvType FOOTHILL_ENUM_BASE {
  HCCL_SEND = 0,
  HCCL_RECV = 1,
  HCCL_SEND_RECV_RESERVED = 2
} HcclSendRecvType;

typedef struct HcclSendRecvItemDef {
  HcclSendRecvType sendRecvType;
  void* buf;
  uint64_t count;
  HcclDataType dataType;
  uint32_t remoteRank;
} HcclSendRecvItem;

#ifdef __cplusplus
}
#endif

#endif
