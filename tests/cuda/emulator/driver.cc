// The driver's virtual memory. A handle is a file in memory. Touching a mapping before access is
// granted, or after its end, is a segmentation fault, and unmapping waits for nothing.

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <string>
#include <string_view>

#include "counts.h"
#include "cuda.h"
#include "launcher.h"
#include "machine.h"

using namespace foothill::emulator;

namespace {

constexpr size_t kGranule = size_t{2} << 20;

void* AddressOf(CUdeviceptr start) { return std::bit_cast<void*>(start); }

void* MapNothing(void* address, size_t bytes, int flags) {
  return mmap(address, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
}

size_t BytesOf(CUmemGenericAllocationHandle handle) {
  struct stat facts = {};
  if (fstat(static_cast<int>(handle), &facts) != 0) Abort("a bad handle of physical memory");
  return facts.st_size;
}

CUresult Valid(bool valid) { return valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }

}  // namespace

CUresult cuMemGetAllocationGranularity(size_t* bytes, const CUmemAllocationProp* /*properties*/,
                                       CUmemAllocationGranularity_flags /*option*/) {
  *bytes = kGranule;
  return CUDA_SUCCESS;
}

CUresult cuMemAddressReserve(CUdeviceptr* start, size_t bytes, size_t alignment,
                             CUdeviceptr /*hint*/, unsigned long long flags) {
  const auto lock = Lock();
  if (bytes % kGranule != 0 || alignment != kGranule || flags != 0) return Valid(false);
  void* range = MapNothing(nullptr, bytes + kGranule, 0);
  if (range == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
  const size_t head = kGranule - std::bit_cast<CUdeviceptr>(range) % kGranule;
  *start = std::bit_cast<CUdeviceptr>(range) + head;
  munmap(range, head);
  if (head < kGranule) munmap(AddressOf(*start + bytes), kGranule - head);
  return CUDA_SUCCESS;
}

CUresult cuMemAddressFree(CUdeviceptr start, size_t bytes) {
  const auto lock = Lock();
  return Valid(munmap(AddressOf(start), bytes) == 0);
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t bytes,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  const auto lock = Lock();
  if (bytes % kGranule != 0 || properties->type != CU_MEM_ALLOCATION_TYPE_PINNED ||
      properties->location.id >= kDevices || flags != 0) {
    return Valid(false);
  }
  if (!TakeDeviceBytes(bytes)) return CUDA_ERROR_OUT_OF_MEMORY;
  const int file = memfd_create("emulator", MFD_CLOEXEC);
  *handle = file;
  return Valid(ftruncate(file, static_cast<off_t>(bytes)) == 0);
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  const auto lock = Lock();
  ReturnDeviceBytes(BytesOf(handle));
  return Valid(close(static_cast<int>(handle)) == 0);
}

CUresult cuMemMap(CUdeviceptr start, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  const auto lock = Lock();
  if (start % kGranule != 0 || bytes != BytesOf(handle) || offset != 0 || flags != 0) {
    return Valid(false);
  }
  AddMapping(AddressOf(start), bytes);
  return Valid(mmap(AddressOf(start), bytes, PROT_NONE, MAP_SHARED | MAP_FIXED,
                    static_cast<int>(handle), 0) != MAP_FAILED);
}

CUresult cuMemUnmap(CUdeviceptr start, size_t bytes) {
  const auto lock = Lock();
  RemoveMapping(AddressOf(start), bytes);
  return Valid(MapNothing(AddressOf(start), bytes, MAP_FIXED) != MAP_FAILED);
}

CUresult cuMemSetAccess(CUdeviceptr start, size_t bytes, const CUmemAccessDesc* users,
                        size_t count) {
  const auto lock = Lock();
  for (size_t i = 0; i < count; ++i) ++Count("mappings on " + std::to_string(users[i].location.id));
  return Valid(count > 0 && mprotect(AddressOf(start), bytes, PROT_READ | PROT_WRITE) == 0);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function,
                                             unsigned /*version*/, unsigned long long /*flags*/,
                                             void* /*status*/) {
#define OFFER(symbol) \
  if (std::string_view(name) == #symbol) *function = reinterpret_cast<void*>(symbol)
  *function = nullptr;
  if (Emulates("plain-memory")) return cudaSuccess;
  OFFER(cuMemGetAllocationGranularity);
  OFFER(cuMemAddressReserve);
  OFFER(cuMemAddressFree);
  OFFER(cuMemCreate);
  OFFER(cuMemRelease);
  OFFER(cuMemMap);
  OFFER(cuMemUnmap);
  OFFER(cuMemSetAccess);
#undef OFFER
  return cudaSuccess;
}
