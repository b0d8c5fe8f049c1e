// Only the driver has calls for virtual memory. They are looked up through CUDA's runtime, so that
// this library still loads where there is no driver.
#include "cuda/virtual_memory.h"

#include <cuda.h>

#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "cuda/blocks.h"

#define FOOTHILL_DRIVER(function, ...) CallDriver<decltype(function)>(#function, __VA_ARGS__)
#define FOOTHILL_DRIVER_TRY(function, ...) \
  FOOTHILL_TRY(Check(#function, FOOTHILL_DRIVER(function, __VA_ARGS__)))

namespace foothill::cuda {
namespace {

constexpr unsigned kDriverInterface = 12000;

// The driver numbers its errors as the runtime does.
template <class Function, class... Arguments>
cudaError_t CallDriver(const char* name, Arguments... arguments) {
  void* function = nullptr;
  const cudaError_t result = cudaGetDriverEntryPointByVersion(name, &function, kDriverInterface,
                                                              cudaEnableDefault, nullptr);
  if (result != cudaSuccess) return result;
  if (function == nullptr) return cudaErrorNotSupported;
  return static_cast<cudaError_t>(reinterpret_cast<Function*>(function)(arguments...));
}

class GpuPages final : public Pages {
 public:
  GpuPages(Gpu& gpu, std::span<const int> visible, size_t bytes)
      : gpu_(gpu), visible_(visible), bytes_(bytes) {}
  GpuPages(const GpuPages&) = delete;
  GpuPages& operator=(const GpuPages&) = delete;
  ~GpuPages() override {
    if (handle_)
      FreeOn(gpu_, [handle = *handle_] { return FOOTHILL_DRIVER(cuMemRelease, handle); });
  }

  Status Allocate() {
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, gpu_.ordinal()};
    size_t granule = 0;
    FOOTHILL_DRIVER_TRY(cuMemGetAllocationGranularity, &granule, &properties,
                        CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    if (granule > kGranuleBytes) {
      return Error(ACL_ERROR_API_NOT_SUPPORT, "this GPU maps memory in units of ", granule,
                   " bytes; expected at most ", kGranuleBytes);
    }
    CUmemGenericAllocationHandle handle = 0;
    FOOTHILL_DRIVER_TRY(cuMemCreate, &handle, bytes_, &properties, 0);
    handle_ = handle;
    return {};
  }

  Status MapAt(std::byte* address, Memory* mapping) override {
    std::vector<CUmemAccessDesc> users;
    FOOTHILL_TRY(ListUsers(users));
    RunPostponedFrees();  // one may unmap these addresses
    FOOTHILL_CUDA_TRY(gpu_.Enter);
    const auto start = std::bit_cast<CUdeviceptr>(address);
    FOOTHILL_DRIVER_TRY(cuMemMap, start, bytes_, 0, handle_.value_or(0), 0);
    Memory mapped(address, [&gpu = gpu_, start, bytes = bytes_](std::byte* /*address*/) {
      FreeOn(gpu, [=] { return FOOTHILL_DRIVER(cuMemUnmap, start, bytes); });
    });
    FOOTHILL_DRIVER_TRY(cuMemSetAccess, start, bytes_, users.data(), users.size());
    *mapping = std::move(mapped);
    return {};
  }

 private:
  // Enabling peer access does not extend to mappings.
  Status ListUsers(std::vector<CUmemAccessDesc>& users) const {
    for (const int user : visible_) {
      int can = 1;
      if (user != gpu_.ordinal()) {
        FOOTHILL_CUDA_TRY(cudaDeviceCanAccessPeer, &can, user, gpu_.ordinal());
      }
      if (can == 0) continue;
      users.push_back({{CU_MEM_LOCATION_TYPE_DEVICE, user}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE});
    }
    return {};
  }

  Gpu& gpu_;
  const std::span<const int> visible_;
  const size_t bytes_;
  std::optional<CUmemGenericAllocationHandle> handle_;
};

}  // namespace

Status ReserveAddresses(Gpu& gpu, size_t bytes, Memory* addresses) {
  FOOTHILL_CUDA_TRY(gpu.Enter);
  CUdeviceptr start = 0;
  FOOTHILL_DRIVER_TRY(cuMemAddressReserve, &start, bytes, kGranuleBytes, 0, 0);
  *addresses = Memory(std::bit_cast<std::byte*>(start), [&gpu, start, bytes](std::byte* /*at*/) {
    FreeOn(gpu, [=] { return FOOTHILL_DRIVER(cuMemAddressFree, start, bytes); });
  });
  return {};
}

Status AllocatePages(Gpu& gpu, std::span<const int> visible, size_t bytes,
                     std::unique_ptr<Pages>* pages) {
  auto made = std::make_unique<GpuPages>(gpu, visible, bytes);
  FOOTHILL_TRY(made->Allocate());
  *pages = std::move(made);
  return {};
}

}  // namespace foothill::cuda
