#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#include "acl/acl_base.h"
#include "api/startup.h"
#include "base/status.h"
#include "plan/backend.h"
#include "runtime/handles.h"
#include "runtime/observer.h"
#include "runtime/runtime.h"

// What every C entry point is made of.
namespace foothill {

// Keeps the code and "<call>: <message>" as the thread's latest failure. Neither allocates.
aclError Fail(Call call, aclError code, const char* message) noexcept;
aclError FailWithCurrentException(Call call);

// Runs `body`, which returns a Status, and turns its failure or exception into a code and a text.
// A body that takes a Runtime& gets the runtime, and does not run if the environment is bad.
template <class Body>
aclError Enter(Call call, const Body& body) {
  if (Runtime::Forked()) {
    return Fail(call, ACL_ERROR_API_NOT_SUPPORT,
                "this process was forked after its parent had set a device; expected the fork "
                "before aclrtSetDevice, or an exec after it");
  }
  CallScope scope(call);
  try {
    const Status status = [&] {
      if constexpr (std::is_invocable_v<Body, Runtime&>) {
        Runtime* runtime = nullptr;
        FOOTHILL_TRY(Runtime::Get(kStartup, &runtime));
        scope.Begin();
        return body(*runtime);
      } else {
        scope.Begin();
        return body();
      }
    }();
    return status.ok() ? ACL_SUCCESS : Fail(call, status.code(), status.message());
  } catch (...) {
    return FailWithCurrentException(call);
  }
}

// Enter, for body(runtime, stream).
template <class Body>
aclError EnterStream(Call call, aclrtStream handle, const Body& body) {
  return Enter(call, [&](Runtime& runtime) {
    std::shared_ptr<Stream> stream;
    FOOTHILL_TRY(runtime.GetStream(handle, &stream));
    return body(runtime, *stream);
  });
}

// Enter, for body(object). The handle is the argument `name`.
template <class Object, class Body>
aclError EnterObject(Call call, const char* name, const void* handle, const Body& body) {
  return Enter(call, [&] {
    std::shared_ptr<Object> object;
    FOOTHILL_TRY(Handles<Object>::Find(name, handle, &object));
    return body(*object);
  });
}

// For an aclCreate call: `fill` sets up a new Object. Returns its handle, or null on failure.
template <class Handle, class Object, class Fill>
Handle* Create(Call call, const Fill& fill) {
  void* handle = nullptr;
  Enter(call, [&] {
    auto object = std::make_shared<Object>();
    FOOTHILL_TRY(fill(*object));
    handle = Handles<Object>::Add(std::move(object));
    return Status();
  });
  return static_cast<Handle*>(handle);
}

// For an aclDestroy call that accepts null.
template <class Object>
aclError Destroy(Call call, const char* name, const void* handle) {
  return Enter(
      call, [&] { return handle != nullptr ? Handles<Object>::Remove(name, handle) : Status(); });
}

// The checks below fail with ACL_ERROR_INVALID_PARAM, unless they are given a code.

inline Status CheckNotNull(const char* name, const void* pointer,
                           aclError code = ACL_ERROR_INVALID_PARAM) {
  return pointer != nullptr ? Status() : Error(code, name, " is null; expected a non-null pointer");
}

// For an enum whose values are 0 to `highest`.
Status CheckEnum(const char* name, int64_t value, int64_t highest, const char* type);

Status CheckFlags(const char* name, uint64_t flags, uint64_t known, const char* expected);

// A timeout is in milliseconds, or -1 for none.
Status MakeDeadline(int32_t timeout, Deadline* deadline);

}  // namespace foothill
