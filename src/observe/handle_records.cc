#include "observe/handle_records.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace foothill::observe {

void HandleRecords::Created(HandleKind kind, const void* handle, const Site* site) {
  std::vector<Life>& live = live_[IndexOf(kind)];
  const size_t slot = SlotOf(handle);
  if (slot >= live.size()) live.resize(slot + 1);
  live[slot] = {handle, kind, ++created_count_, site};
}

// The handle may be older than the checker.
void HandleRecords::Destroyed(HandleKind kind, const void* handle, const Site* site) {
  std::vector<Life>& live = live_[IndexOf(kind)];
  const size_t slot = SlotOf(handle);
  const Site* created = slot < live.size() ? std::exchange(live[slot], {}).created : nullptr;
  if (destroyed_.size() < kMostDestroyed) destroyed_.emplace_back();
  destroyed_[destroyed_count_++ % kMostDestroyed] = {handle, kind, 0, created, site};
}

HandleRecords::Life HandleRecords::Find(HandleKind kind, const void* handle) const {
  for (const std::vector<Life>* list : {&live_[IndexOf(kind)], &destroyed_}) {
    const auto found = std::ranges::find(*list, handle, &Life::handle);
    if (found != list->end()) return *found;
  }
  return {};
}

std::vector<HandleRecords::Life> HandleRecords::Live() const {
  std::vector<Life> all;
  for (const std::vector<Life>& live : live_) {
    std::ranges::copy_if(live, std::back_inserter(all),
                         [](const Life& life) { return life.handle != nullptr; });
  }
  return all;
}

}  // namespace foothill::observe
