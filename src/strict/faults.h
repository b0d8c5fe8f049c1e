#pragma once

#include <cstdint>
#include <functional>

// The handler of SIGSEGV, which stands in front of the program's own.
namespace foothill::strict {

// Called in the handler, for an access to a protected page. If it returns true, the access is tried
// again. Otherwise the signal goes where it would have gone without Foothill.
using FaultHandler = bool (*)(uintptr_t address);

// A handler that the program installs later gets all faults, until this is called again. There can
// be only one `handler`.
void CatchFaults(FaultHandler handler);

// For a handler, which may be on a signal stack of a few pages. Signals wait until it returns.
void RunOnLargeStack(const std::function<void()>& work);

}  // namespace foothill::strict
