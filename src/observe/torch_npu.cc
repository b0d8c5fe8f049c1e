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
struct KnownFrames {
  std::mutex mutex;
  std::map<uintptr_t, bool> known;
};

bool IsEarlyReader(uintptr_t address) {
  Dl_info info = {};
  if (dladdr(PointerTo(address), &info) == 0 || info.dli_sname == nullptr) return false;
  const std::string_view symbol = info.dli_sname;
  return symbol.starts_with("_ZN2at6native12cpu_fallbackE") ||
         symbol.starts_with("_ZNK8c10d_npu16ProcessGroupHCCL14byte_alignmentE");
}

}  // namespace

bool ReadsOutputsEarly(const Site& site) {
  if (!torch_npu_is_loaded) return false;
  auto& frames = NoDestructor<KnownFrames>();
  const std::lock_guard lock(frames.mutex);
  return std::ranges::any_of(*site.frames, [&](uintptr_t address) {
    const auto [entry, is_new] = frames.known.try_emplace(address);
    if (is_new) entry->second = IsEarlyReader(address);
    return entry->second;
  });
}

}  // namespace foothill::observe
