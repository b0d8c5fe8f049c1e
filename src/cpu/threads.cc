#include "cpu/threads.h"

#include <pthread.h>
#include <sched.h>

#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

namespace foothill::cpu {
namespace {

// OpenMP counts the cores at the same moment.
const cpu_set_t kFirstCores = []() noexcept {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}();

// New threads inherit the mask.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF}) {
      sigdelset(&blocked, own);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

// Each thread starts the next and waits for it, counting *left down.
void* StartChain(void* left) {
  int& count = *static_cast<int*>(left);
  if (count-- == 0) return nullptr;
  if (pthread_t next{}; pthread_create(&next, nullptr, StartChain, left) == 0) {
    pthread_join(next, nullptr);
  }
  return nullptr;
}

}  // namespace

int CountAllowedThreads(int wanted) {
  const SignalsBlocked blocked;
  int left = wanted;
  StartChain(&left);
  return wanted - left - 1;
}

void StartThread(const char* name, std::function<void()> body) try {
  const SignalsBlocked blocked;
  std::thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    sched_setaffinity(0, sizeof kFirstCores, &kFirstCores);
    body();
  }).detach();
} catch (const std::system_error& error) {
  throw std::system_error(error.code(), "could not start the worker thread");
}

}  // namespace foothill::cpu
