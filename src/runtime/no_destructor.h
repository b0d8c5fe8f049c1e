#pragma once

namespace foothill {

// The process's one T. It is never destroyed, because queued work and the program's own static
// destructors may still need it.
template <class T>
T& NoDestructor() {
  static T* const instance = new T;
  return *instance;
}

}  // namespace foothill
