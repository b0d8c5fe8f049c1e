// Runs when the loader has loaded torch, and before it runs torch-npu's initialisers.
//
// torch-npu is made for the CPU build of torch, but PyPI has only the CUDA build. There both back
// ends register two allocator settings of the same names, and the second registration aborts the
// process. So the names are taken out of torch's set of known keys. torch-npu puts them back at
// once, and both back ends then get the settings. No variable or order of loading avoids the abort.

#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <unordered_set>

#include "api/private.h"

namespace {

using Path = std::filesystem::path;

// Empty unless the library is loaded. A dlopen of libtorch_npu, even with RTLD_NOLOAD, would run
// its initialisers too soon.
Path FindLoaded(std::string_view name) {
  Path found = name;
  const auto look = [](dl_phdr_info* info, size_t /*size*/, void* data) {
    Path& sought = *static_cast<Path*>(data);
    if (Path(info->dlpi_name).filename() != sought) return 0;
    sought = info->dlpi_name;
    return 1;
  };
  return dl_iterate_phdr(look, &found) != 0 ? found : Path();
}

// A mangled name omits the return type, so it would not show that another release has changed that.
bool IsTestedRelease(const Path& c10) {
  std::ifstream file(c10.parent_path() / "../version.py");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("__version__ = '2.14.")) return true;
  }
  return false;
}

void ForgetSharedAllocatorKeys() {
  // c10::CachingAllocator::AcceleratorAllocatorConfig::getMutableKeys(), which is public.
  constexpr char kGetKeys[] =
      "_ZN3c1016CachingAllocator26AcceleratorAllocatorConfig14getMutableKeysB5cxx11Ev";
  using GetKeys = std::unordered_set<std::string>& (*)();

  const Path c10 = FindLoaded("libc10.so");
  if (FindLoaded("libc10_cuda.so").empty() || !IsTestedRelease(c10)) return;
  void* const library = dlopen(c10.c_str(), RTLD_NOW | RTLD_NOLOAD);
  if (library == nullptr) return;
  if (const auto get_keys = reinterpret_cast<GetKeys>(dlsym(library, kGetKeys))) {
    get_keys().erase("pinned_reserve_segment_size_mb");
    get_keys().erase("per_process_memory_fraction");
  }
  dlclose(library);
}

[[gnu::constructor]] void PrepareForTorchNpu() {
  if (FindLoaded("libtorch_npu.so").empty()) return;
  FoothillNoteTorchNpu();
  ForgetSharedAllocatorKeys();
}

}  // namespace
