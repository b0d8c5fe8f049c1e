#include "runtime/cuda_library.h"

#include <dlfcn.h>

#include <string>

#include "cuda/entry.h"
#include "runtime/settings.h"

namespace foothill {
namespace {

// Beside this library. Its run path would not do, since a sanitizer's dlopen ignores that.
std::string OwnCudaLibrary() {
  Dl_info self = {};
  const std::string path =
      dladdr(reinterpret_cast<void*>(&OpenCudaBackend), &self) != 0 ? self.dli_fname : "";
  return path.substr(0, path.rfind('/') + 1) + "libfoothill_cuda.so";
}

}  // namespace

Status OpenCudaBackend(std::unique_ptr<Backend>* backend) {
  const std::string path = CudaLibrary().empty() ? OwnCudaLibrary() : CudaLibrary();
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, cuda::kEntryName) : nullptr;
  if (entry == nullptr) {
    return Error(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                 "FOOTHILL_BACKEND is cuda, but the CUDA back end does not load (", dlerror(),
                 "); expected this release of Foothill, built with nvcc on PATH");
  }
  Status status;
  reinterpret_cast<cuda::Entry>(entry)(backend, &status);
  return status;
}

}  // namespace foothill
