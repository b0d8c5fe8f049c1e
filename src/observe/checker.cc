#include "observe/checker.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <variant>

#include "observe/messages.h"
#include "observe/nan.h"
#include "observe/torch_npu.h"
#include "runtime/graph.h"

namespace foothill::observe {
namespace {

using Kind = Block::Kind;
using Fault = Placement::Fault;
using Role = Access::Role;

constexpr size_t kMostDestroyedHandles = 16384;
// Phase two usually follows from the same place, and has the rest of the stack.
constexpr int kPhaseOneFrames = 3;

// Streams, events, contexts and graphs are not counted as leaks.
bool CanLeak(HandleKind kind) {
  return kind >= HandleKind::kDataBuffer && kind <= HandleKind::kPhysicalMemory;
}

// Whether the runtime takes a side of a copy for ordinary host memory.
bool IsOrdinary(const Placement& placement) {
  return !placement.block || placement.block->IsGone() ||
         (placement.block->IsLoan() && placement.fault != Fault::kNone);
}

bool IsInAddressSpace(uintptr_t address) {
  const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): only the system looks at it
  return msync(reinterpret_cast<void*>(address / page * page), 1, MS_ASYNC) == 0;
}

// Whether `kind` says that this side of a copy is a device's.
bool DeclaresDevice(aclrtMemcpyKind kind, const Access& side) {
  return kind == ACL_MEMCPY_DEVICE_TO_DEVICE ||
         kind == (side.writes ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST);
}

const Gate* AwaitedBy(const Command& command) {
  const auto* wait = std::get_if<Wait>(&command);
  return wait != nullptr ? wait->gate.get() : nullptr;
}

// Whether the call is phase two of an operator, a copy, a fill or a replay.
bool SubmitsWork(Call call) {
  const std::string_view name = call.stem;
  return (name.starts_with("aclnn") && *call.suffix == '\0') || name.starts_with("aclrtMemcpy") ||
         name.starts_with("aclrtMemset") || name == "aclmdlRIExecuteAsync";
}

}  // namespace

Checker::Checker(Backend& backend, const Settings& settings)
    : Observer("checker"),
      backend_(backend),
      asked_for_leaks_(settings.asks_for_leaks),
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
  if (!torch_npu_is_loaded || SubmitsWork(call.call())) CapturePythonStack(call);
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
  for (const auto& [handle, life] : live_) {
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
  const Site* site = kind == HandleKind::kExecutor ? CurrentSite(kPhaseOneFrames) : CurrentSite();
  const std::lock_guard lock(mutex_);
  live_[handle] = {handle, kind, ++handle_count_, site};
}

void Checker::Destroyed(HandleKind kind, const void* handle) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  const auto entry = live_.extract(handle);
  destroyed_.push_back({handle, kind, 0, entry.empty() ? nullptr : entry.mapped().created, site});
  if (destroyed_.size() > kMostDestroyedHandles) destroyed_.pop_front();
  if (kind == HandleKind::kPhysicalMemory) allocations_.ForgetPhysical(handle);
  if (kind == HandleKind::kGraph) captures_.erase(handle);
}

void Checker::UsedStale(HandleKind kind, const char* name, const void* handle) {
  const Site* site = CurrentSite();
  const std::lock_guard lock(mutex_);
  reports_.Add(Mistake::kHandle, *site, [&] {
    const auto found = std::find_if(destroyed_.rbegin(), destroyed_.rend(),
                                    [&](const Life& life) { return life.handle == handle; });
    const Life life = found != destroyed_.rend() ? *found : Life();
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
  const std::shared_ptr<Block> freed = allocations_.Remove(block, site, released);
  if (!freed) return;
  // Work may be using the same bytes under another registration, or only as host memory.
  const std::optional<Use> use = order_.Evict(freed->Range(), [&](const Use& each) {
    return freed->IsLoan() && allocations_.Place(each.access).fault == Fault::kNone;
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

void Checker::CheckSubmission(const Submission& work, aclrtMemcpyKind kind, Status* refusal) {
  const std::vector<Access> accesses = AccessesOf(work.command);
  const Actor actor = Actor::Of(work.origin);
  const std::lock_guard lock(mutex_);
  // The addresses decide a copy's direction, so a kind that is merely reversed says nothing.
  const auto is_reversed = [&](const Access& side) {
    return !DeclaresDevice(kind, side) && allocations_.Place(side).device != Block::kNoDevice;
  };
  for (const Access& access : accesses) {
    const Placement placement = allocations_.Place(access);
    const bool is_operand = access.role != Role::kCopy;
    if (!is_operand && IsOrdinary(placement) &&
        (!DeclaresDevice(kind, access) ||
         std::any_of(accesses.begin(), accesses.end(), is_reversed)) &&
        !backend_.Owns({access.pointer, access.pointer + 1}) && IsInAddressSpace(access.pointer)) {
      continue;
    }
    Status verdict = Judge({access, actor, placement.block}, placement, is_operand);
    if (refusal->ok()) *refusal = std::move(verdict);
  }
}

void Checker::Submitting(const Submission& submission, Instrumentation* instrumentation) {
  const std::vector<Access> accesses = AccessesOf(submission.command);
  const Actor actor = accesses.empty() ? Actor() : Actor::Of(submission.origin);
  const auto* wait = std::get_if<Wait>(&submission.command);
  const auto* launch = std::get_if<Launch>(&submission.command);

  std::unique_lock lock(mutex_);
  std::vector<Use> uses = UsesOf(accesses, actor);
  std::shared_ptr<Moment> submitted = order_.Submit(submission, uses);
  lock.unlock();

  // A wait is over only after its issue. All else must be known before others can wait for it.
  (wait != nullptr ? instrumentation->after : instrumentation->before)
      .emplace_back(ObserverCallback{[this, moment = std::move(submitted), uses = std::move(uses),
                                      gate = wait != nullptr ? wait->gate : nullptr] {
        Guard([&] {
          const std::lock_guard issuing(mutex_);
          order_.Issue(moment, gate.get());
          TrackWrites(uses);
        });
      }});
  if (launch != nullptr && reports_.Wants(Mistake::kNan))
    SearchForNan(*launch, actor, *instrumentation);
}

// A replay runs on one stream, so the races between a graph's streams are looked for here.
void Checker::Capturing(const Submission& submission, const Graph& graph, const Site** site) {
  const std::vector<Access> accesses = AccessesOf(submission.command);
  const Actor actor = Actor::Of(submission.origin);
  *site = actor.site;
  const std::lock_guard lock(mutex_);
  Order& order = captures_.try_emplace(graph.handle(), ConflictReporter(), true).first->second;
  // A gate from outside the graph has no place in its order.
  const Gate* awaited = AwaitedBy(submission.command);
  if (awaited != nullptr && !awaited->captured) return;
  order.Issue(order.Submit(submission, UsesOf(accesses, actor)), awaited);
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
}

void Checker::Ended(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  order_.Ended(stream);
}

void Checker::CallbackStarts(const Gate& place, const Gate* returned) {
  const std::lock_guard lock(mutex_);
  order_.CallbackStarts(place, returned);
}

void Checker::CallbackEnds() {
  const std::lock_guard lock(mutex_);
  order_.CallbackEnds();
}

void Checker::SearchForNan(const Launch& launch, const Actor& actor,
                           Instrumentation& instrumentation) {
  const auto search = std::make_shared<NanSearch>(backend_, launch, instrumentation);
  instrumentation.after.emplace_back(Notify{[this, search, actor] {
    Guard([&] {
      const std::optional<NewNan> nan = search->Run();
      if (!nan) return;
      const std::lock_guard lock(mutex_);
      reports_.Add(Mistake::kNan, *actor.site, [&] { return WordNan(actor, *nan); });
    });
  }});
}

Status Checker::Judge(const Use& use, const Placement& placement, bool is_operand) {
  const auto report = [&](Mistake mistake, bool refuses, const char* found, const auto& word) {
    reports_.Add(mistake, *use.actor.site, word);
    if (!refuses || !reports_.Wants(mistake)) return Status();
    return Error(ACL_ERROR_RT_PARAM_INVALID, use.access.name, ' ', found,
                 "; expected live device memory, as the checker's report explains");
  };
  const bool replay = use.actor.replay != nullptr;
  // The runtime refuses such a copy itself, with the code that it has without the checker.
  const bool left_to_runtime = !is_operand && !replay && !IsOrdinary(placement) &&
                               use.access.pointer - use.block->begin < use.block->bytes;
  switch (placement.fault) {
    case Fault::kOutside:
      return report(Mistake::kOutOfBounds, placement.wild && !left_to_runtime,
                    "reaches outside its allocation",
                    [&] { return WordOutside(use, placement.wild); });
    case Fault::kUnmapped:
      return report(Mistake::kOutOfBounds, !left_to_runtime, "reaches unmapped addresses",
                    [&] { return WordUnmapped(use); });
    case Fault::kFreed: {
      const bool kept = replay && use.block->kind != Kind::kMapped && !use.block->IsGone();
      return report(Mistake::kUseAfterFree, !kept, "is in memory that was freed",
                    [&] { return WordFreed(use, !kept); });
    }
    case Fault::kUnknown:
      return report(Mistake::kHostPointer, true, "is in no allocation",
                    [&] { return WordForeign(use, Block::kNoDevice); });
    case Fault::kNone:
      break;
  }
  if (!is_operand || use.block->IsLoan() || placement.device == use.actor.device ||
      peers_.contains({use.actor.device, placement.device})) {
    return {};
  }
  return report(Mistake::kHostPointer, false, "",
                [&] { return WordForeign(use, placement.device); });
}

std::vector<Use> Checker::UsesOf(const std::vector<Access>& accesses, const Actor& actor) const {
  std::vector<Use> uses;
  uses.reserve(accesses.size());
  for (const Access& access : accesses) {
    Placement placement = allocations_.Place(access);
    if (placement.wild) continue;
    // To a copy it is ordinary memory, which no stream is left with.
    const bool is_lent_to_copy =
        access.role == Role::kCopy && placement.block->kind == Kind::kBorrowed;
    if (is_lent_to_copy && !access.writes && actor.stream != Actor::kBlocking) continue;
    uses.push_back({access, actor, std::move(placement.block)});
  }
  return uses;
}

// What an operator leaves in its workspace is no result.
void Checker::TrackWrites(const std::vector<Use>& uses) {
  if (!reports_.Wants(Mistake::kUninitialized)) return;
  for (const Use& use : uses) {
    const Access& access = use.access;
    if (use.block->kind != Kind::kDevice && use.block->kind != Kind::kReserved) continue;
    if (access.writes) {
      if (access.role != Role::kWorkspace) use.block->written.Write(access.footprint);
    } else if (access.role == Role::kTensor && !access.indexed) {
      const std::optional<uint64_t> offset = use.block->written.FindUnwritten(access.footprint);
      if (!offset) continue;
      reports_.Add(Mistake::kUninitialized, *use.actor.site,
                   [&] { return WordUninitialized(use, *offset); });
    }
  }
}

Order::Conflict Checker::ConflictReporter() {
  return [this](const Use& earlier, const Use& later) {
    const Site& site = *later.actor.site;
    if (later.actor.stream == Actor::kBlocking) {
      reports_.Add(
          Mistake::kMissingSync, site, [&] { return WordMissingSync(earlier, later); },
          earlier.actor.site);
    } else if (!earlier.access.indexed || !later.access.indexed) {
      reports_.Add(
          Mistake::kRace, site, [&] { return WordRace(earlier, later); }, earlier.actor.site);
    }
  };
}

}  // namespace foothill::observe
