#pragma once

#include <functional>

namespace foothill::cpu {

// How many of `wanted` threads the system allows at once, with stacks of OpenMP's size. OpenMP ends
// the process if it is refused one, so this is asked first.
int CountAllowedThreads(int wanted);

// Starts a thread that is never joined. Whoever calls, it and its own threads may use the cores
// that the process began with, and take none of the program's signals. Throws std::system_error.
void StartThread(const char* name, std::function<void()> body);

}  // namespace foothill::cpu
