// usage: traced return|exit|abort|_exit
// Does one of everything that a trace shows, and ends in the given way. trace_test.py reads it.
//
// usage: traced query|lists|replay|forks
// Does one thing instead, which the function of that name describes.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <thread>

#include "aclnnop/aclnn_cat.h"
#include "program.h"

namespace {

// Only asks a question.
int Query() {
  uint32_t count = 0;
  Must(aclrtGetDeviceCount(&count));
  return 0;
}

// Joins a list of one tensor, and a list of two.
int Lists() {
  Must(aclrtSetDevice(0));
  void* x = Upload({1, 2, 3});
  void* y = Allocate(32);
  for (const int count : {1, 2}) {
    const std::vector<aclTensor*> parts = {Describe(x, 3), count > 1 ? Describe(x, 2) : nullptr};
    aclTensorList* list = aclCreateTensorList(parts.data(), count);
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    Must(aclnnCatGetWorkspaceSize(list, 0, Describe(y, 2 * count + 1), &size, &executor));
    Must(aclnnCat(nullptr, size, executor, nullptr));
  }
  return 0;
}

// Replays a graph until a signal ends it, and prints a line once that is under way. The handler of
// SIGUSR1 exits with 7.
[[noreturn]] void Replay() {
  Must(aclrtSetDevice(0));
  aclrtStream stream = NewStream();
  void* x = Allocate(64);
  aclmdlRI graph = nullptr;
  Must(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  for (int round = 0; round < 20; ++round) Must(aclrtMemsetAsync(x, 64, round, 64, stream));
  Must(aclmdlRICaptureEnd(stream, &graph));
  // NOLINTNEXTLINE(bugprone-signal-handler): programs do this, and must still end
  std::signal(SIGUSR1, [](int) { std::exit(7); });
  for (int round = 0;; ++round) {
    Must(aclmdlRIExecuteAsync(graph, stream));
    if (round == 20 && write(STDOUT_FILENO, "\n", 1) != 1) std::abort();
  }
}

// Asks a question, and then has two children work, one after the other.
int Forks() {
  Query();
  for (int child = 0; child < 2; ++child) {
    if (fork() == 0) {
      Must(aclrtSetDevice(0));
      Upload({1, 2, 3});
      _exit(0);
    }
    wait(nullptr);
  }
  return 0;
}

// Closes the tracer's descriptor, and gives its number to a file of its own, here standard output.
int Closes() {
  constexpr int kFirst = 3;
  constexpr int kEnd = 32;
  Must(aclrtSetDevice(0));
  for (int number = kFirst; number < kEnd; ++number) dup2(STDOUT_FILENO, number);
  Upload({1, 2, 3});
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  constexpr int64_t kCount = 1 << 18;
  constexpr size_t kBytes = kCount * sizeof(float);
  const std::string ending = argc > 1 ? argv[1] : "return";
  if (ending == "query") return Query();
  if (ending == "lists") return Lists();
  if (ending == "replay") Replay();
  if (ending == "forks") return Forks();
  if (ending == "closes") return Closes();
  Must(aclrtSetDevice(0));
  aclrtStream first = NewStream();
  aclrtStream second = NewStream();
  void* x = Upload(std::vector<float>(kCount, 0.5F));
  void* y = Allocate(kBytes);
  Must(aclrtFree(Allocate(32)));

  Logit(x, y, kCount, first);
  Follow(second, first);
  std::thread([&] {
    pthread_setname_np(pthread_self(), "a\"b\\c\n\xff");
    Must(aclrtMemcpyAsync(x, kBytes, y, kBytes, ACL_MEMCPY_DEVICE_TO_DEVICE, second));
  }).join();
  aclInit("/no/\"such\"\\\t\xc3\xa9\xff");

  // Enough to be running still at the end.
  for (int round = 0; round < 500; ++round) Must(aclrtMemsetAsync(y, kBytes, 7, kBytes, second));
  if (ending == "exit") std::exit(0);
  if (ending == "_exit") {
    Must(aclrtSynchronizeStream(second));
    _exit(0);
  }
  if (ending == "abort") std::abort();
  Must(aclFinalize());
}
