#include "runtime/observer.h"

#include <cstdio>
#include <utility>

namespace foothill {
namespace {

thread_local CallScope* current_call = nullptr;

}  // namespace

void Observer::Stop(const char* reason) {
  if (stopped_.exchange(true)) return;
  std::fprintf(stderr, "Foothill's %s has stopped, and misses what follows (%s)\n", name_, reason);
}

CallScope& CallScope::Current() {
  if (current_call != nullptr) return *current_call;
  static thread_local CallScope nameless("a call");
  nameless.site_ = nullptr;
  return nameless;
}

void CallScope::BeginObserved() {
  begun_ = true;
  outer_ = std::exchange(current_call, this);
  TellObservers(&Observer::Entered, *this);
}

void CallScope::End() {
  current_call = outer_;
  Observe(&Observer::Returned, *this);
}

}  // namespace foothill
