// The devices and their memory. Each allocation is one of the C library's, so that AddressSanitizer
// knows its bounds, and freeing one waits for nothing, so that it sees a later use.

#include "machine.h"

#include <sanitizer/asan_interface.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "counts.h"
#include "launcher.h"

namespace foothill::emulator {
namespace {

constexpr size_t kDeviceBytes = size_t{16} << 30;
constexpr size_t kLittleBytes = size_t{2} << 20;
constexpr size_t kLargePage = size_t{2} << 20;
// But for a large GPU, host blocks get just this alignment, which is less than the back end needs.
constexpr size_t kLeastAlignment = 256;

// Device blocks never lie right before the program's heap objects. Pinned ones may.
constexpr size_t kGapBytes = 256;

struct Block {
  size_t bytes;
  bool host;
  int device = CurrentDevice();
};

std::atomic<pid_t> owner{0};
std::atomic<bool> unloading{false};
thread_local int current_device = 0;
size_t used_bytes[2] = {};  // of the devices, and of the host

std::map<void*, Block>& Blocks() {
  static auto& blocks = *new std::map<void*, Block>;
  return blocks;
}

std::map<void*, Block>& Registered() {
  static auto& ranges = *new std::map<void*, Block>;
  return ranges;
}

// Whoever changes the two maps holds this too.
std::mutex maps_mutex;

using Range = std::map<void*, Block>::value_type;

const char* EndOf(const Range& range) {
  return static_cast<const char*>(range.first) + range.second.bytes;
}

// The last of the ranges that overlap the bytes.
const Range* FindIn(const std::map<void*, Block>& ranges, const void* address, size_t bytes = 1) {
  const auto after = ranges.lower_bound(static_cast<char*>(const_cast<void*>(address)) + bytes);
  if (after == ranges.begin()) return nullptr;
  return address < EndOf(*std::prev(after)) ? &*std::prev(after) : nullptr;
}

const Range* FindKnown(const void* address) {
  const Range* block = FindIn(Blocks(), address);
  return block != nullptr ? block : FindIn(Registered(), address);
}

bool HasReadOnlyPages(const void* address, size_t bytes) {
  const auto first = reinterpret_cast<uintptr_t>(address);
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    char* rest = nullptr;
    const uintptr_t begin = std::strtoull(line.c_str(), &rest, 16);
    const uintptr_t end = std::strtoull(rest + 1, &rest, 16);
    if (begin < first + bytes && first < end && rest[2] != 'w') return true;
  }
  return false;
}

void OpenContext() { Count("contexts on " + std::to_string(current_device)) = 1; }

cudaError_t LoadKernel(const void* kernel) {
  static auto& loaded = *new std::set<std::pair<int, const void*>>;
  if (loaded.contains({current_device, kernel})) return cudaSuccess;
  if (Emulates("no-room-for-kernels")) return cudaErrorMemoryAllocation;
  loaded.emplace(current_device, kernel);
  return cudaSuccess;
}

bool IsDevice(int device) { return device >= 0 && device < kDevices; }

}  // namespace

bool Emulates(std::string_view condition) {
  const char* wanted = std::getenv("FOOTHILL_EMULATE");
  return wanted != nullptr && condition == wanted;
}

int MostBlocks() { return Emulates("large-gpu") ? INT_MAX : 5; }

int CurrentDevice() { return current_device; }

bool IsDeviceAccessible(const void* address, size_t bytes) {
  const std::lock_guard lock(maps_mutex);
  const char* const end = static_cast<const char*>(address) + bytes;
  while (address < end) {
    const Range* range = FindKnown(address);
    if (range == nullptr) return false;
    address = EndOf(*range);
  }
  return true;
}

bool StraddlesRegistration(const void* address, size_t bytes) {
  const std::lock_guard lock(maps_mutex);
  const Range* range = FindIn(Registered(), address, bytes);
  return range != nullptr &&
         (address < range->first || static_cast<const char*>(address) + bytes > EndOf(*range));
}

cudaError_t PrepareLaunch(const void* kernel) {
  const auto lock = Lock();
  const cudaError_t loaded = LoadKernel(kernel);
  return loaded != cudaSuccess ? loaded : NoteCall("cudaLaunchKernelEx");
}

cudaError_t AllocateBlock(void** address, size_t bytes, bool host) {
  const size_t lead = host && !Emulates("large-gpu") ? kLeastAlignment : 0;
  const size_t alignment = bytes >= kLargePage ? kLargePage : 2 * kLeastAlignment;
  const size_t gap = host ? 0 : kGapBytes;
  void* start = nullptr;
  const size_t capacity = host && Emulates("little-pinned-memory") ? kLittleBytes : kDeviceBytes;
  if (bytes > capacity - used_bytes[host] ||
      posix_memalign(&start, alignment, lead + bytes + gap) != 0) {
    return cudaErrorMemoryAllocation;
  }
  *address = static_cast<char*>(start) + lead;
  std::memset(*address, 0x7F, std::min(bytes, kLargePage));  // new memory is not clear
  if (!host) ASAN_POISON_MEMORY_REGION(*address, bytes);
  ASAN_POISON_MEMORY_REGION(static_cast<char*>(*address) + bytes, gap);
  const std::lock_guard lock(maps_mutex);
  Blocks()[*address] = {bytes, host};
  used_bytes[host] += bytes;
  Count("pinned bytes") = static_cast<int64_t>(used_bytes[1]);
  return cudaSuccess;
}

cudaError_t FreeBlock(void* address, bool host) {
  const auto block = Blocks().find(address);
  if (block == Blocks().end() || block->second.host != host) Abort("a bad free");
  used_bytes[host] -= block->second.bytes;
  Count("pinned bytes") = static_cast<int64_t>(used_bytes[1]);
  const std::lock_guard lock(maps_mutex);
  Blocks().erase(block);
  std::free(static_cast<char*>(address) -
            reinterpret_cast<uintptr_t>(address) % (2 * kLeastAlignment));
  return cudaSuccess;
}

bool TakeDeviceBytes(size_t bytes) {
  if (bytes > kDeviceBytes - used_bytes[0]) return false;
  used_bytes[0] += bytes;
  return true;
}

void ReturnDeviceBytes(size_t bytes) { used_bytes[0] -= bytes; }

void AddMapping(void* address, size_t bytes) {
  const std::lock_guard lock(maps_mutex);
  if (!Blocks().emplace(address, Block{bytes, false}).second) Abort("a mapping over another");
  ASAN_POISON_MEMORY_REGION(address, bytes);
}

void RemoveMapping(void* address, size_t bytes) {
  const std::lock_guard lock(maps_mutex);
  const auto block = Blocks().extract(address);
  if (block.empty() || block.mapped().bytes != bytes) Abort("a bad unmapping");
  ASAN_UNPOISON_MEMORY_REGION(address, bytes);
}

void ExposeDeviceMemory(bool exposed) {
  for (const auto& [address, block] : Blocks()) {
    if (exposed) ASAN_UNPOISON_MEMORY_REGION(address, block.bytes);
    if (!exposed && !block.host) ASAN_POISON_MEMORY_REGION(address, block.bytes);
  }
}

}  // namespace foothill::emulator

using namespace foothill::emulator;

const char* cudaGetErrorString(cudaError_t error) {
  if (error == cudaErrorMemoryAllocation) return "out of memory";
  if (error == cudaErrorNoDevice) return "no device";
  return error == cudaErrorIllegalAddress ? "illegal address" : "misuse";
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = Emulates("no-driver") ? 0 : 13000;
  return cudaSuccess;
}

// CUDA belongs to the process that first calls it, and ends before that one's older statics do.
cudaError_t cudaGetDeviceCount(int* count) {
  [[maybe_unused]] static const int registered = std::atexit([] { unloading = true; });
  if (owner == 0) owner = getpid();
  *count = kDevices;
  return Emulates("no-gpu") ? cudaErrorNoDevice : cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  const auto lock = Lock();
  if (unloading) return cudaErrorCudartUnloading;
  if (owner != getpid()) return cudaErrorInitializationError;
  if (!IsDevice(device)) return cudaErrorInvalidDevice;
  current_device = device;
  OpenContext();
  return cudaSuccess;
}

// With two multiprocessors, small tensors take the paths of large ones. An H100 has 132.
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  *value = 0;
  if (attribute == cudaDevAttrMultiProcessorCount) *value = Emulates("large-gpu") ? 132 : 2;
  if (attribute == cudaDevAttrMaxGridDimX) *value = MostBlocks();
  if (attribute == cudaDevAttrCanUseHostPointerForRegisteredMem) *value = !Emulates("plain-memory");
  if (attribute == cudaDevAttrComputeCapabilityMajor) *value = Emulates("large-gpu") ? 9 : 8;
  if (attribute == cudaDevAttrMemoryPoolsSupported) *value = !Emulates("no-pools");
  if (attribute == cudaDevAttrHostRegisterReadOnlySupported) {
    *value = !Emulates("no-read-only-registration");
  }
  return IsDevice(device) ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  *can = device != peer ? 1 : 0;
  return IsDevice(device) && IsDevice(peer) ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  static bool enabled[kDevices][kDevices];
  const auto lock = Lock();
  if (!IsDevice(peer) || peer == current_device) return cudaErrorInvalidDevice;
  return std::exchange(enabled[current_device][peer], true) ? cudaErrorPeerAccessAlreadyEnabled
                                                            : cudaSuccess;
}

cudaError_t cudaMalloc(void** address, size_t bytes) {
  FOOTHILL_EMULATED_CALL();
  return AllocateBlock(address, bytes, false);
}

cudaError_t cudaFree(void* address) {
  FOOTHILL_EMULATED_CALL();
  ++Count("waits");
  return FreeBlock(address, false);
}

cudaError_t cudaHostAlloc(void** address, size_t bytes, unsigned /*flags*/) {
  FOOTHILL_EMULATED_CALL();
  OpenContext();
  return AllocateBlock(address, bytes, true);
}

cudaError_t cudaFreeHost(void* address) {
  FOOTHILL_EMULATED_CALL();
  ++Count("waits");
  return FreeBlock(address, true);
}

cudaError_t cudaHostRegister(void* address, size_t bytes, unsigned flags) {
  FOOTHILL_EMULATED_CALL();
  OpenContext();
  const bool read_only = (flags & cudaHostRegisterReadOnly) != 0;
  if (read_only && Emulates("no-read-only-registration")) return cudaErrorNotSupported;
  if (FindIn(Registered(), address, bytes) != nullptr) return cudaErrorHostMemoryAlreadyRegistered;
  if (FindIn(Blocks(), address, bytes) != nullptr ||
      (!read_only && HasReadOnlyPages(address, bytes))) {
    return cudaErrorInvalidValue;
  }
  const std::lock_guard changing(maps_mutex);
  Registered().emplace(address, Block{bytes, true});
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* address) {
  FOOTHILL_EMULATED_CALL();
  ++Count("waits");
  const std::lock_guard changing(maps_mutex);
  return Registered().erase(address) == 1 ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  FOOTHILL_EMULATED_CALL();
  OpenContext();
  *attributes = {};
  if (const Range* range = FindKnown(address)) {
    const Block& block = range->second;
    const bool is_near = block.host || block.device == current_device;
    *attributes = {block.host ? cudaMemoryTypeHost : cudaMemoryTypeDevice, block.device,
                   is_near ? const_cast<void*>(address) : nullptr};
  }
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, const void* kernel) {
  FOOTHILL_EMULATED_CALL();
  return LoadKernel(kernel);
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  const auto lock = Lock();
  *total = kDeviceBytes;
  *free = kDeviceBytes - used_bytes[0];
  return cudaSuccess;
}
