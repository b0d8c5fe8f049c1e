#include "api/startup.h"

#include <dlfcn.h>

#include <string>
#include <utility>

#include "cpu/backend.h"
#include "cuda/entry.h"
#include "observe/observers.h"
#include "runtime/settings.h"
#include "strict/backend.h"

namespace foothill {
namespace {

// Beside this library. Its run path would not do, since a sanitizer's dlopen ignores that.
std::string OwnCudaLibrary() {
  Dl_info self = {};
  const std::string path = dladdr(&kStartup, &self) != 0 ? self.dli_fname : "";
  return path.substr(0, path.rfind('/') + 1) + "libfoothill_cuda.so";
}

// The library stays loaded for good.
Status OpenCudaBackend(std::unique_ptr<Backend>* backend) {
  const std::string path = CudaLibrary().empty() ? OwnCudaLibrary() : CudaLibrary();
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, cuda::kEntryName) : nullptr;
  if (entry == nullptr) {
    return Error(ACL_ERROR_API_NOT_SUPPORT,
                 "FOOTHILL_BACKEND is cuda, but the CUDA back end does not load (", dlerror(),
                 "); expected this release of Foothill, built with nvcc on PATH");
  }
  Status status;
  reinterpret_cast<cuda::Entry>(entry)(backend, &status);
  return status;
}

Status OpenBackend(const Settings& settings, std::unique_ptr<Backend>* backend) {
  FOOTHILL_TRY(settings.cuda ? OpenCudaBackend(backend)
                             : cpu::OpenBackend(settings.cpu_devices, backend));
  const strict::Protection protection = {settings.check.Has(Mistake::kHostAccess),
                                         settings.check.Has(Mistake::kPendingCopy)};
  if (protection.hides_device_memory || protection.guards_pinned_memory) {
    *backend = strict::Protect(std::move(*backend), protection);
  }
  return {};
}

}  // namespace

constinit const Runtime::Startup kStartup = {OpenBackend, observe::StartObservers};

}  // namespace foothill
