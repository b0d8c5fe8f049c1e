#pragma once

#include <exception>
#include <new>
#include <system_error>

#include "acl/acl_base.h"
#include "base/status.h"

namespace foothill {

struct CaughtException {
  aclError code;
  const char* message;  // valid until the caller's handler ends
};

// The code and the text for the exception that is being handled. It allocates nothing.
inline CaughtException DescribeCurrentException() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return {ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory on the host"};
  } catch (const std::system_error& error) {
    return {ACL_ERROR_RT_RESOURCE_ALLOC_FAIL, error.what()};
  } catch (const std::exception& error) {
    return {ACL_ERROR_INTERNAL_ERROR, error.what()};
  } catch (...) {
    return {ACL_ERROR_INTERNAL_ERROR, "an unknown exception was thrown"};
  }
}

// Calls `work`, which returns a Status, and turns an exception into one too.
template <class Work>
Status WithoutExceptions(const Work& work) {
  try {
    return work();
  } catch (const std::exception&) {
    const CaughtException caught = DescribeCurrentException();
    return {caught.code, caught.message};
  }
}

}  // namespace foothill
