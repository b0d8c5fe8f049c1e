// usage: traced return|exit|abort
// Does one of everything that a trace shows, and ends in the given way. trace_test.py reads it.
#include <pthread.h>

#include <string>
#include <thread>

#include "program.h"

int main(int argc, char** argv) {
  constexpr int64_t kCount = 1 << 18;
  constexpr size_t kBytes = kCount * sizeof(float);
  const std::string ending = argc > 1 ? argv[1] : "return";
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

  // Enough to fill the trace's buffer, and to be running still at the end.
  for (int round = 0; round < 500; ++round) Must(aclrtMemsetAsync(y, kBytes, 7, kBytes, second));
  if (ending == "exit") std::exit(0);
  if (ending == "abort") std::abort();
  Must(aclFinalize());
}
