// The part of the checker that judges launches, copies, fills and collectives.
#include <sys/mman.h>

#include <algorithm>
#include <utility>
#include <variant>

#include "base/page.h"
#include "observe/checker.h"
#include "observe/messages.h"
#include "observe/nan.h"
#include "observe/torch_npu.h"

namespace foothill::observe {
namespace {

using Kind = Block::Kind;
using Fault = Placement::Fault;
using Role = Access::Role;

// Whether the runtime takes a side of a copy for ordinary host memory.
bool IsOrdinary(const Placement& placement) {
  return !placement.block || placement.block->IsGone() ||
         (placement.block->IsLoan() && placement.fault != Fault::kNone);
}

bool IsInAddressSpace(uintptr_t address) {
  return msync(PointerTo(AlignDown(address, PageSize())), 1, MS_ASYNC) == 0;
}

bool IsOnDevice(const Use& use) {
  return use.block->kind == Kind::kDevice || use.block->kind == Kind::kReserved;
}

}  // namespace

void Checker::CheckSubmission(const Submission& work, aclrtMemcpyKind kind, Status* refusal) {
  const Actor actor = Actor::Of(work.origin);
  const std::lock_guard lock(mutex_);
  listed_ = nullptr;
  uses_.clear();
  ListAccesses(work.command, accesses_);
  if (std::holds_alternative<CopyBytes>(work.command)) {
    if (actor.stream == Actor::kBlocking) *refusal = CheckBlockingCopy(*actor.site);
    if (!refusal->ok()) return;
    if (!CheckCopyKind(accesses_.front(), accesses_.back(), actor, kind)) kind = ACL_MEMCPY_DEFAULT;
  }
  // The addresses decide a copy's direction, so a kind that is merely reversed says nothing.
  const auto is_reversed = [&](const Access& side) {
    return !DeclaresDevice(kind, side) && allocations_.Place(side).device != Block::kNoDevice;
  };
  for (const Access& access : accesses_) {
    Placement placement = allocations_.Place(access);
    if (placement.fault == Fault::kNone && placement.device == actor.device) {
      AddUse(access, actor, std::move(placement.block));
      continue;
    }
    const bool is_operand = access.role != Role::kCopy;
    if (!is_operand && IsOrdinary(placement) &&
        (!DeclaresDevice(kind, access) || std::ranges::any_of(accesses_, is_reversed)) &&
        !backend_.Owns({access.pointer, access.pointer + 1}) && IsInAddressSpace(access.pointer)) {
      continue;
    }
    Status verdict = Judge({access, actor, placement.block}, placement, is_operand);
    if (refusal->ok()) *refusal = std::move(verdict);
  }
  if (std::holds_alternative<Launch>(work.command) && uses_.size() == accesses_.size()) {
    listed_ = &work.command;
  }
}

void Checker::Submitting(const Submission& submission, Instrumentation* instrumentation) {
  const Command& command = submission.command;
  const auto* wait = std::get_if<Wait>(&command);
  const auto* launch = std::get_if<Launch>(&command);
  const bool is_work = launch != nullptr || std::holds_alternative<CopyBytes>(command) ||
                       std::holds_alternative<FillBytes>(command) ||
                       std::holds_alternative<Collective>(command);
  const Actor actor = is_work ? Actor::Of(submission.origin) : Actor();

  std::unique_lock lock(mutex_);
  const std::span<const Use> uses = UsesOf(command, actor);
  std::shared_ptr<Moment> moment =
      order_.Submit(submission, uses, reports_.Wants(Mistake::kPendingCopy) ? GuardPages : nullptr);
  if (!submission.may_be_held) {
    TrackWrites(uses);
  } else {
    // A wait or a collective is over only after its issue. All else must be known before others can
    // wait for it.
    (AwaitedGate(command) != nullptr ? instrumentation->after : instrumentation->before)
        .emplace_back(ObserverCallback{[this, moment = std::move(moment), uses = uses_,
                                        gate = wait != nullptr ? wait->gate : nullptr] {
          Guard([&] {
            const std::lock_guard issuing(mutex_);
            order_.Issue(moment, gate.get());
            TrackWrites(uses);
          });
        }});
  }
  lock.unlock();
  if (launch != nullptr && reports_.Wants(Mistake::kNan)) {
    SearchForNan(*launch, actor, *instrumentation);
  }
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

std::span<const Use> Checker::UsesOf(const Command& command, const Actor& actor) {
  if (std::exchange(listed_, nullptr) == &command && std::holds_alternative<Launch>(command)) {
    return uses_;
  }
  ListAccesses(command, accesses_);
  uses_.clear();
  for (const Access& access : accesses_) {
    Placement placement = allocations_.Place(access);
    if (placement.wild) continue;
    // To a copy it is ordinary memory, which no stream is left with.
    const bool is_lent_to_copy =
        access.role == Role::kCopy && placement.block->kind == Kind::kBorrowed;
    if (is_lent_to_copy && !access.writes && actor.stream != Actor::kBlocking) continue;
    AddUse(access, actor, std::move(placement.block));
  }
  return uses_;
}

void Checker::AddUse(const Access& access, const Actor& actor, std::shared_ptr<Block> block) {
  Use& use = uses_.emplace_back(access, actor, std::move(block));
  if (use.block->kind == Kind::kReserved) use.mirrors = allocations_.MirrorsOf(use);
}

// What an operator leaves in its workspace is no result.
void Checker::TrackWrites(std::span<const Use> uses) {
  for (const Use& use : uses) {
    const Access& access = use.access;
    if (access.IsWorkspace() || !IsOnDevice(use)) continue;
    if (access.writes) {
      allocations_.ForEachShadow(
          use, [](Shadow& shadow, const Footprint& part, uint64_t) { shadow.Write(part); });
    } else if (access.role == Role::kTensor) {
      if (!access.indexed && reports_.Wants(Mistake::kUninitialized)) CheckWritten(use);
    } else if (access.role == Role::kCopy && (uses.size() == 1 || !IsOnDevice(uses.back()))) {
      CheckAnyWritten(use);
    }
  }
}

void Checker::CheckWritten(const Use& use) {
  std::optional<uint64_t> offset;
  allocations_.ForEachShadow(use, [&](Shadow& shadow, const Footprint& part, uint64_t shift) {
    if (offset) return;
    offset = shadow.FindUnwritten(part);
    if (offset) *offset += shift;
  });
  if (!offset || ReadsOutputsEarly(*use.actor.site)) return;
  reports_.Add(Mistake::kUninitialized, *use.actor.site,
               [&] { return WordUninitialized(use, *offset); });
}

void Checker::CheckAnyWritten(const Use& use) {
  bool any = false;
  allocations_.ForEachShadow(
      use, [&](Shadow& shadow, const Footprint&, uint64_t) { any |= !shadow.IsAllUnwritten(); });
  if (any || ReadsOutputsEarly(*use.actor.site)) return;
  reports_.Add(Mistake::kUnwrittenCopy, *use.actor.site, [&] { return WordUnwrittenCopy(use); });
}

Order::Conflict Checker::ConflictReporter() {
  return [this](const Use& earlier, const Use& later) {
    const bool blocks = later.actor.stream == Actor::kBlocking;
    reports_.Add(
        blocks ? Mistake::kMissingSync : Mistake::kRace, *later.actor.site,
        [&] { return blocks ? WordMissingSync(earlier, later) : WordRace(earlier, later); },
        earlier.actor.site);
  };
}

}  // namespace foothill::observe
