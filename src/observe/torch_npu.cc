#include "observe/torch_npu.h"

#include <dlfcn.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/page.h"
#include "runtime/no_destructor.h"

namespace foothill::observe {
namespace {

// To name an address in PyTorch's library takes milliseconds.
struct FallbackFrames {
  std::mutex mutex;
  std::map<uintptr_t, bool> known;
};

bool IsCpuFallback(uintptr_t address) {
  Dl_info info = {};
  return dladdr(PointerTo(address), &info) != 0 && info.dli_sname != nullptr &&
         std::string_view(info.dli_sname).starts_with("_ZN2at6native12cpu_fallbackE");
}

}  // namespace

bool IsInCpuFallback(const Site& site) {
  if (!torch_npu_is_loaded) return false;
  auto& frames = NoDestructor<FallbackFrames>();
  const std::lock_guard lock(frames.mutex);
  return std::ranges::any_of(*site.frames, [&](uintptr_t address) {
    const auto [entry, is_new] = frames.known.try_emplace(address);
    if (is_new) entry->second = IsCpuFallback(address);
    return entry->second;
  });
}

}  // namespace foothill::observe
