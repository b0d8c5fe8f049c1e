#include "api/startup.h"

#include <dlfcn.h>

#include <string>
#include <string_view>
#include <utility>

#include "cpu/backend.h"
#include "cuda/entry.h"
#include "observe/observers.h"
#include "runtime/own_folder.h"
#include "runtime/settings.h"
#include "strict/backend.h"

namespace foothill {
namespace {

// The library stays loaded for good.
Status OpenCudaBackend(std::unique_ptr<Backend>* backend) {
  const std::string path =
      CudaLibrary().empty() ? OwnFolder() + "libfoothill_cuda.so" : CudaLibrary();
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* version = library != nullptr ? dlsym(library, cuda::kVersionName) : nullptr;
  void* entry = version != nullptr ? dlsym(library, cuda::kEntryName) : nullptr;
  if (entry == nullptr) {
    return Error(ACL_ERROR_API_NOT_SUPPORT,
                 "FOOTHILL_BACKEND is cuda, but the CUDA back end does not load (", dlerror(),
                 "); expected Foothill ", cuda::BuildVersion(), ", built with nvcc on PATH");
  }
  const std::string_view found = reinterpret_cast<cuda::VersionEntry>(version)();
  if (found != cuda::BuildVersion()) {
    return Error(ACL_ERROR_API_NOT_SUPPORT, "the CUDA back end ", path, " belongs to Foothill ",
                 found, "; expected ", cuda::BuildVersion(), ", which libascendcl has");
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
