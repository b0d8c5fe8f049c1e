#include "observe/observers.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>

#include "observe/checker.h"
#include "observe/tracer.h"
#include "runtime/runtime.h"

namespace foothill::observe {
namespace {

constexpr int kExitStatus = 66;

// Both are set before the runtime is published.
Runtime* observed = nullptr;
Checker* checker = nullptr;

// Queued work still has to be timed, or searched for NaN.
void FinishWork() {
  if (Runtime::Forked()) return;
  observed->Drain();
  Observe(&Observer::Exiting);
}

void Conclude(int /*status*/, void* /*data*/) {
  FinishWork();
  if (Runtime::Forked() || checker == nullptr || !checker->Summarize()) return;
  std::fflush(nullptr);
  _exit(kExitStatus);
}

// Static destructors may draw reports, and _exit must not cut any short. A handler that is
// registered while the libraries are finalised runs after all of them.
[[gnu::destructor]] void ScheduleConclusion() {
  if (observed != nullptr && on_exit(Conclude, nullptr) != 0) Conclude(0, nullptr);
}

}  // namespace

Status StartObservers(Runtime& runtime) {
  const Settings& settings = runtime.settings();
  Mistakes wanted;
  if (settings.check != nullptr) FOOTHILL_TRY(ParseMistakes(settings.check, &wanted));
  auto new_checker = wanted.any() ? std::make_unique<Checker>(runtime.backend(), wanted) : nullptr;
  std::unique_ptr<Tracer> tracer;
  if (settings.trace != nullptr) {
    tracer = std::make_unique<Tracer>(runtime.addresses().blocks);
    FOOTHILL_TRY(tracer->Open(settings.trace));
  }
  if (!new_checker && !tracer) return {};

  // This comes too early to be the end, but before a back end's own library shuts down.
  if (std::atexit(FinishWork) != 0) throw std::bad_alloc();
  observed = &runtime;
  // The later is told first, so the tracer's commands end up next to the work that they time.
  if (tracer) tracer.release()->Attach();
  checker = new_checker.release();
  if (checker != nullptr) checker->Attach();
  return {};
}

Status TakeReports(const char* kind, uint64_t* count) {
  Mistake mistake{};
  FOOTHILL_TRY(ParseMistake(kind, &mistake));
  *count = checker != nullptr ? checker->TakeReports(mistake) : 0;
  return {};
}

}  // namespace foothill::observe
