#pragma once

#include <dlfcn.h>

#include <cstdlib>

#include "fixture.h"
#include "probe.h"

// Calls a function of probe.h in the emulated library.
#define EMULATOR_CALL(function, ...) \
  reinterpret_cast<decltype(&(function))>(::foothill::test::FindInEmulator(#function))(__VA_ARGS__)

namespace foothill::test {

inline void* FindInEmulator(const char* name) {
  const char* path = std::getenv("FOOTHILL_CUDA_LIBRARY");
  void* function = dlsym(dlopen(path, RTLD_NOW | RTLD_LOCAL), name);
  if (function == nullptr) std::abort();
  return function;
}

inline void Emulate(const char* condition) { setenv("FOOTHILL_EMULATE", condition, 1); }

inline int64_t Count(const char* what) { return EMULATOR_CALL(FoothillEmulatorCount, what); }

inline void FailCall(const char* function, int error, int successes = 0) {
  EMULATOR_CALL(FoothillEmulatorFail, function, successes, error);
}

// From now on, the GPU runs only the work that a caller waits for.
inline void KeepGpuBusy(bool busy = true) { EMULATOR_CALL(FoothillEmulatorSetBusy, busy); }

// Expects that no call of CUDA's during its life may wait for the GPU.
class NoWaits {
 public:
  ~NoWaits() { EXPECT_EQ(Count("waits"), before_); }

 private:
  const int64_t before_ = Count("waits");
};

inline Owned Recorded(aclrtStream stream) {
  Owned event = NewEvent();
  EXPECT_OK(aclrtRecordEvent(event.get(), stream));
  return event;
}

inline aclError Upload(const Buffer& target, const void* source, aclrtStream stream) {
  return aclrtMemcpyAsync(target.get(), target.size(), source, target.size(),
                          ACL_MEMCPY_HOST_TO_DEVICE, stream);
}

// No two nearby pieces of it are equal.
inline Bytes Pattern(size_t size) {
  Bytes bytes(size);
  uint8_t* const data = bytes.data();
  for (size_t i = 0; i < size; ++i) data[i] = i % 251;
  return bytes;
}

}  // namespace foothill::test
