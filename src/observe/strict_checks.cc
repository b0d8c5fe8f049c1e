// The part of the checker that only strict mode has.
#include <signal.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <functional>
#include <iterator>
#include <thread>
#include <utility>

#include "base/page.h"
#include "observe/checker.h"
#include "observe/python_stack.h"
#include "observe/stack_walk.h"
#include "observe/strict_messages.h"
#include "observe/torch_npu.h"
#include "runtime/stream.h"
#include "strict/aliases.h"
#include "strict/faults.h"
#include "strict/page_guards.h"

namespace foothill::observe {
namespace {

using strict::PageGuards;

// What a device returns for a blocking copy in a capture. Our headers have no name for it.
constexpr aclError kNotAllowedInCapture = 107030;

constexpr std::chrono::milliseconds kHeadStart{50};

// What this thread's callback has replaced, to be put back at its end.
thread_local bool blocked_faults = false;
thread_local int errno_before_callback = 0;

// Returns whether they were blocked.
bool BlockFaults(bool blocks) {
  sigset_t faults;
  sigset_t before;
  sigemptyset(&faults);
  sigaddset(&faults, SIGSEGV);
  pthread_sigmask(blocks ? SIG_BLOCK : SIG_UNBLOCK, &faults, &before);
  return sigismember(&before, SIGSEGV) == 1;
}

}  // namespace

struct CopyGuard {
  bool Covers(uintptr_t address) const {
    const auto after = std::ranges::upper_bound(pages, address, {}, &AddressRange::begin);
    return after != pages.begin() && address < std::prev(after)->end;
  }

  std::vector<AddressRange> pages;  // in ascending order
  PageGuards::Hold hold;
  std::thread::id submitter;
};

void Checker::LacksWorkspace(uint64_t asked, const void* workspace, uint64_t given) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  reports_.Add(Mistake::kWorkspace, *site,
               [&] { return WordLackingWorkspace(*site, asked, workspace == nullptr, given); });
}

// The program cannot choose where one of our blocks starts, so that counts as the start of a page.
void Checker::CheckRegistration(const void* address, Status* refusal) {
  if (!reports_.Wants(Mistake::kRefusedCall)) return;
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  auto offset = reinterpret_cast<uintptr_t>(address);
  const std::shared_ptr<Block> block = allocations_.FindNear(offset);
  if (block && offset - block->begin < block->bytes) offset -= block->begin;
  if (offset % PageSize() == 0) return;
  reports_.Add(Mistake::kRefusedCall, *site, [&] { return WordUnalignedRegistration(*site); });
  *refusal = Error(ACL_ERROR_RT_PARAM_INVALID, "ptr is ", address, "; expected a multiple of ",
                   PageSize(), " in strict mode");
}

void Checker::DestroysOtherDevicesStream(const void* handle, const Stream& stream,
                                         int current_device, Status* refusal) {
  if (!reports_.Wants(Mistake::kRefusedCall)) return;
  const Actor actor = Actor::Of({&stream});
  const std::lock_guard lock(mutex_);
  reports_.Add(Mistake::kRefusedCall, *actor.site, [&] {
    return WordOtherDevicesStream(*actor.site, actor, current_device,
                                  handles_.Find(HandleKind::kStream, handle).created);
  });
  *refusal = Error(ACL_ERROR_RT_STREAM_CONTEXT, "stream is on device ", stream.device(),
                   "; expected one on the current device, ", current_device, ", in strict mode");
}

void Checker::WasReset(int device) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  resets_[device] = {site, allocations_.count()};
}

void Checker::WasSet(int device) {
  const std::lock_guard lock(mutex_);
  const auto reset = resets_.find(device);
  if (reset != resets_.end()) reset->second.was_set_since = true;
}

void Checker::FreesDeviceMemory(const void* address) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<Block> block = allocations_.FindNear(reinterpret_cast<uintptr_t>(address));
  const auto reset = block ? resets_.find(block->device) : resets_.end();
  if (reset == resets_.end()) return;
  if (reset->second.was_set_since && block->number > reset->second.last_block) return;
  reports_.Add(Mistake::kLateFree, *site,
               [&] { return WordLateFree(*site, *block, *reset->second.site); });
}

Status Checker::CheckBlockingCopy(const Site& site) {
  if (!reports_.Wants(Mistake::kRefusedCall)) return {};
  for (const auto& [handle, capture] : captures_) {
    if (!capture.global) continue;
    reports_.Add(Mistake::kRefusedCall, site,
                 [&site, &began = *capture.began] { return WordCopyInCapture(site, began); });
    return {kNotAllowedInCapture,
            "a stream is being captured in global mode; expected aclmdlRICaptureEnd before a "
            "blocking copy, in strict mode"};
  }
  return {};
}

// Memory that is registered or lent is right as either side's.
bool Checker::CheckCopyKind(const Access& from, const Access& to, const Actor& actor,
                            aclrtMemcpyKind kind) {
  if (kind == ACL_MEMCPY_DEFAULT || !reports_.Wants(Mistake::kCopyKind)) return true;
  const Placement source = allocations_.Place(from);
  const Placement target = allocations_.Place(to);
  const auto is_device = [&](const Placement& placement, const Access& side) {
    if (!placement.block || placement.block->IsLoan() || placement.block->IsGone()) {
      return placement.block && DeclaresDevice(kind, side);
    }
    return placement.block->kind != Block::Kind::kHost;
  };
  const auto right = static_cast<aclrtMemcpyKind>((is_device(source, from) ? 2 : 0) |
                                                  (is_device(target, to) ? 1 : 0));
  if (kind == right) return true;
  reports_.Add(Mistake::kCopyKind, *actor.site, [&] {
    return WordCopyKind({from, actor, source.block}, {to, actor, target.block}, kind, right);
  });
  return false;
}

void Checker::GuardPages(History::Entry& entry) {
  const Access& access = entry.use.access;
  if (access.role != Access::Role::kCopy) return;
  if (!entry.guard) {
    std::vector<AddressRange> pages = PageGuards::Get().PagesOf(access.footprint);
    if (pages.empty()) return;
    PageGuards::Hold hold = PageGuards::Get().Guard(pages, !access.writes);
    entry.guard = std::make_shared<CopyGuard>(CopyGuard{std::move(pages), std::move(hold), {}});
  }
  entry.guard->submitter = std::this_thread::get_id();
}

Checker::Verdict Checker::Faulted(uintptr_t address) {
  const AddressRange byte{address, address + 1};
  const bool in_region = PageGuards::Get().OverlapsRegion(byte);
  if (!in_region && !(reports_.Wants(Mistake::kHostAccess) && strict::IsInViews(byte))) {
    return Verdict::kNotOurs;
  }
  Verdict verdict = Verdict::kNotOurs;
  Guard([&] {
    Site::Frames frames = StackWalk::Interrupted().frames;
    const auto judge = [&] {
      const std::string* const python_stack = PythonStack();
      // PyTorch's threads have no Python lines. The one that shares the work out has, and is about
      // to meet the same guard.
      if (python_stack == nullptr && torch_npu_is_loaded) std::this_thread::sleep_for(kHeadStart);
      const Site& site = *SiteOfAccess(std::move(frames), python_stack);
      const std::lock_guard lock(mutex_);
      if (in_region) return AllowPinnedAccess(site, address) ? Verdict::kRetry : Verdict::kNotOurs;
      reports_.Add(Mistake::kHostAccess, site, [&] {
        return WordHostAccess(site, address, allocations_.FindNear(address).get());
      });
      return Verdict::kFatal;
    };
    strict::RunOnLargeStack([&] { Guard([&] { verdict = judge(); }); });
  });
  if (!in_region || verdict != Verdict::kNotOurs) return verdict;

  if (stopped()) PageGuards::Get().LiftAll();
  // The guard may have ended since the fault. If none has, the page is the program's own doing.
  static thread_local uint64_t seen_releases = 0;
  const uint64_t releases = PageGuards::Get().releases();
  return std::exchange(seen_releases, releases) != releases ? Verdict::kRetry : Verdict::kNotOurs;
}

// The access is a write, unless a copy that writes has closed the page. That copy is tried first,
// and a write then faults again.
bool Checker::AllowPinnedAccess(const Site& site, uintptr_t address) {
  // The last page of a block may be guarded beyond the block's end.
  std::vector<History::Position> copies = order_.Near({AlignDown(address, PageSize()), PageSize()});
  std::erase_if(copies,
                [&](auto entry) { return !entry->guard || !entry->guard->Covers(address); });
  const auto writes = [](History::Position entry) { return entry->use.access.writes; };
  if (std::ranges::any_of(copies, writes)) std::erase_if(copies, std::not_fn(writes));

  const std::thread::id self = std::this_thread::get_id();
  std::optional<std::pair<std::thread::id, History::Position>> excused;
  bool reported = false;
  for (const History::Position copy : copies) {
    // A blocking callback runs before the work that it holds back, and may have threads of its own.
    std::vector<std::thread::id> callbacks = order_.CallbacksBefore(*copy);
    if (self == copy->guard->submitter || order_.InBlockingCallback())
      std::erase_if(callbacks, [&](auto its) { return its != self; });
    if (!callbacks.empty()) {
      excused = {callbacks.front(), copy};
      continue;
    }
    reports_.Add(
        Mistake::kPendingCopy, site, [&] { return WordPendingCopy(site, address, copy->use); },
        copy->use.actor.site);
    copy->guard = nullptr;
    reported = true;
  }
  if (excused && !reported) {
    lifts_.emplace(excused->first, PageGuards::Get().Lift(excused->second->guard->pages));
  }
  return !copies.empty();
}

// A callback that is right may meet a guard, so its thread must take the signal.
void Checker::PrepareCallback() {
  blocked_faults = BlockFaults(false);
  errno_before_callback = std::exchange(errno, 0);
}

// A system call raises no signal. A run in which one may have failed for a guard must not pass.
void Checker::ConcludeCallback() {
  const bool met_bad_address = errno == EFAULT && PageGuards::Get().GuardsAny();
  if (errno == 0) errno = errno_before_callback;
  if (blocked_faults) BlockFaults(true);
  const Site* site = met_bad_address ? CurrentSite() : nullptr;
  const std::lock_guard lock(mutex_);
  lifts_.erase(std::this_thread::get_id());
  if (site == nullptr) return;
  reports_.Add(Mistake::kPendingCopy, *site, [&] { return WordGuardedSystemCall(*site); });
}

}  // namespace foothill::observe
