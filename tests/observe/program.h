// What the small programs of this folder are made of.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnnop/aclnn_logit.h"

inline void Must(aclError code) {
  if (code == ACL_SUCCESS) return;
  std::printf("%d %s\n", code, aclGetRecentErrMsg());
  std::exit(1);
}

inline aclrtStream NewStream() {
  aclrtStream stream = nullptr;
  Must(aclrtCreateStream(&stream));
  return stream;
}

inline void* Allocate(size_t bytes) {
  void* address = nullptr;
  Must(aclrtMalloc(&address, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  return address;
}

inline void* Upload(const std::vector<float>& values) {
  const size_t bytes = values.size() * sizeof(float);
  void* address = Allocate(bytes);
  Must(aclrtMemcpy(address, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  return address;
}

inline aclTensor* Describe(void* data, int64_t count) {
  return aclCreateTensor(&count, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &count, 1, data);
}

// What strict mode asks for.
inline constexpr size_t kWorkspaceBytes = 4096;

inline void Logit(void* from, void* to, int64_t count, aclrtStream stream,
                  void* workspace = nullptr) {
  aclTensor* input = Describe(from, count);
  aclTensor* out = Describe(to, count);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  Must(aclnnLogitGetWorkspaceSize(input, -1, out, &size, &executor));
  Must(aclnnLogit(workspace, size, executor, stream));
  Must(aclDestroyTensor(input));
  Must(aclDestroyTensor(out));
}

inline void Follow(aclrtStream follower, aclrtStream leader) {
  aclrtEvent event = nullptr;
  Must(aclrtCreateEvent(&event));
  Must(aclrtRecordEvent(event, leader));
  Must(aclrtStreamWaitEvent(follower, event));
  Must(aclrtDestroyEvent(event));
}
