#include "observe/observers.h"

#include <unistd.h>
#include <unwind.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>

#include "observe/checker.h"
#include "observe/tracer.h"
#include "runtime/runtime.h"
#include "strict/faults.h"

namespace foothill::observe {
namespace {

constexpr int kExitStatus = 66;

// Both are set before the runtime is published.
Runtime* observed = nullptr;
Checker* checker = nullptr;

bool InSignalHandler() {
  const auto look = [](_Unwind_Context* frame, void* interrupted) {
    _Unwind_GetIPInfo(frame, static_cast<int*>(interrupted));
    return *static_cast<int*>(interrupted) != 0 ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  int interrupted = 0;
  _Unwind_Backtrace(look, &interrupted);
  return interrupted != 0;
}

// Queued work still has to be timed, or searched for NaN. A signal handler cannot wait for it,
// since the code that was interrupted may hold any lock, malloc's included.
void FinishWork() {
  if (observed != nullptr && !Runtime::Forked() && !InSignalHandler()) observed->Drain();
}

// This flushes as exit does. fflush would wait for a thread that is blocked in a read.
[[noreturn]] void Fail() {
  fcloseall();
  _exit(kExitStatus);
}

void Conclude(int /*status*/, void* /*data*/) {
  if (FinalExitStatus(0) != 0) Fail();
}

// A forked child cannot take the checker's locks, and its guards are gone.
bool HandleFault(uintptr_t address) {
  if (Runtime::Forked()) return false;
  const Checker::Verdict verdict = checker->Faulted(address);
  if (verdict == Checker::Verdict::kFatal) {
    strict::RunOnLargeStack([] {
      checker->Summarize();
      Fail();
    });
  }
  return verdict == Checker::Verdict::kRetry;
}

// Static destructors may draw reports, and _exit must not cut any short. A handler that is
// registered while the libraries are finalised runs after all of them.
[[gnu::destructor]] void ScheduleConclusion() {
  if (observed != nullptr && on_exit(Conclude, nullptr) != 0) Conclude(0, nullptr);
}

}  // namespace

Status StartObservers(Runtime& runtime) {
  const Settings& settings = runtime.settings();
  std::unique_ptr<Checker> new_checker;
  if (settings.check.any()) {
    Reports::MarkFailuresIn(settings.report_folder);
    new_checker = std::make_unique<Checker>(runtime.backend(), settings, HandleFault);
  }
  std::unique_ptr<Tracer> tracer;
  if (!settings.trace.empty()) {
    tracer = std::make_unique<Tracer>(runtime.addresses().blocks);
    FOOTHILL_TRY(tracer->Open(settings.trace, settings.run_id));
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

int FinalExitStatus(int status) {
  FinishWork();
  return !Runtime::Forked() && checker != nullptr && checker->Summarize() ? kExitStatus : status;
}

Status TakeReports(const char* kind, uint64_t* count) {
  Mistake mistake{};
  FOOTHILL_TRY(ParseMistake(kind, &mistake));
  *count = checker != nullptr ? checker->TakeReports(mistake) : 0;
  return {};
}

}  // namespace foothill::observe
