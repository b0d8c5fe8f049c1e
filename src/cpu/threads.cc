#include "cpu/threads.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <optional>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>

#include "base/environment.h"
#include "cpu/cgroup.h"

namespace foothill::cpu {
namespace {

constexpr int kMostThreads = 1024;

std::atomic<int> refused_threads{0};

// Under OMP_PROC_BIND, a client's libgomp binds the first thread to one core as it loads. Its
// places are the cores that the process had before.
void AddOpenMpPlaces(cpu_set_t& cores) noexcept {
  void* const library = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return;
  const auto count = reinterpret_cast<int (*)()>(dlsym(library, "omp_get_num_places"));
  const auto size = reinterpret_cast<int (*)(int)>(dlsym(library, "omp_get_place_num_procs"));
  const auto list = reinterpret_cast<void (*)(int, int*)>(dlsym(library, "omp_get_place_proc_ids"));
  std::array<int, CPU_SETSIZE> ids{};
  for (int place = 0; count && size && list && place < count() && size(place) <= CPU_SETSIZE;
       ++place) {
    list(place, ids.data());
    for (int i = 0; i < size(place); ++i) CPU_SET(ids[i], &cores);
  }
  dlclose(library);
}

const cpu_set_t kFirstCores = []() noexcept {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  sched_getaffinity(0, sizeof cores, &cores);
  AddOpenMpPlaces(cores);
  return cores;
}();

std::optional<int> ChosenThreadCount() {
  const std::optional<int> count = ParseInteger(EnvironmentVariable("FOOTHILL_THREADS").text());
  return count >= 1 && count <= kMostThreads ? count : std::nullopt;
}

// As in OpenMP, a list counts by its first number, and a bad value as none.
int OpenMpSetting(const char* name, int preset) {
  const std::string_view text = EnvironmentVariable(name).text();
  const int count = ParseInteger(Trim(text.substr(0, text.find(',')))).value_or(0);
  return count >= 1 ? count : preset;
}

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

}  // namespace

int CoreCount() {
  static const int count = [] {
    // The set is empty on a machine with more cores than it can hold.
    const int allowed = CPU_COUNT(&kFirstCores);
    return std::min(allowed > 0 ? allowed : CPU_SETSIZE, CpuQuota(SystemRoot()));
  }();
  return count;
}

Status CheckThreadCount() {
  const EnvironmentVariable variable("FOOTHILL_THREADS");
  if (variable.text().empty() || ChosenThreadCount()) return {};
  return variable.Expected("an integer from 1 to ", kMostThreads);
}

int WantedThreadCount() {
  static const int count = ChosenThreadCount().value_or(
      std::min({OpenMpSetting("OMP_NUM_THREADS", CoreCount()),
                OpenMpSetting("OMP_THREAD_LIMIT", kMostThreads), kMostThreads}));
  return count;
}

int WorkingThreadCount() { return WantedThreadCount() - refused_threads; }

void NoteRefusedThreads(int count) { refused_threads = count; }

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
