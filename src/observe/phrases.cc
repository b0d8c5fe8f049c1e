#include "observe/phrases.h"

namespace foothill::observe {

Words WordsFor(Block::Kind kind) {
  switch (kind) {
    case Block::Kind::kReserved:
      return {"reservation", "made", "released"};
    case Block::Kind::kMapped:
      return {"mapping", "made", "unmapped"};
    case Block::Kind::kRegistered:
    case Block::Kind::kBorrowed:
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

std::string Called(const Site& site) { return Stack(site, site.Name(), " was called from"); }

std::string Called(const Actor& actor) {
  if (actor.replay == nullptr) return Stack(*actor.site, Who(actor), " was called from");
  return Stack(*actor.site, actor.site->Name(), " was captured from") +
         Stack(*actor.replay, "and replayed on ", StreamOf(actor), " by ", actor.replay->Name());
}

std::string Life(const Block& block) {
  const Words words = WordsFor(block.kind);
  std::string place = block.kind == Block::Kind::kReserved ? "" : " on the host";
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
  const bool same_addresses = later.access.footprint.Overlaps(earlier.access.footprint);
  return Argument(later) + Argument(earlier) +
         (same_addresses ? "" : "  the same physical memory is mapped at both places\n") +
         Called(later.actor) + Called(earlier.actor) + Life(*later.block) +
         (same_addresses || earlier.block == later.block ? "" : Life(*earlier.block));
}

}  // namespace foothill::observe
