// usage: loader PLUGIN...
// After each of up to 12 plugins is loaded, draws a report from a new place and prints the KiB that
// are resident. Then the last plugin draws one.
#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <utility>

#include "program.h"

namespace {

template <size_t kPlace>
void FreeAgain(void* block) {
  aclrtFree(block);
}

template <size_t... kPlaces>
constexpr auto Places(std::index_sequence<kPlaces...> /*places*/) {
  return std::array{&FreeAgain<kPlaces>...};
}

}  // namespace

int main(int argc, char** argv) {
  constexpr auto kPlaces = Places(std::make_index_sequence<12>());
  Must(aclrtSetDevice(0));
  void* block = Allocate(16);
  Must(aclrtFree(block));
  void* plugin = nullptr;
  for (int i = 1; i < argc && i <= std::ssize(kPlaces); ++i) {
    plugin = dlopen(argv[i], RTLD_NOW);
    kPlaces[i - 1](block);
    int64_t mapped = 0;
    int64_t resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    std::printf("%ld\n", resident * sysconf(_SC_PAGESIZE) >> 10);
  }
  reinterpret_cast<void (*)(void*)>(dlsym(plugin, "FreeInPlugin"))(block);
}
