// Calls Foothill's operators as a C++ program does: both phases for every call.

#include "calls.h"

#include <cstdint>
#include <map>
#include <string>

#include "acl/acl.h"
#include "aclnnop/aclnn_kthvalue.h"
#include "aclnnop/aclnn_logical_and.h"
#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_logical_or.h"
#include "aclnnop/aclnn_logical_xor.h"
#include "aclnnop/aclnn_logit.h"
#include "aclnnop/aclnn_logit_grad.h"
#include "aclnnop/aclnn_logsoftmax.h"
#include "aclnnop/aclnn_logsoftmax_backward.h"
#include "aclnnop/aclnn_median.h"
#include "aclnnop/aclnn_sim_thread_exponential.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_softmax_backward.h"

namespace {

std::map<std::string, Phases>& Known() {
  static std::map<std::string, Phases> known;
  return known;
}

const Operators kOperators = {
    OPERATOR(Logit, c.t[0], -1, c.t[1]),
    OPERATOR(LogitGrad, c.t[0], c.t[1], -1, c.t[2]),
    OPERATOR(Softmax, c.t[0], c.dim, c.t[1]),
    OPERATOR(LogSoftmax, c.t[0], c.dim, c.t[1]),
    OPERATOR(SoftmaxBackward, c.t[0], c.t[1], c.dim, c.t[2]),
    OPERATOR(LogSoftmaxBackward, c.t[0], c.t[1], c.dim, c.t[2]),
    OPERATOR(LogicalOr, c.t[0], c.t[1], c.t[2]),
    OPERATOR(LogicalAnd, c.t[0], c.t[1], c.t[2]),
    OPERATOR(LogicalXor, c.t[0], c.t[1], c.t[2]),
    OPERATOR(LogicalNot, c.t[0], c.t[1]),
    OPERATOR(InplaceLogicalOr, c.t[1], c.t[0]),
    OPERATOR(InplaceLogicalAnd, c.t[1], c.t[0]),
    OPERATOR(InplaceLogicalNot, c.t[0]),
    OPERATOR(SimThreadExponential, c.t[0], c.count, 1, 7, 0),
    OPERATOR(NanMedian, c.t[0], c.t[1]),
    OPERATOR(Median, c.t[0], c.t[1]),
    OPERATOR(NanMedianDim, c.t[0], c.dim, false, c.t[1], c.t[2]),
    OPERATOR(MedianDim, c.t[0], c.dim, false, c.t[1], c.t[2]),
    OPERATOR(Kthvalue, c.t[0], c.k, c.dim, false, c.t[1], c.t[2]),
};

aclError CallOnce(const Phases& phases, Call& call) {
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  aclError status = phases.plan(call, &size, &executor);
  if (status == ACL_SUCCESS && size > 0 && call.workspace == nullptr) {
    status = aclrtMalloc(&call.workspace, size, ACL_MEM_MALLOC_HUGE_FIRST);
  }
  return status != ACL_SUCCESS ? status
                               : phases.launch(call.workspace, size, executor, call.stream);
}

}  // namespace

Operators::Operators(std::initializer_list<std::pair<const std::string, Phases>> operators) {
  Known().insert(operators);
}

const aclScalar* Scalar(float value) {
  static std::map<float, const aclScalar*> made;
  const aclScalar*& scalar = made[value];
  if (scalar == nullptr) scalar = aclCreateScalar(&value, ACL_FLOAT);
  return scalar;
}

const aclIntArray* Integers(const std::vector<int64_t>& values) {
  static std::map<std::vector<int64_t>, const aclIntArray*> made;
  const aclIntArray*& array = made[values];
  if (array == nullptr) array = aclCreateIntArray(values.data(), values.size());
  return array;
}

// Makes `batch` calls, and waits after each or else after the last.
extern "C" aclError Repeat(Call* call, int batch, bool waits_each_call) {
  const Phases& phases = Known().at(call->name);
  aclError status = ACL_SUCCESS;
  for (int left = batch; left > 0 && status == ACL_SUCCESS; --left) {
    status = CallOnce(phases, *call);
    if (status == ACL_SUCCESS && (waits_each_call || left == 1)) {
      status = aclrtSynchronizeStream(call->stream);
    }
  }
  return status;
}
