#pragma once

#include <cstdint>
#include <string>

#include "cuda_runtime.h"

// The emulator's side of probe.h. The caller of each holds the lock.
namespace foothill::emulator {

int64_t& Count(const std::string& what);

// Counts a call of the function, and gives the error that a test has asked for.
cudaError_t NoteCall(const char* function);

bool IsBusy();

}  // namespace foothill::emulator

// Opens an emulated function: takes the lock, and returns if the call is to fail.
#define FOOTHILL_EMULATED_CALL()                  \
  const auto lock = ::foothill::emulator::Lock(); \
  if (const cudaError_t planned = ::foothill::emulator::NoteCall(__func__); planned) return planned
