// Calls an operator of any signature as a C++ program does: both phases for every call.
//
// On x86-64 and AArch64, Linux passes the first eight floating-point arguments in registers of
// their own, and every other argument in a register or stack slot of 64 bits. So a function can be
// called with eight doubles and then its remaining arguments, whatever their order in its
// prototype.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "acl/acl.h"
#include "aclnn/aclnn_base.h"

// contestants/foothill.py has the same layouts.

// A tensor whose descriptor is made anew for each call, as clients do.
struct Described {
  uint64_t word;
  int64_t sizes[8];
  int64_t strides[8];
  uint64_t rank;
  int64_t offset;
  aclDataType dtype;
  void* data;
};

// The functions come by address, so that this library
// serves any build of Foothill.
struct Call {
  void (*plan)();
  aclnnStatus (*launch)(void*, uint64_t, aclOpExecutor*, aclrtStream);
  decltype(&aclrtMalloc) allocate;
  decltype(&aclrtFree) free;
  decltype(&aclrtSynchronizeStream) wait;
  aclrtStream stream;
  double reals[8];
  uint64_t words[64];
  uint64_t word_count;
  void* workspace;
  uint64_t workspace_bytes;
  decltype(&aclCreateTensor) create = nullptr;
  decltype(&aclDestroyTensor) destroy = nullptr;
  const Described* described = nullptr;
  uint64_t described_count = 0;
};

namespace {

template <size_t>
using Word = uint64_t;

template <size_t... kIndex>
aclnnStatus PlanWith(const Call& call, uint64_t* size, aclOpExecutor** executor,
                     std::index_sequence<kIndex...>) {
  using Function = aclnnStatus (*)(double, double, double, double, double, double, double, double,
                                   Word<kIndex>..., uint64_t*, aclOpExecutor**);
  const double* r = call.reals;
  return reinterpret_cast<Function>(call.plan)(r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7],
                                               call.words[kIndex]..., size, executor);
}

// Phase one, for each number of words.
constexpr auto kPlanners = []<size_t... kCount>(std::index_sequence<kCount...>) {
  return std::array{+[](const Call& call, uint64_t* size, aclOpExecutor** executor) {
    return PlanWith(call, size, executor, std::make_index_sequence<kCount>());
  }...};
}
(std::make_index_sequence<std::extent_v<decltype(Call::words)> + 1>());

aclError CallOnce(Call& call) {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  aclError status = kPlanners[call.word_count](call, &size, &executor);
  if (status == ACL_SUCCESS && size > call.workspace_bytes) {
    status = call.free(std::exchange(call.workspace, nullptr));
    if (status == ACL_SUCCESS) {
      status = call.allocate(&call.workspace, size, ACL_MEM_MALLOC_HUGE_FIRST);
    }
    call.workspace_bytes = status == ACL_SUCCESS ? size : 0;
  }
  return status != ACL_SUCCESS ? status : call.launch(call.workspace, size, executor, call.stream);
}

aclError DescribeAndCall(Call& call) {
  const std::span tensors(call.described, call.described_count);
  for (const Described& its : tensors) {
    call.words[its.word] =
        std::bit_cast<uint64_t>(call.create(its.sizes, its.rank, its.dtype, its.strides, its.offset,
                                            ACL_FORMAT_ND, its.sizes, its.rank, its.data));
  }
  const aclError status = CallOnce(call);
  for (const Described& its : tensors)
    call.destroy(std::bit_cast<aclTensor*>(call.words[its.word]));
  return status;
}

}  // namespace

// Makes `batch` calls, and waits after each or else after the last.
extern "C" aclError Repeat(Call* call, int batch, bool waits_each_call) {
  aclError status = ACL_SUCCESS;
  for (int left = batch; left > 0 && status == ACL_SUCCESS; --left) {
    status = DescribeAndCall(*call);
    if (status == ACL_SUCCESS && (waits_each_call || left == 1)) status = call->wait(call->stream);
  }
  return status;
}

// Makes each call once, and waits after the last.
extern "C" aclError RunInOrder(Call* calls, int count) {
  for (Call& call : std::span(calls, count)) {
    if (const aclError status = CallOnce(call); status != ACL_SUCCESS) return status;
  }
  return calls->wait(calls->stream);
}
