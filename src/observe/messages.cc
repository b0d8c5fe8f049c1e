#include "observe/messages.h"

#include "observe/phrases.h"

namespace foothill::observe {

std::string WordOutside(const Use& use, bool refused) {
  const Block& block = *use.block;
  const Footprint& bytes = use.access.footprint;
  const bool before = OffsetIn(block, bytes.begin()) < 0;
  const uint64_t excess =
      before ? block.begin - bytes.begin() : bytes.end() - block.begin - block.requested;
  const char* advice = "Sizes and pitches count bytes, from the pointer given.";
  if (use.access.role != Access::Role::kCopy) advice = "Counts and displacements are in elements.";
  if (use.access.tensor) advice = "Strides and offsets count elements, and allocations bytes.";
  if (use.access.IsWorkspace()) advice = "Allocate what phase one asked for.";
  return Concat(
      Deed(use), ", which reaches ", Count(excess, "byte"),
      before ? " before the start of " : " past the end of ", NameOf(block), '\n', Particulars(use),
      Advice(refused ? kRefused : "The work runs, since it stays within the padding. ", advice));
}

std::string WordUnmapped(const Use& use) {
  return Concat(Deed(use), ", which reaches a part of ", NameOf(*use.block),
                " where nothing is mapped\n", Particulars(use),
                Advice(kRefused, "Map the whole range with aclrtMapMem first."));
}

std::string WordFreed(const Use& use, bool refused) {
  return Concat(Deed(use), ", which is in ", NameOf(*use.block), " after it was ",
                WordsFor(use.block->kind).ended, '\n', Particulars(use),
                Advice(refused ? kRefused : "The work runs, since the graph has kept the memory. ",
                       "Keep the memory until its last use is over."));
}

std::string WordForeign(const Use& use, int device) {
  if (device != Block::kNoDevice) {
    return Concat(Deed(use), ", which is memory of device ", device, " and not of device ",
                  use.actor.device, '\n', Particulars(use),
                  Advice("Use a stream of that device, or call aclrtDeviceEnablePeerAccess."));
  }
  const char* advice = "Allocate it with aclrtMalloc, and copy the data with aclrtMemcpy.";
  if (use.block) {
    return Concat(Deed(use), ", which is host memory\n", Particulars(use), Advice(advice));
  }
  if (use.access.role == Access::Role::kCopy) {
    advice = "By kind it is device memory: check kind and the pointer's arithmetic.";
  }
  return Concat(Deed(use), ", which is in no allocation\n", Particulars(use),
                Advice(kRefused, advice));
}

std::string WordFreedInUse(const Block& block, const Use& use) {
  return Concat(NameOf(block), " is ", WordsFor(block.kind).ended, " while ", Who(use.actor),
                " may still be ", Doing(use), " it as ", use.access.name, '\n', Argument(use),
                Called(use.actor), Life(block),
                Advice("Synchronise ", StreamOf(use.actor), " before ", block.freed->Name(), '.'));
}

std::string WordFreedTwice(const Block& block, const Site& site) {
  return Concat(site.Name(), " is given ", NameOf(block), ", which was already ",
                WordsFor(block.kind).ended, '\n', Called(site), Life(block),
                Advice(kRefused, "Leave out one of the two."));
}

std::string WordUninitialized(const Use& use, uint64_t offset) {
  return Concat(Deed(use), ", but nothing has written byte ", offset, " of ", NameOf(*use.block),
                '\n', Particulars(use),
                Advice("New device memory is not cleared. Fill all of ", use.access.name,
                       " by a copy, aclrtMemset or an operator."));
}

std::string WordUnwrittenCopy(const Use& use) {
  return Concat(
      Who(use.actor), " copies to the host from ", NameOf(*use.block),
      ", of which nothing has been written\n", Particulars(use),
      Advice(kOnlyWarns, "New device memory is not cleared, so the host gets no result."));
}

std::string WordRace(const Use& earlier, const Use& later) {
  if (earlier.access.IsWorkspace() && later.access.IsWorkspace()) {
    return Concat(Who(later.actor), " is given a workspace that ", Who(earlier.actor),
                  " may still be using\n", Particulars(earlier, later),
                  Advice("Give each stream its own workspace, or order the two with an event."));
  }
  return Concat(
      Deed(later), " while ", Who(earlier.actor), " may still be ", Doing(earlier),
      " the same bytes\n", Particulars(earlier, later),
      Advice("Record an event on ", StreamOf(earlier.actor), " after ", earlier.actor.site->Name(),
             ", and make ", StreamOf(later.actor), " wait for it."));
}

std::string WordMissingSync(const Use& queued, const Use& blocking) {
  return Concat(Deed(blocking), " while ", Who(queued.actor), " may still be ", Doing(queued),
                " the same bytes\n", Particulars(queued, blocking),
                Advice("On a device, ", blocking.actor.site->Name(),
                       " waits for no stream. Synchronise ", StreamOf(queued.actor), " first."));
}

std::string WordUnjoinedStream(const Site& site, int32_t origin, const Actor& work) {
  return Concat(site.Name(), " ends the capture of stream ", origin, ", which has not waited for ",
                Who(work), '\n', Called(site), Called(work),
                Advice("Record an event on ", StreamOf(work), " after ", work.site->Name(),
                       ", and make stream ", origin, " wait for it."));
}

std::string WordFrozenSeed(const Actor& actor) {
  return Concat(
      Who(actor), " is captured with its seed and offset, so every replay draws the same ",
      "numbers\n", Called(actor),
      Advice(kOnlyWarns, "Draw outside the graph, or use an operator that reads its seed ",
             "and offset from tensors."));
}

std::string WordNan(const Actor& actor, const NewNan& nan) {
  std::string text =
      Concat(Who(actor), " makes ", Count(nan.count, "NaN"), " in ", nan.output.name,
             " from inputs that hold none\n  ", actor.site->Name(), "'s ", nan.output.name, ": ",
             Layout(nan.output), ", with the first NaN at index ", nan.index, '\n');
  for (const auto& [name, value] : nan.causes) {
    text += Concat("  at that index, ", name, " is ", value, '\n');
  }
  if (nan.infinite_input != nullptr) {
    text += Concat("  ", nan.infinite_input, " holds an infinity\n");
  }
  return text + Called(actor);
}

std::string WordStale(HandleKind kind, const char* name, const Site& site, const Site* created,
                      const Site* destroyed) {
  const bool executor = kind == HandleKind::kExecutor;
  const std::string ender = destroyed != nullptr ? destroyed->Name() : "";
  const bool launched = executor && ender.starts_with("aclnn");
  const char* fate = launched ? "used up" : "destroyed";
  if (executor && destroyed == nullptr) fate = "used up or destroyed";
  std::string text = Concat(site.Name(), " is given ", name, ", an ", NameOf(kind),
                            " that was already ", fate, '\n', Called(site));
  if (created != nullptr) text += Stack(*created, "it was made by ", created->Name());
  if (destroyed != nullptr) text += Stack(*destroyed, "it was ", fate, " by ", ender);
  if (launched) {
    return text + Advice(
                      "A launch frees its executor, unless aclSetAclOpExecutorRepeatable was "
                      "called first.");
  }
  return ender.ends_with("List") ? text + Advice("Destroying a list destroys its members.") : text;
}

std::string WordLeak(const Leak& leak) {
  const char* verb = leak.count == 1 ? " is" : " are";
  if (leak.block != nullptr) {
    return Concat(Count(leak.count, WordsFor(leak.block->kind).noun), " of ",
                  Count(leak.bytes, "byte"), leak.count == 1 ? "" : " in all", verb,
                  " still alive at aclFinalize\n", Life(*leak.block));
  }
  std::string text = Concat(Count(leak.count, NameOf(leak.kind)), verb,
                            " still alive at aclFinalize\n", Called(*leak.site));
  if (leak.kind != HandleKind::kExecutor) return text;
  return text + Advice(
                    "An executor that is repeatable or never launched needs "
                    "aclDestroyAclOpExecutor.");
}

}  // namespace foothill::observe
