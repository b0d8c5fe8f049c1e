#include "observe/messages.h"

#include <string_view>

#include "base/status.h"

namespace foothill::observe {
namespace {

using Kind = Block::Kind;

struct Words {
  const char* noun;
  const char* begun;
  const char* ended;
};

Words WordsFor(Kind kind) {
  switch (kind) {
    case Kind::kReserved:
      return {"reservation", "made", "released"};
    case Kind::kMapped:
      return {"mapping", "made", "unmapped"};
    case Kind::kRegistered:
    case Kind::kBorrowed:
      return {"buffer", "registered", "unregistered"};
    default:
      return {"allocation", "made", "freed"};
  }
}

std::string Count(uint64_t count, std::string_view noun) {
  return Concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string NameOf(const Block& block) {
  return Concat(WordsFor(block.kind).noun, ' ', block.number);
}

std::string StreamOf(const Actor& actor) {
  return actor.null_stream ? Concat("the null stream of device ", actor.device)
                           : Concat("stream ", actor.stream);
}

std::string Who(const Actor& actor) {
  if (actor.stream == Actor::kBlocking) return actor.site->Name();
  return Concat(actor.site->Name(), " on ", StreamOf(actor));
}

// Such as "aclnnLogit on stream 2 reads input".
std::string Deed(const Use& use) {
  return Concat(Who(use.actor), use.access.writes ? " writes " : " reads ", use.access.name);
}

const char* Doing(const Use& use) { return use.access.writes ? "writing" : "reading"; }

int64_t OffsetIn(const Block& block, uintptr_t address) {
  return static_cast<int64_t>(address - block.begin);
}

std::string Layout(const View& view) {
  std::string text = Concat(view.dtype, ' ', view.shape);
  if (view.strides != view.Dense().strides) {
    text += Concat(", strides ", Shape{view.shape.rank, view.strides});
  }
  return view.offset != 0 ? Concat(text, ", offset ", view.offset) : text;
}

std::string Argument(const Use& use) {
  const Access& access = use.access;
  const Footprint& bytes = access.footprint;
  std::string text = Concat("  ", use.actor.site->Name(), "'s ", access.name, ": ",
                            access.tensor ? Layout(*access.tensor) : Count(bytes.span(), "byte"));
  if (use.block) {
    text +=
        Concat(bytes.dense() ? ", at" : ", within", " bytes ", OffsetIn(*use.block, bytes.begin()),
               "..", OffsetIn(*use.block, bytes.end() - 1), " of ", NameOf(*use.block));
  }
  return text + '\n';
}

template <class... Parts>
std::string Stack(const Site& site, const Parts&... heading) {
  return Concat("  ", heading..., ":\n", site.Stack());
}

std::string Called(const Site& site) { return Stack(site, site.Name(), " was called from"); }

std::string Called(const Actor& actor) {
  if (actor.replay == nullptr) return Stack(*actor.site, Who(actor), " was called from");
  return Stack(*actor.site, actor.site->Name(), " was captured from") +
         Stack(*actor.replay, "and replayed on ", StreamOf(actor), " by ", actor.replay->Name());
}

std::string Life(const Block& block) {
  const Words words = WordsFor(block.kind);
  std::string place = block.kind == Kind::kReserved ? "" : " on the host";
  if (block.device != Block::kNoDevice) place = Concat(" on device ", block.device);
  std::string text = Stack(*block.made, NameOf(block), " (", Count(block.requested, "byte"), place,
                           ") was ", words.begun, " by ", block.made->Name());
  if (block.freed != nullptr) {
    text += Stack(*block.freed, "and ", words.ended, " by ", block.freed->Name());
  }
  return text;
}

std::string Particulars(const Use& use) {
  return Argument(use) + Called(use.actor) + (use.block ? Life(*use.block) : "");
}

std::string Particulars(const Use& earlier, const Use& later) {
  return Argument(later) + Argument(earlier) + Called(later.actor) + Called(earlier.actor) +
         Life(*later.block);
}

template <class... Parts>
std::string Advice(const Parts&... parts) {
  return Concat("  ", parts..., '\n');
}

constexpr const char* kRefused = "The call is refused. ";

}  // namespace

std::string WordOutside(const Use& use, bool refused) {
  const Block& block = *use.block;
  const Footprint& bytes = use.access.footprint;
  const bool before = OffsetIn(block, bytes.begin()) < 0;
  const uint64_t excess =
      before ? block.begin - bytes.begin() : bytes.end() - block.begin - block.requested;
  const char* advice = "Sizes and pitches count bytes, from the pointer given.";
  if (use.access.tensor) advice = "Strides and offsets count elements, and allocations bytes.";
  if (use.access.role == Access::Role::kWorkspace) advice = "Allocate what phase one asked for.";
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

std::string WordRace(const Use& earlier, const Use& later) {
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
