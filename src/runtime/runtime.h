#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "acl/acl_base.h"
#include "base/status.h"
#include "plan/backend.h"
#include "runtime/allocations.h"
#include "runtime/callbacks.h"
#include "runtime/device.h"
#include "runtime/settings.h"
#include "runtime/stream.h"

namespace foothill {

// The process's back end and devices. It is made by the first call that needs it and never
// destroyed.
class Runtime {
 public:
  // What the runtime is handed as it starts, since it knows no particular back end or observer.
  struct Startup {
    Status (*open_backend)(const Settings& settings, std::unique_ptr<Backend>* backend);
    Status (*start_observers)(Runtime& runtime);
  };

  // Fails for as long as the environment is bad.
  static Status Get(const Startup& startup, Runtime** runtime);

  // Whether the process was forked from one that had used a device. The threads are gone then, and
  // any lock may be held for ever.
  static bool Forked() { return forked_.load(std::memory_order_relaxed); }

  Backend& backend() const { return *backend_; }
  const Settings& settings() const { return settings_; }
  AddressSpace& addresses() { return addresses_; }
  Callbacks& callbacks() { return callbacks_; }
  int device_count() const { return static_cast<int>(ordinals_.size()); }

  // aclInit, aclrtResetDevice and aclFinalize. The last two also return a failure of queued work
  // that no wait has reported, after they have had their effect.
  Status Initialize(const char* config_path);
  Status ResetDevice(Device& device);
  Status Finalize();

  // The back end's number for the device `id`, which was given as the argument `name`.
  Status GetOrdinal(const char* name, int32_t id, int* ordinal) const;
  // Starts the device if it is not in use yet.
  Status GetDevice(int32_t id, Device** device);
  // Null unless the device, whose id is valid, is in use.
  Device* FindDevice(int32_t id) const { return devices_[id]; }

  // The calling thread's binding. Without one, it gets the default device of aclInit's file.
  static void SetCurrentContext(aclrtContext context);
  Status GetCurrentContext(aclrtContext* context, Device** device);
  Status GetCurrentDevice(Device** device);
  // Null if the thread has no binding yet.
  static const Device* BoundDevice();

  // The null handle is the default stream of the current device.
  Status GetStream(aclrtStream handle, std::shared_ptr<Stream>* stream);

  static Status DestroyContext(aclrtContext handle);

  // Waits for the work that is not stalled, on every device.
  void Drain();

  // Discards what these streams hold, with its callbacks, and waits for the rest of their work.
  void DropStalled(std::span<const std::shared_ptr<Stream>> streams);

  // An unreported failure, on any device, that has left these addresses without their result.
  Status PeekUnreported(const AddressRange& range) const;

 private:
  enum class Phase { kFresh, kInitialized, kFinalized };
  static constexpr int kNoDevice = -1;

  Runtime(const Settings& settings, std::unique_ptr<Backend> backend);
  static Status Open(const Startup& startup, Runtime** runtime);
  void ReleaseDeviceMemory();

  static inline std::atomic<bool> forked_{false};

  const Settings settings_;
  const std::unique_ptr<Backend> backend_;
  const std::vector<int> ordinals_;            // by device id
  std::vector<std::atomic<Device*>> devices_;  // by device id
  std::atomic<int> default_device_{kNoDevice};
  AddressSpace addresses_;
  Callbacks callbacks_;

  std::mutex mutex_;  // guards the start of devices, and the members below
  Phase phase_ = Phase::kFresh;
  bool watching_forks_ = false;
};

}  // namespace foothill
