#include "observe/checker.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "observe/messages.h"
#include "observe/python_stack.h"
#include "observe/torch_npu.h"

namespace foothill::observe {
namespace {

// Streams, events, contexts, graphs and communicators are not counted as leaks.
bool CanLeak(HandleKind kind) {
  return kind >= HandleKind::kDataBuffer && kind <= HandleKind::kPhysicalMemory;
}

bool IsRuntimeCall(Call call) { return std::string_view(call.stem).starts_with("aclrt"); }

// Whether the call is phase two of an operator, a copy, a fill, a replay or a collective.
bool SubmitsWork(Call call) {
  const std::string_view name = call.stem;
  return (name.starts_with("aclnn") && *call.suffix == '\0') || name.starts_with("aclrtMemcpy") ||
         name.starts_with("aclrtMemset") || name == "aclmdlRIExecuteAsync" ||
         (name.starts_with("Hccl") && !name.starts_with("HcclGet") &&
          !name.starts_with("HcclComm"));
}

}  // namespace

Checker::Checker(Backend& backend, const Settings& settings, strict::FaultHandler fault_handler)
    : Observer("checker"),
      backend_(backend),
      asked_for_leaks_(settings.asks_for_leaks),
      fault_handler_(settings.check.Has(Mistake::kHostAccess) ||
                             settings.check.Has(Mistake::kPendingCopy)
                         ? fault_handler
                         : nullptr),
      reports_(settings.check),
      order_(ConflictReporter(), false) {}

uint64_t Checker::TakeReports(Mistake mistake) {
  const std::lock_guard lock(mutex_);
  return reports_.Take(mistake);
}

// A check that was cut short has not been passed.
bool Checker::Summarize() { return reports_.Summarize() || stopped(); }

// torch-npu makes other calls under its allocator's lock, for which a thread with the GIL may wait.
void Checker::Entered(CallScope& call) {
  if (!torch_npu_is_loaded || SubmitsWork(call.call())) call.python_stack() = PythonStack();
  // That is a system call, which the many calls for descriptors and plans can do without.
  if (fault_handler_ != nullptr && (SubmitsWork(call.call()) || IsRuntimeCall(call.call()))) {
    strict::CatchFaults(fault_handler_);
  }
}

void Checker::Finalized() {
  // torch-npu frees neither live tensors nor the descriptors of a refused operator.
  if (torch_npu_is_loaded && !asked_for_leaks_) return;
  const std::lock_guard lock(mutex_);
  if (!reports_.Wants(Mistake::kLeak)) return;
  std::vector<Leak> singles;
  for (const std::shared_ptr<Block>& block : allocations_.Live()) {
    singles.push_back({block->number, block->made, {}, block.get(), 1, block->requested});
  }
  for (const HandleRecords::Life& life : handles_.Live()) {
    if (CanLeak(life.kind)) singles.push_back({life.serial, life.created, life.kind, nullptr, 1});
  }
  std::sort(singles.begin(), singles.end(), [](const Leak& a, const Leak& b) {
    return std::pair(a.block == nullptr, a.serial) < std::pair(b.block == nullptr, b.serial);
  });
  std::vector<Leak> leaks;
  std::map<std::string, size_t> by_place;
  for (const Leak& single : singles) {
    const auto [entry, is_new] =
        by_place.try_emplace(single.site->Name() + single.site->Stack(), leaks.size());
    if (is_new) {
      leaks.push_back(single);
    } else {
      ++leaks[entry->second].count;
      leaks[entry->second].bytes += single.bytes;
    }
  }
  for (const Leak& leak : leaks) {
    reports_.Add(Mistake::kLeak, *leak.site, [&] { return WordLeak(leak); });
  }
}

void Checker::Created(HandleKind kind, const void* handle) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  handles_.Created(kind, handle, site);
}

void Checker::Destroyed(HandleKind kind, const void* handle) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  handles_.Destroyed(kind, handle, site);
  if (kind == HandleKind::kPhysicalMemory) allocations_.ForgetPhysical(handle);
}

void Checker::UsedStale(HandleKind kind, const char* name, const void* handle) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  reports_.Add(Mistake::kHandle, *site, [&] {
    const HandleRecords::Life life = handles_.Find(kind, handle);
    return WordStale(kind, name, *site, life.created, life.destroyed);
  });
}

void Checker::Allocated(const Allocation& block) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  allocations_.Add(block, site);
}

void Checker::Freed(const Allocation& block) {
  const Site* site = CurrentSite();
  std::vector<Memory> released;
  const std::lock_guard lock(mutex_);
  listed_ = nullptr;
  const std::shared_ptr<Block> freed = allocations_.Remove(block, site, released);
  if (!freed) return;
  // Work may be using the same bytes under another registration, or only as host memory.
  const std::optional<Use> use = order_.Evict(freed->Range(), [&](const Use& each) {
    return freed->IsLoan() && allocations_.Place(each.access).fault == Placement::Fault::kNone;
  });
  if (!use) return;
  reports_.Add(Mistake::kUseAfterFree, *site, [&] { return WordFreedInUse(*freed, *use); });
}

void Checker::FreedUnknown(const void* address) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  if (const auto block = allocations_.FindFreed(reinterpret_cast<uintptr_t>(address))) {
    reports_.Add(Mistake::kUseAfterFree, *site, [&] { return WordFreedTwice(*block, *site); });
  }
}

void Checker::GiveBack() {
  std::vector<Memory> released;
  const std::lock_guard lock(mutex_);
  allocations_.Release(released);
}

void Checker::EnabledPeer(int device, int peer) {
  const std::lock_guard lock(mutex_);
  peers_.emplace(device, peer);
}

void Checker::Passed(const Gate& gate) {
  const std::lock_guard lock(mutex_);
  order_.Passed(gate);
}

void Checker::Synchronized(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  order_.Synchronized(stream);
}

void Checker::Drained(int device) {
  const std::lock_guard lock(mutex_);
  order_.Drained(device);
  // A reset or the end of a context ends a real device's capture.
  for (auto& [graph, capture] : captures_) capture.global = false;
}

void Checker::Ended(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  order_.Ended(stream);
}

void Checker::CallbackStarts(const Gate& place, const Gate* returned) {
  const std::lock_guard lock(mutex_);
  order_.CallbackStarts(place, returned);
  if (reports_.Wants(Mistake::kPendingCopy)) PrepareCallback();
}

void Checker::CallbackEnds() {
  if (reports_.Wants(Mistake::kPendingCopy)) ConcludeCallback();
  const std::lock_guard lock(mutex_);
  order_.CallbackEnds();
}

}  // namespace foothill::observe
