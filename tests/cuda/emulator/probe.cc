#include "probe.h"

#include <map>
#include <string>

#include "counts.h"
#include "machine.h"

namespace foothill::emulator {
namespace {

struct Probe {
  std::map<std::string, int64_t> counts;
  std::string failing_function;
  int64_t failing_call = 0;
  cudaError_t error = cudaSuccess;
  bool busy = false;
};

Probe& TheProbe() {
  static auto& probe = *new Probe;
  return probe;
}

}  // namespace

int64_t& Count(const std::string& what) { return TheProbe().counts[what]; }

cudaError_t NoteCall(const char* function) {
  const Probe& probe = TheProbe();
  const bool fails = ++Count(function) == probe.failing_call && probe.failing_function == function;
  return fails ? probe.error : cudaSuccess;
}

bool IsBusy() { return TheProbe().busy; }

}  // namespace foothill::emulator

using namespace foothill::emulator;

int64_t FoothillEmulatorCount(const char* what) {
  const auto lock = Lock();
  return Count(what);
}

void FoothillEmulatorFail(const char* function, int successes, int error) {
  const auto lock = Lock();
  TheProbe().failing_function = function;
  TheProbe().failing_call = Count(function) + successes + 1;
  TheProbe().error = static_cast<cudaError_t>(error);
}

void FoothillEmulatorSetBusy(bool busy) {
  const auto lock = Lock();
  TheProbe().busy = busy;
}

int FoothillEmulatorRegister(void* address, size_t bytes) {
  return cudaHostRegister(address, bytes, cudaHostRegisterPortable);
}

bool FoothillEmulatorKnows(const void* address, size_t bytes) {
  return IsDeviceAccessible(address, bytes);
}
