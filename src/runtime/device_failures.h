#pragma once

#include <cstdint>

#include "base/status.h"

// Failures that concern a whole device, as a collective's does. Clients give collectives a stream
// of their own and wait for another, which the stream's log alone would not reach. Every wait on
// the device returns such a failure, at least once and for as long as it lasts.
namespace foothill {

// Returns a number for EndDeviceFailure, which is never 0.
uint64_t AddDeviceFailure(int device, Status failure);
void EndDeviceFailure(uint64_t number);
// Not even once more.
void ForgetDeviceFailures();

// For a wait on the device whose own result is `result`, which takes precedence.
Status ReportDeviceFailure(int device, Status result = {});

}  // namespace foothill
