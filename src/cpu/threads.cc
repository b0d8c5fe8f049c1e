#include "cpu/threads.h"

#include <pthread.h>
#include <sched.h>

#include <cctype>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>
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

// OpenMP reads these at the same moment too. Each is a number with the unit B, K, M or G, by
// default K. The result is 0 for the system's default.
const size_t kOpenMpStackBytes = []() noexcept -> size_t {
  for (const char* name : {"OMP_STACKSIZE", "GOMP_STACKSIZE"}) {
    const char* text = std::getenv(name);
    size_t number = 0;
    unsigned char letter = 'K';
    if (text == nullptr || std::sscanf(text, "%zu %c", &number, &letter) < 1) continue;
    const size_t unit = std::string_view("BKMG").find(static_cast<char>(std::toupper(letter)));
    if (unit != std::string_view::npos) return number << (10 * unit);
  }
  return 0;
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
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kOpenMpStackBytes);  // which ignores too small a size
  if (pthread_t next{}; pthread_create(&next, &attributes, StartChain, left) == 0) {
    pthread_join(next, nullptr);
  }
  pthread_attr_destroy(&attributes);
  return nullptr;
}

}  // namespace

int CountAllowedThreads(int wanted) {
  int left = wanted;
  StartChain(&left);
  return wanted - left - 1;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it misses a move in a function-try-block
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
