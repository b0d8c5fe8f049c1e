#include "api/entry.h"

#include <cxxabi.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <utility>

#include "acl/acl.h"
#include "base/exceptions.h"
#include "runtime/log.h"

namespace foothill {
namespace {

// Plain arrays, so that it needs no memory to record a failure and outlives the thread's
// destructors.
struct LatestFailure {
  aclError code = ACL_SUCCESS;
  std::array<char, 1024> unread{};
  std::array<char, 1024> read{};
};

thread_local LatestFailure latest;

aclError CheckLevel(Call call, aclrtLastErrLevel level) {
  if (level == ACL_RT_THREAD_LEVEL) return ACL_SUCCESS;
  return Enter(call, [&] {
    return Error(ACL_ERROR_INVALID_PARAM, "level is ", level, "; expected ACL_RT_THREAD_LEVEL (0)");
  });
}

}  // namespace

aclError Fail(Call call, aclError code, const char* message) noexcept {
  latest.code = code;
  std::snprintf(latest.unread.data(), latest.unread.size(), "%s%s: %s", call.stem, call.suffix,
                message);
  Log(ACL_WARNING, "%s (%d)", latest.unread.data(), code);
  // A fork's observers may be locked for ever.
  if (!Runtime::Forked()) Observe(&Observer::Failed, code, latest.unread.data());
  return code;
}

aclError FailWithCurrentException(Call call) {
  try {
    throw;
#ifdef __GLIBCXX__
  } catch (const abi::__forced_unwind&) {
    throw;  // pthread_exit or pthread_cancel; to stop it would abort the process
#endif
  } catch (...) {
    const CaughtException caught = DescribeCurrentException();
    return Fail(call, caught.code, caught.message);
  }
}

Status CheckEnum(const char* name, int64_t value, int64_t highest, const char* type) {
  if (value >= 0 && value <= highest) return {};
  return Error(ACL_ERROR_INVALID_PARAM, name, " is ", value, "; expected ", type, ", 0..", highest);
}

Status CheckFlags(const char* name, uint64_t flags, uint64_t known, const char* expected) {
  if ((flags & ~known) == 0) return {};
  return Error(ACL_ERROR_INVALID_PARAM, name, " is ", flags, "; expected ", expected);
}

Status MakeDeadline(int32_t timeout, Deadline* deadline) {
  if (timeout < -1) {
    return Error(ACL_ERROR_INVALID_PARAM, "timeout is ", timeout,
                 "; expected milliseconds, or -1 for none");
  }
  if (timeout >= 0) {
    *deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(timeout);
  }
  return {};
}

}  // namespace foothill

using namespace foothill;

const char* aclGetRecentErrMsg() {
  latest.read = latest.unread;
  latest.unread[0] = '\0';
  return latest.read.data();
}

aclError aclrtGetLastError(aclrtLastErrLevel level) {
  const aclError refusal = CheckLevel(__func__, level);
  return refusal != ACL_SUCCESS ? refusal : std::exchange(latest.code, ACL_SUCCESS);
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel level) {
  CheckLevel(__func__, level);
  return latest.code;
}
