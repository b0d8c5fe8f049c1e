#pragma once

#include <functional>

#include "base/status.h"

namespace foothill::cpu {

// The cores that the process began with, or its cgroups' quota if that is less.
int CoreCount();

// Refuses a bad FOOTHILL_THREADS.
Status CheckThreadCount();

// FOOTHILL_THREADS, or else OMP_NUM_THREADS, or else CoreCount. OMP_THREAD_LIMIT caps the last two.
// The first call settles it.
int WantedThreadCount();

// The same, less those that the system refused when they were last started.
int WorkingThreadCount();
void NoteRefusedThreads(int count);

// Starts a thread that is never joined. Whoever calls, it and its own threads may use the cores
// that the process began with, and take none of the program's signals. Throws std::system_error.
void StartThread(const char* name, std::function<void()> body);

}  // namespace foothill::cpu
