// A handler of the program's may pass a signal on to the one that it replaced, which may be ours.
// If we have since replaced the program's in turn, a single handler of ours would send the signal
// round in a circle. So each handler of the program's gets one of ours to stand in front of it.
#include "strict/faults.h"

#include <signal.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

namespace foothill::strict {
namespace {

using Action = struct sigaction;

constexpr size_t kMostHandlers = 16;
constexpr size_t kMostHandlerStackBytes = size_t{1} << 16;
constexpr size_t kLargeStackBytes = size_t{1} << 20;

std::atomic<FaultHandler> fault_handler{nullptr};
std::array<Action, kMostHandlers> replaced;  // none changes once its handler is installed

void PassOn(const Action& next, siginfo_t* info, void* context) {
  const bool was_sent = info->si_code <= 0;
  if (next.sa_handler == SIG_IGN && was_sent) return;
  const bool is_function = next.sa_handler != SIG_DFL && next.sa_handler != SIG_IGN;
  if (!is_function || (next.sa_flags & SA_RESETHAND) != 0) signal(SIGSEGV, SIG_DFL);
  if (!is_function) {
    if (was_sent) raise(SIGSEGV);  // a fault happens again by itself
  } else if ((next.sa_flags & SA_SIGINFO) != 0) {
    next.sa_sigaction(SIGSEGV, info, context);
  } else {
    next.sa_handler(SIGSEGV);
  }
}

bool RestoreFlags();

// A handler of one parameter passes a signal on without its information, which lies on the stack.
[[gnu::no_sanitize_address]] bool IsInformation(const siginfo_t* info) {
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return reinterpret_cast<uintptr_t>(info) - here < kMostHandlerStackBytes &&
         info->si_signo == SIGSEGV;
}

template <size_t kIndex>
void OnSignal(int /*number*/, siginfo_t* info, void* context) {
  if (RestoreFlags()) return;  // The fault comes again, with its address.
  siginfo_t unknown = {};
  unknown.si_signo = SIGSEGV;
  if (!IsInformation(info)) info = &unknown;
  const int error = errno;
  const bool handled = info->si_code == SEGV_ACCERR &&
                       fault_handler.load()(reinterpret_cast<uintptr_t>(info->si_addr));
  errno = error;
  if (!handled) PassOn(replaced[kIndex], info, context);
}

constexpr auto kHandlers = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array{&OnSignal<kIndex>...};
}
(std::make_index_sequence<kMostHandlers>());

// False if it is one of ours.
bool GetProgramsAction(Action* action) {
  sigaction(SIGSEGV, nullptr, action);
  return std::ranges::find(kHandlers, action->sa_sigaction) == kHandlers.end();
}

// A program that puts our handler back with `signal` drops SA_SIGINFO. True if that had happened.
bool RestoreFlags() {
  Action current = {};
  if (GetProgramsAction(&current) || (current.sa_flags & SA_SIGINFO) != 0) return false;
  current.sa_flags |= SA_SIGINFO;
  sigaction(SIGSEGV, &current, nullptr);
  return true;
}

}  // namespace

void CatchFaults(FaultHandler handler) {
  Action current = {};
  if (!GetProgramsAction(&current) && (current.sa_flags & SA_SIGINFO) != 0) return;
  RestoreFlags();

  static std::mutex mutex;
  static size_t used = 0;
  const std::lock_guard lock(mutex);
  if (!GetProgramsAction(&current)) return;
  const auto is_same = [&](const Action& earlier) {
    return earlier.sa_handler == current.sa_handler && earlier.sa_flags == current.sa_flags;
  };
  const size_t index =
      std::find_if(replaced.begin(), replaced.begin() + used, is_same) - replaced.begin();
  if (index == kMostHandlers) return;
  if (index == used) replaced[used++] = current;
  fault_handler = handler;
  // It keeps the mask and the stack that the program has chosen.
  current.sa_sigaction = kHandlers[index];
  current.sa_flags = (current.sa_flags & ~static_cast<int>(SA_RESETHAND)) | SA_SIGINFO;
  sigaction(SIGSEGV, &current, nullptr);
}

void RunOnLargeStack(const std::function<void()>& work) {
  struct Switch {
    ucontext_t caller;
    ucontext_t callee;
    std::array<std::byte, kLargeStackBytes> stack;
  };
  static thread_local const std::function<void()>* current_work = nullptr;

  const auto contexts = std::make_unique_for_overwrite<Switch>();
  ucontext_t& callee = contexts->callee;
  getcontext(&callee);
  callee.uc_stack = {contexts->stack.data(), 0, contexts->stack.size()};
  callee.uc_link = &contexts->caller;
  sigfillset(&callee.uc_sigmask);
  current_work = &work;
  makecontext(
      &callee, [] { (*current_work)(); }, 0);
  swapcontext(&contexts->caller, &callee);
}

}  // namespace foothill::strict
