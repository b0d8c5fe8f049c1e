#include "runtime/device_failures.h"

#include <atomic>
#include <map>
#include <mutex>
#include <utility>

#include "runtime/no_destructor.h"

namespace foothill {
namespace {

struct DeviceFailures {
  struct Entry {
    int device;
    Status failure;
    bool reported = false;
    bool ended = false;
  };

  std::mutex mutex;
  std::map<uint64_t, Entry> entries;
  uint64_t count = 0;
};

std::atomic<bool> any_device_failed{false};

// Calls change(all) under the lock, and then drops those that are over.
template <class Change>
void ChangeDeviceFailures(const Change& change) {
  auto& all = NoDestructor<DeviceFailures>();
  const std::lock_guard lock(all.mutex);
  change(all);
  std::erase_if(all.entries,
                [](const auto& its) { return its.second.reported && its.second.ended; });
  any_device_failed = !all.entries.empty();
}

}  // namespace

uint64_t AddDeviceFailure(int device, Status failure) {
  uint64_t number = 0;
  ChangeDeviceFailures([&](DeviceFailures& all) {
    number = ++all.count;
    all.entries.emplace(number, DeviceFailures::Entry{device, std::move(failure)});
  });
  return number;
}

void EndDeviceFailure(uint64_t number) {
  ChangeDeviceFailures([&](DeviceFailures& all) {
    if (const auto found = all.entries.find(number); found != all.entries.end()) {
      found->second.ended = true;
    }
  });
}

void ForgetDeviceFailures() {
  if (any_device_failed) ChangeDeviceFailures([](DeviceFailures& all) { all.entries.clear(); });
}

Status ReportDeviceFailure(int device, Status result) {
  if (!any_device_failed) return result;
  ChangeDeviceFailures([&](DeviceFailures& all) {
    for (auto& [number, entry] : all.entries) {
      if (entry.device != device) continue;
      if (result.ok()) result = entry.failure;
      entry.reported = true;
    }
  });
  return result;
}

}  // namespace foothill
