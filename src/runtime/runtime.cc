#include "runtime/runtime.h"

#include <pthread.h>

#include <new>
#include <optional>
#include <utility>

#include "runtime/config_file.h"
#include "runtime/device_failures.h"
#include "runtime/event.h"
#include "runtime/graph.h"
#include "runtime/log.h"
#include "runtime/memory.h"
#include "runtime/virtual_memory.h"

namespace foothill {
namespace {

std::atomic<Runtime*> instance{nullptr};
thread_local aclrtContext current_context = nullptr;

Status ReportUnreported(std::span<const std::shared_ptr<Stream>> streams) {
  Status first;
  for (const std::shared_ptr<Stream>& stream : streams) {
    Status status = stream->ReportUnreported();
    if (first.ok()) first = std::move(status);
  }
  return first;
}

}  // namespace

Runtime::Runtime(const Settings& settings, std::unique_ptr<Backend> backend)
    : settings_(settings),
      backend_(std::move(backend)),
      ordinals_(VisibleDevices(backend_->DeviceCount())),
      devices_(ordinals_.size()) {
  backend_->SetVisibleDevices(ordinals_);
}

Status Runtime::Get(const Startup& startup, Runtime** runtime) {
  *runtime = instance;
  return *runtime != nullptr ? Status() : Open(startup, runtime);
}

Status Runtime::Open(const Startup& startup, Runtime** runtime) {
  static std::mutex opening;
  const std::lock_guard lock(opening);
  *runtime = instance;
  if (*runtime != nullptr) return {};
  Settings settings;
  FOOTHILL_TRY(ReadSettings(&settings));
  std::unique_ptr<Backend> backend;
  FOOTHILL_TRY(startup.open_backend(settings, &backend));
  std::unique_ptr<Runtime> opened(new Runtime(settings, std::move(backend)));
  FOOTHILL_TRY(startup.start_observers(*opened));
  Log(ACL_INFO, "back end %s, instruction set %s, %d device(s)", opened->backend().Name(),
      opened->backend().InstructionSet(), opened->device_count());
  instance = *runtime = opened.release();
  return {};
}

Status Runtime::Initialize(const char* config_path) {
  const std::lock_guard lock(mutex_);
  if (phase_ == Phase::kInitialized) {
    return {ACL_ERROR_REPEAT_INITIALIZE,
            "the runtime is already initialized, and stays so; expected aclFinalize first"};
  }
  std::optional<int> device;
  if (config_path != nullptr && *config_path != '\0') {
    FOOTHILL_TRY(ReadConfigFile(config_path, &device));
  }
  int ordinal = 0;
  if (device) FOOTHILL_TRY(GetOrdinal("default_device", *device, &ordinal));
  default_device_ = device.value_or(kNoDevice);
  phase_ = Phase::kInitialized;
  return {};
}

Status Runtime::ResetDevice(Device& device) {
  const std::vector<std::shared_ptr<Stream>> streams = device.Streams();
  device.Drain();
  if (device.EndUse()) {
    callbacks_.AwaitBlocking([&] { device.Drain(); });
    DropStalled(streams);
    Observe(&Observer::WasReset, device.id());
  }
  Observe(&Observer::Drained, device.id());
  return ReportUnreported(streams);
}

Status Runtime::Finalize() {
  callbacks_.AwaitBlocking([this] { Drain(); });
  Drain();
  const std::lock_guard lock(mutex_);
  if (phase_ == Phase::kFinalized) {
    return {ACL_ERROR_REPEAT_FINALIZE, "the runtime is already finalized; expected aclInit first"};
  }
  std::vector<std::shared_ptr<Stream>> streams = Handles<Stream>::All();
  for (Device* device : devices_) {
    if (device != nullptr) streams.push_back(device->default_stream());
  }
  DropStalled(streams);
  for (int id = 0; id < device_count(); ++id) Observe(&Observer::Drained, id);
  Observe(&Observer::Finalized);
  ReleaseDeviceMemory();

  Status failure = ReportUnreported(streams);
  FailureLog::ForgetReported();
  ForgetDeviceFailures();
  for (Device* device : devices_) {
    if (device != nullptr) device->EndAllUses();
  }
  default_device_ = kNoDevice;
  phase_ = Phase::kFinalized;
  return failure;
}

void Runtime::ReleaseDeviceMemory() {
  for (const std::shared_ptr<Graph>& graph : Handles<Graph>::All()) graph->ReleaseDeviceMemory();
  ReleaseDeviceBlocks(*this);
  for (const auto& physical : Handles<PhysicalMemory>::All()) physical->Release();
  Observe(&Observer::GiveBack);
  backend_->FreeSpareMemory();
}

Status Runtime::GetOrdinal(const char* name, int32_t id, int* ordinal) const {
  if (ordinals_.empty()) {
    return Error(ACL_ERROR_RT_INVALID_DEVICEID, name, " is ", id,
                 ", but no device is visible; expected one in ASCEND_RT_VISIBLE_DEVICES");
  }
  if (id < 0 || id >= device_count()) {
    return Error(ACL_ERROR_RT_INVALID_DEVICEID, name, " is ", id, "; expected 0..",
                 device_count() - 1);
  }
  *ordinal = ordinals_[id];
  return {};
}

Status Runtime::GetDevice(int32_t id, Device** device) {
  int ordinal = 0;
  FOOTHILL_TRY(GetOrdinal("deviceId", id, &ordinal));
  if (FindDevice(id) == nullptr) {
    const std::lock_guard lock(mutex_);
    if (!watching_forks_) {
      if (pthread_atfork(nullptr, nullptr, [] { forked_ = true; }) != 0) throw std::bad_alloc();
      watching_forks_ = true;
    }
    if (FindDevice(id) == nullptr) {
      auto started = std::make_unique<Device>(*backend_, id, ordinal, settings_.memory_cap);
      FOOTHILL_TRY(started->Start());
      devices_[id] = started.release();
    }
  }
  *device = FindDevice(id);
  return {};
}

void Runtime::SetCurrentContext(aclrtContext context) { current_context = context; }

Status Runtime::GetCurrentContext(aclrtContext* context, Device** device) {
  if (current_context == nullptr) {
    const int fallback = default_device_;
    if (fallback == kNoDevice) {
      return {ACL_ERROR_RT_CONTEXT_NULL,
              "this thread has no device; expected aclrtSetDevice or aclrtSetCurrentContext first"};
    }
    FOOTHILL_TRY(GetDevice(fallback, device));
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it loses track of the Status.
    current_context = (*device)->default_context();
  }
  const std::shared_ptr<Context> found = Handles<Context>::Get(current_context);
  if (!found) {
    return {ACL_ERROR_RT_CONTEXT_NULL,
            "this thread's context was destroyed; expected aclrtSetDevice or "
            "aclrtSetCurrentContext first"};
  }
  *context = current_context;
  *device = found->device;
  return {};
}

Status Runtime::GetCurrentDevice(Device** device) {
  aclrtContext context = nullptr;
  return GetCurrentContext(&context, device);
}

const Device* Runtime::BoundDevice() {
  const std::shared_ptr<Context> context = Handles<Context>::Get(current_context);
  return context ? context->device : nullptr;
}

Status Runtime::GetStream(aclrtStream handle, std::shared_ptr<Stream>* stream) {
  if (handle != nullptr) return Handles<Stream>::Find("stream", handle, stream);
  Device* device = nullptr;
  FOOTHILL_TRY(GetCurrentDevice(&device));
  // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it loses track of the Status.
  *stream = device->default_stream();
  return {};
}

Status Runtime::DestroyContext(aclrtContext handle) {
  std::shared_ptr<Context> context;
  FOOTHILL_TRY(Handles<Context>::Find("context", handle, &context));
  if (handle == context->device->default_context()) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, "context is the default one of device ",
                 context->device->id(), "; expected one from aclrtCreateContext");
  }
  context->device->Drain();
  Observe(&Observer::Drained, context->device->id());
  if (current_context == handle) current_context = nullptr;
  FOOTHILL_TRY(Handles<Context>::Remove("context", handle));
  context->device->EndUse();
  return {};
}

void Runtime::DropStalled(std::span<const std::shared_ptr<Stream>> streams) {
  Stream::DropStalled(streams);
  for (const std::shared_ptr<Stream>& stream : streams) {
    stream->Drain();
    callbacks_.CancelHeld(*stream);
  }
  Event::ForgetDroppedWaits(Handles<Event>::All());
}

Status Runtime::PeekUnreported(const AddressRange& range) const {
  for (const Device* device : devices_) {
    if (device != nullptr) FOOTHILL_TRY(device->PeekUnreported(range));
  }
  return {};
}

void Runtime::Drain() {
  for (Device* device : devices_) {
    if (device != nullptr) device->Drain();
  }
}

}  // namespace foothill
