// The calls that a program makes for the checker's sake.
#include <mutex>
#include <set>
#include <utility>

#include "api/entry.h"
#include "foothill/foothill.h"
#include "observe/observers.h"
#include "runtime/no_destructor.h"

using namespace foothill;

namespace {

// The arguments of foothillRegisterBuffer, for as long as they hold.
struct RegisteredBuffers {
  std::mutex mutex;
  std::multiset<std::pair<const void*, size_t>> ranges;
};

template <class Body>
aclError WithLoan(Call call, const void* address, size_t size, const Body& body) {
  return Enter(call, [&](Runtime& /*runtime*/) {
    if (size == 0) return Status();
    FOOTHILL_TRY(CheckNotNull("address", address));
    if (size > PTRDIFF_MAX) {
      return Error(ACL_ERROR_INVALID_PARAM, "size is ", size, "; expected less than 2^63 bytes");
    }
    auto& buffers = NoDestructor<RegisteredBuffers>();
    const std::lock_guard lock(buffers.mutex);
    return body(buffers.ranges, Allocation{Allocation::Kind::kBorrowed,
                                           Unowned(const_cast<void*>(address)), size, size});
  });
}

}  // namespace

aclError foothillRegisterBuffer(const void* address, size_t size) {
  return WithLoan(__func__, address, size, [&](auto& ranges, const Allocation& loan) {
    ranges.emplace(address, size);
    Observe(&Observer::Allocated, loan);
    return Status();
  });
}

aclError foothillUnregisterBuffer(const void* address, size_t size) {
  return WithLoan(__func__, address, size, [&](auto& ranges, const Allocation& loan) {
    if (ranges.extract({address, size}).empty()) {
      return Error(ACL_ERROR_RT_PARAM_INVALID, "address is ", address, " and size is ", size,
                   "; expected the arguments of an earlier foothillRegisterBuffer");
    }
    Observe(&Observer::Freed, loan);
    return Status();
  });
}

aclError foothillTakeReports(const char* kind, uint64_t* count) {
  return Enter(__func__, [&](Runtime& /*runtime*/) {
    FOOTHILL_TRY(CheckNotNull("kind", kind));
    FOOTHILL_TRY(CheckNotNull("count", count));
    return observe::TakeReports(kind, count);
  });
}

int foothillFinalExitStatus(int status) { return observe::FinalExitStatus(status); }
